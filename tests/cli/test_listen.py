"""Recordings that change under a level: what rp-validate says, and how rp-respeed --audio repairs it."""

import hashlib
import shutil
from pathlib import Path

import pytest
from fights import TORSO
from harness import SAMPLES, level, load, needs, refused, run, save, sh, survives_faults

pytestmark = needs("sox")

BEAT_S = 60 / 128
BAR_S = 4 * BEAT_S


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    for sample, name in (("drive.ogg", "song.wav"), ("fugue.ogg", "other.wav")):
        run("sox", "-V1", SAMPLES / sample, "-c1", "-r22050", folder / name, "trim", 7, 22, "gain", -6)
    sh(
        f"cd '{folder}'; rp-beats song.wav | rp-place --auto | rp-respeed --change 32=1.5 |"
        "rp-place --type cue --time 17.3 --id mine --set props.coins=3 --set x-note=hello |"
        "rp-place --type prop --x 5000 --id sign -o level.json"
    )
    return folder


@pytest.fixture(autouse=True)
def project(made):
    shutil.copytree(made, ".", dirs_exist_ok=True)


def change(*effects):
    """Puts a changed song in the old one's place."""
    run("sox", "-V1", "-D", "song.wav", "new.wav", *effects)
    Path("new.wav").replace("song.wav")


def report(*options, code=1):
    return run("rp-validate", "level.json", "--format", "json", *options, code=code).json


def only_finding(check, *options):
    [found] = report(*options)["findings"]
    assert found["check"] == check, found
    return found


def assert_repairs(found, moved, within_s=0.003):
    """`moved` gives an old time's new one, or None if it was cut. Returns the repaired level."""
    old = load("level.json")
    sh(found["fix"])
    new = load("level.json")
    kept, aside = ({event["id"]: event for event in new.get(key, [])} for key in ("events", "aside"))
    offered = {key for key, event in aside.items() if "repeats" in event}
    assert sorted({*kept, *aside} - offered) == sorted(event["id"] for event in old["events"])
    assert kept.pop("sign")["x"] == 5000
    assert (kept["mine"]["props"], kept["mine"]["x-note"]) == ({"coins": 3}, "hello")
    for event in old["events"]:
        if event["id"] in kept:
            assert kept[event["id"]]["time"] == pytest.approx(moved(event["time"]), abs=within_s)
    lost = [event for event in old["events"] if event["id"] in aside and moved(event["time"]) is not None]
    assert len(lost) <= 2, "only what clashes at a joint may go with what was cut"
    assert new["runner"]["changes"][0]["time"] == pytest.approx(
        moved(old["runner"]["changes"][0]["time"]), abs=within_s
    )
    checked = report(code=0)
    assert checked["listened"] == "hash" and abs(checked["median_error_ms"]) < 3
    assert [found["check"] for found in checked["findings"]] == (["set-aside"] if aside else [])
    return new


def test_the_fingerprint_is_compact_and_an_unchanged_song_is_known_by_its_hash():
    assert len(load("level.json")["analysis"]["fingerprint"]) <= 22500 * 22 / 60
    assert report("--strict", code=0)["listened"] == "hash"


@pytest.mark.parametrize(
    "effects", ["rate 8k", "gain 12", "gain -30", "bass +9 treble -9", "reverb", "pad 0 3"]
)
def test_harmless_changes_pass(effects):
    change(*effects.split())
    assert report("--strict", code=0)["listened"] == "fingerprint"


@needs("lame")
def test_an_mp3_is_late_only_without_its_tag():
    run("lame", "--quiet", "-q9", "-b64", "song.wav", "tagged.mp3")
    run("lame", "--quiet", "-q9", "-b64", "-t", "song.wav", "it's late.mp3")
    report("--strict", "--audio", "tagged.mp3", code=0)
    found = only_finding("audio-shifted", "--audio", "it's late.mp3")
    assert found["shift_ms"] == pytest.approx(1105 / 22.05, abs=0.5)
    report("--audio", "it's late.mp3", "--tolerance", 60, code=0)
    assert assert_repairs(found, lambda time: time + 1105 / 22050)["audio"]["path"] == "it's late.mp3"


@pytest.mark.parametrize(
    "effect, shift_s", [("pad", BEAT_S), ("pad", BAR_S), ("trim", -0.012), ("trim", -2 * BAR_S)]
)
def test_shift(effect, shift_s):
    change(effect, abs(shift_s))
    found = only_finding("audio-shifted")
    assert found["shift_ms"] == pytest.approx(1000 * shift_s, abs=0.5)
    assert "repair the level" in refused("rp-beats", "level.json")
    assert_repairs(found, lambda time: time + shift_s if time + shift_s > 0 else None)


@pytest.mark.parametrize(
    "effect, factor", [("speed", 1.0005), ("speed", 0.9), ("tempo", 1.04), ("tempo", 1.0007)]
)
def test_stretch(effect, factor):
    change(effect, factor)
    found = only_finding("audio-stretched")
    assert found["ratio"] == pytest.approx(1 / factor, abs=5e-5)
    new = assert_repairs(found, lambda time: time / factor, 0.003 if effect == "speed" else 0.01)
    assert new["tempo"][0]["bpm"] == pytest.approx(128 * factor, abs=0.02)


@pytest.mark.parametrize("length_s, segments", [(2 * BAR_S, 1), (3 * BEAT_S, 2), (2.345, 4)])
def test_cut(length_s, segments):
    change("trim", 0, 8.1, length_s)
    found = only_finding("audio-edited")
    [edit] = found["edits"]
    assert edit == {
        "kind": "cut",
        "time": pytest.approx(8.1, abs=0.1),
        "length": pytest.approx(length_s, abs=0.001),
        "shift_ms": pytest.approx(-1000 * length_s, abs=1),
    }
    new = assert_repairs(
        found, lambda time: time if time < 8.1 else time - length_s if time > 8.1 + length_s else None
    )
    assert new["aside"] and len(new["tempo"]) <= segments


@pytest.mark.parametrize("kind, source, from_s", [("added", "other.wav", 3), ("repeated", "song.wav", 6.1)])
def test_insertion(kind, source, from_s):
    sh("sox -V1 song.wav a.wav trim 0 9.1; sox -V1 song.wav c.wav trim 9.1")
    run("sox", "-V1", source, "b.wav", "trim", from_s, 3)
    run("sox", "a.wav", "b.wav", "c.wav", "song.wav")
    found = only_finding("audio-edited")
    assert [edit["kind"] for edit in found["edits"]] == [kind]
    assert (found["time"], found["shift_ms"]) == (pytest.approx(9.1, abs=0.1), pytest.approx(3000, abs=1))
    repaired = assert_repairs(found, lambda time: time if time < 9.1 else time + 3)
    assert {"repeats" in event for event in repaired.get("aside", [])} == (
        {True} if kind == "repeated" else set()
    )


def test_a_small_cut_is_told_from_the_stretch_around_it():
    change("trim", 0, "=9.1", "=9.13", "speed", 1.002, "rate", 22050)
    found = only_finding("audio-edited")
    assert (found["shift_ms"], found["speed"]) == (pytest.approx(-30, abs=2), pytest.approx(1.002, abs=1e-4))
    assert_repairs(found, lambda time: (time - 0.03 * (time > 9.1)) / 1.002)


def test_events_set_aside_are_restored_or_dropped():
    change("trim", 0, 19)
    ids = {event["id"] for event in load("level.json")["events"]}
    sh(only_finding("audio-edited")["fix"])
    first, *others = (event["id"] for event in load("level.json")["aside"])
    assert "no event" in refused("rp-respeed", "level.json", "--drop", "nonsense")
    new = run("rp-respeed", "level.json", "--restore", first, "--drop", "all").json
    assert others and "aside" not in new and {event["id"] for event in new["events"]} == ids - set(others)


def cut_level():
    """Writes cut.json, and returns the ids that it has aside."""
    sh("sox -V1 song.wav cut.wav trim 0 =8.1 =12.4; rp-respeed level.json --audio cut.wav -o cut.json")
    return [event["id"] for event in load("cut.json")["aside"]]


def times(document):
    return {event["id"]: event["time"] for event in document["events"]}


def test_an_edit_with_a_trimmed_intro_gives_both_shifts():
    change("trim", 3, 14)
    found = only_finding("audio-edited")
    assert (found["start_shift_ms"], found["shift_ms"], found["ratio"]) == (pytest.approx(-3000, abs=1), 0, 1)


def test_undoing_a_cut_returns_events_to_their_music():
    cut_level()
    document = load("cut.json")
    clashed = next(event for event in document["events"] if event["time"] > 8.6 and event["type"] == "block")
    document["events"].remove(clashed)
    document["aside"].append(clashed)
    back = run("rp-respeed", save("cut.json", document), "--audio", "song.wav", "--restore", "all").json
    assert times(back) == pytest.approx(times(load("level.json")), abs=0.003)
    assert all(segment["bpm"] == pytest.approx(128, abs=0.05) for segment in back["tempo"])
    assert not any("joint" in event for event in back["events"])


def test_a_merge_undoes_the_losing_cut_and_keeps_its_edits():
    sh("sox -V1 song.wav pad.wav pad 0.5; rp-respeed level.json --audio pad.wav -o pad.json")
    shutil.copy("level.json", "base.json")
    sh("rp-place level.json --type cue --time 10 --id new -o level.json")
    assert "new" in cut_level()
    joined = run("rp-place", "--merge", "base.json", "pad.json", "cut.json", "--prefer", "ours").json
    assert "aside" not in joined and joined["tempo"] == load("pad.json")["tempo"]
    assert times(joined) == pytest.approx({**times(load("pad.json")), "new": 10.5}, abs=0.004)


def test_an_edit_inside_the_other_sides_cut_is_no_conflict():
    edited = cut_level()[0]
    run("rp-place", "level.json", "--edit", edited, "--set", "props.k=1", "-o", "edited.json")
    joined = run("rp-place", "--merge", "level.json", "cut.json", "edited.json").json
    assert joined["aside"][0]["props"] == {"k": 1} and joined["aside"][0]["auto"] is not True


@pytest.mark.parametrize("strike_s, boss_s", [(5, 8.1), (9, 11)])
def test_a_cut_never_parts_a_strike_from_its_boss(strike_s, boss_s):
    events = [
        {"id": "s", "type": "shot", "time": strike_s, "target": "boss", "part": "torso"},
        {"id": "boss", "type": "boss", "time": 11, "body": "robot"},
        {"id": "c", "type": "cue", "time": 10},
    ]
    save("level.json", {**load("level.json"), "events": events, "bodies": {"robot": {"parts": [TORSO]}}})
    if "s" in cut_level():
        assert "--drop it" in refused(
            "rp-respeed", "--restore", "s", stdin=run("rp-respeed", "cut.json", "--drop", "boss").json
        )
        sh("rp-respeed cut.json --restore s -o cut.json")
    assert times(load("cut.json")) == pytest.approx({"s": strike_s, "boss": boss_s}, abs=0.1)
    run("rp-validate", "cut.json")


def test_another_song_is_refused_unless_it_is_a_new_arrangement():
    old = {event["id"]: event["beat"] for event in load("level.json")["events"] if event["id"] != "sign"}
    assert "--force" not in refused("rp-respeed", "level.json", "--audio", "other.wav")
    assert only_finding("audio-different", "--audio", "other.wav")["fix"] is None
    run("rp-respeed", "level.json", "--audio", "other.wav", "--force", "--bpm", 78, "-o", "level.json")
    new = load("level.json")
    kept = {event["id"]: event["beat"] for event in new["events"] if event["id"] != "sign"}
    assert kept == pytest.approx({id: old[id] for id in kept}, abs=1e-4) and len(kept) + len(
        new["aside"]
    ) == len(old)
    report(code=0)


@pytest.mark.parametrize("bpm, symptom", [(100, "outside-song"), (220, "unbeatable")])
def test_a_wrong_tempo_is_one_finding(bpm, symptom):
    document = run("rp-respeed", "level.json", "--bpm", bpm).json
    close = [
        {"type": "block", "beat": 40 + i / 16, "color": color} for i, color in enumerate(("red", "blue"))
    ]
    save("level.json", {**document, "events": close})
    assert report("--ignore", "tempo-drift")["findings"][0]["check"] == symptom
    sh(only_finding("tempo-drift")["fix"])
    report(code=0)


@pytest.mark.parametrize("bpm", [112, 120, 160])
def test_a_tempo_in_a_simple_ratio_to_the_right_one_is_wrong(bpm):
    run("rp-respeed", "level.json", "--bpm", bpm, "-o", "level.json")
    assert only_finding("tempo-drift")["bpm"] == pytest.approx(128, abs=0.02)


def test_a_renamed_file_is_found_and_changes_only_the_path():
    old = load("level.json")
    Path("song.wav").rename("final mix.wav")
    sh(only_finding("audio-missing")["fix"])
    assert load("level.json") == {**old, "audio": {**old["audio"], "path": "final mix.wav"}}


def test_a_level_never_passes_without_listening():
    Path("song.wav").write_bytes(Path("song.wav").read_bytes()[:100_000])
    only_finding("audio-missing")
    Path("song.wav").unlink()
    assert only_finding("audio-missing")["fix"] == "git restore -- song.wav"
    assert "--base" in run("rp-validate", stdin=load("level.json"), code=1).out
    save("level.json", level({"type": "block", "beat": 8}, audio={"duration": 22}))
    assert "--audio" in only_finding("audio-missing")["message"]


def test_git_lfs_pointers():
    digest = hashlib.sha256(Path("song.wav").read_bytes()).hexdigest()
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 970244\n"
    Path("song.wav").write_text(pointer.format(digest))
    assert report(code=0)["listened"] == "hash"
    Path("song.wav").write_text(pointer.format("0" * 64))
    assert only_finding("audio-missing")["fix"] == "git lfs pull --include song.wav"
    assert "git lfs pull" in refused("rp-respeed", "level.json", "--audio", "song.wav")


def test_a_level_without_analysis_is_heard_through_its_onsets():
    document = load("level.json")
    del document["analysis"]
    save("level.json", document)
    assert report("--strict", code=0)["listened"] == "onsets"
    only_finding("audio-different", "--audio", "other.wav")
    run("sox", "song.wav", "late.wav", "pad", BAR_S)
    assert only_finding("audio-shifted", "--audio", "late.wav")["shift_ms"] == pytest.approx(1875, abs=2)
    change("pad", 0.04)
    assert only_finding("tempo-drift")["error_ms"] == pytest.approx(-40, abs=2)
    assert_repairs({"fix": "rp-respeed level.json --audio song.wav -o level.json"}, lambda time: time + 0.04)


def test_events_over_silence_are_off_the_music():
    change("trim", 0, 4, "vol", 0)
    save("level.json", level({"type": "block", "beat": 4}, audio={"path": "song.wav"}))
    sh(only_finding("off-music", "--strict")["fix"])
    report("--strict", code=0)


def test_levels_share_a_song_that_can_be_read_only_once():
    shutil.copy("level.json", "hard.json")
    script = "sox -V1 song.wav -t wav - pad 0.1 | rp-validate level.json hard.json --audio -"
    assert sh(script, code=1).out.count("audio-shifted: stdin is ") == 2


def test_faults():
    change("trim", 0, 5)
    sh("rp-beats song.wav --bpm 128 | rp-place --beat 1 --every 3 -o level.json --overwrite")
    document = load("level.json")
    del document["analysis"]["onsets"][4:]
    save("level.json", document)
    change("trim", 0, 2, 1)
    survives_faults(["rp-validate", "level.json", "-o", "report"], "report", code=1, most=40)
    survives_faults(["rp-respeed", "level.json", "--audio", "song.wav", "-o", "new"], "new", most=50)


def test_a_pit_goes_aside_with_an_enemy_that_was_silenced():
    sh("""rp-place level.json --remove all | rp-place --beat 16 --type gap --length 12 --id pit |
        rp-place --beat 19 --every 3 --count 3 --type enemy --length 3 -o level.json""")
    silent_s = next(event["time"] for event in load("level.json")["events"] if event["beat"] == 22) - 0.1
    sh(f"sox -V1 song.wav new.wav trim 0 ={silent_s} ={silent_s + 0.6} pad 0.6@{silent_s}")
    repaired = run("rp-respeed", "level.json", "--audio", "new.wav").json
    assert "pit" in [event["id"] for event in repaired["aside"]]
    assert run("rp-play", "--auto", "--headless", "--format", "json", stdin=repaired).json["won"]
