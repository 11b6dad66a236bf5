// core.js - the data in the page, and the game's WebAssembly. These files are joined into one script.
/* exported Core, element, embedded */

/** @typedef {[clip: number, timeS: number, sustainS: number]} Strike */
/** @typedef {{from?: number, inputs: [timeS: number, control: string][]}} Replay */
/**
 * What page.c says of the level.
 * @typedef {object} Settings
 * @property {number} songRateHz 0 with no song
 * @property {boolean} beatable
 * @property {Replay} proof
 * @property {(Strike | null)[]} pieceSounds
 * @property {(Strike | null)[]} newsSounds
 * @property {Strike[]} metronome
 * @property {Strike} click
 * @property {number} bankRateHz
 * @property {[firstFrame: number, frames: number][]} clips
 */
/**
 * The functions of main.c.
 * @typedef {Record<"allocate" | "load" | "title" | "artist" | "end_s" | "bpm" | "lives" | "pass_mark" |
 *   "on_time_s" | "section_label" | "section_start_s" | "control_name" | "button_name" | "has_color" |
 *   "kind_count" | "kind_advice" | "kind_control" | "script_move" | "start" | "play" | "press" | "update" |
 *   "shown_s" | "color" | "replay_from_s" | "move_count" | "move_time_s" | "move_control" | "summarize" |
 *   "verdict" | "share" | "calibration_start" | "calibration_tap" | "calibration_latency_ms" | "set_view" |
 *   "draw_scene" | "draw_kind" | "draw_mascot" | "draw_color" | "draw_calibration" | "_initialize",
 *   (...values: (number | boolean)[]) => number> & {memory: WebAssembly.Memory}} Exports
 */
/**
 * The members of rp-play's report that the page shows.
 * @typedef {Record<"score" | "best_combo" | "falls" | "early" | "on_time" | "late" | "jumped" | "missed" |
 *   "mean_error_ms" | "deviation_ms" | "bin_ms", number> &
 *   {won: boolean, histogram: number[], coins?: number, coins_total?: number}} RunReport
 */
/** @typedef {Pick<Sound, "playFrom" | "soundPiece" | "soundNews">} Speaker */

/** @param {string} id */
function element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} name
 * @param {number} [most] characters of base64
 */
function embedded(name, most = Infinity) {
    const text = (element(`${name}-data`).textContent ?? "").slice(0, most);
    if ("fromBase64" in Uint8Array) {
        return /** @type {(text: string) => Uint8Array<ArrayBuffer>} */ (Uint8Array.fromBase64)(text);
    }
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
}

/** @param {string} name */
function inflated(name) {
    return new Response(new Blob([embedded(name)]).stream().pipeThrough(new DecompressionStream("deflate")));
}

class Core {
    /** @returns {Promise<Settings>} */
    static readSettings() {
        return inflated("settings").json();
    }

    /**
     * @param {Settings} settings
     * @param {Speaker} speaker
     */
    static async load(settings, speaker) {
        const [wasm, course, show] = await Promise.all(
            ["wasm", "course", "show"].map((name) => inflated(name).arrayBuffer()),
        );
        /** @type {[name: number, value: number, isTruth: number][]} */
        const figures = [];
        const env = {
            play_from: speaker.playFrom.bind(speaker),
            sound_piece: speaker.soundPiece.bind(speaker),
            sound_news: speaker.soundNews.bind(speaker),
            tell_figure: (/** @type {[number, number, number]} */ ...figure) => figures.push(figure),
        };
        // snprintf brings in the C library's files, which nothing opens.
        const system = new Proxy({}, { get: () => () => 0 });
        const { instance } = await WebAssembly.instantiate(wasm, { env, wasi_snapshot_preview1: system });
        return new Core(/** @type {Exports} */ (instance.exports), settings, course, show, figures);
    }

    /**
     * @param {Exports} c
     * @param {Settings} settings
     * @param {ArrayBuffer} course
     * @param {ArrayBuffer} show
     * @param {[name: number, value: number, isTruth: number][]} figures where summarize() puts them
     */
    constructor(c, settings, course, show, figures) {
        this.c = c;
        this.settings = settings;
        this.figures = figures;
        this.decoder = new TextDecoder();
        c._initialize();
        const { inputs } = settings.proof;
        const fault = c.load(this.copyIn(course), course.byteLength, this.copyIn(show), inputs.length);
        if (fault) throw new Error(this.text(fault));
        /** @type {string[]} in the order of rp_control */
        this.controls = [];
        for (let name; (name = c.control_name(this.controls.length)); ) this.controls.push(this.text(name));
        for (const [timeS, name] of inputs) c.script_move(timeS, this.controls.indexOf(name));
    }

    /** @param {ArrayBuffer} bytes */
    copyIn(bytes) {
        const address = this.c.allocate(bytes.byteLength);
        if (!address) throw new Error("out of memory");
        new Uint8Array(this.c.memory.buffer).set(new Uint8Array(bytes), address);
        return address;
    }

    /** @param {number} address of a C string, or 0 for "" */
    text(address) {
        const bytes = new Uint8Array(this.c.memory.buffer, address);
        return address ? this.decoder.decode(bytes.subarray(0, bytes.indexOf(0))) : "";
    }

    report() {
        this.figures.length = 0;
        const firstMiss = this.text(this.c.summarize());
        /** @type {Record<string, unknown> & {histogram: number[]}} */
        const report = { file: this.text(this.c.title()), first_miss: null, histogram: [] };
        for (const [address, value, isTruth] of this.figures) {
            const name = this.text(address);
            if (name === "histogram") report.histogram.push(value);
            else if (name === "first_miss") report[name] = { event: firstMiss, time: value };
            else report[name] = isTruth ? value !== 0 : value;
        }
        return /** @type {RunReport} */ (/** @type {unknown} */ (report));
    }

    /** @returns {Replay} the player's, with the heading of the proof's */
    replay() {
        const { c } = this;
        const from = c.replay_from_s();
        return {
            ...this.settings.proof,
            from: Number.isNaN(from) ? undefined : from,
            inputs: Array.from({ length: c.move_count() }, (_, i) => [
                c.move_time_s(i),
                this.controls[c.move_control(i)],
            ]),
        };
    }
}
