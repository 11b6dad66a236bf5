"""Puts every whole song of the corpus on wrong grids, then asks rp-validate what is wrong and runs its fix.

A case is right if tempo-drift is its one error, and the fix brings every event back to within 10 ms.
Operands narrow the run: each is part of a song's name. --verbose lists every miss. --seed=N draws other
amounts and places. --released leaves out what the first release did not store, and --bare all of the
analysis. --keep reuses the analyses of the last run, and --kind=WORD keeps to the wrong grids so named.
"""

import json
import math
import os
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from measure import CORPUS, SCRATCH, cost, heading, output, report, skipped

BACK_S = 0.010
WRONG_S = 0.025  # a case that moves no event this far is left out
ROUNDING_S = 0.001  # of the corpus's beats
FOLDER = SCRATCH / "grid"
SEED = next((word.removeprefix("--seed=") for word in sys.argv if word.startswith("--seed=")), "0")
KIND = next((word.removeprefix("--kind=") for word in sys.argv if word.startswith("--kind=")), "")

Level = dict[str, Any]
Map = list[dict[str, float]]


@dataclass
class Outcome:
    grid: str
    kind: str
    harmless: bool
    found: bool
    right: bool


def time_of(tempo: Map, beat: float) -> float:
    time = tempo[0]["time"]
    for segment, following in pairwise([*tempo, {"beat": math.inf}]):
        time += (min(beat, following["beat"]) - segment["beat"]) * 60 / segment["bpm"]
        if beat <= following["beat"]:
            break
    return time


def true_map(source: Path) -> Map:
    """The fewest segments that pass through the corpus's beats."""
    rows = [line.split() for line in source.with_suffix(".beats").read_text().splitlines()]
    times = [float(row[0]) for row in rows]
    bars = [i for i, row in enumerate(rows) if row[1:] == ["1"]]
    lengths = [b - a for a, b in pairwise(bars)] or [4]
    zero = bars[0] if bars else 0

    def is_even(first: int, last: int) -> bool:
        period = (times[last] - times[first]) / (last - first)
        return all(
            abs(times[first] + i * period - times[first + i]) < ROUNDING_S for i in range(last - first)
        )

    tempo: Map = []
    first = 0
    while first < len(times) - 1:
        last = first + 1
        while last + 1 < len(times) and is_even(first, last + 1):
            last += 1
        tempo.append({"beat": first - zero, "bpm": 60 * (last - first) / (times[last] - times[first])})
        first = last
    tempo[0]["time"] = times[0]
    start = math.floor(-zero / (meter := max(lengths, key=lengths.count))) * meter
    if len(tempo) == 1 or tempo[1]["beat"] > 0:
        start = 0
    tempo[0] |= {"beat": start, "time": time_of(tempo, start), "meter": meter}
    return tempo


def scaled(tempo: Map, factor: float, first: float = -math.inf, end: float = math.inf) -> Map:
    if first > tempo[0]["beat"] and all(segment["beat"] != first for segment in tempo):
        before = [segment for segment in tempo if segment["beat"] < first]
        tempo = [*before, {"beat": first, "bpm": before[-1]["bpm"]}, *tempo[len(before) :]]
    return [{**one, "bpm": one["bpm"] * factor} if first <= one["beat"] < end else one for one in tempo]


def shifted(tempo: Map, seconds: float) -> Map:
    return [{**tempo[0], "time": tempo[0]["time"] + seconds}, *tempo[1:]]


def wrong_maps(tempo: Map, beats: list[float], draw: random.Random) -> Iterator[tuple[str, Map]]:
    first_beat, last_beat = min(beats), max(beats)

    def factor(least: float, most: float) -> float:
        return math.pow(1 + least * math.pow(most / least, draw.random()), draw.choice((1, -1)))

    def beat() -> int:
        return round(draw.uniform(0.1, 0.8) * last_beat)

    beat_s = (time_of(tempo, last_beat) - time_of(tempo, 0)) / last_beat * draw.choice((1, -1))
    yield "2% fast from beat 64", scaled(tempo, 1.02, 64)
    yield "0.2 to 30% out from any beat", scaled(tempo, factor(0.002, 0.3), beat())
    start = beat()
    end = start + draw.choice((4, 8, 16, 32))
    yield "1 to 30% out for 4 to 32 beats", scaled(scaled(tempo, 1, end), factor(0.01, 0.3), start, end)
    yield "0.05 to 30% out throughout", scaled(tempo, factor(0.0005, 0.3))
    yield "at 2:3 or 3:2", scaled(tempo, draw.choice((2 / 3, 3 / 2)))
    yield "at 3:4, 4:3, 4:5 or 5:4", scaled(tempo, draw.choice((3 / 4, 4 / 3, 4 / 5, 5 / 4)))
    yield "half a beat off", shifted(tempo, beat_s / 2)
    yield "1/4, 1/3 or 0.4 of a beat off", shifted(tempo, beat_s * draw.choice((1 / 4, 1 / 3, 0.4)))
    yield "26 to 80 ms off", shifted(tempo, draw.uniform(0.026, 0.08) * draw.choice((1, -1)))
    yield "a whole beat off", shifted(tempo, beat_s)
    if len(tempo) > 1:
        edges = [segment["beat"] for segment in tempo] + [math.inf]
        one, missed = draw.randrange(len(tempo)), draw.randrange(1, len(tempo))
        yield "one of its segments 1 to 30% out", scaled(tempo, factor(0.01, 0.3), edges[one], edges[one + 1])
        yield "one of its changes missed", tempo[:missed] + tempo[missed + 1 :]
        yield "all of its changes missed", tempo[:1]

    # Short stretches, outside of which every beat keeps its time.
    length = draw.choice((8, 12, 16, 24))
    yield "short: the last 8 to 24 beats", scaled(tempo, factor(0.01, 0.3), round(last_beat) - length)
    end = round(first_beat) + length
    opening = scaled(scaled(tempo, 1, end), factor(0.01, 0.3), end=end)
    yield "short: the first 8 to 24 beats", shifted(opening, time_of(tempo, end) - time_of(opening, end))
    start = beat()
    middle, end = start + length // 2, start + length
    hurried = scaled(scaled(scaled(tempo, 1, end), 1, middle), factor(0.02, 0.2), start, middle)
    back = (time_of(tempo, end) - time_of(tempo, middle)) / (time_of(tempo, end) - time_of(hurried, middle))
    yield "short: out and back in 8 to 24 beats", scaled(hurried, back, middle, end)
    start = round(last_beat) - length
    yield (
        "short: 4 beats near the end",
        scaled(scaled(tempo, 1, start + 4), factor(0.03, 0.3), start, start + 4),
    )


def made(source: Path, grid: str) -> Level:
    """A generated level on our own grid or the true one, whose events have only their beats."""
    file = FOLDER / f"{source.stem}.{grid}.json"
    if "--keep" not in sys.argv or not file.exists():
        if grid == "own":
            output("rp-beats", source, "-o", file)
        else:
            own = json.loads((FOLDER / f"{source.stem}.own.json").read_text())
            file.write_text(json.dumps({**own, "tempo": true_map(source), "events": []}))
        difficulty = random.Random(source.stem).choice(("easy", "normal", "hard"))
        output("rp-place", file, "--auto", "--difficulty", difficulty, "--weight", "rush=0", "-o", file)
    level: Level = json.loads(file.read_text())
    for point in [*level["tempo"][1:], *level["events"], *(e["end"] for e in level["events"] if "end" in e)]:
        if point.get("anchor", "beat") == "beat":
            point.pop("time")
            point.pop("x", None)
    if "--released" in sys.argv:
        del level["analysis"]["tempo"]
    if "--bare" in sys.argv:
        del level["analysis"]
    return level


def recounted(level: Level, factor: float) -> Level:
    """The same times, with `factor` beats for each one."""

    def scale(item: dict[str, Any]) -> dict[str, Any]:
        item = {key: value * factor if key in ("beat", "bpm") else value for key, value in item.items()}
        if item["beat"] % 1:
            item.pop("meter", None)
        return item | ({"end": scale(item["end"])} if "end" in item else {})

    rules = {"rules": {"jump_beats": factor, "max_jump_beats": 4 * factor}}
    return level | rules | {key: [scale(item) for item in level[key]] for key in ("tempo", "events")}


def errors_of(file: Path) -> list[dict[str, Any]]:
    done = subprocess.run(["rp-validate", file, "--format", "json"], capture_output=True, text=True)
    return [found for found in json.loads(done.stdout)["findings"] if found["severity"] == "error"]


def outcomes_of(source: Path, grid: str) -> Iterator[Outcome]:
    level, file = made(source, grid), FOLDER / f"{source.stem}.case.json"
    tempo = level["tempo"]
    beats = [event["beat"] for event in level["events"] if event["anchor"] == "beat"]

    def worst_s(other: Map) -> float:
        return max(abs(time_of(other, beat) - time_of(tempo, beat)) for beat in beats)

    def tell(kind: str, other: Map, errors: list[dict[str, Any]], left_s: float) -> None:
        if "--verbose" in sys.argv:
            told = [f"{found['check']}: {found['message']}" for found in errors[:2]]
            print(f"{source.stem}, {grid}, {kind}: {1000 * left_s:.0f} ms left", told, flush=True)
            (FOLDER / f"{source.stem}.{grid}.{kind.replace('/', '_')}.json").write_text(
                json.dumps({**level, "tempo": other})
            )

    for kind, harmless in (
        ("as it is", level),
        ("with no events", {**level, "events": []}),
        ("at half the tempo", recounted(level, 0.5)),
        ("at double the tempo", recounted(level, 2)),
    ):
        file.write_text(json.dumps(harmless))
        errors = errors_of(file)
        yield Outcome(grid, kind, True, bool(errors), not errors)
        if errors:
            tell(kind, harmless["tempo"], errors, 0)
    for kind, other in wrong_maps(tempo, beats, random.Random(f"{SEED} {source.stem} {grid}")):
        if KIND not in kind or worst_s(other) < WRONG_S:
            continue
        file.write_text(json.dumps({**level, "tempo": other}))
        errors = errors_of(file)
        found = [error["check"] for error in errors] == ["tempo-drift"]
        if found:
            output("sh", "-c", errors[0]["fix"])
        left_s = worst_s(json.loads(file.read_text())["tempo"])
        yield Outcome(grid, kind, False, found, found and left_s <= BACK_S)
        if not found or left_s > BACK_S:
            tell(kind, other, errors, left_s)
    file.unlink()


def percent(flags: list[bool]) -> float:
    return 100 * sum(flags) / len(flags)


def report_accuracy(songs: list[Path]) -> None:
    def one_song(source: Path) -> list[Outcome]:
        return [*outcomes_of(source, "own"), *outcomes_of(source, "true")]

    with ThreadPoolExecutor(int(os.environ.get("RP_THREADS", 0)) or os.cpu_count()) as pool:
        outcomes = [outcome for some in pool.map(one_song, songs) for outcome in some]
    for grid in ("own", "true"):
        heading(f"tempo-drift, from the {grid} grids of {len(songs)} whole songs")
        by_kind = defaultdict(list)
        for outcome in outcomes:
            if outcome.grid == grid:
                by_kind[outcome.kind].append(outcome)
        for kind, some in by_kind.items():
            if some[0].harmless:
                most = None if kind != "as it is" else 2 if grid == "true" else 0
                report(f"false alarms {kind}", percent([one.found for one in some]), "%", at_most=most)
            else:
                report(f"{kind} ({len(some)})", percent([one.right for one in some]), "%")
    wrong = [outcome for outcome in outcomes if not outcome.harmless]
    heading(f"tempo-drift: all {len(wrong)} wrong grids")
    report("found", percent([one.found for one in wrong]), "%", at_least=99)
    for grid in ("own", "true"):
        report(
            f"found and mended, from the {grid} grids",
            percent([one.right for one in wrong if one.grid == grid]),
            "%",
        )
    report("found, and every event put back", percent([one.right for one in wrong]), "%", at_least=99)


def report_cost(source: Path) -> None:
    level, file = made(source, "own"), FOLDER / "cost.json"
    heading(f"rp-validate: CPU time on a song of {level['audio']['duration']:.0f} s")
    for name, tempo in (("a right grid", level["tempo"]), ("a wrong one", scaled(level["tempo"], 1.02, 64))):
        file.write_text(json.dumps({**level, "tempo": tempo}))
        report(name, 1000 * cost("rp-validate", file).cpu_s, "ms")


def main() -> None:
    every = sorted(path for path in CORPUS.glob("*/*.ogg") if path.parent.name != "gtzan")
    if not every:
        skipped("tempo-drift", "../shared/corpus is absent")
        return
    FOLDER.mkdir(exist_ok=True)
    wanted = [word for word in sys.argv[1:] if not word.startswith("--")]
    report_cost(every[0])
    report_accuracy([path for path in every if not wanted or any(word in path.stem for word in wanted)])


if __name__ == "__main__":
    main()
