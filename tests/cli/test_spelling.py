"""The warning `misspelt`, and slips in the names that options and tables give."""

import re
from pathlib import Path

import pytest
from harness import ROOT, SAMPLES, level, load, refused, run, save, sh, survives_faults

BY_HAND = """{"format": "rp-level", "version": 1,
"tempo": [{"beat": 0, "time": 0, "bpm": 120,
           "meter": 3}],
"runner": {"speed": 800,
           "changes": [{"beat": 40, "factor": 2},
                       {"beat": 20, "factor": 1, "anchor": "beat"}]},
"types": {"lava": {"extends": "gap",
                   "label": "hot"}},
"events": [{"type": "cue", "beat": 16, "end": {"beat": 18,
                                               "time": 9}},
           {"type": "hold", "beat": 8,
            "length": 4,
            "color": "blue"}]}"""
OWN_NAMES = """x-note x-colr x_sped _speed $schema name note notes tags author text size y z w width weight
    level lane seed round points score timer tile layer index mode comment color2 uid kind bar row key"""


def slips(document, *words):
    report = run("rp-validate", "--format", "json", *words, stdin=document, code=None).json
    assert "form" not in [found["check"] for found in report["findings"]], report
    return [found for found in report["findings"] if found["check"] == "misspelt"]


@pytest.mark.parametrize(
    ("meant", "typed", "line"),
    [
        ("events", "event", 9),
        ("runner", "runer", 4),
        ("speed", "sped", 4),
        ("changes", "chagnes", 5),
        ("anchor", "ancor", 6),
        ("meter", "metre", 3),
        ("label", "Label", 8),
        ("label", "lable", 8),
        ("length", "lenght", 12),
        ("color", "colr", 13),
        ("color", "colorr", 13),
        ("end", "edn", 9),
    ],
)
def test_a_slip_is_named_with_its_line(meant, typed, line):
    text = BY_HAND.replace(f'"{meant}"', f'"{typed}"')
    (found,) = slips(text)
    assert (found["meant"], found["path"][-1], found["line"]) == (meant, typed, line)
    assert typed in found["message"] and f'"{meant}"' in found["message"]
    for words, code in ([], 0), (["--strict"], 1), (["--strict", "--ignore", "misspelt,empty-level"], 0):
        run("rp-validate", "--ignore", "audio-missing", *words, stdin=text, code=code)


def test_slips_deep_in_a_level():
    (found,) = slips(BY_HAND.replace('"time": 9', '"tiem": 9'))
    assert (found["path"], found["line"]) == (["events", 0, "end", "tiem"], 10)
    document = level(
        {"type": "block", "beat": 8, "midi": {"ptich": 60}},
        audio={"pth": "song.ogg"},
        rules={"laet": 0.1},
        weapons={"sped": {"contactTime": 0.1}},
        bodies={"mas": {"parts": [{"name": "a", "size": [1, 1, 1], "vitl": True}], "scael": 2}},
        aside=[{"type": "block", "time": 1, "colr": "red"}],
        unitsPerMeter=50,
    )
    meant = ["pitch", "path", "late", "contact_time", "vital", "scale", "color", "units_per_metre"]
    assert sorted(found["meant"] for found in slips(document)) == sorted(meant)


def test_a_slip_is_still_named_after_a_tool_has_written_the_default_beside_it():
    assert len(slips(run("rp-respeed", stdin=BY_HAND.replace("speed", "sped")).out)) == 1


def test_the_users_own_names_pass():
    words = OWN_NAMES.split()
    own = dict.fromkeys(words, 1) | {"sounds": ["a"], "props": {"colr": 1}}
    document = level(
        {"type": "hold", "beat": 8, "end": {"beat": 9, **own}, **own},
        types={"colr": {"extends": "cue", **own}},
        weapons={"mas": own},
        rules={key: 1 for key in words if key != "level"} | {"rate": 1},
        about=own | {"author": "me"},
        **own,
    )
    document["tempo"][0] |= own
    document["runner"] |= own
    assert slips(document) == []


def test_a_name_that_is_meant_can_be_allowed():
    allow, event = {"allow": ["misspelt"]}, {"type": "cue", "beat": 1, "colr": 1}
    assert slips(level(event | allow)) == slips(level(event, types={"cue": allow})) == []
    assert slips(level(event, runer=1, **allow)) == []
    assert [found["meant"] for found in slips(level(event, runner={"sped": 1, **allow}))] == ["color"]


@pytest.mark.parametrize("which", ["fix", "alternative"])
def test_the_fixes_work(which):
    text = BY_HAND.replace("color", "colr").replace("length", "lenght").replace("label", "lable")
    Path("a b.json").write_text(text.replace("hot", "it's 2"))
    for found in slips("", "a b.json"):
        sh(found[which])
    assert slips("", "a b.json") == []
    after = load("a b.json")
    hold = after["events"][0]
    if which == "fix":
        assert (hold["color"], hold["end"]["beat"], after["types"]["lava"]["label"]) == ("blue", 12, "it's 2")
    else:
        assert (hold["colr"], hold["lenght"]) == ("blue", 4)


def test_one_slip_in_every_event_is_counted():
    found = slips(level(*({"type": "cue", "beat": i, "lable": "a"} for i in range(500))))
    assert len(found) == 10 and found[-1]["unlisted"] == 490


def test_what_the_tools_write_passes():
    seeds = ROOT / "tests/fuzz"
    charts = [seeds / name for name in ("osu/all.osu", "sm/all.ssc", "midi/format0.mid", "tiled/map.json")]
    documents = [run("rp-import", chart).json for chart in charts]
    for document in *documents, *map(load, [*SAMPLES.glob("*.json"), ROOT / "tests/cli/release/level.json"]):
        assert slips(document) == []


def test_the_other_words_are_in_order_for_their_search():
    table = re.search(r"OTHER_WORDS\[\] = \{(.*?)\};", (ROOT / "lib/base/names.c").read_text(), re.S)
    words = re.findall(r"\w+", table[1])
    assert words == sorted(words) and len(words) > 100


def test_a_slip_given_to_rp_place_is_refused():
    save("a.json", level({"id": "a", "type": "block", "beat": 4, "color": "blue"}))
    for words, meant in [
        (["--beat", 1, "--set", "colr=blue"], "color"),
        (["--edit", "a", "--set", "ray.orign=[0,0,0]"], "origin"),
        (["--edit", "a", "--unset", "colr"], "color"),
        (["--declare", "wall", "--extends", "block", "--set", "lwo=true"], "low"),
    ]:
        assert f'did you mean "{meant}"' in refused("rp-place", "a.json", *words)
    own = ["--set", "props.colr=1", "--set", "weight=2", "--set", "x-colr=3"]
    assert slips(run("rp-place", "a.json", "--edit", "a", *own).json) == []
    kept = run("rp-place", "a.json", "--edit", "a", "--set", "colr=1", "--allow", "misspelt").json
    assert kept["events"][0]["colr"] == 1 and slips(kept) == []


def test_a_slip_in_a_heading_is_refused():
    for heading, meant in ("Colr", "color"), ("lenght", "length"), ("End Baet", "end_beat"), ("tpye", "type"):
        assert f"did you mean {meant}?" in refused("rp-import", "--bpm", 120, stdin=f"beat,{heading}\n4,2\n")
    table = "beat,color,colr,Lane,x-lenght\n4,red,a,b,c\n"
    (event,) = run("rp-import", "--bpm", 120, stdin=table).json["events"]
    assert event["props"] == {"colr": "a", "Lane": "b", "x-lenght": "c"}


def test_failing_allocations():
    Path("a.json").write_text(BY_HAND.replace("color", "colr").replace("speed", "sped"))
    survives_faults(["rp-validate", "a.json", "--ignore", "audio-missing", "--format", "json"], most=400)
