"""Perform, mix and label generated music, and save its band frames."""

import argparse
import multiprocessing
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import arrange
import clips
import compose
import numpy as np
from clips import FRAME_HZ, SAMPLE_HZ, Array
from instruments import CLIP_SAMPLES, DrumSamples, SoundFonts, add_at, sing
from scipy import ndimage, signal
from score import CLIP_S, OSCILLATORS, Note, Part, Random, Score, pick
from synths import play_oscillators

CLIPS_A_FILE = 20
LEVEL_DB = {"drums": 0, "bass": -2, "chords": -5, "guitar": -1, "lead": -3, "voice": 0, "rap": 0}
ENVELOPE_HOP = 49


@dataclass
class Performance:
    beat_times_s: Array  # of beats 0, 1, 2...; negative before the clip
    looseness_s: float


def wander(rng: Random, count: int, smoothness: float) -> Array:
    """A random curve with a deviation of about 1."""
    return np.asarray(
        ndimage.gaussian_filter1d(rng.normal(size=count), smoothness) * (3.5 * smoothness) ** 0.5
    )


def perform(rng: Random, score: Score) -> Performance:
    count, meter = 200, score.meter or 4
    stretch, looseness_s = np.zeros(count), 0.0
    if score.feel == "band":
        stretch = wander(rng, count, 8) * rng.uniform(0, 0.018) + rng.normal(0, rng.uniform(0, 0.015), count)
        looseness_s = rng.uniform(0.003, 0.014)
    elif score.feel == "rubato":
        stretch = (wander(rng, count, 3) + rng.normal(0, 0.5, count)) * rng.uniform(0.01, 0.06)
        stretch[4 * meter - 1 :: 4 * meter] += rng.uniform(0, 0.15)
        looseness_s = rng.uniform(0.006, 0.022)
    if rng.random() < 0.08:
        stretch[meter * rng.integers(4, 14) :] += rng.normal(0, 0.13)
    elif rng.random() < 0.03:
        stretch += np.clip(np.arange(count) - rng.integers(48), 0, rng.integers(8, 64)) * rng.normal(0, 0.004)
    times_s = np.concatenate([[0], np.cumsum(60 / score.bpm * np.exp(stretch))])
    start_s = -rng.uniform(0, 4) if rng.random() < 0.08 else rng.uniform(0, times_s[4 * meter])
    return Performance(times_s - start_s, looseness_s)


def timed_notes(rng: Random, part: Part, performance: Performance) -> list[Note]:
    """The notes that sound in the clip, timed in seconds, as a player would stray from the score."""
    if not part.notes:
        return []
    beats, lengths, pitches, velocities = np.array(part.notes).T
    grid = np.arange(len(performance.beat_times_s))
    starts, ends = (np.interp(at, grid, performance.beat_times_s) for at in (beats, beats + lengths))
    looseness_s = performance.looseness_s * {"drums": 0.6, "lead": 1.8}.get(part.role, 1)
    if part.role in ("voice", "rap"):
        looseness_s = looseness_s + rng.uniform(0.008, 0.03)
    strays = rng.normal(0, looseness_s, 1024)[(beats * 12 + 0.5).astype(int) % 1024]
    strays += rng.normal(0, 0.5 * looseness_s)
    if looseness_s:
        velocities = velocities * (1 + rng.normal(0, rng.uniform(0.03, 0.12), len(beats)))
    heard = (beats > -0.2) & (ends > 0) & (starts < CLIP_S) & ((starts > -0.01) | (ends - starts > 0.5))
    columns = starts + strays, np.maximum(ends - starts - 0.004, 0.03), pitches, velocities
    return [
        Note(at, length, int(pitch), force)
        for at, length, pitch, force in np.stack(columns, 1)[heard].tolist()
    ]


def thin_out(rng: Random, score: Score) -> None:
    """Drops parts, for good or for some bars, as intros and breaks do."""
    meter, chance = score.meter or 4, pick(rng, (0, 0, 0.3, 0.6))
    first = meter * pick(rng, (0, 0, 4, 8, 12))
    last = first + meter * pick(rng, (1, 2, 4, 4, 8))
    if rng.random() < 0.07:  # a solo or a duet
        roles = {pick(rng, score.parts).role for _ in range(pick(rng, (1, 2)))}
        if roles & {"drums", "bass", "chords", "guitar"}:
            score.parts = [part for part in score.parts if part.role in roles]
    for part in score.parts[1:]:
        if rng.random() < (0.1 if part.role == "drums" else 0.05):
            part.notes = []
        elif rng.random() < chance * (1.5 if part.role == "drums" else 1):
            part.notes = [note for note in part.notes if not first <= note.beat + 0.1 < last]


def envelope(sound: Array, smoothness_s: float) -> Array:
    power = (sound.reshape(-1, ENVELOPE_HOP) ** 2).mean(1)
    keep = np.exp(-ENVELOPE_HOP / SAMPLE_HZ / smoothness_s)
    return np.asarray(np.sqrt(signal.lfilter([1 - keep], [1, -keep], power) + 1e-14), np.float32)


def normalised(sound: Array) -> Array:
    """Scaled so that its louder moments have a level of 1."""
    return np.asarray(sound / (np.quantile(envelope(sound, 0.3), 0.95) + 1e-4), np.float32)


def low_passed(sound: Array, cutoff_hz: float) -> Array:
    return np.asarray(signal.lfilter(*signal.butter(2, cutoff_hz, fs=SAMPLE_HZ), sound), np.float32)


def compressed(rng: Random, sound: Array) -> Array:
    excess = np.maximum(envelope(sound, rng.uniform(0.02, 0.2)) / rng.uniform(0.2, 0.8), 1)
    return np.asarray(sound * np.repeat(excess ** -rng.uniform(0.4, 0.9), ENVELOPE_HOP))


def reverberation(rng: Random, sound: Array, decay_s: float) -> Array:
    time_s = np.arange(int(decay_s * SAMPLE_HZ)) / SAMPLE_HZ
    response = rng.normal(size=len(time_s)) * 1000 ** (-time_s / decay_s) * (time_s > rng.uniform(0, 0.04))
    response = low_passed(response, rng.uniform(2000, 9000))
    return np.asarray(signal.oaconvolve(sound, response / np.linalg.norm(response))[: len(sound)])


def produced(rng: Random, sound: Array, role: str, bpm: float) -> Array:
    """One part, through a studio's effects."""
    sound = normalised(sound)
    if rng.random() < (0.7 if role == "guitar" else 0.12):
        sound = low_passed(
            np.tanh(sound * rng.uniform(0.5, 8 if role == "guitar" else 2)), rng.uniform(3e3, 9e3)
        )
    if rng.random() < (0.5 if role == "bass" else 0.15):
        sound = low_passed(sound, 10 ** rng.uniform(2.2 if role == "bass" else 3, 3.6))
    elif role != "bass" and rng.random() < 0.35:
        sound[1:] -= np.float32(rng.uniform(0.5, 0.97)) * sound[:-1]
    if role not in ("drums", "bass") and rng.random() < 0.15:
        add_at(
            sound,
            pick(rng, (0.75, 0.5, 1, rng.uniform(0.15, 0.8))) * 60 / bpm,
            sound * rng.uniform(0.15, 0.5),
        )
    return np.asarray(normalised(sound) * 10 ** (rng.normal(LEVEL_DB[role], 4) / 20))


def ducking(rng: Random, score: Score, performance: Performance) -> Array:
    """The gain of a side chain keyed to the kick drum."""
    kicks = [
        note.beat for part in score.parts if part.role == "drums" for note in part.notes if note.pitch == 36
    ]
    dips = np.zeros(CLIP_SAMPLES, np.float32)
    dip = np.linspace(1, 0, int(rng.uniform(0.3, 0.8) * 60 / score.bpm * SAMPLE_HZ)) * rng.uniform(0.4, 1)
    for time_s in np.interp(kicks, np.arange(len(performance.beat_times_s)), performance.beat_times_s):
        add_at(dips, time_s, dip)
    return np.asarray(np.maximum(1 - dips, 0))


@cache
def studio(material: Path) -> tuple[SoundFonts, DrumSamples]:
    return SoundFonts(material / "fonts"), DrumSamples(material / "drums/hits.npz")


def play_part(rng: Random, material: Path, part: Part, notes: list[Note], bpm: float) -> Array:
    fonts, samples = studio(material)
    if part.role in ("voice", "rap"):
        return sing(rng, notes, spoken=part.role == "rap")
    if part.role == "drums" and (part.program == OSCILLATORS or rng.random() < 0.65):
        return samples.play(rng, notes, 0.75 if part.program == OSCILLATORS else 0.12)
    if part.program == OSCILLATORS:
        return play_oscillators(rng, notes, part.role, bpm)
    swapped = part.role == "chords" and rng.random() < 0.1
    return fonts.play(rng, notes, int(rng.integers(112)) if swapped else part.program, part.role == "drums")


def mix(rng: Random, material: Path, score: Score, performance: Performance) -> Array:
    dry, send = np.zeros((2, CLIP_SAMPLES), np.float32)
    duck = ducking(rng, score, performance) if score.feel == "machine" and rng.random() < 0.35 else 1
    for part in score.parts:
        if notes := timed_notes(rng, part, performance):
            sound = produced(rng, play_part(rng, material, part, notes, score.bpm), part.role, score.bpm)
            dry += sound if part.role in ("drums", "voice", "rap") else sound * duck
            send += sound * rng.uniform(0, 0.2 if part.role == "bass" else 1)
    wetness = rng.uniform(0, 2 if score.feel == "rubato" else 0.9) * (score.feel != "dry")
    sound = normalised(dry + wetness * reverberation(rng, send, rng.uniform(0.3, 2.5)))
    if rng.random() < 0.6:
        sound = normalised(compressed(rng, sound))
    return np.tanh(sound * rng.uniform(0.05, 1.6 if score.feel == "machine" else 0.7))


def choose_score(rng: Random, material: Path) -> Score:
    source = pick(rng, ("composed", "mma", "midi", "clicks", "no pulse"), (78, 10, 9, 2, 1))
    score = compose.compose_without_pulse(rng) if source == "no pulse" else None
    while not score:
        if source == "mma":
            score = arrange.accompaniment(rng, material / "styles")
        elif source == "midi":
            score = arrange.midi_excerpt(rng, material / "midi")
        elif source == "clicks":
            score = compose.compose_clicks(rng)
        else:
            score = compose.compose(rng)
    return score


def render_clip(material: Path, seed: int) -> clips.Clip:
    rng = np.random.default_rng(seed)
    score = choose_score(rng, material)
    if score.feel != "dry":
        thin_out(rng, score)
    performance = perform(rng, score)
    decibels = clips.to_decibels(mix(rng, material, score, performance))
    beat_frames = performance.beat_times_s * FRAME_HZ
    downbeats = np.arange(len(beat_frames)) % (score.meter or 1) == 0
    labels = clips.label_frames(len(decibels), beat_frames, downbeats)
    if not score.meter:
        labels[:] = clips.NO_BEAT, np.nan, np.nan
    return clips.Clip(str(seed), decibels, labels)


def render_file(material: Path, out: Path, number: int) -> None:
    if (out / f"{number:05}.clips").exists():
        return
    seeds = range(number * CLIPS_A_FILE, (number + 1) * CLIPS_A_FILE)
    clips.save(out / f"{number:05}", [render_clip(material, seed) for seed in seeds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path, help="the folder that gather.py filled")
    parser.add_argument("out", type=Path)
    parser.add_argument("--hours", type=float, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    studio(args.material)  # loaded before the fork, so once
    arrange.trusted_midi(args.material / "midi")
    numbers = range(max(round(args.hours * 3600 / CLIP_S / CLIPS_A_FILE), 1))
    with multiprocessing.get_context("fork").Pool(args.jobs) as pool:
        pool.starmap(render_file, [(args.material, args.out, number) for number in numbers], chunksize=1)


if __name__ == "__main__":
    main()
