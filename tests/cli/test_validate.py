"""rp-validate on documents: findings, their fixes, and the reports. test_listen.py has the sound."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import level, load, refused, run, save, sh, survives_faults

NAME = "-Bob's l\xe9vel, $HOME.json"
NO_AUDIO = ("--ignore", "audio-missing")
EMPTY = ("--ignore", "empty-level")
ONSETS = {"onsets": [{"time": 0.25 + beat / 2} for beat in range(120)]}


def block(beat, **members):
    return {"type": "block", "beat": beat, **members}


def written(*events, **members):
    """As the tools write it, with every coordinate."""
    return run("rp-respeed", stdin=level(*events, **members)).json


def findings(document, *options, code=1):
    return run("rp-validate", "--format=json", *options, "--", save(NAME, document), code=code).json[
        "findings"
    ]


def after(command, document, *options):
    """Pastes a fix into a shell, and gives the level once it passes."""
    save(NAME, document)
    sh(command)
    run("rp-validate", "--strict", *options, "--", NAME)
    return load(NAME)


def times(document):
    return [event["time"] for event in document["events"]]


def test_a_sound_level_passes():
    report = run("rp-validate", "--format", "json", stdin=written(block(4), block(5 + 1 / 3))).json
    assert (report["file"], report["ok"], report["findings"], report["listened"]) == ("stdin", True, [], None)
    assert report["difficulty"] > 0 and report["tightest_ms"] > 0


def test_hand_edited_x_can_be_undone_or_kept():
    document = written(block(4, id="it's"), block(8))
    document["events"][0]["x"] += 150
    [found] = findings(document)
    assert (found["check"], found["event"], found["time"], found["error_ms"]) == ("position", "it's", 2, 250)
    assert times(after(found["fix"], document)) == [2, 4]
    assert times(after(found["alternative"], document)) == [2.25, 4]
    assert findings(document, "--tolerance", 300, code=0) == []


def test_hand_edited_anchor_can_be_undone_or_kept():
    document = written(block(4), block(8))
    document["events"][0]["beat"] = 5
    [found] = findings(document)
    assert times(after(found["fix"], document)) == [2, 4]
    assert times(after(found["alternative"], document)) == [2.5, 4]


def test_hand_edited_end():
    document = written({"type": "hold", "beat": 4, "length": 2})
    document["events"][0]["end"]["time"] = 3.5
    [found] = findings(document)
    assert found["message"].startswith("end.time is 3.5") and found["error_ms"] == 500
    assert after(found["alternative"], document)["events"][0]["end"]["beat"] == 7


@pytest.mark.parametrize("count", [2, 30])
def test_hand_edited_speed_is_one_finding(count):
    original = written(*(block(4 + beat) for beat in range(count)))
    document = {**original, "runner": {"origin": 0, "speed": 800}}
    [found] = findings(document)
    assert found["count"] == count
    assert after(found["fix"], document) == original
    assert after(found["alternative"], document)["events"][0]["x"] == 1600


def test_hand_edited_tempo_is_one_finding():
    original = written(*(block(4 + beat) for beat in range(9)), offset=0.250412)
    document = {**original, "tempo": [{**original["tempo"][0], "bpm": 121}]}
    [found] = findings(document)
    assert after(found["fix"], document) == original


def test_two_hand_edits_are_two_findings():
    document = written(block(4), block(8))
    document["events"][0]["x"] += 60
    document["events"][1]["x"] -= 30
    assert [found["error_ms"] for found in findings(document)] == [100, -50]
    first, second = findings(document)
    for choice, expected in (("alternative", [2.1, 3.95]), ("fix", [2, 3.95])):
        save(NAME, document)
        sh(f"{first[choice]}; {second['alternative']}")
        assert times(load(NAME)) == expected
    assert "1 more" in run("rp-respeed", "--trust=x", "--id", first["event"], stdin=document).err


def test_a_speed_change_added_by_hand_is_not_taken_for_a_new_speed():
    document = written(*map(block, range(4, 20)))
    document["runner"]["changes"] = [{"beat": 8, "factor": 1.5}]
    [found] = findings(document)
    assert after(found["fix"], document)["runner"]["speed"] == 600


def test_a_hand_edited_speed_is_undone_across_speed_changes():
    original = run("rp-respeed", "--change=8=2", stdin=written(*map(block, range(4, 20)))).json
    document = {**original, "runner": {**original["runner"], "speed": 800}}
    [found] = findings(document)
    assert after(found["fix"], document) == original


@pytest.mark.parametrize(
    "check, events, members",
    [
        ("duplicate-id", [block(4, id="a"), block(8, id="a")], {}),
        ("unknown-type", [{"type": "blokc", "beat": 4}, {"type": "blokc", "beat": 8}], {}),
        ("unknown-type", [{"type": "lava `pit`", "beat": 4}], {}),
        ("outside-song", [block(-2), block(4)], {}),
        ("outside-song", [block(beat) for beat in range(18, 40)], {"audio": {"duration": 10}}),
        ("outside-song", [{"type": "hold", "beat": 18, "length": 4}], {"audio": {"duration": 10}}),
        ("off-grid", [block(4.01)], {}),
        ("off-grid", [block(beat + 0.01) for beat in range(4, 20)], {}),
        ("unbeatable", [{"type": "hold", "beat": 4, "length": 4}, block(6, color="blue")], {}),
        ("position", [block(4)], {"tempo": [{"time": 0, "bpm": 120}, {"beat": 8, "time": 5, "bpm": 90}]}),
        ("position", [block(4)], {"runner": {"changes": [{"beat": 8, "time": 5, "factor": 2}]}}),
        ("set-aside", [block(2)], {"aside": [block(4)]}),
        ("tempo-drift", [block(4)], {"analysis": ONSETS, "offset": 0.28}),
        ("tempo-drift", [block(4)], {"analysis": ONSETS, "offset": 0.25, "bpm": 97}),
        ("off-music", [block(4), block(6.5)], {"analysis": ONSETS, "offset": 0.25}),
        ("off-music", [block(beat) for beat in range(118, 140)], {"analysis": ONSETS, "offset": 0.25}),
        (
            "off-music",
            [{"type": "block", "time": 2.29 + i} for i in range(20)],
            {"analysis": ONSETS, "bpm": 0},
        ),
    ],
)
def test_one_cause_gives_one_finding_whose_fixes_work(check, events, members):
    document = level(*events, **members)
    [found] = findings(document, "--strict", *NO_AUDIO)
    assert found["check"] == check
    assert found["severity"] == ("warning" if check in ("off-grid", "off-music", "set-aside") else "error")
    for command in (found["fix"], found.get("alternative", found["fix"])):
        after(command, document, *NO_AUDIO)
    assert findings(document, "--ignore", f"{check},off-music", *NO_AUDIO, code=0) == []


def test_the_summary_counts_the_events_that_it_cannot_measure():
    document = level(block(4), block(6.5), analysis=ONSETS, offset=0.25)
    assert "without 1 far from any onset" in run("rp-validate", stdin=document).out
    assert run("rp-validate", "--format", "json", stdin=document).json["unmeasured"] == 1


def test_the_fix_for_an_offset_keeps_to_the_beats_that_were_heard():
    onsets = [{"time": 1 + half / 4, "strength": 1, "band": "low"} for half in range(200)]
    passages = [{"start": start, "end": start + 8, "confidence": 1} for start in range(1, 49, 8)]
    [found] = findings(level(analysis={"onsets": onsets, "passages": passages}, offset=1.2), *EMPTY)
    assert found["offset"] == 1


def test_no_result_is_written_unless_all_can_be():
    refused(
        "rp-validate", "--plot", "a.svg", "--solution", "run.json", "-o", "/dev/full", stdin=level(block(4))
    )
    assert "two results" in refused("rp-validate", "--plot", "a", "-o", "./a", stdin=level(block(4)))
    assert sh("ls").out == ""


def test_a_missing_sound_is_reported_once_and_restored():
    types = {"drum": {"extends": "block", "sound": "my clap.wav"}}
    drums = ({"id": f"d{beat}", "type": "drum", "beat": beat} for beat in (4, 8))
    save("a.json", level(*drums, types=types))
    sh("git init -q; touch 'my clap.wav'; git add .; rp-validate --strict a.json; rm 'my clap.wav'")
    [found] = run("rp-validate", "a.json", "--format", "json").json["findings"]
    assert (found["check"], found["severity"], found["event"]) == ("sound-missing", "warning", "d4")
    sh(f"{found['fix']}; rp-validate --strict a.json")


def test_tempo_drift_gives_the_grid_that_fits_and_when_the_error_passes():
    [found] = findings(level(analysis=ONSETS, offset=0.25, bpm=120.1), *EMPTY)
    assert (found["bpm"], found["offset"]) == (120, 0.25)
    assert found["time"] == pytest.approx(12.25, abs=0.1) and found["error_ms"] == pytest.approx(
        -49.6, abs=0.2
    )


def test_off_music_gives_the_nearest_onset_and_only_warns():
    [found] = findings(level({"type": "block", "time": 2.29}, analysis=ONSETS, offset=0.25), code=0)
    assert (found["onset"], found["error_ms"]) == (2.25, 40)


def test_an_event_may_allow_a_check():
    assert findings(level(block(4.01, allow=["off-grid"])), "--strict", code=0) == []


def test_a_piped_level_gets_a_filter():
    for options in ([], ["--base", "."]):
        report = run("rp-validate", "--format=json", *options, stdin=level(block(-4, id="a")), code=1).json
        assert report["findings"][0]["fix"].split() == ["rp-place", "--remove", "a", *options]


@pytest.mark.parametrize(
    "members, words",
    [
        ({"events": [block(4), block("four")]}, 'events[1].beat is "four"'),
        ({"rules": {"early": "soon"}}, "rules"),
        ({"analysis": {"fingerprint": "1:ab!"}}, "fingerprint is damaged"),
        ({"aside": [3]}, "aside[0]"),
        ({"version": 2}, "newer"),
    ],
)
def test_form(members, words):
    [found] = findings({**level(), **members}, code=2)
    assert found["check"] == "form" and words in found["message"]


def test_many_levels_are_reported_in_order_past_bad_ones():
    names = [save(f"{i}.json", level(block(-4 if i % 3 == 0 else 4))) for i in range(11)]
    Path("4.json").write_text("{")
    reports = [
        run("rp-validate", "--format=json", *names, "absent.json", code=2, env={"RP_THREADS": threads})
        for threads in ("1", "3")
    ]
    lines = [json.loads(line) for line in reports[0].out.splitlines()]
    assert [line["file"] for line in lines] == [*names, "absent.json"]
    assert [line["ok"] for line in lines] == [i % 3 != 0 and i != 4 for i in range(11)] + [False]
    assert reports[0].out == reports[1].out
    assert "4.json" in reports[0].err and "absent.json" in reports[0].err


def faulty_level():
    document = level(block(8.01, id="<late>"), block(-4, id="50%\n::error::\x1b[2J"))
    Path("a,b:c.json").write_text(json.dumps(document, indent=1).replace("\n", "\r\n"))
    lines = Path("a,b:c.json").read_text().splitlines()
    return "a,b:c.json", [number for number, line in enumerate(lines) if '"block"' in line]


def test_github_annotates_the_line_of_each_event():
    name, (first, second) = faulty_level()
    error, warning = run("rp-validate", name, "--format", "github", code=1).out.splitlines()
    assert error.startswith(f"::error file=a%2Cb%3Ac.json,line={second},title=outside-song::block 50%25%0A")
    assert warning.startswith(f"::warning file=a%2Cb%3Ac.json,line={first},title=off-grid::")
    assert "%0Afix: rp-place" in error and "\x1b" not in error


def test_github_shows_what_matters_first_and_sums_up_the_rest():
    many = [{"type": "cue", "id": "same", "beat": n} for n in range(30)]
    names = [save("many.json", level(*many, {"type": "dragon", "beat": 40})), faulty_level()[0]]
    Path("summary.md").write_text("before\n")
    words = ["rp-validate", *names, "--format", "github", "--strict"]
    lines = run(*words, code=1, env={"GITHUB_STEP_SUMMARY": "summary.md"}).out.splitlines()
    titles = [line.split("title=")[1].split("::")[0] for line in lines]
    assert titles[:3] == ["outside-song", "duplicate-id", "unknown-type"] and titles[-1] == "off-grid"
    report = run("rp-validate", *names, "--strict", code=1).out.splitlines()
    assert Path("summary.md").read_text().splitlines() == [
        *("before", "", "### rp-validate", ""),
        *(f"    {line}" for line in report),
    ]


@pytest.mark.parametrize("name", ["::error::x", " ::stop-commands::x", "\u00a0::x", "a ##[error]x"])
def test_no_name_becomes_a_command_of_the_runner(name):
    save(name, level({"type": "block", "id": name, "beat": 4.01}))
    for words in ("rp-validate", name), ("rp-place", name, "--list"), ("rp-wave", name):
        lines = run(*words).out.splitlines()
        assert lines and not any(line.strip().startswith("::") or "##[" in line for line in lines), words


def test_junit_counts_its_cases():
    names = [faulty_level()[0], save("good.json", level(block(4))), "absent.json"]
    for options, failures in (([], 1), (["--strict"], 2)):
        suites = ElementTree.fromstring(run("rp-validate", *names, "--format", "junit", *options, code=2).raw)
        assert [suite.get("name") for suite in suites] == names
        for element in (suites, *suites):
            for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
                assert int(element.get(count)) == len(element.findall(f".//{tag}"))
        assert (suites.get("failures"), suites.get("errors")) == (str(failures), "1")
        cases = [(case.get("classname"), case.get("name")) for case in suites.iter("testcase")]
        assert len(set(cases)) == len(cases)


def test_text_keeps_escape_codes_from_the_terminal():
    name, (_, second) = faulty_level()
    report = run("rp-validate", name, code=1).out
    assert report.startswith(f"{name}:{second}: error: outside-song: ") and "\x1b" not in report
    assert f"{name}: failed, 1 error, 1 warning; 2 events" in report


def test_summary_and_plot_show_the_error():
    name = save("<a>.json", level(*(block(beat) for beat in range(4, 24)), analysis=ONSETS, offset=0.22))
    report = run("rp-validate", name, "--plot", "plot.svg", code=1).out
    assert "median 30.0 ms early, worst 30.0 ms early" in report
    dots = ElementTree.parse("plot.svg").findall("{*}circle")
    assert len(dots) == 20 and len({dot.get("cy") for dot in dots}) == 1


def test_solution_is_a_replay():
    run("rp-validate", save("level.json", level(block(4, color="blue"))), "--solution", "won.json")
    assert re.search(r'"blue".*"act"', Path("won.json").read_text(), re.S)


def test_misuse():
    name = save("level.json", level())
    assert "expected form" in refused("rp-validate", name, "--ignore", "nonsense")
    assert "cannot be ignored" in refused("rp-validate", name, "--ignore", "form")
    assert "overwritten" in refused("rp-validate", name, "-o", name)
    assert "one level" in refused("rp-validate", name, name, "--plot", "plot.svg")


def test_faults():
    events = [block(4.01, id="a"), block(-4, id="a"), {"type": "blokc", "beat": 6, "x": 1}]
    name = save("level.json", level(*events, audio={"path": "gone.ogg"}, aside=[block(2)]))
    survives_faults(["rp-validate", name, "--format", "junit", "-o", "report"], "report", code=1, most=80)
