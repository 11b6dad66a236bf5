"""Two designers, real git, and rp-place --merge as its driver."""

import pytest
from fights import arena
from harness import SAMPLES, level, load, needs, run, save, sh, survives_faults

pytestmark = needs("git")
FILE = "levels/one.json"
START = level(
    {"id": "a", "type": "block", "beat": 8, "color": "red"},
    {"id": "b", "type": "block", "beat": 16, "color": "red"},
    {"id": "c", "type": "block", "time": 20},
    audio={"path": "../song.wav"},
)


def edit(*commands):
    return "".join(f"{command} {FILE} -o {FILE}\n" for command in commands)


def merged(ours, theirs, start=None, code=0):
    save(FILE, START)
    sh(f"""
        {start or edit("rp-respeed")}
        git init -q -b ours; git config user.name test; git config user.email test@example.org
        git config merge.rp-level.driver 'rp-place --merge %O %A %B -o %A'
        echo 'levels/*.json merge=rp-level' > .gitattributes
        git add levels .gitattributes; git commit -qm start; git checkout -qb theirs
        {theirs}
        git commit -qam theirs; git checkout -q ours
        {ours}
        git commit -qam ours""")
    remarks = run("git", "merge", "--no-edit", "theirs", code=code).err
    document = load(FILE)
    return {event["id"]: event for event in document["events"]}, document, remarks


def test_edits_join_across_a_new_speed():
    events, document, _ = merged(
        edit("rp-respeed --speed 800", "rp-place --edit a --color blue", "rp-place --remove c"),
        edit("rp-place --beat 12 --id new", "rp-place --move a --beat 9", "rp-respeed --change 14=2"),
    )
    assert list(events) == ["a", "new", "b"]
    assert (events["a"]["beat"], events["a"]["color"]) == (9, "blue")
    assert (events["new"]["x"], events["b"]["x"]) == (4800, 7200)
    assert document["audio"]["path"] == "../song.wav"


def test_two_runs_of_the_generator_are_not_laid_over_each_other():
    first, ours, theirs = (edit(f"rp-place --auto --to 60 --seed {seed}") for seed in (1, 2, 3))
    events, _, remarks = merged(ours, theirs + edit("rp-place --beat 200 --id new"), start=first, code=1)
    assert "both sides generated" in remarks and "new" in events
    run("rp-validate", FILE, "--ignore", "audio-missing")


def test_ranges_that_were_generated_apart_both_stay():
    ours = edit("rp-place --auto --from 30 --to 40", "rp-place --auto --from 80 --to 90")
    events, _, _ = merged(ours, edit("rp-place --auto --from 50 --to 70"))
    assert {event["time"] // 10 for event in events.values() if "auto" in event} == {3, 5, 6, 8}


def test_real_conflicts_are_named():
    events, _, remarks = merged(
        edit("rp-place --move a --beat 9", "rp-place --remove b", "rp-respeed --speed 700"),
        edit("rp-place --move a --beat 10", "rp-place --edit b --color green", "rp-respeed --speed 900"),
        code=1,
    )
    assert "events.a.place: ours has" in remarks and '"beat": 10' in remarks
    assert "events.b: ours removed it, theirs changed it" in remarks
    assert "runner.speed: ours has 700, theirs has 900" in remarks
    assert events["a"]["beat"] == 9 and "UU " + FILE in run("git", "status", "--short").out


def test_prefer_settles_conflicts():
    for name, color in ("base", "red"), ("ours", "blue"), ("theirs", "green"):
        save(name, level({"id": "a", "type": "block", "beat": 1, "color": color}))
    result = run("rp-place", "--merge", "base", "ours", "theirs", "--prefer", "theirs")
    assert result.json["events"][0]["color"] == "green"
    survives_faults(["rp-place", "--merge", "base", "ours", "theirs", "-o", "out"], "out", code=1)


def test_the_analysis_is_that_of_the_new_recording():
    for name, digit, onset_s in ("base", "0", 1), ("ours", "0", 2), ("theirs", "1", 3):
        save(name, level(audio={"sha256": 64 * digit}, analysis={"onsets": [{"time": onset_s}]}))
    for sides in ("ours", "theirs"), ("theirs", "ours"):
        joined = run("rp-place", "--merge", "base", *sides).json
        assert (joined["audio"]["sha256"][0], joined["analysis"]["onsets"][0]["time"]) == ("1", 3)


def test_a_new_offset_moves_the_other_sides_beats():
    events, _, _ = merged(edit("rp-respeed --offset 0.1"), edit("rp-place --beat 12 --id new"))
    assert events["new"]["time"] == 6.1


@needs("sox")
def test_renumbered_beats_keep_the_other_sides_times():
    events, _, _ = merged(
        edit("rp-beats --bpm 240 --offset 0"),
        edit("rp-place --beat 12 --id new", "rp-place --edit a --color blue"),
        start=f"sox {SAMPLES}/drive.ogg -c 1 song.wav trim 0 22\n" + edit("rp-respeed"),
    )
    assert (events["new"]["time"], events["new"]["beat"], events["a"]["beat"]) == (6, 24, 16)


@needs("sox")
@pytest.mark.parametrize("repaired_by_us", [True, False])
def test_edits_are_carried_onto_a_recut_song(repaired_by_us):
    recut = "sox song.wav new.wav trim 0 =10 =13.3 pad 0.25\n" + edit("rp-respeed --audio new.wav")
    edits = edit(
        "rp-place --time 5 --id early --type cue",
        "rp-place --time 12 --id cut --type cue",
        "rp-place --time 25 --snap 1 --id late --type cue",
        "rp-place --move c --time 22",
    )
    events, document, _ = merged(
        *((recut, edits) if repaired_by_us else (edits, recut)),
        start=f"sox {SAMPLES}/drive.ogg -c 1 song.wav trim 0 36\n" + edit("rp-beats"),
    )
    sh(f"git show {'theirs' if repaired_by_us else 'ours^'}:{FILE} > edited.json")
    late_s = next(event["time"] for event in load("edited.json")["events"] if event["id"] == "late")
    for name, time_s in ("early", 5.25), ("c", 22 - 3.05), ("late", late_s - 3.05):
        assert events[name]["time"] == pytest.approx(time_s, abs=0.003)
    assert "cut" in [event["id"] for event in document["aside"]] and "cut" not in events
    assert document["audio"]["path"] == "../new.wav"


def beats_and_cue(name, *commands, start="rp-place --beat 4 --every 8 --type cue"):
    """Merges one side's commands with a cue on beat 30; gives that cue before and after, and the result."""
    sh(f"""
        sox {SAMPLES}/drive.ogg -c 1 song.wav trim 0 24; sox song.wav late.wav pad 0.3
        rp-beats song.wav | {start} -o base.json
        rp-place base.json --beat 30 --type cue --id cue -o cue.json
        cat base.json | {" | ".join(commands)} -o timing.json""")
    sides = ["timing.json", "cue.json"][:: 1 if name == "ours" else -1]
    result = run("rp-place", "--merge", "base.json", *sides, code=None)
    before, after = (
        next(e for e in d["events"] if e["id"] == "cue") for d in (load("cue.json"), result.json)
    )
    return before, after, result


@needs("sox")
@pytest.mark.parametrize("side", ["ours", "theirs"])
@pytest.mark.parametrize("start", ["rp-place --auto", "rp-respeed"])
@pytest.mark.parametrize(("regrid", "beat"), [("--double", 60), ("--half", 15)])
def test_a_new_recording_and_a_new_grid_on_one_side(side, start, regrid, beat):
    before, after, result = beats_and_cue(
        side, "rp-respeed --audio late.wav", f"rp-beats {regrid}", start=start
    )
    assert result.code == 0 and after["beat"] == beat
    assert after["time"] == pytest.approx(before["time"] + 0.3, abs=0.003)


@needs("sox")
def test_a_grid_that_was_doubled_and_generated_anew_keeps_times():
    before, after, result = beats_and_cue(
        "ours", "rp-beats --double", "rp-place --auto --seed 2", start="rp-place --auto"
    )
    assert (result.code, after["time"]) == (0, before["time"])


@needs("sox")
def test_a_small_correction_of_an_empty_level_moves_the_other_sides_beats():
    _, after, result = beats_and_cue("ours", "rp-respeed --offset 0.3", start="rp-respeed")
    assert (result.code, after["beat"]) == (0, 30)


@needs("sox")
def test_a_grid_that_was_both_moved_and_renumbered_is_a_conflict():
    before, after, result = beats_and_cue("ours", "rp-respeed --offset 0.3", "rp-beats --double")
    assert result.code == 1 and "events.cue: theirs placed it" in result.err
    assert after["time"] == pytest.approx(before["time"], abs=1e-5)


def test_a_time_on_a_recording_that_cannot_be_aligned_is_a_conflict():
    old, new = {"sha256": 64 * "0"}, {"sha256": 64 * "1"}
    save("base", level({"id": "a", "type": "block", "beat": 4}, audio=old))
    save("ours", level({"id": "a", "type": "block", "beat": 4}, audio=new, bpm=100))
    for place, code in (["--beat", 8], 0), (["--time", 4], 1):
        run("rp-place", "base", *place, "--id", "new", "-o", "theirs")
        assert (
            run("rp-place", "--merge", "base", "ours", "theirs", code=code).json["events"][1]["id"] == "new"
        )


def test_a_boss_that_one_side_removed_and_the_other_strikes_is_a_conflict():
    save("base", arena())
    save("ours", {**arena(), "events": []})
    save("theirs", arena({"id": "s", "type": "shot", "beat": 8, "target": "boss", "part": "leg"}))
    for side, targets in ("ours", [None]), ("theirs", ["boss", None]):
        result = run("rp-place", "--merge", "base", "ours", "theirs", "--prefer", side)
        assert "events.boss: ours removed it, theirs strikes it" in result.err
        assert [event.get("target") for event in result.json["events"]] == targets
        run("rp-validate", stdin=result.json)
    survives_faults(["rp-place", "--merge", "base", "ours", "theirs", "-o", "out"], "out", code=1, most=40)
