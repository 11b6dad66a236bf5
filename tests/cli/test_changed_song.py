"""A level is not used with a song that has changed under it."""

import re
from pathlib import Path

import pytest
from harness import SAMPLES, load, needs, refused, run, sh

pytestmark = needs("sox")

EXPORT = ["rp-export", "l.json", "--format", "godot4"]


@pytest.fixture(autouse=True)
def song(in_empty_folder):
    sh(f"""sox -R '{SAMPLES}/drive.ogg' -c 1 -r 22050 old.wav trim 7.5 12; cp old.wav song.wav
        sox old.wav late.wav pad 0.5; rp-beats song.wav | rp-place --auto -o l.json
        printf '1\\t1\\thi\\n' > labels.txt""")


def point_to(digest):
    Path("song.wav").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 9\n")


@pytest.mark.parametrize(
    "command",
    [
        "rp-export l.json --format godot4",
        "rp-export l.json --format tiled",
        "rp-mix l.json",
        "rp-wave l.json --format json",
        "rp-import labels.txt --into l.json",
    ],
)
def test_the_refusal_gives_the_repair(command):
    sh("cp late.wav song.wav")
    message = refused(*command.split(), "-o", "out", "--overwrite")
    assert not Path("out").exists()
    sh(re.search(r"rp-respeed .*", message)[0].replace("LEVEL", "l.json"))
    assert "rp-respeed" not in run(*command.split()).err


@needs("rp-play")
def test_the_game_refuses_but_a_run_without_sound_does_not():
    sh("cp late.wav song.wav")
    assert "rp-respeed" in refused("rp-play", "l.json")
    run("rp-play", "l.json", "--auto", "--headless")


@pytest.mark.parametrize("command", ["rp-wave l.json", "rp-mix l.json"])
def test_another_recording_can_be_seen_and_heard(command):
    result = run(*command.split(), "--audio", "late.wav")
    assert result.raw and "later" in result.err


def test_harmless_changes_pass():
    expected = run(*EXPORT).raw
    sh("sox -R old.wav song.wav gain -4 rate 44100")
    result = run(*EXPORT)
    assert (result.raw, result.err) == (expected, "")


def test_a_pointer_passes_only_for_the_levels_song():
    expected = run(*EXPORT).raw
    point_to(load("l.json")["audio"]["sha256"])
    assert run(*EXPORT).raw == expected
    assert "git lfs pull" in run("rp-export", "l.json", "--format", "tiled").err
    point_to("0" * 64)
    assert "git lfs pull" in refused(*EXPORT)


def test_the_song_that_is_checked_is_the_one_that_is_exported():
    assert "late.wav" in refused(*EXPORT, "--audio", "late.wav")
    sh("cp late.wav song.wav")
    run(*EXPORT, "--audio", "old.wav")
    assert "song.wav" in refused(*EXPORT, "--audio", "not-yet-copied.wav")


def test_a_missing_song_is_remarked_on():
    Path("song.wav").unlink()
    assert "not checked" in run(*EXPORT).err
