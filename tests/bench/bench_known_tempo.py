"""rp-beats --tempo-from: how well it places a map, and whether it refuses one that is not the song's."""

import json
import statistics
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from measure import CORPUS, SCRATCH, heading, report, skipped

TICKS = 480
Beats = list[tuple[float, int]]


def read_beats(path: Path) -> Beats:
    rows = [line.split() for line in path.read_text().splitlines()]
    return [(float(row[0]), int(row[1]) if len(row) > 1 else 0) for row in rows]


def conductor_track(beats: Beats) -> bytes:
    """A MIDI file with a tempo for each beat and no notes. It starts on the first beat, whatever its time."""
    meter = max(place for _, place in beats) or 4
    track, elapsed_us = b"\0\xff\x58\4" + bytes([meter, 2, 24, 8]), 0
    for i, (time_s, _) in enumerate(beats[1:]):
        length_us = round((time_s - beats[0][0]) * 1e6) - elapsed_us
        elapsed_us += length_us
        track += (b"\x83\x60" if i else b"\0") + b"\xff\x51\3" + length_us.to_bytes(3, "big")
    track += b"\0\xff\x2f\0"
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, TICKS) + b"MTrk" + struct.pack(">I", len(track)) + track


def place(song: Path, beats: Beats) -> float | None:
    """The time that the first beat is given, or None if the map is refused."""
    score = SCRATCH / "known.mid"
    score.write_bytes(conductor_track(beats))
    done = subprocess.run(["rp-beats", song, "--tempo-from", score], capture_output=True, text=True)
    return json.loads(done.stdout)["tempo"][0]["time"] if done.returncode == 0 else None


def warped(beats: Beats, warp: Callable[[float], float]) -> Beats:
    return [(warp(time_s), place) for time_s, place in beats]


def wrong_maps(beats: Beats, other: Beats) -> dict[str, Beats]:
    middle_s = beats[len(beats) // 2][0]
    return {
        "of another song": other,
        "0.1% too slow": warped(beats, lambda t: t * 1.001),
        "3% slower from the middle": warped(beats, lambda t: t + 0.03 * max(t - middle_s, 0)),
    }


def from_first_downbeat(beats: Beats) -> Beats:
    return beats[next((i for i, (_, place) in enumerate(beats) if place == 1), 0) :]


def main() -> None:
    heading("rp-beats --tempo-from, with a tempo map and no notes")
    if not CORPUS.is_dir():
        return skipped("placing a known map", "no corpus")
    stride = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    songs = [song for name in ("midi", "tracker", "songs") for song in sorted((CORPUS / name).glob("*.ogg"))]
    songs = songs[::stride]
    maps = [from_first_downbeat(read_beats(song.with_suffix(".beats"))) for song in songs]
    errors_ms: dict[str, list[float]] = {}
    refusals: dict[str, list[bool]] = {}
    for i, (song, beats) in enumerate(zip(songs, maps, strict=True)):
        start_s = place(song, beats)
        refusals.setdefault("that are right", []).append(start_s is None)
        if start_s is not None:
            error_s = min(abs(start_s - time_s) for time_s, _ in read_beats(song.with_suffix(".beats")))
            errors_ms.setdefault(song.parent.name, []).append(1000 * error_s)
        for name, wrong in wrong_maps(beats, maps[i - 1]).items():
            refusals.setdefault(name, []).append(place(song, wrong) is None)
    for name, errors in errors_ms.items():
        report(f"{name}: median distance from a true beat", statistics.median(errors), "ms", at_most=3)
        report(f"{name}: within 3 ms, of {len(errors)}", 100 * statistics.mean(e <= 3 for e in errors), "%")
    for name, results in refusals.items():
        report(f"refused, of {len(results)} maps {name}", 100 * statistics.mean(results), "%")


if __name__ == "__main__":
    main()
