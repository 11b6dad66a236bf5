"""The JSON Schema, the manual and the tools agree on what a level is."""

import copy
import json
import re
import shutil

import pytest
from harness import ROOT, SAMPLES, level, load, needs, refused, run, save, sh
from jsonschema import Draft7Validator

SCHEMA = load(ROOT / "lib/level/rp-level.schema.json")
VALIDATOR = Draft7Validator(SCHEMA)
RELEASE = ROOT / "tests/cli/release"
EVERY_MEMBER = load(RELEASE / "level.json")
DESIGNERS_OWN = {"x-note", "from_a_later_release"}
MINIMAL = {"format": "rp-level", "version": 1}


def faults(document):
    return [f"{list(error.absolute_path)}: {error.message:.200}" for error in VALIDATOR.iter_errors(document)]


def applying(schema, value):
    """The schema, and those that it brings in for this value."""
    if "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].rpartition("/")[2]]
        yield from applying(schema, value)
        return
    yield schema
    for part in schema.get("allOf", []):
        yield from applying(part, value)
    if "if" in schema:
        branch = "then" if Draft7Validator(schema["if"]).is_valid(value) else "else"
        yield from applying(schema.get(branch, {}), value)


def members(value, schemas=(SCHEMA,), path=()):
    """The path of each member of a document, with the schemas that describe it: none if it is unknown."""
    schemas = [found for schema in schemas for found in applying(schema, value)]
    if isinstance(value, list):
        for index, item in enumerate(value):
            inner = [
                schema.get("additionalItems", schema["items"]) for schema in schemas if "items" in schema
            ]
            yield from members(item, inner, (*path, index))
    for key, member in value.items() if isinstance(value, dict) else ():
        inner = [
            schema.get("properties", {}).get(key, schema.get("additionalProperties")) for schema in schemas
        ]
        inner = [schema for schema in inner if schema]
        yield (*path, key), inner
        if inner and key != "props":
            yield from members(member, inner, (*path, key))


def declared(schema):
    """The name and schema of each member that is described anywhere."""
    if schema is SCHEMA["properties"]["types"]:  # its keys are the names of types
        return
    for key, inner in schema.items() if isinstance(schema, dict) else ():
        if key == "properties":
            yield from inner.items()
            for member in inner.values():
                yield from declared(member)
        elif key not in ("if", "else"):
            yield from declared(inner)


def test_the_schema_is_one():
    Draft7Validator.check_schema(SCHEMA)


def test_the_released_level_uses_every_member_but_the_newer_ones():
    analysis = {**EVERY_MEMBER["analysis"], "tempo": [{"time": 0, "bpm": 120}]}
    document = {**EVERY_MEMBER, "allow": ["tempo-drift"], "analysis": analysis}
    document["rules"] = {**document["rules"], "lives": 3, "pass_mark": 0.5}
    document["events"] = document["events"] + [
        {"type": "gap", "beat": 1, "height": 50},
        {"type": "enemy", "beat": 2, "by": "boss", "part": "arm"},
        {"type": "coin", "beat": 3, "high": True},
    ]
    melody = {"salience": 0.5, "pitch": 60, "length": 1, "bass": 1}
    analysis["onsets"] = [*analysis["onsets"], {"time": 9, **melody}]
    rush = {"time": 50, "factor": 1.25, "auto": "0"}
    document["runner"] = {**document["runner"], "changes": [*document["runner"]["changes"], rush]}
    document["recipe"] = {"difficulty": 3, "seed": 1, "weights": {}, "boss": "robot", "weapon": "gun"}
    document["instruments"] = [
        {"role": "lead", "time": 1, "strength": 1, "pitch": 60, "length": 1},
        {"role": "marker", "beat": 4, "label": "Chorus"},
    ]
    document["aside"] = [*document["aside"], {"id": "again", "type": "block", "time": 9, "repeats": "a"}]
    assert faults(EVERY_MEMBER) == faults(document) == []
    used = {id(schema) for _, schemas in members(document) for schema in schemas}
    assert [name for name, schema in declared(SCHEMA) if id(schema) not in used] == []


def test_the_manual_names_every_member():
    page = (ROOT / "man/rp-level.5").read_text().replace(r"\(dq", "")
    named = set(re.findall(r"\w+", page))
    assert {name for name, _ in declared(SCHEMA)} - named == set()


def test_the_schema_lists_the_checks_of_the_validator():
    message = refused("rp-validate", "--ignore", "nonsense", stdin=MINIMAL)
    listed = re.split(", | or ", re.search("expected (.*)", message)[1])
    assert sorted(SCHEMA["definitions"]["any-type"]["properties"]["allow"]["items"]["enum"]) == sorted(listed)


def test_levels_written_by_hand_pass():
    example = re.search(r"^\.Bd -literal\n(.*?)^\.Ed", (ROOT / "man/rp-level.5").read_text(), re.M | re.S)
    for document in (
        MINIMAL,
        MINIMAL | {"tempo": [{"bpm": 120}], "events": [{"type": "block", "x": 1}]},
        level({"type": "prop", "x": 1, "color": "#fc0", "height": "tall", "props": 7, "new": []}, new=1),
        json.loads(example[1]),
        *(load(path) for path in SAMPLES.glob("*/*.json")),
    ):
        assert faults(document) == []
        run("rp-respeed", stdin=document)


IMPORTS = (
    "osu/all.osu sm/all.sm sm/all.ssc midi/format0.mid audacity/labels.txt csv/semicolons.csv tiled/map.json"
)


@needs("sox")
@pytest.mark.parametrize(
    "script",
    [
        "rp-wave song.ogg --format json --split-channels --bucket 2048 --from 1",
        "cat song.ogg | rp-beats --bpm 0 | rp-place --time 1 --length 2",
        "rp-beats song.ogg | rp-place --auto --difficulty expert | rp-place --lock --to 2",
        "rp-place level.json --remove all | rp-place --auto --boss robot --weapon gun",
        "rp-beats level.json --double",
        "rp-place level.json --declare ice --extends block --color green | rp-place --beat 9 --type ice",
        "rp-respeed level.json --change 4=2 -o a.json; rp-place --merge level.json a.json level.json",
        "sox song.ogg cut.wav trim 0 =4.5 =6.375; rp-respeed level.json --audio cut.wav",
        *(f"rp-import {ROOT}/tests/fuzz/{name}" for name in IMPORTS.split()),
        "rp-import chart.sm --chart 1 --thin --audio song.ogg",
        pytest.param("rp-fracture level.json", marks=needs("rp-fracture")),
        pytest.param("./type-into bsq rp-edit level.json -o a.json; cat a.json", marks=needs("rp-edit")),
    ],
    ids=lambda script: script.replace(str(ROOT), "")[:50],
)
def test_tools_write_valid_levels_with_known_members(script):
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)
    document = sh(script).json
    assert faults(document) == []
    assert {path[-1] for path, schemas in members(document) if not schemas} <= DESIGNERS_OWN


def with_member(path, value):
    """Of the released level, only the top member that holds `path`, with `value` there."""
    document = holder = MINIMAL | {path[0]: copy.deepcopy(EVERY_MEMBER[path[0]])}
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return document


def wrong_values(schema):
    yield [[["of no member's type"]]]
    if "minimum" in schema:
        yield schema["minimum"] - 1
    if "maximum" in schema:
        yield schema["maximum"] * 2
    if "enum" in schema:
        yield "none of them"


# Results and descriptions, of which the tools read little, and forgive the rest.
UNCHECKED = re.compile(
    r"(about|waveform|fracture\.(hits|misses|breaks|debris))\b|.*\.(midi|label|effect|auto|lock)\b"
)


def test_a_wrong_value_of_any_member_is_refused_by_the_schema_and_the_validator():
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)
    one_of_each = {id(schemas[0]): (path, schemas[0]) for path, schemas in members(EVERY_MEMBER) if schemas}
    files = []
    for path, schema in one_of_each.values():
        for number, value in enumerate(wrong_values(schema) if path[-1] != "props" else ()):
            wrong, name = with_member(path, value), ".".join(map(str, path))
            assert not VALIDATOR.is_valid(wrong), (name, value)
            if not UNCHECKED.match(name):
                files.append(save(f"{name}-{number}", EVERY_MEMBER | wrong))
    reports = run("rp-validate", "--format", "json", *files, code=2).out.splitlines()
    assert len(reports) == len(files) > 200
    assert [json.loads(line)["file"] for line in reports if '"check": "form"' not in line] == []


@pytest.mark.parametrize(
    "document",
    [
        {"version": 1},
        MINIMAL | {"version": 2},
        level({"beat": 1}),
        level({"type": "block"}),
        level({"type": "hold", "beat": 1, "end": {}}),
        level({"type": "block", "beat": 1, "id": ""}),
        level(tempo=[{"bpm": 90}, {"bpm": 100}]),
        level(tempo=[{"beat": 0}]),
        level(runner={"changes": [{"beat": 1}]}),
        level(audio={"sha256": "abc"}),
        level(types={"lava": {"length": 2}}),
        level(types={"gap": {"extends": "block"}}),
        level(types={"ice": {"extends": "block", "color": "white"}}),
        level(analysis={"onsets": [{"strength": 1}]}),
        level(bodies={"robot": {"hp": 1}}),
        level(bodies={"robot": {"parts": [{"name": "a", "size": [1, 1]}]}}),
    ],
)
def test_a_wrong_shape_is_refused_by_the_schema_and_the_validator(document):
    assert not VALIDATOR.is_valid(document)
    assert "form" in run("rp-validate", stdin=document, code=2).out
