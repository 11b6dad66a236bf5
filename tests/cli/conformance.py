"""One seeded set of courses and runs, which every port and binding of the runtime must judge alike.

A driver in tests/conformance reads cases.txt. Each line has a letter and two whole numbers:
    c COURSE 0        load COURSE.course
    s FROM_US 0       start a run
    m TIME_US CONTROL make a move, which may be none
It prints a line `n` for each piece of news, and after each start or move a line `s` with the run's state.
A driver of the C runtime also lists each course's pieces (`p`) and ground (`g`).
"""

import json
import random
import shutil
from pathlib import Path
from typing import Any

from harness import BUILD, ROOT, Level, level, run

DRIVERS = ROOT / "tests/conformance"
RUNTIME = BUILD / "runtime"
SOURCES = [f"-I{RUNTIME}", RUNTIME / "rp_runtime.c"]
COLORS = ["red", "blue", "green", "black"]
JUMP, ACT, RELEASE, RETRY, SLIDE, STAND, NONE = range(4, 11)
LEAPS = ["gap", "spike", "spring", "enemy"]
KINDS = [
    *LEAPS,
    "block",
    "block",
    "hold",
    "pad",
    "shot",
    "slide",
    "coin",
    "coin",
    "checkpoint",
    "cue",
    "prop",
]
TEMPOS = [
    [{"beat": 0, "time": 0.2, "bpm": 131}],
    [
        {"beat": 0, "time": -0.7, "bpm": 173.3},
        {"beat": 10.5, "bpm": 90, "stop": 0.3},
        {"beat": 20, "bpm": 140, "warp": 1},
    ],
    [{"beat": 0, "time": 1.234567, "bpm": 100}, {"beat": 15, "bpm": 133.333333, "delay": 0.2}],
    [],
]
RULES = [
    {},
    {"early": 0.07, "jump_beats": 1.25, "pass_mark": 0.7},
    {"lives": 9, "retry_beats": 2.5},
    {"late": 0.15},
]

Event = dict[str, Any]
Move = tuple[int, int]


def event(chance: random.Random, kind: str, beat: float) -> Event:
    members: dict[str, list[Any]] = {
        "block": [{}, {}, {"low": True}, {"velocity": -200}],
        "coin": [{}, {"high": True}],
        "hold": [{"length": 0.25}, {"length": 1.5}],
        "slide": [{"length": 0.5}, {"length": 1.5}],
        "gap": [{}, {"length": 2}, {"height": 60}, {"length": 0.5, "height": -40}],
        "spring": [{}, {"height": 200}],
        "enemy": [{}, {"height": 0}],
    }
    color = {"color": chance.choice(COLORS)} if kind in ("block", "hold") else {}
    return {"type": kind, "beat": beat, **color, **chance.choice(members.get(kind, [{}]))}


def fight(beat: float) -> list[Event]:
    """A boss whose last attacks come only if the shot that ends it is missed."""
    shot = {"type": "shot", "beat": beat + 3, "target": "boss", "damage": 10}
    attacks = [
        {"type": kind, "beat": beat + 6 + 2 * i, "by": "boss"}
        for i, kind in enumerate(["spike", "slide", "enemy"])
    ]
    return [
        {"type": "boss", "id": "boss", "beat": beat, "body": "ogre"},
        {"type": "spike", "beat": beat + 1, "by": "boss"},
        shot,
        *attacks,
    ]


def make_level(number: int) -> Level:
    """The first four have room for every move. In the rest, pieces crowd and overlap."""
    chance = random.Random(number)
    kinds = chance.sample(KINDS, len(KINDS)) if number < 4 else chance.choices(KINDS, k=60)
    events, beat = [], 2.0
    for kind in kinds:
        events.append(event(chance, kind, beat))
        beat += 3 if number < 4 else chance.choice([0, 0.125, 0.25, 1 / 3, 0.5, 1, 1, 2])
    beat = round(beat) + 3
    events += [
        {"type": "gap", "beat": beat, "length": 3},
        *({"type": "enemy", "beat": beat + i} for i in (1, 2)),
    ]
    events += fight(beat + 5)
    tempo = TEMPOS[number % 4]
    document = level(
        *events,
        tempo=tempo or TEMPOS[0],
        rules=RULES[(number + number // 4) % 4],
        runner={"speed": 700, "changes": [{"beat": 12, "factor": 1.5}]},
        bodies={"ogre": {"parts": [{"name": "trunk", "hp": 10, "size": [80, 80, 80], "vital": True}]}},
    )
    return run("rp-respeed", *([] if tempo else ["--bpm", "0"]), stdin=document).json


def us(seconds: float) -> int:
    return round(seconds * 1e6)


def play(document: Level, chance: random.Random, sloppiness: float) -> list[Move]:
    """Makes each event's press: on time, or on an edge of its window, a microsecond to either side of it."""
    rules = {"early": 0.1, "late": 0.08, "on_time": 0.04, **document.get("rules", {})}
    moves: list[Move] = []
    for found in document["events"]:
        time_us, kind = us(found["time"]), found["type"]
        length_us = us(found.get("end", found)["time"]) - time_us
        edges = [
            -us(rules["early"]),
            -us(rules["on_time"]),
            us(rules["on_time"]),
            us(rules["late"]),
            length_us // 4,
        ]
        is_sloppy = chance.random() < sloppiness
        press_us = time_us + is_sloppy * (chance.choice(edges) + chance.choice([-1, 0, 0, 1]))
        end_us = time_us + length_us - is_sloppy * (us(rules["early"]) + chance.choice([-1, 0, 1, 90_000]))
        if is_sloppy and chance.random() < (0.5 if kind == "shot" else 0.1):
            moves.append((press_us, chance.choice([JUMP, ACT, SLIDE, STAND, RELEASE, 0, 1])))
        elif kind in LEAPS or (is_sloppy and (found.get("low") or found.get("high"))):
            moves.append((press_us - (kind not in LEAPS) * 150_000, JUMP))
        elif kind == "slide":
            moves += [(press_us, SLIDE), (end_us, STAND)]
        elif kind in ("block", "hold", "shot"):
            moves += [(press_us - 1, COLORS.index(found.get("color", "red"))), (press_us, ACT)]
            moves.append((end_us if kind == "hold" else press_us + 1000, RELEASE))
        moves.append((time_us + length_us // 2, NONE))
    return sorted(moves, key=lambda move: move[0])


def make_cases(folder: Path, courses: int = 10) -> None:
    """Writes cases.txt, and each course as a level and as a course file."""
    lines = []
    for number in range(courses):
        document, chance = make_level(number), random.Random(number)
        (folder / f"{number}.json").write_text(json.dumps(document))
        run("rp-export", folder / f"{number}.json", "--format", "course", "-o", folder / f"{number}.course")
        end_us = us(document["events"][-1]["time"] + 9)
        lines.append(f"c {number} 0")
        for sloppiness in 0, 0.1, 0.3, 0.6, 1:
            lines.append(f"s {chance.randrange(end_us // 2) if sloppiness == 0.3 else -(10**8)} 0")
            for attempt in range(3 if sloppiness or number >= 4 else 1):
                moves = play(document, chance, sloppiness / (1 + attempt))
                lines += [f"m {time_us} {control}" for time_us, control in [*moves, (end_us, RETRY)]]
    (folder / "cases.txt").write_text("\n".join(lines) + "\n")


def godot_project(folder: Path) -> Path:
    """A project in which each course is a folder, and driver.gd plays them."""
    project = folder / "godot"
    for path in sorted(folder.glob("*.json")):
        run("rp-export", path, "--format", "godot3", "--project", project)
        (project / path.stem).mkdir()
        shutil.copy(project / "level/course.gd", project / path.stem)
    shutil.copy(DRIVERS / "driver.gd", project)
    return project


def assert_same(trace: str, expected: str) -> None:
    """A state's last two numbers are its place, which no rule depends on and which may round either way."""
    rows, expected_rows = trace.splitlines(), [row for row in expected.splitlines() if row[0] in "ns"]
    for number, (row, expected_row) in enumerate(zip(rows, expected_rows, strict=False)):
        if row != expected_row:
            words, expected_words = row.split(), expected_row.split()
            story = f"line {number + 1}: {row}, expected {expected_row}"
            assert words[0] == "s" and words[:-2] == expected_words[:-2], story
            assert all(abs(int(words[i]) - int(expected_words[i])) <= 1 for i in (-2, -1)), story
    assert len(rows) == len(expected_rows)
