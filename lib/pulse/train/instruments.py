"""Turn timed notes into sound: sound fonts, drum samples and a synthetic voice.

Here a note's beat and length are in seconds from the start of the clip.
"""

import ctypes
from pathlib import Path

import numpy as np
from clips import SAMPLE_HZ, Array
from scipy import signal
from score import CLIP_S, DRUM_CHANNEL, Note, Random, pick

CLIP_SAMPLES = CLIP_S * SAMPLE_HZ
DRUM_KINDS = {  # General MIDI keys, and their usual level in a mix
    "kick": ((35, 36), 1.0),
    "snare": ((38, 40), 0.9),
    "stick": ((37, 75), 0.5),
    "clap": ((39,), 0.7),
    "hat": ((42, 44), 0.3),
    "open": ((46,), 0.3),
    "ride": ((51, 53, 59), 0.25),
    "crash": ((49, 52, 55, 57), 0.45),
    "tom": ((41, 43, 45, 47, 48, 50), 0.6),
    "shaker": ((54, 69, 70, 82), 0.25),
    "hand": ((60, 61, 62, 63, 64), 0.4),
}
VOWELS_HZ = ((730, 1090, 2440), (530, 1840, 2480), (300, 2250, 3000), (570, 840, 2410), (320, 900, 2240))


def add_at(sound: Array, time_s: float, piece: Array) -> None:
    start = round(time_s * SAMPLE_HZ)
    first, last = max(start, 0), min(start + len(piece), len(sound))
    if first < last:
        sound[first:last] += piece[first - start : last - start]


class SoundFonts:
    def __init__(self, folder: Path) -> None:
        self.fluid = fluid = ctypes.CDLL("libfluidsynth.so.3")
        fluid.new_fluid_settings.restype = fluid.new_fluid_synth.restype = ctypes.c_void_p
        for level in range(1, 5):
            fluid.fluid_set_log_function(level, None, None)
        settings = ctypes.c_void_p(fluid.new_fluid_settings())
        fluid.fluid_settings_setnum(settings, b"synth.sample-rate", ctypes.c_double(SAMPLE_HZ))
        for name, value in ("reverb.active", 0), ("chorus.active", 0), ("lock-memory", 0), ("polyphony", 24):
            fluid.fluid_settings_setint(settings, f"synth.{name}".encode(), value)
        self.synth = ctypes.c_void_p(fluid.new_fluid_synth(settings))
        fluid.fluid_synth_set_interp_method(self.synth, -1, 1)  # linear, for speed
        self.fonts = [
            fluid.fluid_synth_sfload(self.synth, bytes(path), 0) for path in sorted(folder.iterdir())
        ]

    def play(self, rng: Random, notes: list[Note], program: int, drums: bool) -> Array:
        fluid, synth, channel = self.fluid, self.synth, DRUM_CHANNEL if drums else 0
        font = pick(rng, self.fonts)
        if fluid.fluid_synth_program_select(synth, channel, font, 128 * drums, program):
            fluid.fluid_synth_program_select(synth, channel, font, 128 * drums, 0)
        events = [(note.beat, int(np.clip(note.velocity, 1, 127)), note.pitch) for note in notes]
        events += [(note.beat + note.length, 0, note.pitch) for note in notes if not drums]
        sound, done = np.zeros((2, CLIP_SAMPLES), np.float32), 0
        left, right = (ctypes.c_void_p(side.ctypes.data) for side in sound)
        for time_s, velocity, pitch in sorted([*events, (CLIP_S, 0, 0)]):
            until = min(int(time_s * SAMPLE_HZ), CLIP_SAMPLES)
            if until > done:
                fluid.fluid_synth_write_float(synth, until - done, left, done, 1, right, done, 1)
                done = until
            fluid.fluid_synth_noteon(synth, channel, pitch, velocity)
        fluid.fluid_synth_all_sounds_off(synth, -1)
        return np.asarray(sound[0] + sound[1])


def electronic_hit(rng: Random, kind: str) -> Array:
    """A falling sine, noise or both, as an early drum machine makes them."""
    time_s = np.arange(SAMPLE_HZ // 2) / SAMPLE_HZ
    pitch_hz = {"kick": 55, "tom": 120, "snare": 190, "hand": 300, "stick": 1200}.get(kind, 0)
    sweep = 1 + rng.uniform(0, 3 if kind == "kick" else 0.5) * np.exp(-time_s / 0.025)
    tone = np.sin(2 * np.pi * np.cumsum(pitch_hz * rng.uniform(0.8, 1.25) * sweep) / SAMPLE_HZ)
    noise = rng.uniform(-1, 1, len(time_s) + 1)
    noise = noise[1:] if kind in ("snare", "clap") else np.diff(noise) / 2 * (pitch_hz == 0)
    decay_s = {"hat": 0.02, "stick": 0.012, "shaker": 0.025, "crash": 0.2}.get(kind, 0.06)
    hit = (tone + noise) * np.exp(-time_s / (decay_s * rng.uniform(0.5, 1.6)))
    if kind == "kick":  # overdriven, as in hardcore
        hit = np.tanh(hit * pick(rng, (1, 2, 6, 25)))
    return np.asarray(np.repeat(hit[::4], 4) if rng.random() < 0.2 else hit)  # as from a sound chip


class DrumSamples:
    def __init__(self, path: Path) -> None:
        self.hits: dict[str, list[Array]] = {}
        for name, hit in np.load(path).items():
            self.hits.setdefault(name.split()[0], []).append(hit.astype(np.float32) / 32768)

    def retuned(self, rng: Random, kind: str, electronic: float) -> Array:
        hit = electronic_hit(rng, kind) if rng.random() < electronic else pick(rng, self.hits[kind])
        hit = np.interp(np.arange(0, len(hit), 2 ** rng.normal(0, 0.15)), np.arange(len(hit)), hit)
        return np.asarray(
            hit * np.exp(-np.arange(len(hit)) / SAMPLE_HZ * pick(rng, (0, 0, 5, 15))), np.float32
        )

    def play(self, rng: Random, notes: list[Note], electronic: float) -> Array:
        """Each drum is synthetic with the chance `electronic`."""
        sound = np.zeros(CLIP_SAMPLES, np.float32)
        for kind, (keys, level) in DRUM_KINDS.items():
            for key in set(keys) & {note.pitch for note in notes}:
                hit = self.retuned(rng, kind, electronic) * level * 10 ** rng.normal(0, 0.2)
                for note in notes:
                    if note.pitch == key:
                        add_at(sound, note.beat, hit * (note.velocity / 127) ** 2)
        return sound


def syllable(rng: Random, pitches: Array, tract: float, breath: float) -> Array:
    """A vowel on a pitch curve: a buzz through three formants, with a soft attack."""
    phase = np.cumsum(440 * 2 ** ((pitches - 69) / 12) / SAMPLE_HZ)
    buzz = phase % 1 - 0.5 + breath * rng.standard_normal(len(phase))
    vowel = 0.15 * buzz
    for formant_hz, gain in zip(pick(rng, VOWELS_HZ), (1, 1, 0.8), strict=True):
        radius, angle = 0.98, 2 * np.pi * formant_hz * tract * rng.uniform(0.9, 1.1) / SAMPLE_HZ
        vowel += gain * signal.lfilter([0.04, 0, -0.04], [1, -2 * radius * np.cos(angle), radius**2], buzz)
    time_s = np.arange(len(phase)) / SAMPLE_HZ
    rise, fall = np.minimum(time_s / rng.uniform(0.01, 0.07), 1), np.minimum(time_s[::-1] / 0.04, 1)
    return np.asarray(vowel * rise * fall * np.exp(time_s * rng.uniform(-1.5, 0.4)))


def consonant(rng: Random) -> Array:
    noise = rng.standard_normal(int(rng.uniform(0.015, 0.1) * SAMPLE_HZ))
    angle = rng.uniform(0.6, 2.2)
    hiss = signal.lfilter([1, 0, -1], [1, -1.5 * np.cos(angle), 0.56], noise)
    return np.asarray(hiss * np.hanning(len(noise)) * rng.uniform(0.005, 0.05))


def sing(rng: Random, notes: list[Note], spoken: bool) -> Array:
    sound = np.zeros(CLIP_SAMPLES, np.float32)
    tract, breath, vibrato = rng.uniform(0.9, 1.25), rng.uniform(0.01, 0.2), rng.uniform(0, 0.7)
    previous, register = float(notes[0].pitch), rng.uniform(44, 58)
    for note in notes:
        time_s = np.arange(int((min(note.length, 3) + 0.03) * SAMPLE_HZ)) / SAMPLE_HZ
        if spoken:
            pitches = register + rng.normal(0, 2) + rng.normal(-3, 5) * np.tanh(time_s * 3)
        else:
            glide = (previous - note.pitch + rng.normal(-0.7, 1)) * np.exp(-time_s / rng.uniform(0.015, 0.08))
            wobble = vibrato * np.minimum(time_s * 3, 1) * np.sin(time_s * rng.uniform(30, 42))
            pitches, previous = note.pitch + rng.normal(0, 0.15) + glide + wobble, note.pitch
        add_at(sound, note.beat - 0.01, syllable(rng, pitches, tract, breath) * note.velocity / 100)
        if rng.random() < 0.55:
            hiss = consonant(rng)
            add_at(sound, note.beat - 0.85 * len(hiss) / SAMPLE_HZ, hiss)
    return sound
