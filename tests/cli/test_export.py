import csv
import io
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from fights import arena
from harness import SAMPLES, level, load, needs, refused, run, save, survives_faults

NASTY = '=1+1, "q";\n<b>#x: \\ // é猫'
TRIALS = int(os.environ.get("RP_TRIALS", "12"))


def course(**members):
    return level(
        {"id": "a", "type": "block", "beat": 4, "color": "blue", "x-mine": {"n": 1}},
        {"id": "h", "type": "hold", "beat": 6, "length": 2, "color": "green"},
        {"id": "g", "type": "lava", "beat": 10, "length": 1},
        {"id": "p", "type": "pad", "beat": 12, "length": 2, "height": 200},
        {"id": "A", "type": "block", "beat": 16},
        {"id": NASTY, "type": "cue", "time": 9, "label": NASTY},
        {"id": "sign", "type": "prop", "x": 6000},
        types={"lava": {"extends": "gap"}},
        about={"title": NASTY},
        **members,
    )


def exported(document, form):
    return run("rp-export", "--format", form, stdin=document)


def settled(document):
    return run("rp-respeed", "--speed", document["runner"]["speed"], stdin=document).json


def random_level(rng):
    tempo = [
        {"beat": 0, "time": round(rng.uniform(-0.3, 2), 6), "bpm": round(rng.uniform(60, 200), 3), "meter": 4}
    ]
    for _ in range(rng.randrange(6)):
        beat = tempo[-1]["beat"] + rng.choice([1, 4, 6.5, round(rng.uniform(1, 9), 6)])
        extra = rng.choice([{}, {"meter": 3}, {"meter": 4.5}, {"stop": 0.37}, {"delay": 0.21}, {"warp": 1.5}])
        tempo.append({"beat": beat, "bpm": round(rng.uniform(60, 200), 3), **extra})
    events, place = [], -0.5 if tempo[0]["time"] > 0.5 else 1
    for _ in range(25):
        event = {"type": "block", "beat": place, "color": rng.choice(["red", "blue", "green", "black"])}
        if rng.random() < 0.3:
            event |= {"type": "hold", "length": rng.choice([2, 2.25, 1.777])}
        events.append(event)
        place += rng.choice([1 / 4, 1 / 3, 1, 2, rng.uniform(0.2, 2)])
    return settled(level(*events) | {"tempo": tempo, "runner": {"origin": 50, "speed": 777}})


def times(document):
    events = document["events"]
    return sorted(e["time"] for e in events) + sorted(e.get("end", e)["time"] for e in events)


def colors(document):
    return sorted(event["color"] for event in document["events"])


@pytest.mark.parametrize(
    ("form", "resolution_ms"),
    [
        ("osu", 1),
        ("sm", 1000 / 48),
        ("ssc", 1000 / 48),
        ("midi", 1000 / 960),
        ("audacity", 0),
        ("csv", 0),
        ("tiled", 0),
    ],
)
def test_out_and_in_again_keeps_every_time(form, resolution_ms):
    for seed in range(TRIALS):
        before = random_level(random.Random(seed))
        out = exported(before, form)
        after = run("rp-import", stdin=out.raw).json
        assert colors(before) == colors(after) or "changed the colour" in out.err, seed
        worst_ms = 1000 * max(abs(a - b) for a, b in zip(times(before), times(after), strict=True))
        reported = re.search(r"largest error is (\S+) ms", out.err)
        assert worst_ms == pytest.approx(float(reported[1]) if resolution_ms else 0, abs=0.005), seed
        assert worst_ms <= resolution_ms + 0.005, seed


@pytest.mark.parametrize("form", ["sm", "ssc"])
def test_a_stepmania_tempo_map_comes_back(form):
    tempo = [
        {"beat": 0, "time": 0.25, "bpm": 120, "meter": 4},
        {"beat": 4, "bpm": 90, "meter": 4.5, "stop": 0.5},
        {"beat": 8, "bpm": 90, "delay": 0.125},
        {"beat": 10, "bpm": 150, "warp": 2},
    ]
    before = settled(level({"type": "block", "beat": 13, "color": "red"}) | {"tempo": tempo})
    after = run("rp-import", stdin=exported(before, form).raw).json
    assert (after["tempo"], after["events"]) == (before["tempo"], before["events"])


def blocks_on(beats, *later, time=0):
    tempo = [{"beat": 0, "time": time, "bpm": 120, "meter": 4}, *later]
    return settled(level(*({"type": "block", "beat": beat} for beat in beats)) | {"tempo": tempo})


@pytest.mark.parametrize("form", ["sm", "ssc"])
def test_stepmania_keeps_beats_across_changes_between_rows(form):
    ritardando = [{"beat": 1 + i / 240, "bpm": 120 - i} for i in range(50)]
    pauses = [{"beat": 2.51, "bpm": 90, "delay": 0.2}, {"beat": 3.015, "bpm": 140, "warp": 0.51}]
    before = blocks_on([1, 1.125, 2, 2.5, 3, 4, 300], *ritardando, *pauses)
    after = run("rp-import", stdin=exported(before, form).raw).json
    assert [e["beat"] for e in after["events"]] == [e["beat"] for e in before["events"]]
    assert times(after) == pytest.approx(times(before), abs=1e-5)


@pytest.mark.parametrize("form", ["osu", "midi"])
@pytest.mark.parametrize(
    "later",
    [
        [{"beat": 5, "bpm": 100}, {"beat": 6.5, "bpm": 133.3}],
        [{"beat": 4, "bpm": 120, "stop": 0.3}],
        [{"beat": 4, "bpm": 177, "delay": 1.3}, {"beat": 9, "bpm": 97, "stop": 0.01}],
        [{"beat": 3, "bpm": 193, "warp": 0.5}, {"beat": 9, "bpm": 187}, {"beat": 12, "bpm": 90, "meter": 4}],
    ],
    ids=["tempo", "stop", "delay", "warp"],
)
def test_bar_lines_keep_their_numbers_and_times(form, later):
    before = blocks_on([0, 4, 8, 12, 16], *later)
    out = exported(before, form)
    after = run("rp-import", stdin=out.raw).json | {"events": []}
    lines = run("rp-place", "--beat", "1:1", stdin=after).json
    for bar in range(2, 6):
        lines = run("rp-place", "--beat", f"{bar}:1", stdin=lines).json
    assert times(lines) == pytest.approx(times(before), abs=1e-4) and "becomes bar" not in out.err


def test_bars_that_get_other_numbers_are_told():
    assert "bar 3 becomes bar 4" in exported(blocks_on([8], time=1), "midi").err
    assert "bar 0 becomes bar 1" in exported(blocks_on([-1], time=1), "sm").err
    assert "bar 3 becomes bar 2" in exported(blocks_on([0, 9], {"beat": 4, "bpm": 120, "warp": 4}), "osu").err


def test_overlapping_notes_get_more_columns_and_losses_are_told():
    pile = level(*[{"id": f"n{i}", "type": "block", "beat": 1} for i in range(9)], {"type": "cue", "beat": 2})
    result = exported(pile, "osu")
    assert "CircleSize:8" in result.out
    assert "1 note with no free column" in result.err and "1 event with nothing to press" in result.err


@pytest.mark.parametrize("form", ["osu", "ssc", "midi", "audacity", "csv", "tiled"])
def test_names_stay_text(form):
    back = run("rp-import", stdin=exported(course(), form).raw).json
    one_line = NASTY.replace("\n", " ")
    label = {"osu": None, "ssc": re.sub("[,=]", " ", one_line).strip(), "csv": NASTY, "tiled": NASTY}.get(
        form, one_line
    )
    assert [e["label"] for e in back["events"] if "label" in e] == [label] * bool(label)
    assert form in ("audacity", "csv") or back["about"]["title"] in (one_line, NASTY)


def test_engines_get_unknown_types_but_no_locks_and_tiled_keeps_both():
    lock = {"id": "lock", "type": "cue", "beat": 1, "lock": True, "end": {"beat": 5}}
    document = settled(level(lock, {"id": "odd", "type": "undeclared", "beat": 2}))
    assert [row["Id"] for row in exported(document, "unreal-json").json] == ["odd", ""]
    assert re.findall(r'name="(\w+)" type="Area2D"', exported(document, "godot4").out) == ["odd"]
    assert run("rp-import", stdin=exported(document, "tiled").raw).json == document


def test_a_chart_in_milliseconds_adds_nothing_to_the_level_that_it_came_from():
    before = settled(level(*({"type": "block", "beat": beat / 3} for beat in range(3, 20)), bpm=133))
    save("level.json", before)
    again = run("rp-import", "--into", "level.json", stdin=exported(before, "osu").out).json
    assert again["events"] == before["events"]


def test_csv_is_safe_in_a_spreadsheet_and_comes_back_whole():
    before = settled(course())
    text = exported(before, "csv").out
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["label"] for row in rows if row["type"] == "cue"] == ["'" + NASTY]
    save("level.json", before)
    again = run("rp-import", "--into", "level.json", stdin=text)
    assert (again.json, again.err) == (before, "")
    moved = run("rp-import", "--into", "level.json", stdin=text.replace("beat,4,2,1200", "beat,5,2,1200"))
    assert moved.json["events"][0]["beat"] == 5


def test_unreal_rows_are_in_centimetres_and_match_the_struct():
    document = course(units_per_metre=50)
    rows = exported(document, "unreal-json").json
    assert len({row["Name"].lower() for row in rows}) == len(rows)
    by_id = {row["Id"]: row for row in rows}
    assert by_id["A"]["Location"] == {"X": 9600, "Y": 0, "Z": 400}
    assert by_id[NASTY]["Label"] == NASTY and json.loads(by_id["a"]["Event"])["x-mine"] == {"n": 1}
    ground = [row for row in rows if row["Kind"] == "ground"]
    assert [row["Location"]["Z"] for row in ground] == [0, 0, 400]
    pit = ground[1]["Location"]["X"] - ground[0]["EndLocation"]["X"]
    assert pit == pytest.approx(by_id["g"]["BoxSize"]["X"], abs=0.01)
    table = list(csv.DictReader(io.StringIO(exported(document, "unreal").out)))
    assert [row["Name"] for row in table] == [row["Name"] for row in rows]
    assert table[0]["Location"] == "(X=2400,Y=0,Z=0)"
    members = re.findall(
        r"^    (?:FString|FVector|double) (\w+)", run("rp-export", "--format", "unreal-struct").out, re.M
    )
    assert ["Name", *members] == list(table[0]) == list(rows[0])


READ_BACK = """extends SceneTree
func _init():
	var level = load("res://level.tscn").instance()
	root.add_child(level)
	var found = {"events": [], "ground": [], "title": level.get_meta("title")}
	found.carried = {"types": level.get_meta("types"), "props": level.get_meta("props")}
	found.flights = []
	for node in level.get_node("Events").get_children():
		if node.has_meta("flight"):
			found.flights.append([node.get_meta("flight")[8].y, node.get_meta("flight")[16].y])
	found.changes = level.get_meta("speed_changes")
	for node in level.get_node("Events").get_children():
		var shape = node.get_node("Shape")
		found.events.append([node.get_meta("event"), node.position.x, node.position.y, shape.shape.extents.x])
	for node in level.get_node("Ground").get_children():
		var shape = node.get_node("Shape")
		found.ground.append([node.position.x + shape.position.x, shape.shape.extents.x, node.position.y])
	var file = File.new()
	file.open("res://found.json", File.WRITE)
	file.store_string(to_json(found))
	file.close()
	quit()
"""


@needs("godot3-server")
def test_godot_3_loads_the_scene():
    Path("game").mkdir()
    Path("game/project.godot").write_text("config_version=4\n")
    shutil.copy(SAMPLES / "drive.ogg", "game/song.ogg")
    early = [{"time": -1, "factor": 3}, {"time": -0.5, "factor": 1}]
    document = settled(
        course(props=[None, True, -0.5])
        | {"runner": {"origin": 0, "speed": 600, "changes": [{"time": 8, "factor": 2}, *early]}}
    )
    run(
        "rp-export", "--format", "godot3", "--audio", "game/song.ogg", "-o", "game/level.tscn", stdin=document
    )
    Path("game/read_back.gd").write_text(READ_BACK)
    result = run(
        "timeout",
        100,
        "godot3-server",
        "--path",
        "game",
        "-s",
        "read_back.gd",
        env={"HOME": str(Path.cwd())},
        code=None,
    )
    assert "SCRIPT ERROR" not in result.err and Path("game/found.json").exists(), result.err
    found = load("game/found.json")
    assert [event[0] for event in found["events"]] == document["events"] and found["title"] == NASTY
    assert [event[1] for event in found["events"]] == [event["x"] for event in document["events"]]
    assert [event[2:] for event in found["events"][:2]] == [[0, 22], [0, 300]] and found["events"][4][
        2
    ] == -200
    assert found["carried"] == {"types": document["types"], "props": document["props"]}
    before, after, raised = found["ground"]
    assert 3000 < before[0] + before[1] < after[0] - after[1] < 3300 and raised[2] == -200
    assert [change["x"] for change in found["changes"]][:2] == [-1200, -300]
    assert found["flights"][0][0] < -50 and found["flights"][-1][1] == -200


def test_godot_4_has_the_nodes_of_godot_3_in_its_own_syntax():
    three, four = (exported(course(), form).out for form in ("godot3", "godot4"))
    layout = re.compile(r"^(?:\[node|position).*", re.M)
    assert four.startswith("[gd_scene format=3]\n") and layout.findall(four) == layout.findall(three)
    assert set(re.findall(r'SubResource\("(\d+)"\)', four)) == set(re.findall(r'Shape2D" id="(\d+)"', four))
    assert "size = Vector2(44, 92)" in four and "Pool" not in four and "__meta__" not in four
    assert NASTY in [json.loads(text) for text in re.findall(r"^metadata/label = (.*)", four, re.M)]


def layer(tiled_map, name):
    return next(found for found in tiled_map["layers"] if found["name"] == name)


@needs("tiled")
def test_moves_come_back_through_tiled():
    def through_tiled(form, source, target):
        environment = {
            "QT_QPA_PLATFORM": "offscreen",
            "HOME": str(Path.cwd()),
            "XDG_RUNTIME_DIR": str(Path.cwd()),
        }
        run("tiled", "--export-map", form, source, target, env=environment)

    before = settled(course(offset=0.123457))
    run(
        "rp-export",
        save("level.json", before),
        "--format",
        "tiled",
        "--audio",
        SAMPLES / "drive.ogg",
        "-o",
        "map.json",
    )
    tiled_map = load("map.json")
    assert layer(tiled_map, "waveform")["objects"] and layer(tiled_map, "bars")["objects"][1]["x"] == 1274.074
    assert run("rp-import", "map.json", "--into", "level.json").json == before

    block, hold = layer(tiled_map, "blue")["objects"][0], layer(tiled_map, "green")["objects"][0]
    block["x"] += 150.4
    hold["width"] += 300
    layer(tiled_map, "black")["objects"] += [
        block | {"id": 9000, "x": block["x"] + 6000},
        {"id": 9001, "x": 9074, "y": 0},
    ]
    layer(tiled_map, "pad")["objects"].clear()
    layer(tiled_map, "prop")["offsetx"] = 10
    through_tiled("tmx", save("edited.json", tiled_map), "edited.tmx")
    through_tiled("json", "edited.tmx", "back.json")

    result = run("rp-import", "back.json", "--into", "level.json")
    assert "changed: 3, added: 2, removed: 1" in result.err
    old, new = ({e["id"]: e for e in document["events"]} for document in (before, result.json))
    assert (new["a"]["beat"], new["a"]["x-mine"], new["h"]["end"]["beat"], new["sign"]["x"]) == (
        4.5,
        {"n": 1},
        9,
        6010,
    )
    assert "p" not in new and all(new[name] == old[name] for name in ("g", "A", NASTY))
    added = [(e["beat"], e["color"], "x-mine" in e) for name, e in new.items() if name not in old]
    assert added == [(24.5, "black", True), (30, "black", False)]


def test_a_tiled_map_leaves_later_changes_to_the_level_alone():
    tiled_map = exported(course(), "tiled").json
    layer(tiled_map, "blue")["objects"][0]["x"] += 300
    later = course() | {"runner": {"origin": 0, "speed": 900}}
    later["events"][1]["beat"] = 7
    later["events"].append({"id": "new", "type": "block", "beat": 30})
    events = run("rp-import", "--into", save("later.json", later), stdin=tiled_map).json["events"]
    assert [(e["id"], e["beat"]) for e in events if e["id"] in ("a", "h", "new")] == [
        ("a", 5),
        ("h", 7),
        ("new", 30),
    ]
    assert "none of its events" in refused(
        "rp-import", "--into", save("other.json", level()), stdin=tiled_map
    )


@pytest.mark.parametrize(
    ("bpm", "offset", "beat_now"),
    [
        (120, 0.5, lambda beat: beat),
        (150, 0, lambda beat: beat),
        (240, 0, lambda beat: beat * 2),
        (120, 0.1, lambda beat: beat - 16 if beat > 20 else beat),
    ],
    ids=["later", "faster", "renumbered", "cut"],
)
def test_a_tiled_map_follows_a_level_that_was_retimed(bpm, offset, beat_now):
    def version(place, **tempo):
        blocks = [{"id": f"b{beat}", "type": "block", "beat": place(beat)} for beat in (2, 4, 8, 40, 44, 56)]
        hold = {"id": "h", "type": "hold", "beat": place(48), "end": {"beat": place(50)}}
        return level(*blocks, hold, **tempo)

    tiled_map = exported(version(lambda beat: beat), "tiled").json
    red = layer(tiled_map, "red")["objects"]
    objects = {found["name"]: found for found in red}
    objects["b4"]["x"] += 300 * 38
    objects["b44"]["x"] += 300
    objects["h"]["width"] += 300
    red.append({"id": 9000, "x": 300 * 54})
    save("later.json", version(beat_now, bpm=bpm, offset=offset))
    result = run("rp-import", "--into", "later.json", stdin=tiled_map)
    events = result.json["events"]
    assert [e["beat"] for e in events] == [beat_now(beat) for beat in (2, 8, 40, 42, 45, 48, 54, 56)]
    assert events[5]["end"]["beat"] == beat_now(51)
    assert "re-timed" in result.err and "check where" not in result.err
    assert run("rp-import", "--into", save("again.json", result.json), stdin=tiled_map).json == result.json


def test_a_tiled_object_beside_a_cut_is_pointed_out():
    ends = [{"id": "a", "type": "block", "beat": 4}, {"id": "z", "type": "block", "beat": 40}]
    tiled_map = exported(level(*ends), "tiled").json
    layer(tiled_map, "red")["objects"].append({"id": 9000, "x": 3000})
    save("cut.json", level(ends[0], ends[1] | {"beat": 24}, offset=0.1))
    assert "first object 9000" in run("rp-import", "--into", "cut.json", stdin=tiled_map).err


def test_a_boss_deleted_in_tiled_leaves_plain_shots():
    tiled_map = exported(arena({"type": "shot", "target": "boss", "part": "leg", "beat": 4}), "tiled").json
    for group in tiled_map["layers"]:
        group["objects"] = [item for item in group.get("objects", []) if item.get("name") != "boss"]
    [shot] = run("rp-import", stdin=tiled_map).json["events"]
    assert "target" not in shot


def test_properties_added_in_tiled_go_into_props():
    tiled_map = exported(level({"id": "a", "type": "block", "beat": 4, "props": {"hot": True}}), "tiled").json
    coins = {"name": "coins", "type": "int", "value": 3}
    red = layer(tiled_map, "red")["objects"]
    red[0]["properties"].append(coins)
    red.append({"id": 9000, "name": "mine", "x": 3000, "properties": [coins]})
    result = run("rp-import", stdin=tiled_map)
    assert [e["props"] for e in result.json["events"]] == [{"hot": True, "coins": 3}, {"coins": 3}]
    assert "2 objects into props" in result.err and "left out 1 name" in result.err
    coins["name"] = "label"
    assert "label must be of the type string" in refused("rp-import", stdin=tiled_map)


@pytest.mark.parametrize("form", ["sm", "midi", "tiled"])
def test_an_absurd_length_is_refused(form):
    assert "the limit" in refused("rp-export", "--format", form, stdin=level({"type": "block", "beat": 1e6}))


@pytest.mark.parametrize("form", ["osu", "sm", "midi", "csv", "tiled", "godot4", "unreal"])
def test_failing_allocations_and_writes(form):
    survives_faults(
        ["rp-export", save("level.json", course()), "--format", form, "-o", "out"], "out", most=20
    )
