"""The runtime's two files, compiled with nothing else of ours, play an exported course as rp-play does."""

import random
import re
from pathlib import Path

import pytest
from harness import BUILD, ROOT, SAMPLES, level, load, needs, refused, run, save, survives_faults

RUNTIME = BUILD / "runtime"
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror", "-O2", f"-I{RUNTIME}"]
LANGUAGES = [
    pytest.param(["cc", "-std=c99"], id="c99"),
    pytest.param(["c++", "-std=c++11", "-xc++"], id="c++", marks=needs("c++")),
]
WINDING = level(
    {"type": "block", "beat": -1, "color": "Blue", "velocity": -300},
    {"type": "stump", "beat": 3},
    {"type": "hold", "beat": 5, "length": 3, "color": "black"},
    {"type": "gap", "beat": 6},
    {"type": "checkpoint", "beat": 9},
    {"type": "lava", "beat": 11},
    {"type": "pad", "beat": 15, "height": -80},
    {"type": "shot", "beat": 19},
    {"type": "mystery", "beat": 20},
    {"type": "cue", "beat": 20, "lock": True, "end": {"beat": 40}},
    {"type": "gap", "beat": 22},
    tempo=[{"beat": 0, "time": 0.2, "bpm": 131}, {"beat": 10, "bpm": 90, "stop": 0.3, "meter": 3}],
    runner={"speed": 700, "changes": [{"beat": 12, "factor": 1.5}]},
    rules={"early": 0.07, "jump_beats": 1.25},
    types={"stump": {"extends": "block", "low": True}, "lava": {"extends": "gap", "length": 2}},
)


def fumbled(inputs, seed):
    """Presses on and past the windows' edges. After a fall, the player goes through them all again."""
    chance = random.Random(seed)
    errors = [0] * 8 + [-0.1, -0.07, -0.070001, -0.040001, 0.04, 0.08, 0.080001]
    tries = [
        sorted([round(time + chance.choice(errors), 6), name] for time, name in inputs) for _ in range(3)
    ]
    return [move for moves in tries for move in [*moves, [moves[-1][0] + 5, "retry"]]]


@needs("rp-play")
@pytest.mark.parametrize("compiler", LANGUAGES)
def test_a_game_of_two_files_scores_as_rp_play_does(compiler):
    sources = [RUNTIME / "rp_runtime.c", ROOT / "tests/cli/embedded_game.c"]
    run(*compiler, *STRICT, *sources, "-Wl,--wrap=calloc", "-lm", "-o", "game")
    results = []
    for path in [SAMPLES / "drive.json", SAMPLES / "fugue.json", save("winding.json", WINDING)]:
        run("rp-export", path, "--format", "course", "-o", "course", "--overwrite")
        perfect = run("rp-play", path, "--headless", "--auto", "--record", "-").json["inputs"]
        for inputs in [perfect, *(fumbled(perfect, seed) for seed in range(6))]:
            save("run.json", {"format": "rp-replay", "version": 1, "inputs": inputs})
            report = run("rp-play", path, "--headless", "--replay", "run.json", "--format", "json", code=None)
            results.append(run("./game", "course", stdin="".join(f"{t} {name}\n" for t, name in inputs)).json)
            assert results[-1].items() <= report.json.items()
    assert all(any(result[key] for result in results) for key in ["won", "falls", "early", "late", "missed"])


def test_it_needs_only_plain_functions_and_names_all_its_own():
    run("cc", "-std=c99", *STRICT, "-fno-stack-protector", "-c", RUNTIME / "rp_runtime.c")
    symbols = [line.split()[:2] for line in run("nm", "-P", "rp_runtime.o").out.splitlines()]
    plain = "calloc free qsort memcmp memcpy memset strcmp ceil floor fmax fmin llrint round"
    assert {name for name, sort in symbols if sort == "U"} <= {*plain.split(), "_GLOBAL_OFFSET_TABLE_"}
    assert all(name.startswith("rp_") for name, sort in symbols if sort in "TDR")


def test_the_example_in_the_manual_runs():
    page = (ROOT / "man/rp-runtime.3").read_text()
    Path("example.c").write_text(re.search(r"\.Bd -literal\n(.*?)\.Ed", page, re.S)[1].replace("\\e", "\\"))
    run("cc", "-std=c99", *STRICT, "example.c", RUNTIME / "rp_runtime.c", "-lm")
    course = run("rp-export", "--format", "course", stdin=level({"type": "pad", "beat": 2})).raw
    assert run("./a.out", stdin=course).out.splitlines()[-1] == "x 1500, z 150"
    assert "not a course" in refused("./a.out", stdin=WINDING)


def test_a_released_course_is_still_what_is_written():
    """If this fails, the format has changed: raise its version, and keep reading this file."""
    folder = ROOT / "tests/fuzz"
    written = run("rp-export", "--format", "course", stdin=load(folder / "export/pauses.json")).raw
    assert written == (folder / "course/pauses.course").read_bytes()


def test_defaults_cannot_swell_a_course_without_end():
    blocks = [{"type": "block", "beat": beat} for beat in range(300)]
    document = level(*blocks, types={"block": {"props": {"story": "a" * 2**20}}})
    assert "limit of 256 MiB" in refused("rp-export", "--format", "course", stdin=document)


def test_export_survives_faults():
    survives_faults(["rp-export", save("a.json", WINDING), "--format", "course", "-o", "out"], "out")
