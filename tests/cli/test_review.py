"""rp-play --review finds what was planted in the runs of simulated players, and nothing else."""

import random
from xml.etree import ElementTree

import pytest
from harness import level, needs, refused, run, save, survives_faults

pytestmark = needs("rp-play")

BEATS = range(4, 64)
GAP, HARD, LATE = 20, 32, range(44, 52)
LEVEL = level(*({"id": f"e{b}", "type": "gap" if b == GAP else "block", "beat": b} for b in BEATS))


def name_of(document):
    return run("rp-play", "--headless", "--auto", "--record", "-", stdin=document).json["level"]


def replay(path, inputs, **heading):
    return save(path, {"format": "rp-replay", "version": 1, **heading, "inputs": inputs})


def presses(beats, error=lambda beat: 0):
    return [[round(b / 2 + error(b), 6), "jump" if b == GAP else "act"] for b in beats]


def players(count, planted=True, seed=0):
    """Each has a latency of their own, scatters, and misses a block now and then."""
    chance, name = random.Random(seed), name_of(LEVEL)

    def play(number):
        latency = chance.uniform(-0.015, 0.015)
        odds = {GAP: 0, HARD: 0.8 if planted else 0.04}
        beats = [b for b in BEATS if chance.random() >= odds.get(b, 0.04)]
        inputs = presses(beats, lambda b: latency + chance.gauss(0, 0.008) + 0.035 * (planted and b in LATE))
        if planted and number < 3:
            before = [move for move in inputs if move[0] < GAP / 2 - 0.25]
            again = [[GAP / 2 + 1, "retry"], *(move for move in before if move[0] > GAP / 2 - 1.75)]
            inputs = before + again * 2 + inputs[len(before) :]
        return replay(f"run{number}.json", inputs, level=name)

    return [play(number) for number in range(count)]


def review(*replays, document=LEVEL, code=0):
    return run("rp-play", save("a.json", document), "--review", *replays, "--format", "json", code=code).json


def test_it_finds_the_hard_event_the_falls_and_the_late_passage():
    runs = players(12)
    report = review(*runs)
    assert [event["event"] for event in report["events"] if event["hard"]] == [f"e{HARD}"]
    fallen = [(e["event"], e["fell"], e["falls"], e["reached"]) for e in report["events"] if e["falls"]]
    assert fallen == [(f"e{GAP}", 3, 6, 12)]
    [passage] = report["passages"]
    assert (passage["timing"], passage["start"], passage["end"]) == ("late", LATE[0] / 2, LATE[-1] / 2)
    assert passage["mean_error_ms"] == pytest.approx(35, abs=6)
    text = run("rp-play", "a.json", "--review", *runs).out
    assert all(words in text for words in [f"e{HARD}: missed in", "3 of 12 runs, 6 times", "ms late, in 12"])
    run("rp-play", "a.json", "--review", *runs, "-o", "review.svg")
    assert any("ms late" in words for words in ElementTree.parse("review.svg").getroot().itertext())
    assert run("rp-play", "a.json", "--review", *runs, "--format", "png").raw.startswith(b"\x89PNG")


@pytest.mark.parametrize("count", [1, 3, 20])
def test_chance_and_latency_are_no_findings(count):
    report = review(*players(count, planted=False, seed=count))
    assert report["passages"] == [] and not any(event["hard"] for event in report["events"])


def test_another_version_is_reported_and_not_counted():
    moved = level(*LEVEL["events"][:-1], {"type": "block", "beat": 63.5})
    dressed = level(*LEVEL["events"], {"type": "prop", "x": 9}, runner={"speed": 900})
    runs = [
        replay("old.json", presses(BEATS), level=name_of(moved)),
        replay("same.json", presses(BEATS), level=name_of(dressed)),
        replay("unnamed.json", presses(BEATS)),
        replay("foreign.json", presses(BEATS, lambda beat: 0.25)),
    ]
    report = review(*runs)
    assert [entry["use"] for entry in report["replays"]] == ["other-version", "counted", "unnamed", "no-fit"]
    assert (report["runs"], report["won"], report["left_out"]) == (2, 2, 2)
    assert {(event["reached"], event["missed"]) for event in report["events"]} == {(2, 0)}
    assert "old.json: left out" in run("rp-play", "a.json", "--review", "old.json", code=1).out
    assert "another version" in run("rp-play", "a.json", "--headless", "--replay", "old.json").err


def test_what_a_player_never_met_is_no_miss():
    left = replay("left.json", presses(range(4, 10)))
    practice = replay("practice.json", presses(range(41, 63)), **{"from": 20.25})
    report = review(left, practice)
    assert [entry["given_up"] for entry in report["replays"]] == [4.5, None]
    assert [event["event"] for event in report["events"] if event["missed"]] == ["e63"]
    assert sum(event["reached"] for event in report["events"]) == 6 + 23


def test_a_fall_in_a_chain_is_the_enemys():
    enemies = [{"id": f"e{beat}", "type": "enemy", "beat": beat} for beat in (5, 6)]
    chain = level({"id": "pit", "type": "gap", "beat": 4, "length": 3}, *enemies)
    report = review(replay("run.json", [[2, "jump"], [2.5, "jump"]]), document=chain)
    assert [(event["missed"], event["fell"]) for event in report["events"]] == [(0, 0), (0, 0), (1, 1)]


def test_bad_input_is_refused():
    path, good = save("a.json", LEVEL), replay("run.json", presses(BEATS))
    assert "one replay or more" in refused("rp-play", path, "--review")
    assert "b.json" in refused("rp-play", path, "--review", good, save("b.json", LEVEL))
    assert "is for --review" in refused("rp-play", path, "--headless", "--format", "svg")
    assert "run.json" in refused("rp-play", path, "--review", good, "-o", good)
    survives_faults(["rp-play", path, "--review", good, "-o", "out.svg"], "out.svg")
