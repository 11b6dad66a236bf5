"""The project in samples/game: its Makefile and its hook, in a repository of its own."""

import shutil
from pathlib import Path

import pytest
from fights import ROBOTS
from harness import SAMPLES, load, needs, sh

pytestmark = needs("git", "make", "sox")

LEVEL = "levels/song.json"
COMMIT = "git add -A; git commit -qm change"
CUE = f"rp-place {LEVEL} --type cue --time 5 --id mine -o {LEVEL}"


@pytest.fixture(autouse=True)
def game(in_empty_folder, monkeypatch):
    shutil.copytree(SAMPLES / "game", "top/game", ignore=shutil.ignore_patterns("*.ogg", "levels"))
    Path("gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("gitconfig").resolve()))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    monkeypatch.chdir("top/game")
    record("trim 0 12")


def record(effects, song="drive"):
    sh(f"sox -V1 -R '{SAMPLES}/{song}.ogg' -r 22050 -c 1 -C0 music/song.ogg {effects}")
    sh(f"touch -c -d '1 minute ago' {LEVEL}")


def add_fight(bodies):
    sh(f"rp-place {LEVEL} --auto --boss hornet --bodies '{bodies}' | rp-fracture --fps 40 -o {LEVEL}")


@pytest.mark.parametrize("top", [".", ".."])
def test_edits_are_kept_and_commits_guarded(top):
    sh(f"git init -q {top}; make setup all check; make setup; {CUE}; {COMMIT}")
    record("trim 0 12 pad 0.2")
    assert "audio-shifted" in sh(COMMIT, code=1).err
    sh(f"make; {COMMIT}")
    [mine] = (event for event in load(LEVEL)["events"] if event["id"] == "mine")
    assert mine["time"] == pytest.approx(5.2, abs=0.001)


@needs("git-lfs")
@pytest.mark.parametrize(
    "script",
    [
        "git lfs install --local; git lfs track '*.ogg'; make setup",
        "make setup; git lfs install --local; git lfs track '*.ogg'",
        "git config core.hooksPath hooks; git lfs install --local; git lfs track '*.ogg'; make setup",
    ],
)
def test_a_push_uploads_the_songs(script):
    sh(f"""git init -q; git init -q --bare ../remote.git; git remote add origin "file://$PWD/../remote.git"
        {script}; make; {COMMIT}; git push -q origin HEAD""")
    [uploaded] = (path for path in Path("../remote.git/lfs/objects").rglob("*") if path.is_file())
    assert uploaded.read_bytes() == Path("music/song.ogg").read_bytes()
    record("trim 0 12 pad 0.2")
    assert "audio-shifted" in sh(COMMIT, code=1).err


def test_a_hook_of_the_users_own_is_left_alone():
    sh("git init -q; mkdir -p .git/hooks; echo true > .git/hooks/pre-commit")
    line = next(line for line in sh("make setup", code=2).err.splitlines() if line.startswith("sh "))
    assert Path(".git/hooks/pre-commit").read_text() == "true\n"
    Path(".git/hooks/pre-commit").write_text(f"true\n{line}\n")
    sh("make setup")


@needs("rp-fracture")
def test_the_hook_sees_a_model_outside_levels():
    record("trim 7 30")
    shutil.copytree(ROBOTS.parent, "art")
    sh("git init -q; make setup all")
    add_fight("art/robots.json")
    assert "hornet.gltf" in sh("git add levels music; git commit -qm 'No model'", code=1).err
    sh(COMMIT)
    assert "hornet.gltf" in sh(f"rm art/hornet.gltf; {COMMIT}", code=1).err


@needs("rp-fracture")
def test_a_repair_bakes_the_fight_again():
    record("trim 7 30")
    shutil.copytree(ROBOTS.parent, "art")
    sh("make")
    add_fight("art/robots.json")
    before = load(LEVEL)["fracture"]
    record("trim 7 30 pad 0.5")
    sh("mv art away; make", code=2)
    sh("mv away art; make all check")
    after = load(LEVEL)["fracture"]
    assert after["fps"] == 40
    assert after["hits"][0]["time"] == pytest.approx(before["hits"][0]["time"] + 0.5, abs=0.002)


@needs("rp-fracture")
def test_a_repair_that_sets_events_aside_is_baked_and_fails_once():
    record("trim 7 30")
    sh("make")
    add_fight(ROBOTS)
    before = load(LEVEL)["fracture"]["digest"]
    record("trim 7 30 pad 0.5")
    Path("rp-respeed").write_text('#!/bin/sh\nPATH=${PATH#*:} rp-respeed "$@" && exit 1\n')
    sh("chmod +x rp-respeed; PATH=$PWD:$PATH make", code=2)
    assert load(LEVEL)["fracture"]["digest"] != before
    sh("make -q && make check")


def test_a_refused_repair_leaves_the_level_and_fails_each_time():
    sh("make")
    before = Path(LEVEL).read_bytes()
    record("trim 0 12", song="fugue")
    for _ in range(2):
        sh("make", code=2)
    assert Path(LEVEL).read_bytes() == before
