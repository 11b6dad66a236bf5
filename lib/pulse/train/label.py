"""Label recordings by a trained network, wherever one constant grid explains what it hears.

The grid carries the beat from a song's clear passages into those where the network is lost or off the
beat, and those are what the next network learns from.
"""

import argparse
import multiprocessing
from pathlib import Path

import augment
import clips
import network
import numpy as np
import torch
from clips import DOWNBEAT, FRAME_HZ, Array
from scipy import ndimage, signal, special

BPM_RANGE = (58, 205)
SHORTEST_FRAMES = 16 * FRAME_HZ
PHASES = 96
DOUBTFUL_BPM = 100  # a slower grid may be half the true one, so what lies between its beats is left open


def sample(curve: Array, frames: Array) -> Array:
    return np.asarray(np.interp(frames, np.arange(len(curve)), curve))


def candidate_periods(beat: Array) -> Array:
    """The strongest periods, in frames, with their halves and doubles."""
    size = 1 << 20
    spectrum = abs(np.fft.rfft(beat - beat.mean(), size))
    low, high = (int(bpm / 60 / FRAME_HZ * size) for bpm in (BPM_RANGE[0], 2 * BPM_RANGE[1]))
    peaks = low + signal.find_peaks(spectrum[low:high], distance=size // 2000)[0]
    periods = np.outer(size / peaks[np.argsort(-spectrum[peaks])[:4]], (0.5, 1, 2)).ravel()
    bpm = 60 * FRAME_HZ / periods
    return np.asarray(periods[(bpm >= BPM_RANGE[0]) & (bpm <= BPM_RANGE[1])])


def best_grid(beat: Array) -> Array:
    """The frames of the constant grid that gathers most of the beat probability above a floor."""
    best, best_gain = np.zeros(0), 0.0
    for period in candidate_periods(beat):
        grids = (np.arange(int(len(beat) / period)) + np.arange(PHASES)[:, None] / PHASES) * period
        gains = (sample(beat, grids) - 0.4).sum(1)
        if gains.max() > best_gain:
            best, best_gain = grids[gains.argmax()], gains.max()
    return best


def holds(beat: Array, grid: Array) -> Array:
    """For each frame, whether the peaks around it lie on the grid's beats or half beats."""
    peaks = signal.find_peaks(beat, height=0.3, distance=6)[0]
    half = (grid[1] - grid[0]) / 2
    fits = abs((peaks - grid[0] + half / 2) % half - half / 2) < 1.8
    on, every = np.zeros((2, len(beat)))
    on[peaks[fits]], every[peaks] = beat[peaks[fits]] ** 2, beat[peaks] ** 2
    on, every = (ndimage.uniform_filter1d(marks, 8 * FRAME_HZ) * 8 * FRAME_HZ for marks in (on, every))
    return np.asarray((on > 0.7 * every) & (on > 0.5))


def bar_starts(starts_bar: Array) -> Array:
    """For each beat 1 or 0 by the one meter and phase that fit best, or NaN where that is in doubt."""
    index = np.arange(len(starts_bar))
    patterns = np.array([index % meter == phase for meter in (4, 3) for phase in range(meter)])
    evidence = patterns * (starts_bar - 0.25)
    best = evidence.sum(1).argmax()
    nearby = ndimage.uniform_filter1d(evidence, 48, axis=1)
    margin = nearby[best] - np.delete(nearby, best, 0).max(0)
    return np.where(margin > 0.035, patterns[best], np.nan)


def label(chances: Array) -> Array:
    """Labels for a stretch: by one grid if that holds, or else for each of its halves in turn."""
    beat, count = chances[:, 0], len(chances)
    grid = best_grid(beat)
    if len(grid) > 12 and sample(beat, grid).mean() > 0.55 and (trusted := holds(beat, grid)).mean() > 0.8:
        labels = clips.label_frames(count, grid, bar_starts(sample(chances[:, 1], grid)))
        labels[~trusted | (labels[:, clips.OFFSET] == clips.NO_BEAT)] = np.nan
        if 60 * FRAME_HZ / (grid[1] - grid[0]) < DOUBTFUL_BPM:
            labels[abs(labels[:, clips.OFFSET]) > labels[:, clips.PERIOD] / 2 - 4] = np.nan
            labels[:, clips.PERIOD] = np.nan
            labels[labels[:, DOWNBEAT] == 0, DOWNBEAT] = np.nan
        return labels
    if count < 2 * SHORTEST_FRAMES:
        return np.full((count, 3), np.nan, np.float16)
    return np.concatenate([label(half) for half in np.array_split(chances, 2)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("recordings", type=Path, help="the recordings that gather.py saved")
    parser.add_argument("out", type=Path, help="a folder")
    args = parser.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model, shifts = network.load(args.checkpoint, device), augment.transpositions([-1, 1], device)
    pieces = clips.load(args.recordings)
    sounds = (network.amplitudes(torch.from_numpy(piece.decibels).to(device)) for piece in pieces)
    chances = [special.expit(network.predict(model, bands @ shifts)) for bands in sounds]
    with multiprocessing.get_context("fork").Pool() as pool:
        for piece, labels in zip(pieces, pool.map(label, chances, chunksize=1), strict=True):
            piece.labels = labels
    args.out.mkdir(parents=True, exist_ok=True)
    clips.save(args.out / "labelled", pieces)
    known = ~np.isnan(np.concatenate([piece.labels for piece in pieces if piece.labels is not None]))
    hours = len(known) / FRAME_HZ / 3600
    print(f"{hours:.1f} hours: beats for {known[:, 0].mean():.0%}, bars for {known[:, DOWNBEAT].mean():.0%}")


if __name__ == "__main__":
    main()
