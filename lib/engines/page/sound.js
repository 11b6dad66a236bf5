// sound.js - the song, the hit sounds, and the time that the audio clock keeps.
/* exported Sound */

const START_DELAY_S = 0.05;
const OPENING_CHARACTERS = 400000; // of the song, decoded first so that play need not wait for all of it
const OPENING_SPARE_S = 8; // how much must be decoded ahead for play to start
const STALL_S = 0.04; // a step in the clock this large is a drop-out, not jitter
const SETTLING = 0.04; // the share of the jitter that is followed in a frame
const FADE_S = 0.01;
const HEADROOM = 0.8; // for sounds on top of a loud song

class Sound {
    /** @param {Settings} settings */
    constructor(settings) {
        this.settings = settings;
        // At the song's own rate, it is decoded without resampling.
        const rateHz = settings.songRateHz;
        this.context = new AudioContext({ sampleRate: rateHz >= 32000 && rateHz <= 96000 ? rateHz : 48000 });
        // Or an iPhone's ring switch would silence it.
        if ("audioSession" in navigator) Object.assign(navigator.audioSession ?? {}, { type: "playback" });
        this.output = new GainNode(this.context, { gain: HEADROOM });
        this.output.connect(this.context.destination);
        /** @type {AudioBuffer | null} */
        this.song = null;
        /** @type {AudioBuffer | null} */
        this.bank = null;
        /** @type {AudioBufferSourceNode | null} */
        this.songSource = null;
        /** @type {Map<AudioBufferSourceNode, GainNode | null>} what is sounding or to come; a sustain has a fader */
        this.voices = new Map();
        this.isPlaying = this.hasMusic = false;
        // A browser may withhold sound until a click. Until then the time is kept by the wall clock.
        this.isHeard = false;
        this.wallToClockS = 0; // from performance.now() to the context's time at the listener's ear
        this.songStartS = 0; // that time when the song is at 0
        this.latencyS = 0;
        this.nextClick = 0;

        const parsed = new Promise((resolve) => {
            if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
            else resolve(null);
        });
        const bank = this.context.decodeAudioData(embedded("bank").buffer).then((decoded) => (this.bank = decoded));
        // Not every browser decodes a file that is cut short, and one with no Vorbis may still play the song.
        this.opening = Promise.allSettled([bank, parsed.then(() => this.decodeSong(OPENING_CHARACTERS))]);
        this.whole = this.opening.then(() => this.decodeSong(Infinity));
    }

    /** @param {number} characters */
    async decodeSong(characters) {
        if (!this.settings.songRateHz) return;
        this.song = await this.context.decodeAudioData(embedded("song", characters).buffer);
        if (this.isPlaying && this.hasMusic) this.joinSong();
    }

    /**
     * Call it from a click or a key.
     * @param {number} timeS where the music will start
     */
    async prepare(timeS) {
        const running = Promise.race([this.context.resume(), new Promise((resolve) => setTimeout(resolve, 300))]);
        await Promise.all([running, this.opening]);
        if ((this.song?.duration ?? 0) < timeS + OPENING_SPARE_S) await this.whole;
    }

    /** Follows the audio clock, which moves in lumps. Call it every frame. */
    tick() {
        const { context } = this;
        const nowS = performance.now() / 1000;
        if (this.isHeard !== (context.state === "running")) this.restart(nowS + this.wallToClockS - this.songStartS);
        if (!this.isHeard) return;
        const errorS = this.measureClock(nowS) - this.wallToClockS;
        this.wallToClockS += Math.abs(errorS) > STALL_S ? errorS : SETTLING * errorS;
    }

    /** @param {number} nowS */
    measureClock(nowS) {
        const { context } = this;
        const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp();
        const stampedS = contextTime - performanceTime / 1000;
        const aheadS = context.currentTime - (nowS + stampedS);
        const isSound = contextTime > 0 && aheadS > -STALL_S && aheadS < 1;
        return isSound ? stampedS : context.currentTime - (context.outputLatency || 0) - nowS;
    }

    /**
     * The moment of the song that the player was answering.
     * @param {number} wallMs an event's or a frame's time stamp
     */
    timeAt(wallMs) {
        return wallMs / 1000 + this.wallToClockS - this.songStartS - this.latencyS;
    }

    /** The moment up to which sound has gone to the device. */
    sentS() {
        return this.isHeard ? this.context.currentTime - this.songStartS : this.timeAt(performance.now());
    }

    stop() {
        this.songSource?.stop();
        for (const voice of this.voices.keys()) voice.stop();
        this.voices.clear();
        this.songSource = null;
        this.isPlaying = false;
    }

    /** @param {number} timeS */
    restart(timeS) {
        this.stop();
        const nowS = performance.now() / 1000;
        const { currentTime, sampleRate, state } = this.context;
        this.isPlaying = true;
        this.isHeard = state === "running";
        this.wallToClockS = this.isHeard ? this.measureClock(nowS) : currentTime - nowS;
        this.songStartS = Math.round((currentTime + START_DELAY_S - timeS) * sampleRate) / sampleRate;
        this.nextClick = this.settings.metronome.findIndex(([, clickS]) => clickS >= timeS);
        if (this.hasMusic) this.joinSong();
    }

    /** @param {number} timeS */
    playFrom(timeS) {
        this.hasMusic = true;
        this.restart(timeS);
    }

    /** Keeps time from there, with no music. @param {number} timeS */
    countFrom(timeS) {
        this.hasMusic = false;
        this.restart(timeS);
    }

    /** Starts the song in step with the clock, taking over from its opening on the same sample. */
    joinSong() {
        if (!this.song || !this.isHeard) return;
        const { currentTime, sampleRate } = this.context;
        const whenS = Math.max(this.songStartS, Math.ceil((currentTime + START_DELAY_S) * sampleRate) / sampleRate);
        this.songSource?.stop(whenS);
        this.songSource = new AudioBufferSourceNode(this.context, { buffer: this.song });
        this.songSource.connect(this.output);
        this.songSource.start(whenS, whenS - this.songStartS);
    }

    /** At its time in the music, or at once if that has passed. @param {Strike | null} strike */
    strike(strike) {
        if (!strike || !this.bank || !this.isHeard) return;
        const [clip, timeS, sustainS] = strike;
        const [offsetS, lengthS] = this.settings.clips[clip].map((frames) => frames / this.settings.bankRateHz);
        const whenS = Math.max(this.songStartS + timeS, this.context.currentTime);
        const voice = new AudioBufferSourceNode(this.context, { buffer: this.bank });
        const fader = sustainS > 0 ? new GainNode(this.context) : null;
        (fader ? voice.connect(fader) : voice).connect(this.output);
        this.voices.set(voice, fader);
        voice.onended = () => this.voices.delete(voice);
        if (!fader) return voice.start(whenS, offsetS, lengthS);
        Object.assign(voice, { loop: true, loopStart: offsetS, loopEnd: offsetS + lengthS });
        voice.start(whenS, offsetS);
        this.fadeOut(voice, fader, Math.max(whenS, this.songStartS + timeS + sustainS));
    }

    /**
     * @param {AudioBufferSourceNode} voice
     * @param {GainNode} fader
     * @param {number} whenS
     */
    fadeOut(voice, fader, whenS) {
        fader.gain.setTargetAtTime(0, whenS, FADE_S);
        voice.stop(whenS + 5 * FADE_S);
    }

    /** @param {number} index */
    soundPiece(index) {
        this.strike(this.settings.pieceSounds[index]);
    }

    /**
     * @param {number} index
     * @param {boolean} endsSustain
     */
    soundNews(index, endsSustain) {
        const sound = this.settings.newsSounds[index];
        if (sound) this.strike([sound[0], -Infinity, 0]);
        if (!endsSustain) return;
        for (const [voice, fader] of this.voices) if (fader) this.fadeOut(voice, fader, this.context.currentTime);
    }

    /** The metronome of a level that has no song. @param {number} untilS */
    clickUntil(untilS) {
        const { metronome } = this.settings;
        while (metronome[this.nextClick]?.[1] < untilS) this.strike(metronome[this.nextClick++]);
    }
}
