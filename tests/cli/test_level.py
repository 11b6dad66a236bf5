"""The document: what a hand may write, what survives, and what is refused."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import environment, level, load, refused, run, save, sh, survives_faults


def tidied(document):
    return run("rp-respeed", stdin=document).json


def test_one_coordinate_is_enough():
    document = level(
        {"type": "block", "beat": 4},
        {"type": "cue", "time": 3},
        {"type": "block", "x": 2400},
        {"type": "prop", "x": 3000},
        {"type": "tree", "beat": 12},
        {"type": "hold", "beat": 16, "length": 2},
        types={"tree": {"extends": "prop"}},
    )
    events = tidied(document)["events"]
    assert [(e["anchor"], e["beat"], e["time"], e["x"]) for e in events] == [
        ("beat", 4, 2, 1200),
        ("time", 6, 3, 1800),
        ("time", 8, 4, 2400),
        ("x", 10, 5, 3000),
        ("x", 12, 6, 3600),
        ("beat", 16, 8, 4800),
    ]
    assert events[-1]["end"] == {"beat": 18, "time": 9, "x": 5400}
    assert len({e["id"] for e in events}) == 6


def test_an_event_is_one_line_with_stable_keys():
    document = level({"color": "red", "beat": 4, "type": "block", "id": "k"}, bpm=78, offset=0.329054)
    place = '"anchor": "beat", "beat": 4, "time": 3.405977, "x": 2043.586'
    line = '{"id": "k", "type": "block", ' + place + ', "color": "red"}'
    assert f"\n    {line}\n" in run("rp-respeed", stdin=document).out


def test_unknown_members_survive_anywhere():
    odd = {"n": [1, 2.0, 0.1, 1e-300, 2**62], "s": 'é\n"', "none": None, "deep": [{"a": [{}]}]}
    document = level({"type": "hold", "beat": 1, "new": odd, "end": {"beat": 2, "new": odd}}, new=odd)
    document["audio"] = {"new": odd}
    document["tempo"][0]["new"] = odd
    document["runner"] |= {"new": odd, "changes": [{"beat": 1, "factor": 2, "new": odd}]}
    after = run("rp-place", "--beat", 9, stdin=run("rp-respeed", "--bpm", 90, stdin=document).out).json
    event = after["events"][0]
    for holder in after, after["audio"], after["tempo"][0], after["runner"], event, event["end"]:
        assert repr(holder["new"]) == repr(odd)
    assert after["runner"]["changes"][0]["new"] == odd


def test_saved_as_people_save_it():
    clean = json.dumps(level({"type": "block", "beat": 4, "color": "red", "anchor": "beat"}), indent=2)
    typed = clean.replace('"block"', '"Block"').replace('"red"', '"RED"').replace(': "beat"', ': "Beat"')
    windows = b"\xef\xbb\xbf\r\n" + typed.replace("\n", "\r\n\r\n").encode()
    assert run("rp-respeed", stdin=windows).out == run("rp-respeed", stdin=clean).out


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (b"", "stdin: is empty"),
        (b"OggS\0\2\0\0\0\0", "rp-beats makes one from a song"),
        (json.dumps(level())[:-9], "cut short"),
        (json.dumps(level()).encode("utf-16-le"), "save it as UTF-8"),
        (json.dumps(level({"type": "cue", "x": 1})).replace("1}]", "1},\n]"), "line 2, column 1"),
        (json.dumps(level({"type": "cue", "x": 1})).replace("1}]", "1} {}]"), "']' expected"),
        (json.dumps(level({"type": "cue", "x": 1})).replace("1}]", "\n1,5}]"), "line 2"),
        (level(7), "events[0] is 7, expected an object"),
        ('{"a": 1,}', "remove the comma"),
        ('{"time": 1,5}', "decimals with a point"),
        ('{"a": 1, "a": 2}', "duplicate"),
        ("[" * 100000, "nested more than 200 deep"),
        ("[]", "the document is [], expected an object"),
        ("{}", "this is not a level"),
        (level(version=2), "needs a newer rptools"),
        (level({"type": "block", "beat": "four"}), 'events[0].beat is "four", expected a number'),
        (level({"type": "block", "beat": 1e300}), "events[0].beat is 1e+300, expected a number from"),
        (level({"type": "block"}), 'a "beat", a "time" or an "x"'),
        (level({"type": "block", "time": 1, "Beat": 4}), "events[0].Beat is written with capitals"),
        (level({"type": "block", "beat": 1, "colour": "blue"}), 'the name "color"'),
        (level({"type": "block", "beat": 1, "color": "pink"}), "expected red, blue, green or black"),
        (level({"type": "block", "beat": 1}, bpm=0), "has no tempo"),
        (level({"type": "hold", "beat": 4, "end": {"beat": 3}}), "not before"),
        (level(bpm=1e-9), "tempo[0].bpm is 1e-09"),
        (level(runner={"speed": 0}), "runner.speed is 0"),
        (level(tempo=[{"bpm": 90}, {"beat": 0, "bpm": 80}]), "tempo[1].beat is 0, expected more"),
        (level(types={"a": {"extends": "b"}, "b": {"extends": "a"}}), "no circle"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_loses_nothing(document, message):
    Path("old.json").write_text("old")
    assert message in refused("rp-respeed", "-o", "old.json", stdin=document)
    assert os.listdir() == ["old.json"] and Path("old.json").read_text() == "old"


def test_an_oversized_file_is_refused_unread():
    with open("huge.json", "w") as file:
        file.write("{" + " " * 1000)
        file.truncate(1 << 32)
    assert "over 256 MiB" in refused("rp-respeed", "huge.json")


def test_the_audio_path_follows_the_level():
    sh("mkdir -p music levels/one; echo song > music/a.ogg")
    save("levels/a.json", level(audio={"path": "../music/a.ogg"}))
    piped = run("rp-respeed", "levels/a.json").out
    assert json.loads(piped)["audio"]["path"] == "music/a.ogg"
    run("rp-respeed", "-o", "levels/one/b.json", stdin=piped)
    assert load("levels/one/b.json")["audio"]["path"] == "../../music/a.ogg"
    assert run("rp-respeed", "levels/a.json", "--base", "music").json["audio"]["path"] == "a.ogg"
    sh("cat levels/a.json | rp-respeed -o levels/a.json")
    assert load("levels/a.json")["audio"]["path"] == "../music/a.ogg"
    save("levels/a.json", level(audio={"path": "a.ogg", "sha256": "0" * 64}))
    run("rp-respeed", "levels/a.json", "-o", "music/b.json")
    assert load("music/b.json")["audio"]["path"] == "../levels/a.ogg"


def test_the_sounds_of_events_follow_it_even_when_set_aside():
    event = {"type": "block", "time": 1, "sound": "clap.wav"}
    Path("levels").mkdir()
    run("rp-respeed", "-o", "levels/a.json", stdin=level(event, aside=[{"id": "cut", **event}]))
    moved = load("levels/a.json")
    assert moved["events"][0]["sound"] == moved["aside"][0]["sound"] == "../clap.wav"


def test_a_linked_level_has_the_folder_of_its_file():
    save("levels/a.json", level(audio={"path": "../music/a.ogg"}))
    Path("current.json").symlink_to("levels/a.json")
    assert run("rp-respeed", "current.json").json["audio"]["path"] == "music/a.ogg"


def test_a_length_beside_an_end_must_agree():
    hold = {"type": "hold", "beat": 0, "end": {"beat": 2}}
    assert "length" not in run("rp-respeed", stdin=level({**hold, "length": 2})).out
    assert "remove one" in refused("rp-respeed", stdin=level({**hold, "length": 4}))


def test_a_redirected_level_finds_the_file_whose_hash_matches():
    sh("mkdir levels; echo song > a.ogg; echo other > levels/a.ogg")
    save("levels/a.json", level(audio={"path": "a.ogg", "sha256": hashlib.sha256(b"song\n").hexdigest()}))
    run("rp-respeed", "levels/a.json", "-o", "levels/a.json")
    assert load("levels/a.json")["audio"]["path"] == "../a.ogg"


def test_a_path_out_of_a_linked_folder_is_true():
    sh("mkdir -p far/away; ln -s far/away levels; echo song > a.ogg")
    run("rp-respeed", "-o", "levels/a.json", stdin=level(audio={"path": "a.ogg"}))
    assert Path("levels", load("levels/a.json")["audio"]["path"]).read_text() == "song\n"


def test_output_keeps_links_and_modes():
    save("real.json", level())
    sh("chmod 640 real.json; ln -s real.json link.json; rp-respeed link.json --speed 700 -o link.json")
    assert Path("link.json").is_symlink() and load("real.json")["runner"]["speed"] == 700
    assert os.stat("real.json").st_mode & 0o777 == 0o640


def test_a_full_disk_is_an_error():
    save("a.json", level())
    assert "No space left" in sh("rp-respeed a.json > /dev/full", code=2).err
    assert "No space left" in refused("rp-respeed", "a.json", "-o", "/dev/full")


def test_a_closed_pipe_ends_it_quietly():
    save("a.json", level())
    result = sh("trap '' PIPE; rp-place a.json --beat 0 --every 1 --count 5000 | head -c 1", code=141)
    assert (result.out, result.err) == ("{", "")


def has_second_file_open(tool):
    try:
        targets = [os.readlink(link) for link in Path(f"/proc/{tool.pid}/fd").iterdir()]
    except OSError:
        return False
    return any(target.startswith(os.getcwd()) and not target.endswith("/a.json") for target in targets)


def test_killed_while_writing():
    old = run("rp-place", "--beat", 0, "--every", 1, "--count", 20000, stdin=level()).raw
    new = run("rp-respeed", "--speed", 800, stdin=old).raw
    Path("a.json").write_bytes(old)
    tool = subprocess.Popen(["rp-respeed", "a.json", "--speed", "800", "-o", "a.json"], env=environment())
    while tool.poll() is None and not has_second_file_open(tool):
        pass
    tool.kill()
    tool.wait()
    assert Path("a.json").read_bytes() in (old, new)


def test_running_out_of_memory_inside_a_long_string():
    names = {f"x-{length}": "a" * length for length in (14, 30, 62, 126)}  # the closing quote needs more room
    survives_faults(["rp-respeed", save("a.json", level(**names))], most=1000)
