"""The generator over the corpus, against people's charts; and the speed of the proof."""

import bisect
import json
import statistics
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from measure import CORPUS, SCRATCH, cost, cost_once, heading, output, report, skipped

DIFFICULTIES = ["easy", "normal", "hard", "expert"]
MOVES = {"gap", "spike", "spring", "enemy", "slide"}
PRESSED = MOVES | {"block", "hold", "shot"}
NEAR_S = 0.05
FOLDER = SCRATCH / "game"

Level = dict[str, Any]


@dataclass
class Trial:
    level: Level
    verdict: dict[str, Any]
    won: bool  # proven, and the solution played, at all three speeds


def presses(level: Level) -> list[dict[str, Any]]:
    return [event for event in level["events"] if event["type"] in PRESSED]


def piped(words: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, input=text, capture_output=True, text=True, check=False)


def is_won(text: str, speed: int) -> bool:
    faster = piped(["rp-respeed", "--speed", str(speed)], text).stdout
    solution = str(FOLDER / "solution.json")
    findings = json.loads(piped(["rp-validate", "--format", "json", "--solution", solution], faster).stdout)
    play = piped(["rp-play", "--headless", "--replay", solution], faster)
    return all(f["check"] != "unbeatable" for f in findings["findings"]) and play.returncode == 0


def analysis_of(song: Path) -> Path:
    return FOLDER / f"{song.stem}.json"


def try_song(song: Path) -> list[Trial]:
    output("rp-beats", song, "--overwrite", "-o", analysis_of(song))
    trials = []
    for difficulty in DIFFICULTIES:
        text = output("rp-place", analysis_of(song), "--auto", "--difficulty", difficulty)
        verdict = json.loads(piped(["rp-validate", "--strict", "--format", "json"], text).stdout)
        trials.append(
            Trial(json.loads(text), verdict, all(is_won(text, speed) for speed in (300, 600, 1200)))
        )
    return trials


def rises(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def report_share(what: str, holds: list[bool], at_least: float | None = 100) -> None:
    report(f"{what} ({sum(holds)} of {len(holds)})", 100 * statistics.mean(holds), "%", at_least=at_least)


def is_near(time_s: float, times_s: list[float]) -> bool:
    first = bisect.bisect_left(times_s, time_s - NEAR_S)
    return first < len(times_s) and times_s[first] <= time_s + NEAR_S


def times_in(path: Path) -> list[float]:
    return sorted(float(line.split()[0]) for line in path.read_text().splitlines())


def report_normal(levels: dict[Path, Level]) -> None:
    heading(f"rp-place --auto at normal, on the {len(levels)} songs that have a person's chart")
    moves, on_note, off_beat, beats_on_note, gaps, heights = [], [], [], [], [], []
    for song, level in levels.items():
        notes, beats = times_in(song.with_suffix(".notes")), times_in(song.with_suffix(".beats"))
        for event in presses(level):
            moves.append(event["type"] in MOVES)
            on_note.append(is_near(event["time"], notes))
            off_beat.append(not is_near(event["time"], beats))
        beats_on_note += [is_near(beat, notes) for beat in beats if notes[0] <= beat <= notes[-1]]
        events = level["events"]
        gaps.append(len({round(e["end"]["beat"] - e["beat"], 2) for e in events if e["type"] == "gap"}) >= 3)
        heights.append(len({event.get("height", 0) for event in events}) >= 4)
    report_share("presses that are jumps or slides", moves, 40)
    report_share("presses within 50 ms of a note", on_note, 85)
    report_share("the same for a press on every beat of the chart", beats_on_note, None)
    report_share("presses off the beat", off_beat, 25)
    report_share("levels with three gap lengths", gaps)
    report_share("levels with four heights", heights)
    slowest_s = max(cost_once("rp-place", analysis_of(song), "--auto").cpu_s for song in levels)
    report("the slowest level", 1000 * slowest_s, "ms", at_most=100)


def bench_corpus() -> None:
    heading("rp-place --auto: the corpus at four difficulties")
    songs = {path: try_song(path) for path in sorted(CORPUS.glob("*/*.ogg"))}
    trials = [trial for song in songs.values() for trial in song]
    report_share("proven and won at speeds 300, 600, 1200", [trial.won for trial in trials])
    report_share("pass rp-validate --strict", [trial.verdict["ok"] for trial in trials])
    report_share(
        "rating rises strictly", [rises([t.verdict["difficulty"] for t in s]) for s in songs.values()]
    )
    for i, difficulty in enumerate(DIFFICULTIES):
        ratings = [song[i].verdict["difficulty"] for song in songs.values()]
        report(f"{difficulty}: median rating", statistics.median(ratings))
    report_normal(
        {path: song[1].level for path, song in songs.items() if path.with_suffix(".notes").exists()}
    )


def bench_proof() -> None:
    heading("The proof, on 100,000 events")
    head = {"format": "rp-level", "version": 1, "tempo": [{"beat": 0, "time": 0, "bpm": 150}]}
    words = ["rp-place", "--auto", "--difficulty", "expert", "--weight", "rush=0", "--to", "40000"]
    generated = json.loads(piped(words, json.dumps(head)).stdout)["events"][:100_000]
    assert len(generated) == 100_000
    while generated[-1]["type"] != "block":  # so that no chain is cut
        generated.pop()
    colors = ["red", "blue", "green"]
    low = [{"type": "block", "low": True, "color": colors[i % 3], "beat": 4 + i / 3} for i in range(100_000)]
    for name, events in {"expert": generated, "all low blocks": low}.items():
        path = FOLDER / "large.json"
        path.write_text(json.dumps({**head, "events": events}))
        assert json.loads(output("rp-validate", "--format", "json", path))["ok"]
        whole = cost("rp-validate", path)
        report(f"{name}: all of rp-validate, elapsed", whole.wall_s, "s", at_most=1)
        report(f"{name}: its CPU time", whole.cpu_s, "s")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    bench_proof()
    if CORPUS.is_dir():
        bench_corpus()
    else:
        skipped("the generator over the corpus", "../shared is absent")
