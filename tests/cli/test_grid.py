"""tempo-drift: wrong grids, those that only look it, and the options of rp-respeed that mend them."""

import shutil

import pytest
from harness import SAMPLES, level, load, needs, refused, run, save, sh, survives_faults

BEAT_S = 60 / 128


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    shutil.copy(SAMPLES / "drive.ogg", folder / "song.ogg")
    sh(f"cd '{folder}'; rp-beats song.ogg | rp-place --auto --difficulty hard -o right.json")
    return folder


@pytest.fixture(autouse=True)
def project(made):
    shutil.copytree(made, ".", dirs_exist_ok=True)


def errors(*options):
    report = run("rp-validate", "level.json", "--format", "json", *options, code=None).json
    return [found for found in report["findings"] if found["severity"] == "error"]


def drift(*options):
    [found] = errors(*options)
    assert found["check"] == "tempo-drift"
    return found


def times(name):
    return {event["id"]: event["time"] for event in load(name)["events"]}


def assert_mends(found, right="right.json"):
    sh(found["fix"])
    assert times("level.json") == pytest.approx(times(right), abs=0.005)
    assert errors() == []


def respeed(*options, source="right.json"):
    run("rp-respeed", source, *options, "--overwrite", "-o", "level.json")


def offset(beats):
    return load("right.json")["tempo"][0]["time"] + beats * BEAT_S


def without(*path):
    document = inner = load("level.json")
    for key in path[:-1]:
        inner = inner[key]
    del inner[path[-1]]
    save("level.json", document)


@pytest.mark.parametrize("beat, bpm", [(64, 130.56), (21, 127.6), (112, 96), (50, 192)])
def test_a_wrong_tempo_from_some_beat_on(beat, bpm):
    respeed("--tempo", f"{beat}={bpm}")
    found = drift()
    assert (found["beat"], found["bpm"]) == (beat, 128) and f"from beat {beat} " in found["message"]
    assert found["time"] == pytest.approx(offset(beat) + 0.01 / abs(1 - bpm / 128), abs=0.01)
    assert f"--remove-tempo {beat} " in found["fix"]
    assert_mends(found)
    assert len(load("level.json")["tempo"]) == 1


@pytest.mark.parametrize(
    "tempos", [["32=140", "48=128"], ["16=120", "24=128", "96=131"], ["0=125", "64=128"]]
)
def test_wrong_segments_among_right_ones(tempos):
    respeed(*(word for tempo in tempos for word in ("--tempo", tempo)))
    assert_mends(drift())


def short_stretches():
    document = load("right.json")
    beats = [event["beat"] for event in document["events"] if event["type"] in ("block", "gap", "shot")]
    early, late = round(min(beats)) + 4, round(max(beats)) - 4
    return {
        "ending": ["--tempo", f"{late}=121"],
        "slip near the end": ["--tempo", f"{late}=110", "--tempo", f"{late + 2}=128"],
        "opening": [
            "--tempo",
            "0=132",
            "--tempo",
            f"{early}=128",
            "--offset",
            offset(early * (1 - 128 / 132)),
        ],
        "detour": ["--tempo", "60=160", "--tempo", f"62={128 / 1.2}", "--tempo", "64=128"],
    }


@pytest.mark.parametrize("where", ["ending", "slip near the end", "opening", "detour"])
def test_a_wrong_stretch_of_a_bar_or_so(where):
    respeed(*short_stretches()[where])
    assert_mends(drift())


def test_a_map_with_a_segment_for_each_beat_gets_a_short_fix():
    tempo = [{"beat": beat, "bpm": 120 + 5 * (beat % 3)} for beat in range(140)]
    run(
        "rp-respeed",
        "-o",
        "level.json",
        stdin={**load("right.json"), "tempo": [{**tempo[0], "time": 0.25}, *tempo[1:]]},
    )
    found = drift()
    assert "--remove-tempo all --tempo '0=128'" in found["fix"]
    assert_mends(found)


@pytest.mark.parametrize("ratio", [2 / 3, 3 / 2, 3 / 4, 4 / 3, 1 / 3, 0.51, 10, 0.1])
def test_a_tempo_in_a_simple_ratio(ratio):
    respeed("--bpm", 128 * ratio)
    found = drift()
    assert found["bpm"] == 128 and found["offset"] == pytest.approx(0.25, abs=0.003)
    assert_mends(found)


@pytest.mark.parametrize("beats", [0.5, -0.5, 0.25, -1 / 3, 0.4, 0.6, 1, -1])
def test_a_grid_off_the_beat(beats):
    respeed("--offset", offset(beats))
    found = drift()
    assert found["error_ms"] == pytest.approx(1000 * beats * BEAT_S, abs=3)
    assert_mends(found)


@pytest.mark.parametrize("missing", [("analysis", "tempo"), ("analysis",)])
@pytest.mark.parametrize(
    "slip", [("--offset", 0.25 + BEAT_S / 2), ("--bpm", 192), ("--bpm", 96), ("--tempo", "64=130")]
)
def test_a_level_that_does_not_hold_the_heard_tempo_is_listened_to(missing, slip):
    respeed(*slip)
    without(*missing)
    assert_mends(drift())


@needs("sox")
@pytest.mark.parametrize("slip", [("--remove-tempo", "all"), ("--tempo", "100=150"), ("--tempo", "0=126")])
def test_a_song_that_changes_tempo(slip):
    sh(
        "sox -V1 '|sox song.ogg -p trim 0 30.25' '|sox song.ogg -p trim 30.25 speed 1.08 rate 44100'"
        " -b 16 two.wav; rp-beats two.wav | rp-place --auto -o two.json"
    )
    respeed(*slip, source="two.json")
    assert_mends(drift(), "two.json")


@pytest.mark.parametrize("options", ["--half", "--double", "--off-beat", "--bpm 64", "--move-downbeat 1"])
def test_what_the_designer_told_rp_beats_passes(options):
    sh(f"rp-beats song.ogg {options} | rp-place --beat 8 --every 1 --until 40 -o level.json")
    assert errors() == []
    sh("rp-beats level.json --double -o level.json")
    assert errors() == []


def test_a_correction_of_the_count_does_not_hide_a_slip():
    sh("rp-respeed right.json --tempo 64=131 | rp-beats --double -o level.json")
    assert_mends(drift())


def test_a_typed_tempo_is_judged_and_events_that_are_on_their_sounds_stay():
    onsets = [onset["time"] for onset in load("right.json")["analysis"]["onsets"][::8]]
    document = run("rp-beats", "song.ogg", "--bpm", 129).json
    zero = document["tempo"][0]["time"]
    events = [{"type": "block", "beat": (time - zero) * 129 / 60} for time in onsets]
    run("rp-respeed", "-o", "level.json", stdin={**document, "events": events})
    shutil.copy("level.json", "before.json")
    assert_mends(drift(), "before.json")
    assert load("level.json")["tempo"][0]["bpm"] == 128


def test_an_unusual_grid_is_allowed_once():
    respeed("--bpm", 192)
    before = times("level.json")
    sh(drift()["alternative"])
    assert times("level.json") == before
    sh(
        "rp-beats level.json --half | rp-place --time 3 --type cue | rp-respeed --speed 700 -o level.json;"
        "rp-export level.json --format csv | rp-import --into level.json -o level.json"
    )
    assert load("level.json")["allow"] == ["tempo-drift"]
    assert "tempo-drift" not in [found["check"] for found in errors()]
    respeed("--allow", "none", source="level.json")
    assert "allow" not in load("level.json") and drift()


def gimmicks():
    """A chart with a stop, a warp and a change of tempo, and an onset on each of its beats."""
    tempo = [
        {"beat": 0, "time": 0.5, "bpm": 120},
        {"beat": 32, "bpm": 120, "stop": 0.37},
        {"beat": 64, "bpm": 150},
        {"beat": 96, "bpm": 150, "warp": 4},
    ]
    blocks = [{"type": "block", "beat": beat} for beat in range(160) if not 96 < beat <= 100]
    document = run("rp-respeed", stdin={**level(*blocks, allow=["no-checkpoint"]), "tempo": tempo}).json
    return {**document, "analysis": {"onsets": [{"time": event["time"]} for event in document["events"]]}}


@pytest.mark.parametrize("slip", [("--tempo", "0=123"), ("--tempo", "64=141"), ("--tempo", "120=153")])
def test_stops_and_warps_outlive_a_fix(slip):
    save("chart.json", gimmicks())
    run("rp-validate", "--strict", "chart.json")
    respeed(*slip, source="chart.json")
    assert_mends(drift(), "chart.json")
    assert load("level.json")["tempo"] == load("chart.json")["tempo"]


def test_a_change_that_was_missed_is_found_from_onsets_alone():
    onsets = [beat / 2 for beat in range(200)] + [100 + beat * 0.48 for beat in range(100)]
    save("level.json", level(analysis={"onsets": [{"time": time} for time in onsets]}, bpm=121))
    sh(drift()["fix"])
    assert [(segment["beat"], segment["bpm"]) for segment in load("level.json")["tempo"]] == [
        (0, 120),
        (200, 125),
    ]


@needs("sox")
def test_the_bridge_that_a_repair_leaves_is_no_fault():
    sh("sox -V1 song.ogg cut.wav trim 0 =20.1 =21.2; rp-respeed right.json --audio cut.wav -o level.json")
    assert len(load("level.json")["tempo"]) > 2 and errors() == []
    shutil.copy("level.json", "repaired.json")
    respeed("--tempo", "90=125", source="repaired.json")
    assert_mends(drift(), "repaired.json")


def test_a_tempo_reaches_the_next_change_and_a_removal_keeps_the_rest():
    def tempo(*options):
        segments = run("rp-respeed", *options, stdin=gimmicks()).json["tempo"]
        return [(segment["beat"], segment["bpm"]) for segment in segments]

    assert tempo("--tempo", "5:1=100") == [(0, 120), (16, 100), (32, 100), (64, 150), (96, 150)]
    assert tempo("--tempo", "32.87s=90") == [(0, 120), (32, 120), (64, 90), (96, 90)]
    assert tempo("--remove-tempo", 64) == tempo("--remove-tempo", "all") == [(0, 120), (32, 120), (96, 120)]
    assert tempo("--tempo", "8=90", "--bpm", 100) == [(0, 100), (8, 90)]


@pytest.mark.parametrize(
    "options, words",
    [
        (["--tempo", "64"], "expected POSITION=BPM"),
        (["--tempo", "64=0"], "expected 0.1 to"),
        (["--tempo", "soon=100"], '"soon"'),
        (["--remove-tempo", "7"], "no change of tempo is at beat 7"),
        (["--remove-tempo", "0"], "the first tempo"),
        (["--bpm", "0", "--tempo", "1s=100"], "has no tempo"),
        (["--allow", "off-grid"], "tempo-drift"),
    ],
)
def test_bad_tempo_options_are_refused(options, words):
    assert words in refused("rp-respeed", *options, stdin=level())


def test_faults():
    document = gimmicks()
    document["analysis"] = {"onsets": document["analysis"]["onsets"][:30], "tempo": document["tempo"][:1]}
    save("small.json", {**document, "events": document["events"][:2]})
    survives_faults(["rp-respeed", "small.json", "--tempo", "8=125", "--allow", "tempo-drift"], most=60)
    respeed("--tempo", "8=125", source="small.json")
    survives_faults(["rp-validate", "level.json"], code=1, most=400)
