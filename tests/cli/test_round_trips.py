"""A file from rp-export goes back into a level that has changed meanwhile."""

import csv
import io
import random
import shutil
from pathlib import Path

import pytest
from harness import SAMPLES, level, load, needs, refused, run, save, sh, survives_faults

NUMBERS = ["beat", "time", "x", "end_beat", "end_time", "end_x"]
COLORS = ["red", "blue", "green"]
EVENTS = [
    *(
        {"id": f"b{i}", "type": "block", "beat": 4 + 3 * i + i % 3 / 3, "color": COLORS[i % 3]}
        for i in range(12)
    ),
    {"id": "hold", "type": "hold", "beat": 12.25, "length": 2, "x-a": 1, "x-b": 2},
    {"id": "gap", "type": "lava", "beat": 20.5, "length": 1},
    {"id": "cue", "type": "cue", "time": 7.1234, "label": "drop"},
    {"id": "tree", "type": "prop", "x": 1234.567},
]
RETIMINGS = [
    "rp-beats --bpm 256 --offset 0.25",
    "rp-beats --bpm 128 --offset 0.71875",
    "rp-respeed --bpm 130 --offset 0.3",
    "rp-respeed --speed 800 --change 20=2",
    "rp-respeed --bpm 0",
    "rp-respeed --audio late.wav",
    "rp-respeed --audio fast.wav",
    "rp-respeed --audio cut.wav",
]
pytestmark = needs("sox")


@pytest.fixture(scope="module")
def songs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("songs")
    save(str(folder / "level.json"), level(*EVENTS, types={"lava": {"extends": "gap"}}, bpm=128, offset=0.25))
    sh(f"""cd {folder}; sox -R {SAMPLES}/drive.ogg -c 1 -r 22050 song.wav trim 0 22
        sox song.wav late.wav pad 0.3; sox -R song.wav fast.wav speed 1.02
        sox song.wav cut.wav trim 0 =12 =15
        rp-respeed level.json --audio song.wav -o level.json""")
    return folder


@pytest.fixture(autouse=True)
def in_their_folder(in_empty_folder, songs):
    shutil.copytree(songs, ".", dirs_exist_ok=True)


def change(*commands):
    for command in commands:
        assert sh(f"{command} level.json -o level.json", code=None).code in (0, 1)
    return load("level.json")


def table(stamped=True):
    """With no stamps, it is as the first release wrote it."""
    rows = list(csv.DictReader(io.StringIO(run("rp-export", "level.json", "--format", "csv").out)))
    return {row["id"]: {k: v for k, v in row.items() if stamped or k != "rp_exported"} for row in rows}


def text_of(rows, spell=str, separator=",", dice=None):
    rows = [{k: spell(v) if v and k in NUMBERS else v for k, v in row.items()} for row in rows.values()]
    names, text = list(rows[0]), io.StringIO()
    if dice:
        dice.shuffle(rows)
        dice.shuffle(names)
    writer = csv.DictWriter(text, names, delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def bring(rows, code=0, **how):
    return run("rp-import", "--into", "level.json", stdin=text_of(rows, **how), code=code)


def by_id(document):
    return {event["id"]: event for event in document["events"]}


@pytest.mark.parametrize("retiming", RETIMINGS)
def test_an_unedited_table_changes_nothing(retiming):
    stamped, released = table(), table(stamped=False)
    now = change(retiming)
    assert bring(stamped).json == now
    result = bring(released, code=None)
    assert result.json == now if result.code == 0 else "since the export" in result.err, result.err


@pytest.mark.parametrize("retiming", RETIMINGS)
@pytest.mark.parametrize(
    ("key", "cells", "words"),
    [
        ("b2", {"beat": "11.5"}, "--move b2 --beat 11.5"),
        ("b2", {"time": "5.875"}, "--move b2 --beat 12"),
        ("b2", {"x": "3525"}, "--move b2 --beat 12"),
        ("hold", {"end_beat": "15.25"}, "--edit hold --length 3"),
        ("cue", {"time": "8"}, "--move cue --time 8"),
        ("tree", {"x": "99"}, "--move tree --x 99"),
        ("new", {"id": "new", "type": "cue", "beat": "9"}, "--id new --type cue --beat 9"),
    ],
)
def test_an_edit_goes_where_it_would_have_gone_before_the_retiming(retiming, key, cells, words):
    rows = table()
    rows[key] = rows.get(key, {}) | cells
    wanted = by_id(sh(f"rp-place level.json {words} | {retiming} || [ $? = 1 ]").json)
    change(retiming)
    found = by_id(bring(rows).json)
    assert found.keys() == wanted.keys()
    for name, event in wanted.items():
        for point in (lambda e: e), (lambda e: e.get("end", e)):
            assert point(found[name])["time"] == pytest.approx(point(event)["time"], abs=0.002), name


@pytest.mark.parametrize("retiming", RETIMINGS)
@pytest.mark.parametrize("cells", [{"time": "6"}, {"x": "3600"}])
def test_a_new_row_needs_no_neighbour_with_its_anchor(retiming, cells):
    change("rp-place --remove cue")
    rows = table() | {"new": {"id": "new", "type": "cue"} | cells}
    wanted = by_id(sh(f"rp-place level.json --id new --type cue --time 6 | {retiming} || [ $? = 1 ]").json)
    change(retiming)
    assert by_id(bring(rows).json)["new"]["time"] == pytest.approx(wanted["new"]["time"], abs=0.002)


def test_a_new_row_does_not_follow_beats_that_left_the_other_anchors():
    rows = table() | {"new": {"id": "new", "type": "cue", "time": "6"}}
    change("rp-respeed --audio late.wav", "rp-respeed --offset 0.7")
    assert "do not show where it is now" in bring(rows, code=2).err


@pytest.mark.parametrize("retiming", ["rp-respeed", *RETIMINGS])
@pytest.mark.parametrize("keys", [["b1", "b2"], ["b0", "b1", "b2", "b3", "hold", "b4"]])
@pytest.mark.parametrize("is_retimed_first", [True, False])
def test_a_second_import_changes_nothing(retiming, keys, is_retimed_first):
    rows = table()
    for key in keys:
        rows[key]["beat"] = str(float(rows[key]["beat"]) + 0.25)
    change(*[retiming] * is_retimed_first)
    first = bring(rows)
    save("level.json", first.json)
    now = change(*[retiming] * (not is_retimed_first))
    second = bring(rows)
    assert second.json == now and "disagree" not in first.err + second.err


@pytest.mark.parametrize(("column", "code"), [("beat", 0), ("time", 2)])
def test_an_edit_of_every_row_is_not_applied_twice(column, code):
    rows = {key: row for key, row in table().items() if key.startswith("b")}
    for row in rows.values():
        row[column] = str(float(row[column]) + 0.25)
    change("rp-respeed --audio late.wav")
    once = bring(rows).json
    save("level.json", once)
    again = bring(rows, code=code)
    assert "do not show where" in again.err if code else again.json == once


def test_a_place_beside_a_cut_is_refused():
    rows = table()
    rows["b2"]["beat"] = "28"
    change("rp-respeed --audio cut.wav")
    assert "do not show where it is now" in bring(rows, code=2).err


def test_edits_to_the_level_and_to_the_table_both_stay():
    rows = table()
    change(
        "rp-place --move b1 --beat 2",
        "rp-place --edit b2 --color black",
        "rp-place --remove b3",
        "rp-place --edit hold --set x-a=5 --set label=mine",
        "rp-place --beat 1 --id added",
    )
    rows["b1"]["color"], rows["b2"]["beat"], rows["hold"]["members"] = "red", "3", '{"x-a": 1, "x-b": 7}'
    rows["copy"] = rows["b5"] | {"id": "", "beat": "41"}
    result = bring(rows)
    found = by_id(result.json)
    assert [(found[key]["beat"], found[key]["color"]) for key in ("b1", "b2")] == [(2, "red"), (3, "black")]
    assert [found["hold"][key] for key in ("x-a", "x-b", "label")] == [5, 7, "mine"]
    assert "added" in found and "b3" not in found and "left out 1 row" in result.err
    assert (result.json["events"][-1]["beat"], result.json["events"][-1]["color"]) == (41, "green")
    save("level.json", result.json)
    assert bring(rows).json == result.json


@pytest.mark.parametrize("retiming", [[], RETIMINGS[:1]])
@pytest.mark.parametrize(
    ("words", "cells", "cause"),
    [
        ("--move hold --by -1", {"beat": "13"}, "moved in the level too"),
        ("--edit hold --length 1", {"end_beat": "16"}, "moved in the level too"),
        ("--edit hold --color blue", {"color": "green"}, "color was edited"),
        ("--edit hold --set x-a=2", {"members": '{"x-a": 3}'}, "x-a was edited"),
        ("--edit hold --unset x-a", {"members": '{"x-a": 3}'}, "x-a was edited"),
        ("--remove hold", {"label": "a"}, "removed from the level"),
        ("--remove b1", {"rp_exported": "bcd_"}, "not as rp-export wrote it"),
        ("--remove b1", {"id": "7"}, "only the id"),
    ],
)
def test_a_clash_is_refused(retiming, words, cells, cause):
    rows = table()
    change(*retiming, f"rp-place {words}")
    rows["hold"] |= cells
    assert cause in bring(rows, code=2).err


def edited_map(**edits):
    """The hold's object with more x or width, another type, or properties. With no edits it is deleted."""
    tiled_map = run("rp-export", "level.json", "--format", "tiled").json
    red = next(layer for layer in tiled_map["layers"] if layer["name"] == "red")["objects"]
    hold = next(found for found in red if found["name"] == "hold")
    if not edits:
        red.remove(hold)
    for name, value in edits.items():
        if name in hold:
            hold[name] = value if name == "type" else hold[name] + value
        else:
            hold["properties"].insert(0, {"name": name, "value": value})
    return tiled_map


@pytest.mark.parametrize("retiming", [[], RETIMINGS[:1], RETIMINGS[2:3], RETIMINGS[5:6]])
@pytest.mark.parametrize(
    ("words", "edits", "cause"),
    [
        ("--move hold --by -1", {"x": 281.25}, 'the place of "hold"'),
        ("--edit hold --length 1", {"width": 281.25}, "the length of"),
        ("--edit hold --color blue", {"color": "green"}, "the color of"),
        ("--edit hold --set label=a", {"label": "b"}, "the label of"),
        ("--edit hold --type gap", {"type": "pad"}, "the type of"),
        ("--edit hold --set props.coins=1", {"coins": 2}, "the coins of"),
        ("--remove hold", {"x": 281.25}, "has been removed"),
        ("--move hold --by -1", {}, "was deleted"),
        ("--edit hold --set x-a=2", {}, "was deleted"),
    ],
)
def test_a_clash_with_a_tiled_map_is_refused(retiming, words, edits, cause):
    tiled_map = edited_map(**edits)
    change(*retiming)
    assert run("rp-import", "--into", "level.json", stdin=tiled_map).json != load("level.json")
    change(f"rp-place {words}")
    assert cause in refused("rp-import", "--into", "level.json", stdin=tiled_map)


@pytest.mark.parametrize(
    ("retiming", "options"),
    [*((retiming, []) for retiming in RETIMINGS), ("rp-respeed", []), ("rp-respeed", ["--snap", "1/2"])],
)
def test_a_tiled_map_does_not_clash_with_itself_or_with_other_changes(retiming, options):
    tiled_map = edited_map(x=100, width=50, label="b", coins=2)
    change(retiming, "rp-place --edit hold --color blue --set x-a=2")
    once = run("rp-import", "--into", "level.json", *options, stdin=tiled_map).json
    assert [by_id(once)["hold"][key] for key in ("color", "x-a", "label")] == ["blue", 2, "b"]
    again = run("rp-import", "--into", save("level.json", once), *options, stdin=tiled_map).json
    assert by_id(again)["hold"]["end"] == pytest.approx(by_id(once)["hold"]["end"], abs=0.002)
    assert by_id(again)["hold"]["time"] == pytest.approx(by_id(once)["hold"]["time"], abs=1e-5)


def test_a_row_with_no_stamp_overrules_the_level():
    rows = table()
    change("rp-place --move b1 --beat 2")
    rows["b1"] |= {"beat": "3", "rp_exported": ""}
    assert by_id(bring(rows).json)["b1"]["beat"] == 3


def test_a_table_with_none_of_the_levels_events():
    rows, before = table(), load("level.json")
    change("rp-place --remove all")
    assert [e["time"] for e in bring(rows).json["events"]] == [e["time"] for e in before["events"]]
    change(RETIMINGS[0])
    assert "none of the table's events" in bring(rows, code=2).err


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize(
    ("spell", "separator"),
    [
        (lambda v: f"{float(v):.2f}", ","),
        (lambda v: f"{float(v):.2f}".replace(".", ","), ";"),
        (lambda v: v.replace(".", ","), "\t"),
        (lambda v: f"{float(v):.5g}", ";"),
        (lambda v: f"{float(v):.5E}", ","),
    ],
)
def test_a_table_that_went_through_a_spreadsheet(stamped, spell, separator):
    rows = table(stamped)
    rows["b1"]["beat"] = "7.5"
    wanted = run("rp-place", "level.json", "--move", "b1", "--beat", 7.5).json
    assert bring(rows, spell=spell, separator=separator, dice=random.Random(1)).json == wanted


def test_rounding_that_could_be_an_edit_is_refused_and_one_such_edit_is_not():
    assert "only rounded" in bring(table(), code=2, spell=lambda v: f"{float(v):.0f}").err
    save("level.json", level(*({"id": str(beat), "type": "block", "beat": beat} for beat in (4, 6.5, 9))))
    rows = table()
    rows["6.5"]["beat"] = "7"
    assert by_id(bring(rows).json)["6.5"]["beat"] == 7


@pytest.mark.parametrize("words", ["--move b1 --beat 2", "--remove b1"])
def test_a_released_table_does_not_undo_a_move_or_a_removal(words):
    rows = table(stamped=False)
    change(f"rp-place {words}")
    assert "since the export" in bring(rows, code=2).err


@pytest.mark.parametrize("form", ["audacity", "midi", "osu", "sm", "ssc", "tiled"])
@pytest.mark.parametrize("retiming", ["rp-respeed", *RETIMINGS])
def test_no_other_format_moves_or_doubles_the_events(form, retiming):
    change("rp-place --time 9.4321 --type block")
    run("rp-export", "level.json", "--format", form, "-o", "exported")
    before, now = load("level.json"), change(retiming)
    result = run("rp-import", "exported", "--into", "level.json", code=None)
    notes = [[e["time"] for e in d["events"] if e["type"] == "block"] for d in (before, now)]
    if form == "tiled" or notes[0] == pytest.approx(notes[1], abs=1e-4):
        assert {k: e["time"] for k, e in by_id(result.json).items()} == pytest.approx(
            {k: e["time"] for k, e in by_id(now).items()}, abs=1e-5
        )
    else:
        assert result.code == 2 and "own events at other times" in result.err


def test_labels_that_were_added_come_in_and_so_does_a_second_layer():
    labels = run("rp-export", "level.json", "--format", "audacity").out + "1\t1\tnew\n"
    assert len(run("rp-import", "--into", "level.json", stdin=labels).json["events"]) == len(EVENTS) + 1
    save("level.json", level(*({"type": "block", "beat": beat} for beat in range(16))))
    off_beats = "".join(f"{beat / 2 + 0.25}\t{beat / 2 + 0.25}\trp:block\n" for beat in range(16))
    assert len(run("rp-import", "--into", "level.json", stdin=off_beats).json["events"]) == 32
    assert "at other times" in refused(
        "rp-import", "--into", "level.json", stdin=off_beats.replace("5\t", "9\t")
    )


@pytest.mark.parametrize("form", ["csv", "osu"])
def test_failing_allocations(form):
    save("level.json", level(*EVENTS[:4], EVENTS[12]))
    Path("out").write_text(run("rp-export", "level.json", "--format", form).out.replace("beat,4,", "beat,5,"))
    change("rp-respeed --speed 700" + " --offset 1" * (form == "csv"))
    survives_faults(["rp-import", "out", "--into", "level.json"], most=300)
