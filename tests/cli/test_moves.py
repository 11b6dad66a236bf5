"""The platformer's moves, through the tools that carry them; and the checks of a level's design."""

import pytest
from harness import level, load, needs, refused, run, save, sh

MOVES = [
    {"id": "up", "type": "gap", "beat": 4, "height": 100},
    {"id": "spike", "type": "spike", "beat": 6},
    {"id": "slide", "type": "slide", "beat": 8, "length": 2},
    {"id": "spring", "type": "spring", "beat": 11, "length": 5, "height": 300},
    {"id": "arc", "type": "coin", "beat": 13},
    {"id": "pit", "type": "gap", "beat": 17, "length": 3},
    {"id": "one", "type": "enemy", "beat": 18},
    {"id": "two", "type": "enemy", "beat": 19, "height": 0},
    {"id": "high", "type": "coin", "beat": 22.5, "high": True},
]
ROBOT = {
    "parts": [
        {"name": "torso", "size": [60, 40, 80], "at": [0, 0, 120], "vital": True},
        {"name": "arm", "parent": "torso", "hp": 40, "size": [20, 20, 80], "at": [20, 0, 40]},
    ]
}
FIGHT = level(
    {"id": "boss", "type": "boss", "beat": 2, "end": {"beat": 20}, "body": "robot"},
    {"id": "first", "type": "spike", "beat": 4, "by": "boss", "part": "arm"},
    {"id": "cut", "type": "block", "beat": 6, "target": "boss", "part": "arm"},
    {"id": "second", "type": "slide", "beat": 8, "by": "boss", "part": "arm"},
    {"id": "third", "type": "enemy", "beat": 10, "by": "boss"},
    bodies={"robot": ROBOT},
)


def verdict(document, *options, code=0):
    return run("rp-validate", "--strict", "--format", "json", *options, stdin=document, code=code).json


def played(document, inputs):
    save("run.json", {"format": "rp-replay", "version": 1, "inputs": inputs})
    return run(
        "rp-play", "--headless", "--replay", "run.json", "--format", "json", stdin=document, code=None
    ).json


@needs("rp-play")
def test_the_proof_takes_every_move_on_time_at_any_speed():
    for speed in (300, 1500):
        document = level(*MOVES, runner={"speed": speed})
        report = verdict(document, "--solution", "proof.json", "--overwrite")
        assert (report["coins"], report["all_coins"], report["lost_coin"]) == (2, True, None)
        result = played(document, load("proof.json")["inputs"])
        assert (result["won"], result["on_time"], result["score"]) == (True, 7, 700 + 100 + 10 + 50)


def test_the_proof_names_the_coin_that_cannot_be_had():
    document = level(*MOVES, {"id": "under", "type": "coin", "beat": 9, "high": True})
    assert verdict(document)["lost_coin"] == "under"
    assert "not all can be had" in run("rp-validate", stdin=document).out


@needs("rp-play")
def test_an_attack_stops_with_its_limb():
    jumps = [[2, "jump"], [5, "jump"]]
    assert played(FIGHT, [jumps[0], [3, "act"], jumps[1]])["won"]
    assert played(FIGHT, jumps)["missed"] == 2
    assert played(FIGHT, [jumps[0], [4, "slide"], [4.5, "stand"], jumps[1]])["missed"] == 1
    assert verdict(FIGHT, "--solution", "proof.json")["ok"]
    assert "slide" not in [name for _, name in load("proof.json")["inputs"]]


def test_an_attack_needs_its_boss_and_outlives_it():
    for wrong in ("by=bos", "part=leg"):
        assert "break the fight" in refused("rp-place", "--edit", "first", "--set", wrong, stdin=FIGHT)
    alone = run("rp-place", "--remove", "boss", stdin=FIGHT).json
    assert verdict(alone)["ok"] and not any("by" in event for event in alone["events"])


@needs("rp-play")
@pytest.mark.parametrize(
    ("rule", "misses", "won"),
    [("lives=3", 2, True), ("lives=3", 3, False), ("pass_mark=0,8", 2, True), ("pass_mark=0.8", 3, False)],
)
def test_lives_and_a_pass_mark_forgive_so_much(rule, misses, won):
    blocks = level(*({"type": "block", "beat": beat} for beat in range(10)))
    document = run("rp-place", "--rule", rule, stdin=blocks).json
    assert played(document, [[beat / 2, "act"] for beat in range(misses, 10)])["won"] == won


def test_a_wrong_rule_is_refused():
    for rule, words in [("pass_mark=80", "pass_mark"), ("life=3", "lives"), ("lives", "NAME=VALUE")]:
        assert words in refused("rp-place", "--rule", rule, stdin=level())


@needs("rp-play")
def test_a_levels_own_slide_and_coin_keep_their_meaning():
    def made(slide, coin):
        types = {
            slide: {"extends": "hold", "color": "blue"},
            coin: {"extends": "block"},
            "gem": {"extends": coin},
        }
        events = [
            {"type": slide, "beat": 2},
            {"type": coin, "beat": 4, "high": 3},
            {"type": "gem", "beat": 5},
        ]
        return level(*events, {"type": "gap", "beat": 7, "height": "tall"}, types=types)

    own, plain = made("slide", "coin"), made("glide", "cash")
    for words in (
        ["rp-play", "--headless", "--auto", "--record", "-"],
        ["rp-export", "--format", "midi"],
        ["rp-export", "--format", "osu"],
        ["rp-mix", "--no-song"],
        ["rp-wave", "--format", "svg", "--side"],
    ):
        assert run(*words, stdin=own).raw == run(*words, stdin=plain).raw


@pytest.mark.parametrize("name", ["midi", "csv", "tiled", "audacity"])
def test_the_moves_come_back_from_an_export(name):
    def brief(document):
        return [(event["type"], round(event["time"], 3)) for event in document["events"]]

    document = run("rp-respeed", stdin=level(*MOVES)).json
    exported = run("rp-export", "--format", name, stdin=document).raw
    assert brief(run("rp-import", stdin=exported).json) == brief(document)


def test_each_move_has_a_sound_of_its_own():
    types = ["gap", "pad", "spike", "slide", "spring", "enemy", "coin"]
    mixes = {
        run("rp-mix", "--no-song", stdin=level({"type": name, "beat": 2, "end": {"beat": 4}})).raw
        for name in types
    }
    assert len(mixes) == len(types)


def test_a_prop_follows_what_it_was_placed_by():
    for option, anchor in [("--beat", "beat"), ("--time", "time"), ("--x", "x")]:
        [prop] = run("rp-place", "--type", "prop", option, 4, stdin=level()).json["events"]
        assert prop["anchor"] == anchor


def blocks(*beats, **members):
    return [{"type": "block", "beat": beat, **members} for beat in beats]


@pytest.mark.parametrize(
    ("check", "document"),
    [
        ("empty-level", level()),
        ("empty-level", level({"type": "checkpoint", "beat": 4})),
        ("unreadable", level(*blocks(4), runner={"speed": 20})),
        ("unreadable", level(*blocks(4), runner={"speed": 30000})),
        ("unreadable", level(*blocks(4, 4.25), runner={"speed": 150})),
        ("unreadable", level(*blocks(4, 9), runner={"changes": [{"beat": 8, "factor": 9}]})),
        ("unreadable", level(*blocks(4, 9), runner={"speed": 20, "changes": [{"time": 3, "factor": 30}]})),
        ("unreadable", level(*blocks(4, velocity=-5000))),
        ("unreadable", level(*blocks(4, 4.0625))),
        ("unreadable", level({"type": "pad", "beat": 4, "height": 90000}, {"type": "pad", "beat": 8})),
        ("unreadable", level({"type": "gap", "beat": 4, "height": -5000})),
        ("unreadable", level({"type": "pad", "beat": 4}, rules={"jump_height": 9000})),
        ("no-checkpoint", level(*blocks(*range(0, 73, 4)))),
        ("no-checkpoint", level(*blocks(*range(0, 400, 4)), {"type": "checkpoint", "beat": 8})),
        ("no-checkpoint", level({"type": "gap", "time": 1}, {"type": "gap", "time": 99}, tempo=None)),
        ("misspelt", level(*blocks(4, height=100))),
        ("misspelt", level(*blocks(4, length=2))),
        ("misspelt", level(*blocks(4, end={"beat": 6}))),
        ("misspelt", level({"type": "gap", "beat": 4, "color": "red"})),
        ("misspelt", level({"type": "gap", "beat": 4, "height": "tall"})),
        ("misspelt", level({"type": "hold", "beat": 4, "damage": 5})),
        ("misspelt", level(*blocks(4), types={"lava": {"extends": "spike", "low": True}})),
        ("unbeatable", level({"type": "slide", "beat": 4, "length": 4}, {"type": "spike", "beat": 5})),
        ("unbeatable", level({"type": "slide", "beat": 5}, {"type": "pad", "beat": 4})),
        ("unbeatable", level({"type": "gap", "beat": 4, "length": 3}, {"type": "enemy", "beat": 5})),
    ],
)
def test_a_fault_of_design_is_one_finding_whose_fixes_mend_it(check, document):
    [found] = verdict(document, code=1)["findings"]
    assert found["check"] == check
    save("a.json", document)
    for fix in filter(None, [found["fix"], found.get("alternative")]):
        sh(f"cat a.json | {fix} | rp-validate --strict")


def test_a_design_that_is_meant_can_be_allowed():
    assert verdict(level(allow=["empty-level"]))["ok"]
    assert verdict(level({"type": "pad", "beat": 4, "height": 9000, "allow": ["unreadable"]}))["ok"]
    assert verdict(
        run("rp-place", "--edit", "all", "--type", "spike", stdin=level(*blocks(4, color="red"))).json
    )["ok"]
