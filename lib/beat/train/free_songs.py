"""Render freely licensed MIDI music as songs with known beats and tunes, for fit.py.

The material is the folder that lib/pulse/train/gather.py fills. This needs fluidsynth, sox and rp-import.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

LONGEST_S = 120
FEWEST_BEATS = 64
ON_GRID_SHARE = 0.8  # music that was played freely says nothing of its bars


def run(*words: str | float | Path) -> bytes:
    return subprocess.run([str(word) for word in words], capture_output=True, check=True).stdout


def times_of(beats: list[float], tempo: list[dict[str, Any]]) -> list[float]:
    last = tempo[-1]
    knots = [(s["beat"], s["time"]) for s in tempo] + [(last["beat"] + 1e4, last["time"] + 6e5 / last["bpm"])]
    return list(np.interp(beats, *zip(*knots, strict=True)))


def write_truth(stem: Path, level: dict[str, Any]) -> bool:
    """False if the piece is not in 4/4 on a grid."""
    tempo, notes = level.get("tempo"), [n for n in level.get("instruments", []) if n["role"] != "marker"]
    if not tempo or not notes or any(segment.get("meter", 4) != 4 for segment in tempo):
        return False
    beats = np.array([note["beat"] for note in notes])
    if np.mean(np.abs(12 * beats - np.round(12 * beats)) < 0.25) < ON_GRID_SHARE:
        return False
    lines = [t for t in times_of(list(range(int(beats.max()))), tempo) if t < LONGEST_S - 1]
    tune = times_of([note["beat"] for note in notes if note["role"] in ("lead", "vocals")], tempo)
    stem.with_suffix(".beats").write_text("".join(f"{t:.4f}\t{i % 4 + 1}\n" for i, t in enumerate(lines)))
    stem.with_suffix(".notes").write_text("".join(f"{t:.4f}\n" for t in sorted(set(tune)) if t < LONGEST_S))
    return len(lines) >= FEWEST_BEATS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("songs", type=Path, help="the folder to fill")
    args = parser.parse_args()
    args.songs.mkdir(parents=True, exist_ok=True)
    fonts, whole = sorted((args.material / "fonts").iterdir()), args.songs / "whole.wav"
    for number, midi in enumerate(sorted((args.material / "midi").iterdir())):
        stem = args.songs / midi.stem
        if write_truth(stem, json.loads(run("rp-import", midi))):
            run("fluidsynth", "-ni", "-r", 22050, "-F", whole, fonts[number % len(fonts)], midi)
            run("sox", "-R", whole, "-c", 1, stem.with_suffix(".ogg"), "trim", 0, LONGEST_S, "norm", -1)
    whole.unlink()


if __name__ == "__main__":
    main()
