import json
import shutil
from pathlib import Path

import pytest
from harness import ROOT, SAMPLES, SHARED, level, load, needs_shared, refused, run, save, survives_faults

SEEDS = ROOT / "tests/fuzz"
CHARTS = SHARED / "samples"


def imported(text, *options):
    return run("rp-import", *options, stdin=text).json


def sample(name, *options):
    return run("rp-import", CHARTS / name, *options).json


def brief(document, coordinate="time"):
    return sorted(
        (e[coordinate], e["type"], e.get("color", ""), e.get("end", {}).get(coordinate, 0))
        for e in document["events"]
    )


def of_type(document, name):
    return [e for e in document["events"] if e["type"] == name]


def stepmania(timing, rows="1000\n0100\n0010\n0001"):
    return f"#TITLE:t;\n{timing}\n#NOTES:dance-single::Easy:1:0:\n{rows}\n;\n"


def midi(*tracks, form=1, division=96):
    head = b"MThd\0\0\0\6" + b"".join(n.to_bytes(2, "big") for n in (form, len(tracks), division))
    bodies = [bytes.fromhex(track + "00ff2f00") for track in tracks]
    return head + b"".join(b"MTrk" + len(body).to_bytes(4, "big") + body for body in bodies)


def test_osu_objects_and_tempo():
    result = run("rp-import", SEEDS / "osu/all.osu")
    assert brief(result.json) == [
        (0.62, "block", "red", 0),
        (1.12, "hold", "blue", 1.62),  # two passes at double velocity
        (2.251, "hold", "green", 3.05),
        (4.02, "hold", "black", 5.02),
    ]
    assert result.json["tempo"][1] == {"beat": 4.261, "time": 2.2505, "bpm": 150, "meter": 3}
    assert "1 spinner" in result.err and "NaN" in result.err and "--audio" in result.err


def test_an_osu_tempo_that_hides_its_bar_line_starts_no_bar_inside_one():
    def meters(next_ms):
        points = f"0,500,4,1,0,100,1,0\n2500,600,4,1,0,100,1,9\n{next_ms},600,4,1,0,100,1,0\n"
        return [s.get("meter") for s in imported(f"osu file format v14\n[TimingPoints]\n{points}")["tempo"]]

    assert (meters(4300), meters(4900)) == ([4, None, 4], [4, 4, 4])


def test_snap_puts_rounded_milliseconds_on_the_grid():
    events = run("rp-import", SEEDS / "osu/all.osu", "--snap", "1/4").json["events"]
    assert (events[2]["beat"], events[2]["end"]["beat"]) == (4.261, 6.261)
    assert not any("allow" in event for event in events)


@pytest.mark.parametrize(
    ("timing", "times"),
    [
        ("#OFFSET:-0.25;#BPMS:0=120,2=60;", [0.25, 0.75, 1.25, 2.25]),
        ("#BPMS:0=120;#STOPS:1=0.3;", [0, 0.5, 1.3, 1.8]),
        ("#BPMS:0=120;#DELAYS:1=0.3;", [0, 0.8, 1.3, 1.8]),
        ("#BPMS:0=120;#FREEZES:-1=0.3;", [0.3, 0.8, 1.3, 1.8]),
        ("#BPMS:0=120,96r=60;", [0, 0.5, 1, 2]),
        ("#BPMS:0=120;#WARPS:1=1;#FAKES:0=1;", [0, 0.5, 1, 1.5]),  # only .ssc has these
        ("#BPMS:0=120;#STOPS:1=-0.5;", [0, 0.5, 1]),
        ("#BPMS:0=120,1=-120,1.5=120;", [0, 0.5, 1]),
        ("#BPMS:0=120,1=99999999,2=120;", [0, 0.5, 1]),
        ("#BPMS:0=120,1=0\n", [0, 0.5, 1, 1.5]),
    ],
)
def test_stepmania_timing(timing, times):
    assert [event["time"] for event in imported(stepmania(timing))["events"]] == times


@pytest.mark.parametrize(
    ("timing", "times"),
    [
        ("#WARPS:1=1;", [0, 0.5, 1]),
        ("#WARPS:1=1;#STOPS:1=0.25;", [0, 0.5, 0.75, 1.25]),
        ("#FAKES:1=2;", [0, 1.5]),
    ],
)
def test_timing_of_ssc_alone(timing, times):
    chart = f"#VERSION:0.83;\n#BPMS:0=120;{timing}\n#NOTEDATA:;\n#NOTES:\n1000\n0100\n0010\n0001\n;\n"
    assert [event["time"] for event in imported(chart)["events"]] == times


def test_charts_are_listed_and_chosen():
    path = SEEDS / "sm/all.sm"
    assert run("rp-import", path, "--list").out == "0\t7\tdance-single Easy 1\n1\t4\tdance-single Hard 2\n"
    first = run("rp-import", path)
    assert "dance-single Hard 2" in first.err and "1 mine" in first.err and "inside a warp" in first.err
    assert first.json["tempo"][-1]["meter"] == 4.5
    assert [e[2] for e in brief(run("rp-import", path, "--chart", 1).json)] == [
        "black",
        "blue",
        "green",
        "red",
    ]
    assert "has no chart 2: it has 2" in refused("rp-import", path, "--chart", 2)


def test_midi_tracks_running_status_and_tempo():
    data = midi(
        "00ff51030f4240 00ff580409031808 60ff510307a120 00ff06024869",
        "00903c40 303e40 003c00 81403e00",
        "00992440 8140 2400",
    )
    document = imported(data)
    assert [(s["bpm"], s.get("meter")) for s in document["tempo"]] == [(60, 4.5), (120, None)]
    assert brief(document) == [
        (0, "block", "red", 0),
        (0, "block", "red", 0),  # a drum is never held
        (0.5, "hold", "green", 1.75),
        (1, "cue", "", 0),
    ]
    assert [e["midi"]["pitch"] for e in imported(data, "--chart", 1)["events"] if "midi" in e] == [36]


def test_midi_in_frames_and_in_independent_tracks():
    assert brief(imported(midi("8768903c40 0a3c00", division=0xE728))) == [(1, "block", "red", 0)]
    data = midi("00ff51030f4240 60903c40 013c00", "60903d40 013d00", form=2)
    assert [brief(imported(data, "--chart", n))[0][0] for n in (0, 1)] == [1, 0.5]


def test_audacity_labels():
    events = run("rp-import", SEEDS / "audacity/labels.txt").json["events"]
    assert [(e["type"], e["time"], e.get("label")) for e in events] == [
        ("cue", 0.5, "Intro"),
        ("hold", 1.5, None),
        ("cue", 3, "point"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffMy labels\r\n0,5\t1,25\tone; "two"\r\n\r\n3\t3\r\n',
        'My labels;;\r\n0,5;1,25;"one; ""two"""\r\n;;\r\n3;3;\r\n',
        '0.5,1.25,"one; ""two"""\n3,3,\n',
        '"0,5","1,25","one; ""two"""\n"3","3",""\n',
        '"0.5"\t"1.25"\t"one; ""two"""\n"3"\t"3"\t""\n',
    ],
)
def test_labels_as_people_save_them(text):
    document = imported(text, "--bpm", 90)
    assert brief(document) == [(0.5, "cue", "", 1.25), (3, "cue", "", 0)]
    assert [event.get("label") for event in document["events"]] == ['one; "two"', None]


@pytest.mark.parametrize(
    "text",
    [
        "beat,type,color,length\n1.5,block,red,\n8,hold,blue,2\n",
        '\ufeffMy level\r\n\r\nColour;LENGTH;Beat;Type\r\nRed;;1,5;Block\r\n;;;\r\n"blue";2;8;HOLD\r\n',
        "sep=\t\rTime (ms)\tEnd (ms)\tcolor\r750\t\tred\r4000\t5000\tblue",
        'time,duration,color\n"0,75",,red\n0:04,1,blue\n',
        "bar,beat,color,length\n1,2.5,red\n3,1,blue,2\n",
        "Start (beats),End (beats),color\n1.5,,red\n8,10,blue\n",
        "Positions,Lengths,color\n1.5,,red\n8,2,blue\n",
        "Time (ms),Duration,color\n750,,red\n4000,1000,blue\n",
        "Start (ms),End,color\n750,,red\n4000,5000,blue\n",
        "ms,End time,color\n750,,red\n4000,5000,blue\n",
        "Bar,Beat,End,color\n1,2.5,,red\n3,1,3,blue\n",
        "Bars,Position,End beat,color\n1,2.5,,red\n3,1,3:3,blue\n",
        "Bar,Beat,End,color\n1,0.75s,,red\n3,1,3,blue\n",
        "Time;End time;color\n4.000;5.000;blue\n0.750;;red\n",
        "# typed\n1,5 red # first\n\n3:1\thold blue 2\n",
        "0.75s block red\nx2400 blue hold 1s\n",
        "1.5,block,red\n8,hold,blue,2\n",
        "8;2;hold;blue\n1,5;;block;red\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert brief(imported(text, "--bpm", 120), "beat") == [(1.5, "block", "red", 0), (8, "hold", "blue", 10)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("beat,type\n4,blok\n", 'line 2: type is "blok", which the level does not know: did you mean block'),
        ("beat,color\n4,red\nfour,red\n", 'line 3: beat is "four"'),
        ("beat,type\n1,5,block\n", "line 2 has 3 cells"),
        ('beat,label\n1,"open\n2,b\n', "line 2 opens a quote"),
        ("beat,type,color\n1,block,red\n2,block", "line 3 ends the file"),
        ("beat,type\n#REF!,block\n", 'line 2: beat is "#REF!"'),
        ("n/a\t1\tone\n2\t3\ttwo\n", "line 1: the start"),
        ("beat,time\n4,3\n", "beat is at 2 s but time at 3 s"),
        ("start,type\n4,block\n", "may be a beat or seconds"),
        ("x\ttype\n1,500\tprop\n", "decimals or thousands"),
        ("x;beat\n1.500;\n;2,5\n", "decimals or thousands"),
        ("x;Type\n1.500;block\n12.000;gap\n", 'line 2: x: "1.500", in which the point may mark'),
        ("Time (ms)\n1.500\n", "decimals or thousands"),
        ("Time (ms),Length\n1500,500\n", "may be beats or milliseconds"),
        ("beat,duration\n4,1:2\n", "expected beats, or seconds"),
        ("bar,beat\n,3\n", "line 2: bar is empty"),
        ("bar,beat,end\n1,1,7\n", "bar 1 has 4 beats"),
        ("bar,beat,end bar\n1,1,2\n", "no end_beat"),
        ("id,beat\na,1\na,2\n", "line 3: id"),
        ("beat,end\n4,2\n", "is before the start"),
        ("4,5,block\n", "line 1: a comma"),
        ("1,5,intro\n", "line 1: a comma"),
        ("1;2;intro\n3;4;drop;loud\n", "line 2 has 4 cells"),
        ("4 block pink\n", '"pink", expected red'),
        ("1e300 block\n", "line 1"),
        ("2\t1\tback\n", "line 1: the end"),
        ("osu file format v14\n[General]\nMode: 0\n", "line 3: the file ends before [HitObjects]"),
        ("osu file format v14\n[HitObjects]\n1,2,3,1,0\n1,2,", "line 4: the object lacks"),
        ("osu file format v14\n[HitObjects]\n1,2,3,128,0,12", "line 3: the hold"),
        (stepmania("#BPMS:0=120;")[:-5], "the file ends inside the #NOTES of line 3"),
        (stepmania("#BPMS:0=120,\n4=fast;"), 'line 3: #BPMS: "fast"'),
        (stepmania("#BPMS:0=1e-9;"), "line 2: tempo[0].bpm"),
        (stepmania("#BPMS:0=120;", "1000\n\n100"), "line 6: the row has 3 columns"),
        (midi("00903c40")[:-3], "byte 27: the file ends inside"),
        (midi("003c40"), "byte 23: expected the start of an event"),
        (b"PK\3\4", "zip archive"),
        ('<?xml version="1.0"?><map/>', "tiled --export-map json"),
        (json.dumps(level()), "is a level already"),
    ],
)
def test_faults_are_named(text, message):
    assert message in refused("rp-import", "--bpm", 120, stdin=text)


def test_merged_bars_and_an_end_in_another_bar():
    result = run("rp-import", "--bpm", 120, stdin="Bar,Beat,End bar,End beat\n2,1,,\n,3,3,2\n")
    assert brief(result.json, "beat") == [(4, "block", "", 0), (6, "hold", "", 9)]
    assert "1 row with no bar" in result.err


def test_a_numbered_name_is_no_comment_and_comments_are_named():
    result = run("rp-import", stdin="Name,Time\nIntro,1\n#2 chorus,5\n#outro,9\n")
    assert [event["label"] for event in result.json["events"]] == ["Intro", "#2 chorus"]
    assert "1 of the rows for comments, first on line 4" in result.err


def test_three_decimals_among_semicolons():
    assert brief(imported("Time;Type\n1.500;block\n")) == [(1.5, "block", "", 0)]
    ours = run("rp-export", "--format", "csv", stdin=level({"type": "block", "beat": 4.125}, bpm=60)).out
    assert brief(imported(ours.replace(",", ";"), "--bpm", 60), "beat") == [(4.125, "block", "red", 0)]


def test_beats_need_a_tempo():
    assert "there is no tempo" in refused("rp-import", stdin="4 block\n")
    assert "no tempo" in refused("rp-import", stdin="4b block\n")


def test_a_merge_keeps_times_and_the_levels_own_events():
    chart = stepmania("#OFFSET:-0.01;#BPMS:0=60;")
    own = {"id": "mine", "type": "gap", "beat": 20, "x-note": 1}
    merged = imported(chart, "--into", save("a.json", level(own)))
    assert merged["tempo"][0]["bpm"] == 120 and merged["events"][-1]["x-note"] == 1
    assert [(e["anchor"], e["time"]) for e in merged["events"][:2]] == [("time", 0.01), ("time", 1.01)]
    assert imported(chart, "--into", save("b.json", merged)) == merged
    retimed = imported(chart, "--into", "a.json", "--tempo", "chart")
    assert retimed["tempo"][0]["bpm"] == 60 and retimed["events"][-1]["time"] == 10
    assert imported(chart, "--into", save("c.json", level()))["tempo"][0]["bpm"] == 60


def test_a_row_with_an_id_changes_that_event():
    save("a.json", level({"id": "h", "type": "hold", "beat": 4, "length": 2, "color": "blue", "x-note": 1}))
    (event,) = imported("id,beat\nh,8\n", "--into", "a.json")["events"]
    assert (event["type"], event["beat"], event["end"]["beat"], event["color"], event["x-note"]) == (
        "hold",
        8,
        10,
        "blue",
        1,
    )


def test_thinning_makes_a_chart_beatable():
    chart = stepmania("#OFFSET:-1;#BPMS:0=200;", "1111\n0010\n0101\n1000\n" * 8)
    assert "unbeatable" in run("rp-validate", stdin=imported(chart), code=1).out
    thinned = imported(chart, "--thin")
    run("rp-validate", stdin=thinned)
    assert 4 <= len(thinned["events"]) < 64 and "rules" not in thinned


def test_thinning_leaves_room_for_a_person_and_keeps_the_rules():
    rules = {"color_change": 0.195}
    words = ["rp-import", "--into", save("a.json", level(rules=rules))]
    pair = "2s red\n2.12s blue\n"
    assert run("rp-validate", "--format", "json", stdin=run(*words, stdin=pair).raw).json["tightest_ms"] <= 5
    thinned = run(*words, "--thin", stdin=pair).json
    assert len(thinned["events"]) == 1 and thinned["rules"] == rules


def test_a_chart_that_sits_off_its_music_is_measured_and_mended():
    shutil.copy(SAMPLES / "drive.ogg", "song.ogg")
    tempo = run("rp-beats", "song.ogg").json["tempo"][0]
    timing = f"#MUSIC:song.ogg;#OFFSET:{-tempo['time'] - 0.06:.6f};#BPMS:0={tempo['bpm']};"
    Path("song.sm").write_text(stepmania(timing, ",\n".join(["1000\n" * 4] * 12)))
    run("rp-import", "song.sm", "-o", "level.json")
    assert load("level.json")["audio"]["path"] == "song.ogg"
    findings = run("rp-validate", "level.json", "--format", "json", code=1).json["findings"]
    (drift,) = (finding for finding in findings if finding["check"] == "tempo-drift")
    run("sh", "-c", drift["fix"])
    assert load("level.json")["tempo"][0]["time"] == pytest.approx(tempo["time"], abs=0.01)
    run("rp-validate", "level.json")


@pytest.mark.parametrize(
    "seed", ["osu/all.osu", "sm/all.ssc", "midi/format0.mid", "csv/semicolons.csv", "tiled/map.json"]
)
def test_failing_allocations_and_writes(seed):
    survives_faults(["rp-import", SEEDS / seed, "-o", "out.json"], "out.json", most=30)


def test_failing_allocations_in_a_thinned_merge():
    Path("a.txt").write_text("1;1;rp:block red\n1;1;rp:block blue\n")
    survives_faults(["rp-import", "a.txt", "--into", save("a.json", level(rules={})), "--thin"], most=40)


@needs_shared
def test_osu_samples():
    tempo = sample("osu/overlapping-control-points.osu")["tempo"]
    assert [(s["time"], s["bpm"]) for s in tempo] == [(0.02, 120), (1.02, 120), (2.02, 240), (3.02, 120)]
    assert [(s["time"], s["bpm"]) for s in sample("osu/nan-control-points.osu")["tempo"]] == [(1.02, 120)]
    assert sample("osu/empty-lines-at-start.osu")["about"]["title"] == "Empty lines at start"
    mania = brief(sample("osu/mania-last-object-not-latest.osu"))
    assert (mania[-1][0], max(e[3] for e in mania)) == (2.514, 2.602)
    expected = load(CHARTS / "osu/old-stacking-expected-conversion.json")["Mappings"]
    for event, mapping in zip(brief(sample("osu/old-stacking.osu")), expected, strict=True):
        assert event[0] * 1000 == pytest.approx(mapping["StartTime"] + 44, abs=1e-3)
        if event[1] == "hold":  # the game judges a slider's tail up to 36 ms before its end
            assert 0 <= event[3] * 1000 - 44 - max(o["EndTime"] for o in mapping["Objects"]) < 37


@needs_shared
@pytest.mark.parametrize(
    ("name", "velocities"), [("overlapping", [1.5, 1.5, 0.75, 1.5]), ("nan", [1, 1, 1, 1])]
)
def test_slider_velocities_of_the_samples(name, velocities):
    sliders = "".join(f"0,0,{ms},2,0,L|1:1,1,140\n" for ms in (500, 1500, 2500, 3500))
    text = (CHARTS / f"osu/{name}-control-points.osu").read_text() + f"\n[HitObjects]\n{sliders}"
    assert [1 / (e[3] - e[0]) for e in brief(imported(text), "beat")] == pytest.approx(velocities, abs=1e-5)


@needs_shared
@pytest.mark.parametrize(
    ("name", "times_ms"), [("Escapes", [635, 162921, 635, 165836]), ("ICFITU", [253, 408424, 11224, 408939])]
)
def test_stepmania_sample_times(name, times_ms):
    document = sample(f"sm/{name}.sm")
    taps, holds = of_type(document, "block"), of_type(document, "hold")
    found = [taps[0]["time"], taps[-1]["time"], holds[0]["time"], max(h["end"]["time"] for h in holds)]
    assert [1000 * time for time in found] == pytest.approx(times_ms, abs=2 if name == "Escapes" else 1)


@needs_shared
def test_stepmania_sample_charts():
    for chart, counts in enumerate([(1816, 47), (2512, 165)]):
        document = sample("sm/Escapes.sm", "--chart", chart)
        assert (len(of_type(document, "block")), len(of_type(document, "hold"))) == counts
    listing = run("rp-import", CHARTS / "sm/Springtime.ssc", "--list").out.splitlines()
    hard, challenge = (
        sample(
            "sm/Springtime.ssc", "--chart", next(row[0] for row in listing if f"pump-single {name}" in row)
        )
        for name in ("Hard", "Challenge")
    )
    assert len(hard["tempo"]) == 1 and len(challenge["tempo"]) > 1
    assert hard["about"]["display_bpm"] == 182
    keysounds = run("rp-import", CHARTS / "sm/L9.ssc")
    assert "keysounds" in keysounds.err and keysounds.json["events"][0]["beat"] > 191 / 48


@needs_shared
def test_midi_and_audacity_samples():
    (segment,) = sample("mid/230_bpm_multitrack.mid")["tempo"]
    assert segment["bpm"] == pytest.approx(230, abs=0.01)
    first, second = [e for e in sample("mid/bach_846.mid", "--chart", 0)["events"] if "midi" in e][:2]
    assert [(e["midi"]["pitch"], round(e["beat"] * 480)) for e in (first, second)] == [(67, 241), (72, 361)]
    assert [first["time"], second["time"]] == pytest.approx([0.407, 0.6097], abs=1e-4)
    assert first["midi"]["duration"] == pytest.approx(0.2026, abs=1e-3)
    assert len(sample("mid/bach_format0.mid")["events"]) == 415
    notes = [e for e in sample("mid/childrens_corner_1.mid")["events"] if "midi" in e]
    assert max(e["time"] + e["midi"]["duration"] for e in notes) == pytest.approx(143, abs=0.5)
    labels = sample("audacity/audacity_labels_en.txt")["events"]
    assert [(e["time"], e["end"]["time"], e["label"]) for e in labels] == [
        (43352.824046, 43525.837661, "music"),
        (43512.446969, 43531.343483, "speech_male"),
    ]
    empty = sample("audacity/audacity_labels_empty_value.txt")["events"]
    assert [(e["time"], e.get("label")) for e in empty] == [(1, "music"), (4, None), (7, "speech_male")]
