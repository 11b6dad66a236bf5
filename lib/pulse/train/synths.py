"""The sounds of dance and chip music, which sound fonts lack: filtered oscillators.

Here a note's beat and length are in seconds from the start of the clip.
"""

from dataclasses import dataclass

import numpy as np
from clips import SAMPLE_HZ, Array
from instruments import CLIP_SAMPLES, VOWELS_HZ, add_at
from score import Note, Random, pick

TABLE = 1024
HARMONICS = np.arange(1, TABLE // 2)


@dataclass
class Patch:
    partials: Array  # the amplitude of each harmonic
    formants_hz: tuple[int, ...]  # a sampled syllable has them
    detunes: Array  # in semitones, one for each oscillator
    cutoff_hz: float  # where the filter comes to rest
    sweep_s: float  # how long it takes to close
    wobble_hz: float  # or how often it opens
    attack_s: float
    decay_s: float
    sustain: float
    scoop: float  # semitones from which a note slides in


def choose_patch(rng: Random, role: str, bpm: float) -> Patch:
    saw, odd = 1 / HARMONICS, HARMONICS % 2
    pulse = np.sin(np.pi * HARMONICS * pick(rng, (0.125, 0.25, 0.5))) / HARMONICS
    bell = rng.random(len(HARMONICS)) ** 3 / HARMONICS**0.7
    return Patch(
        partials=pick(rng, (saw, pulse, odd / HARMONICS**2, bell), (4, 3, 1.5, 1.5)),
        formants_hz=pick(rng, VOWELS_HZ) if rng.random() < (0.4 if role == "lead" else 0.08) else (),
        detunes=rng.normal(0, rng.uniform(0.03, 0.25), pick(rng, (1, 1, 2, 4))),
        cutoff_hz=10 ** rng.uniform(2.2 if role == "bass" else 2.8, 4),
        sweep_s=10 ** rng.uniform(-1.5, 0),
        wobble_hz=bpm / 60 * pick(rng, (1, 2, 2, 3, 4)) * (rng.random() < (0.3 if role == "bass" else 0.08)),
        attack_s=pick(rng, (0.002, 0.01, 0.06), (6, 2, 1)),
        decay_s=10 ** rng.uniform(-1.3, 0),
        sustain=pick(rng, (0, 0.4, 0.8, 1)),
        scoop=pick(rng, (0, 0, 0, -2, 12)),
    )


def wave_table(patch: Patch, pitch_hz: float, cutoff_hz: float) -> Array:
    hz = HARMONICS * pitch_hz
    gains = patch.partials * (hz < 9000) / (1 + (hz / cutoff_hz) ** 2)
    for formant_hz in patch.formants_hz:
        gains = gains * (1 + 6 / (1 + ((hz - formant_hz) / 150) ** 2))
    return np.asarray(np.fft.irfft(np.concatenate([[0], gains * -1j, [0]])) * TABLE, np.float32)


def tone(rng: Random, patch: Patch, pitch: int, length_s: float) -> Array:
    time_s = np.arange(int(length_s * SAMPLE_HZ), dtype=np.float32) / SAMPLE_HZ
    pitch_hz = 440 * 2 ** ((pitch - 69) / 12)
    turns = pitch_hz * (time_s + (2 ** (patch.scoop / 12) - 1) * 0.02 * (1 - np.exp(-time_s / 0.02)))
    dull, bright = wave_table(patch, pitch_hz, patch.cutoff_hz), wave_table(patch, pitch_hz, 9000)
    opening = (
        np.sin(np.pi * patch.wobble_hz * time_s) ** 2 if patch.wobble_hz else np.exp(-time_s / patch.sweep_s)
    )
    sound = np.zeros_like(time_s)
    for detune in patch.detunes:
        places = ((turns * 2 ** (float(detune) / 12) + rng.random()) * TABLE).astype(np.int32) % TABLE
        sound += dull[places] + opening * (bright - dull)[places]
    level = patch.sustain + (1 - patch.sustain) * np.exp(-time_s / patch.decay_s)
    return np.asarray(sound * level * np.minimum(np.minimum(time_s / patch.attack_s, time_s[::-1] / 0.01), 1))


def play_oscillators(rng: Random, notes: list[Note], role: str, bpm: float) -> Array:
    patch, sound = choose_patch(rng, role, bpm), np.zeros(CLIP_SAMPLES, np.float32)
    tones: dict[tuple[int, float], Array] = {}
    for note in notes:
        key = note.pitch, round(min(note.length, 4), 2)
        if key not in tones:
            tones[key] = tone(rng, patch, *key)
        add_at(sound, note.beat, tones[key] * (note.velocity / 127))
    return sound
