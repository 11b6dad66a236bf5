from pathlib import Path

import pytest
from fights import arena
from harness import level, refused, run, save, survives_faults

THREE = level(
    {"id": "a", "type": "block", "beat": 4},
    {"id": "b", "type": "hold", "beat": 8.1, "length": 2, "props": {"keep": 1}},
    {"id": "c", "type": "cue", "beat": 12},
)


def placed(*options, stdin=None):
    return run("rp-place", *options, stdin=stdin or level()).json["events"]


@pytest.mark.parametrize(
    ("options", "anchor", "beat"),
    [
        (["--beat", "4"], "beat", 4),
        (["--beat", "-1"], "beat", -1),
        (["--beat", "3:2.5"], "beat", 9.5),
        (["--time", "1:00"], "time", 120),
        (["--x", "900"], "time", 3),
        (["--x", "900", "--type", "prop"], "x", 3),
        (["--beat", "3", "--type", "prop"], "beat", 3),
        (["--time", "1.5", "--type", "prop"], "time", 3),
        (["--beat", "3", "--anchor", "x"], "x", 3),
        (["--time", "1.14", "--snap", "1/4"], "beat", 2.25),
        (["--beat", "1.3", "--snap", "1/3"], "beat", 1.333333),
    ],
)
def test_where(options, anchor, beat):
    (event,) = placed(*options)
    assert (event["anchor"], event["beat"]) == (anchor, beat)


def test_snap_to_onset():
    document = level(analysis={"onsets": [{"time": 1.0}, {"time": 1.31}, {"time": 2.0}]})
    assert placed("--beat", 3, "--snap", "onset", stdin=document)[0]["time"] == 1.31


def test_a_shot_by_throw_hit_or_target():
    shots = [
        placed(option, beat, "--type", "shot", "--length", 1, stdin=level(bpm=60))
        for option, beat in (("--beat", 2), ("--hit-beat", 3), ("--target-beat", 4))
    ]
    assert shots[0] == shots[1] == shots[2] and shots[0][0]["end"]["beat"] == 3


def test_a_shot_across_a_pause_or_warp_is_exact_or_refused():
    document = level()
    document["tempo"] += [{"beat": 12, "bpm": 120, "delay": 0.5}, {"beat": 20, "bpm": 120, "warp": 2}]
    for option, beat, throw in (("--target-beat", 14, 12), ("--target-beat", 15, 13), ("--hit-beat", 22, 21)):
        assert placed(option, beat, stdin=document)[0]["beat"] == throw
    assert "stop, delay or warp" in refused("rp-place", "--target-beat", 13, stdin=document)


def test_the_origin_is_the_x_at_time_0_whatever_changes_come_before():
    def places(*changes):
        return level(offset=-0.5, runner={"origin": 100, "speed": 600, "changes": list(changes)})

    def xs(*changes):
        events = placed("--time", -3, "--every", 1, "--count", 5, stdin=places(*changes))
        return [event["x"] for event in events]

    assert xs({"beat": 0, "factor": 2}) == [-2000, -1400, -800, 100, 1300]
    put = {"anchor": "x", "x": -200, "factor": 0.5}
    assert xs(put, {"time": -2, "factor": 2}, {"time": 0.5, "factor": 1}) == [-2000, -1400, -200, 100, 550]
    neither_first = places(put | {"x-mine": 1}, {"time": -0.5, "factor": 2, "x-mine": 2})
    assert "anchor both to a time" in refused("rp-place", "--time", 0, stdin=neither_first)


def test_repeats():
    def beats(*options, stdin=None):
        return [event["beat"] for event in placed(*options, stdin=stdin)]

    assert beats("--beat", 0, "--every", "1/3", "--until", 1) == [0, 0.333333, 0.666667, 1]
    assert beats("--beat", "2:1", "--every", 2, "--until", "3:1") == [4, 6, 8]
    assert beats("--time", 1, "--every", 1, "--count", 2) == [2, 4]
    assert beats("--beat", 0, "--every", 2, stdin=level(audio={"duration": 3})) == [0, 2, 4]
    assert beats("--beat", 0, "--every", 0.4, "--until", 2, "--snap", 1) == [0, 1, 2]


def test_move_edit_and_remove():
    hold = placed("--move", "b", "--beat", 20, stdin=THREE)[-1]
    assert (hold["id"], hold["beat"], hold["end"]["beat"], hold["props"]) == ("b", 20, 22, {"keep": 1})
    assert [e["beat"] for e in placed("--move", "all", "--by", "0.5s", "--snap", 1, stdin=THREE)] == [
        5,
        9,
        13,
    ]
    block = placed(
        "--edit", "b", "--type", "block", "--set", "props.n=3", "--allow", "off-grid", stdin=THREE
    )[1]
    assert "end" not in block and (block["props"], block["allow"]) == ({"keep": 1, "n": 3}, ["off-grid"])
    assert placed("--edit", "b", "--unset", "props.keep", stdin=THREE)[1]["props"] == {}
    assert [e["id"] for e in placed("--remove", "a", "--remove", "c", stdin=THREE)] == ["b"]
    assert [e["id"] for e in placed("--remove", "all", "--from", "2:1b", "--to", 6, stdin=THREE)] == ["c"]
    assert [e["id"] for e in placed("--remove", "all", "--only", "cue", stdin=THREE)] == ["a", "b"]


def test_list_keeps_names_as_text():
    rows = run(
        "rp-place", "--list", stdin=level({"id": "a\x1b[2J", "type": "hold", "beat": 5})
    ).out.splitlines()
    assert rows[1].split() == ["a\\x1b[2J", "hold", "-", "2:2", "5", "2.5", "1500", "1", "beat"]
    assert run("rp-place", "--list", "--format", "json", "--only", "cue", stdin=THREE).json["id"] == "c"


def test_declared_types_give_defaults():
    declared = run(
        "rp-place", "--declare", "wall", "--extends", "hold", "--color", "black", "--length", 3, stdin=level()
    ).json
    assert declared["types"] == {"wall": {"extends": "hold", "length": 3, "color": "black"}}
    assert placed("--beat", 1, "--type", "wall", stdin=declared)[0]["end"]["beat"] == 4


def test_many_from_a_file():
    Path("events.txt").write_bytes(
        b"\xef\xbb\xbf# intro\r\n4 Block BLUE\r\n\r\n3:1 hold green 2\r\nx5000 prop\r\n"
    )
    events = placed("--file", "events.txt")
    assert [(e["type"], e.get("color"), e["x"]) for e in events] == [
        ("block", "blue", 1200),
        ("hold", "green", 2400),
        ("prop", None, 5000),
    ]


def test_a_label_of_digits_is_text():
    settings = ["--set", "label=2024", "--set", "props.label=7"]
    [cue] = run("rp-place", "--beat", 1, "--type", "cue", *settings, stdin=level()).json["events"]
    assert (cue["label"], cue["props"]) == ("2024", {"label": 7})


def test_an_empty_list_is_remarked_on():
    assert "no events" in run("rp-place", save("a.json", THREE), "--file", "-", stdin="beat,type\n").err


def test_ids_are_repeatable_and_distinct():
    assert placed("--beat", 4) == placed("--beat", 4)
    assert placed("--beat", 4)[0]["id"] != placed("--beat", 5)[0]["id"]
    twins = level(*[{"id": "same", "type": "cue", "beat": 2 - n} for n in range(3)])
    ids = [event["id"] for event in placed("--fix-ids", stdin=twins)]
    assert len(set(ids)) == 3 and ids[-1] == "same"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "say where"),
        (["--beat", "1", "--time", "1"], "choose one"),
        (["--beat", "four"], '--beat is "four", expected a number'),
        (["--beat", "1e300"], "expected a number from"),
        (["--beat", "2:5"], "bar 2 has 4 beats"),
        (["--beat", "1", "--type", "blok"], 'did you mean "block"'),
        (["--beat", "1", "--color", "pink"], "red, blue, green or black"),
        (["--beat", "1", "--id", "a"], "is taken"),
        (["--beat", "1", "--type", "block", "--length", "2"], "is a hold"),
        (["--beat", "1", "--set", "time=3"], "use rp-place --time"),
        (["--beat", "0", "--every", "0.001", "--until", "1e6"], "limit is 1000000"),
        (["--beat", "4", "--beat", "8"], "given twice"),
        (["--list", "--only", "gap,hold"], '--only: the type is "gap,hold"'),
        (["--remove", "nobody"], "no event has the id"),
        (["--remove", "a", "--color", "red"], "--color does not go with --remove"),
        (["--remove", "all", "--from", "2:1"], "add b"),
        (["--move", "all", "--beat", "1"], "--by"),
    ],
)
def test_refusals(options, message):
    assert message in refused("rp-place", *options, stdin=THREE)


def test_faults():
    save("a.json", THREE)
    survives_faults(["rp-place", "a.json", "--beat", 1, "--set", "props.a=[1]", "-o", "b.json"], "b.json")


def test_scenery_stays_put_when_its_type_comes_later():
    document = level({"id": "t", "type": "tree", "x": 600}, {"id": "p", "type": "prop", "x": 1200})
    declared = run("rp-place", "--declare=tree", "--extends=prop", stdin=document).json
    retyped = run("rp-place", "--edit=p", "--type=block", stdin=declared).json
    assert [event["anchor"] for event in retyped["events"]] == ["x", "time"]


def test_a_beat_cannot_move_into_a_pause():
    document = level({"id": "a", "type": "block", "beat": 1})
    document["tempo"].append({"beat": 4, "bpm": 120, "stop": 1})
    assert "inside a pause" in refused("rp-place", "--move=a", "--time=2.5", stdin=document)
    moved = run("rp-place", "--move=a", "--time=2.5", "--anchor=time", stdin=document).json
    assert run("rp-place", "--move=a", "--by=0", stdin=moved).json["events"][0]["time"] == 2.5


def test_minutes_and_seconds_are_not_taken_for_a_bar_and_beat():
    assert "1:04s" in refused("rp-place", "--beat=1:04", stdin=level())


def test_removing_a_boss_disarms_its_strikes():
    strike = {"type": "shot", "target": "boss", "part": "leg"}
    document = arena({**strike, "beat": 4}, {"type": "bolt", "beat": 8})
    document.update(
        types={"bolt": {"extends": "shot", "target": "boss", "part": "leg"}}, aside=[{**strike, "time": 9}]
    )
    result = run("rp-place", "--remove", "boss", stdin=document)
    assert len(result.json["events"]) == 2 and "target" not in result.out
    run("rp-validate", stdin=run("rp-respeed", "--restore", "all", stdin=result.json).json)


def test_a_struck_boss_cannot_be_edited_away():
    document = arena({"type": "shot", "target": "boss", "part": "leg", "beat": 4})
    for options in (["--type=cue"], ["--unset=body"]):
        assert "break the fight" in refused("rp-place", "--edit=boss", *options, stdin=document)


def test_a_copy_repeats_a_range_beat_for_beat():
    document = {**THREE, "tempo": [{"beat": 0, "time": 0.123456, "bpm": 133}, {"beat": 16, "bpm": 71}]}
    words = ["--copy", "6:1b", "--from", "2:1b", "--to", "4:1b"]
    copied = run("rp-place", *words, stdin=document).json
    block, hold = copied["events"][3:]
    assert (block["beat"], hold["beat"], hold["end"]["beat"], hold["props"]) == (20, 24.1, 26.1, {"keep": 1})
    assert run("rp-place", *words, stdin=copied).json == copied
    assert len(placed(*words, "--only", "hold", stdin=document)) == 4
    assert "--from" in refused("rp-place", "--copy", 9, stdin=THREE)


def test_a_copy_takes_the_place_of_what_was_generated_and_then_stays():
    def moves(events, start):
        return [(e["beat"] - start, e["type"]) for e in events if start <= e["beat"] < start + 16]

    copied = run(
        "rp-place", "--copy", "48b", "--from", "16b", "--to", "32b",
        stdin=run("rp-place", "--auto", "--to", 40, stdin=level()).json,
    ).json  # fmt: skip
    pattern = sorted(moves(copied["events"], 16))
    assert len(pattern) > 5 and sorted(moves(copied["events"], 48)) == pattern
    assert set(moves(placed("--auto", "--seed", 9, stdin=copied), 48)) >= set(pattern)


def test_a_copied_strike_follows_its_boss_or_leaves_the_fight():
    document = arena({"type": "shot", "time": 28, "target": "boss", "part": "leg"})
    *_, shot, boss = placed("--copy", 60, "--from", 20, "--to", 40, stdin=document)
    assert shot["target"] == boss["id"] != "boss"
    assert "target" not in placed("--copy", 60, "--from", 20, "--to", 29, stdin=document)[-1]
