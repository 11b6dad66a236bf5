"""A fight in a level: generated, baked, reported, checked and marked."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from fights import BOSS, LEG, ROBOTS, TORSO, arena
from harness import SAMPLES, level, load, needs, refused, run, save, survives_faults
from test_play import Desk

pytestmark = needs("rp-fracture")


def strike(beat, part="leg", kind="shot", **members):
    return {"type": kind, "beat": beat, "target": "boss", "part": part, "weapon": "gun", **members}


STRIKES = strike(50), strike(52, kind="block"), strike(53), strike(55, "torso", damage=300)


def baked(document, *options):
    return run("rp-fracture", *options, stdin=document).json


def checks(document, *options):
    report = run("rp-validate", "--format", "json", *options, stdin=document, code=None).json
    return [finding["check"] for finding in report["findings"] if finding["severity"] == "error"]


def flight(**body):
    """The frames of a leg that is knocked upwards through its centre."""
    blow = strike(50, damage=100, point=LEG["at"], direction=[3, 1, 4], speed=50)
    (debris,) = baked(arena(blow, **body))["fracture"]["debris"]
    return np.array(debris["frames"]), debris["rests"]


def test_shots_and_blocks_break_a_boss():
    document = baked(arena(*STRIKES) | {"x-mine": 1})
    fracture = document["fracture"]
    assert [(h["time"], h["hp"]) for h in fracture["hits"]] == [(25.5, 60), (26, 20), (27, -20), (28, 0)]
    assert [(b["time"], b["part"], b["vital"]) for b in fracture["breaks"]] == [
        (27, "leg", False),
        (28, "torso", True),
    ]
    assert [d["frames"][0][:3] for d in fracture["debris"]] == [[18020, 0, 40], [18000, 0, 120]]
    assert (fracture["fps"], document["x-mine"], checks(document)) == (60, 1, [])
    assert baked(document) == document


def test_every_rate_has_the_same_breaks_and_motion():
    fast, odd, slow = (baked(arena(*STRIKES), "--fps", fps)["fracture"] for fps in (60, 47, 30))
    assert fast["breaks"] == odd["breaks"] == slow["breaks"] and fast["hits"] == slow["hits"]
    assert fast["debris"][0]["frames"][:60:2] == slow["debris"][0]["frames"][:30]
    assert "30 to 60" in refused("rp-fracture", "--fps", 24, stdin=arena())


def test_debris_flies_falls_and_rests():
    frames, rests = flight()
    velocity = 500 * np.array([3, 1, 4]) / 26**0.5
    assert frames[30, :3] - frames[0, :3] == pytest.approx(velocity / 2 - [0, 0, 981 / 8], abs=3)
    assert rests and frames[:, 2].min() > 9 and frames[-1, 2] < 41


def test_damping_locks_and_simulate():
    frames, _ = flight(linear_damping=2, lock_move="y", lock_turn="xyz")
    assert frames[12, 0] - frames[0, 0] == pytest.approx(294.2 * (1 - np.exp(-0.4)) / 2, abs=1)
    assert not frames[:, [1, 3, 4, 5]].any()
    spinning, damped = (
        baked(arena(strike(50, damage=100, direction=[1, 0, 1], speed=50), angular_damping=damping))
        for damping in (0, 20)
    )
    turns = [abs(d["fracture"]["debris"][0]["frames"][6][4]) for d in (spinning, damped)]
    assert turns[1] < 0.6 * turns[0]
    still = baked(arena(*STRIKES, parts=(TORSO, {**LEG, "simulate": False})))["fracture"]
    assert len(still["breaks"]) == 2 and [d["part"] for d in still["debris"]] == ["torso"]


def test_a_retreating_boss_gives_its_speed_and_its_wreck_falls():
    boss = {**BOSS, "time": 20, "end": {"time": 40}, "lead": 2, "heading": 180}
    parts = {**TORSO, "vital": False}, {**LEG, "vital": True}
    fracture = baked(arena(strike(50, damage=100), boss=boss, parts=parts))["fracture"]
    assert (fracture["breaks"][0]["centre"], fracture["breaks"][0]["velocity"]) == (
        [15880, 0, 40],
        [2600, 0, 0],
    )
    assert [d["part"] for d in fracture["debris"]] == ["leg", "torso"]


def test_strikes_that_miss_are_listed():
    result = run("rp-fracture", stdin=arena(strike(50, damage=100), strike(51, id="late")))
    assert [miss["event"] for miss in result.json["fracture"]["misses"]] == ["late"]
    assert "1 of 2 strikes miss, first late" in result.err


def test_the_report_shows_health_and_when_parts_go():
    foot = {"name": "foot\x1b[2J", "parent": "leg", "size": [9, 9, 9]}
    text = run("rp-fracture", "--format", "text", stdin=arena(*STRIKES, parts=(TORSO, LEG, foot))).out
    rows = [row.split() for row in text.splitlines()]
    assert rows[0][-2:] == ["is", "beaten"] and "\x1b" not in text and rows[5][-2:] == ["with", "leg"]
    assert rows[4] == ["100", "3", "0", "66662222222222x", "0:27.000", "14:3", "leg"]
    assert rows[-1] == ["0:28.000", "1000", "1000", "100000", "300", "0", "torso", "breaks"]


@pytest.mark.parametrize(
    "document, words",
    [
        (arena(strike(1, "lge")), 'events[1].part is "lge", expected one of the body\'s parts: torso, leg'),
        (arena(strike(1, weapon="axe")), "weapons: gun"),
        (arena(strike(1, target="bos")), "bosses that have a body: boss"),
        (arena(strike(1, target=None)), "target is missing"),
        (arena(strike(1, kind="gap")), "only a shot or a block"),
        (arena(boss={**BOSS, "body": "ghost"}), "bodies: robot"),
        (arena(parts=({**TORSO, "parent": "leg"}, LEG)), "hangs from itself"),
        (arena(parts=(TORSO, LEG, LEG)), '"leg" already'),
        (arena(parts=({**TORSO, "mass": 0},)), "parts[0].mass is 0"),
        (arena(parts=({**TORSO, "size": [1, 1e300, 1]},)), "size"),
        (arena(parts=({"name": "a", "HP": 5},)), "hp"),
        (arena(lock_move="w"), "axes"),
        (arena(parts=[{**LEG, "name": str(n)} for n in range(1001)]), "1000"),
        (
            arena(
                parts=[TORSO]
                + [{**LEG, "name": "torso" + "!" * (n + 1), "parent": "torso" + "!" * n} for n in range(101)]
            ),
            "100 parts",
        ),
    ],
)
def test_an_ill_formed_fight_is_refused(document, words):
    assert words in refused("rp-fracture", stdin=document)
    assert checks(document) == ["form"]


def test_a_level_is_not_written_as_a_model():
    for options in ("--format", "glb"), ("-o", "out.obj"):
        assert "give --mesh" in refused("rp-fracture", *options, stdin=arena())


def test_a_missing_model_is_named_and_loses_nothing():
    save("level.json", arena(model="gone.glb"))
    before = Path("level.json").read_bytes()
    assert "gone.glb" in refused("rp-fracture", "level.json", "-o", "level.json")
    assert Path("level.json").read_bytes() == before


def test_a_change_to_the_fight_makes_it_stale():
    document = baked(arena(*STRIKES), "--fps", 30)
    for options in ("--speed", 800), ("--bpm", 121), ("--offset", 0.01):
        assert checks(run("rp-respeed", *options, stdin=document).json) == ["stale-fracture"]
    assert checks(document | {"weapons": {"gun": {"speed": 300}}}) == ["stale-fracture"]
    assert checks(document | {"bodies": arena(linear_damping=1)["bodies"]}) == ["stale-fracture"]
    assert checks(run("rp-place", "--beat", 4, stdin=document).json) == []

    run("rp-respeed", "--bpm", 121, "-o", "level.json", stdin=document)
    (finding,) = run("rp-validate", "level.json", "--format", "json", code=1).json["findings"]
    assert "leg" in finding["message"] and "0:27.000" in finding["message"]
    run("sh", "-c", finding["fix"])
    assert checks(load("level.json")) == [] and load("level.json")["fracture"]["fps"] == 30


def test_rp_wave_marks_the_breaks():
    document = baked(arena(*STRIKES))
    view = "--from", 20, "--to", 30
    text = run("rp-wave", *view, "--width", 101, stdin=document, env={"LC_ALL": "C"}).out
    marks, key = (line for line in text.splitlines() if "X" in line)
    assert [column for column, glyph in enumerate(marks) if glyph == "X"] == [70, 80] and "X break 2" in key
    assert "break 2" in run("rp-wave", *view, "--format", "svg", stdin=document).out


@needs("rp-play")
def test_rp_play_names_a_missing_model():
    assert "gone.glb" in refused("rp-play", stdin=arena(model="gone.glb"))


@needs("rp-play", "Xvfb", "xdotool")
def test_rp_play_shows_the_health_that_is_left():
    """The leg went before the start, and had a quarter of the hit points: the bar is 91 pixels wide."""
    boss = {**BOSS, "time": 0, "end": {"time": 900}}
    desk = Desk()

    def bar_pixels():
        row = desk.pixels().reshape(180, 320, 3)[19].astype(int)
        return (np.abs(row - (0xFF, 0x54, 0x70)).max(axis=1) < 4).sum()

    try:
        desk.start(save("level.json", baked(arena(strike(2, damage=100), boss=boss))), "--from", 4)
        desk.wait_for(lambda: 66 <= bar_pixels() <= 72)
        assert desk.game.poll() is None
    finally:
        desk.close()


def song(bpm=120, meter=4, energies=(0.3, 0.9, 0.5)):
    """Sections of 8 bars."""
    section_s = 8 * meter * 60 / bpm
    sections = [
        {"start": i * section_s, "end": (i + 1) * section_s, "energy": energy, "label": "ABC"[i]}
        for i, energy in enumerate(energies)
    ]
    document = level(bpm=bpm, audio={"duration": sections[-1]["end"]}, analysis={"sections": sections})
    document["tempo"][0]["meter"] = meter
    return document


def with_fight(document, body="walker", *options):
    return run("rp-place", "--auto", "--boss", body, "--bodies", ROBOTS, *options, stdin=document).json


def break_beats(document):
    fracture = baked(document)["fracture"]
    assert fracture["misses"] == [] and [b["vital"] for b in fracture["breaks"]][-2:] == [False, True]
    return [round(b["time"] * document["tempo"][0]["bpm"] / 60, 3) for b in fracture["breaks"]]


@pytest.mark.parametrize(
    "body, bpm, meter, difficulty, weapon",
    [
        ("walker", 120, 4, "normal", "machine-gun"),
        ("walker", 60, 3, "easy", "mortar"),
        ("crawler", 190, 4, "expert", "railgun"),
        ("hornet", 140, 7, "hard", "railgun"),
    ],
)
def test_a_generated_fight_breaks_on_the_downbeats_of_the_climax(body, bpm, meter, difficulty, weapon):
    document = with_fight(song(bpm, meter), body, "--difficulty", difficulty, "--weapon", weapon)
    assert break_beats(document) == [bar * meter for bar in range(9, 16)]
    assert checks(baked(document), "--ignore", "audio-missing") == []
    assert (list(document["bodies"]), list(document["weapons"])) == ([body], [weapon])


def test_a_small_body_of_the_levels_own_lasts_to_the_last_bar():
    document = song(energies=(0.9, 0.2, 0.9)) | {"bodies": arena()["bodies"]}
    assert break_beats(run("rp-place", "--auto", "--boss", "robot", stdin=document).json) == [80, 92]


def test_a_model_file_becomes_a_body():
    shutil.copy(ROBOTS.with_name("hornet.gltf"), "big wasp.gltf")
    Path("levels").mkdir()
    run("rp-place", "--auto", "--boss", "big wasp.gltf", "-o", "levels/a.json", stdin=song())
    assert load("levels/a.json")["bodies"] == {"big wasp": {"model": "../big wasp.gltf", "scale": 1.18}}
    assert "is beaten" in run("rp-fracture", "levels/a.json", "--format", "text").out


def test_generating_again_replaces_the_fight_but_not_the_designers_work():
    document = with_fight(song())
    assert with_fight(document) == document
    plain = run("rp-place", "--auto", "--boss", "none", stdin=document).json
    assert not [event for event in plain["events"] if event["type"] == "boss" or "target" in event]

    mine = next(event for event in document["events"] if "target" in event)
    mine["damage"] = 1
    kept = run("rp-place", "--auto", "--seed", 5, stdin=document).json
    # The ground before the fight may end at another height.
    before, after = ([{**hit, "point": 0} for hit in baked(d)["fracture"]["hits"]] for d in (document, kept))
    assert before == after


def test_a_fight_keeps_clear_of_locks_and_of_placed_events():
    locked = run("rp-place", "--lock", "--from", "32b", "--to", "64b", stdin=song()).json
    assert break_beats(with_fight(locked))[-1] == 92
    held = song() | {"events": [{"id": "mine", "type": "block", "beat": 58}]}
    document = with_fight(held)
    assert break_beats(document)[-1] == 60 and checks(document, "--ignore", "audio-missing") == []
    assert break_beats(with_fight(song(), "walker", "--from", "8b", "--to", "24b")) == [12, 16, 20]


def chart(*events, beats=range(4, 96)):
    """Two blocks a beat leave no room for a shot."""
    blocks = [{"id": f"b{b}", "type": "block", "beat": b} for beat in beats for b in (beat, beat + 0.5)]
    return run("rp-place", "--auto", stdin=song() | {"events": [*blocks, *events]}).json


def test_a_full_chart_lends_its_blocks_and_gets_them_back():
    plain = chart()
    mine = next(event for event in plain["events"] if event["id"] == "b41")
    mine["Speed"] = "fast"
    document = with_fight(plain)
    assert break_beats(document) == list(range(36, 61, 4)) and mine in document["events"]
    assert checks(baked(document), "--ignore", "audio-missing") == []
    assert len(document["events"]) == len(plain["events"]) + 1
    assert sum("target" in event for event in document["events"]) == 56
    assert with_fight(document) == document
    removed = run("rp-place", "--remove", "boss", stdin=document).json
    for before in document, removed:
        assert run("rp-place", "--auto", "--boss", "none", stdin=before).json["events"] == plain["events"]

    edited = run("rp-place", "--edit", "b40", "--set", "damage=1", stdin=document).json
    kept = run("rp-place", "--auto", stdin=edited).json
    assert kept["events"] == edited["events"]
    bossless = run("rp-place", "--remove", "boss", stdin=edited).json
    disarmed = run("rp-place", "--auto", "--boss", "none", stdin=bossless).json
    assert [event["damage"] for event in disarmed["events"] if "damage" in event] == [1]
    pointed = run("rp-place", "--edit", "b40", "--set", "point=[0,0,0]", stdin=document).json
    assert any(event["type"] == "boss" for event in run("rp-place", "--auto", stdin=pointed).json["events"])


def test_the_last_blow_takes_the_room_that_there_is():
    hold = {"type": "hold", "beat": 56, "end": {"beat": 64}}
    assert break_beats(with_fight(chart(hold, beats=[*range(32, 56), 62])))[-2:] == [52, 62]
    assert break_beats(with_fight(chart(hold, beats=range(32, 56))))[-2:] == [48, 52]
    held = song() | {"events": [{**hold, "beat": 32}]}
    assert "no room for a blow from 0:16.000 to 0:32.000" in refused(
        "rp-place", "--auto", "--boss", "walker", "--bodies", ROBOTS, stdin=held
    )


@pytest.mark.parametrize(
    "options, words",
    [
        (["--boss", "walker"], "--bodies FILE"),
        (["--boss", "wlker", "--bodies", ROBOTS], "walker, crawler, hornet"),
        (["--boss", "walker", "--bodies", ROBOTS, "--weapon", "axe"], "mortar"),
        (["--boss", "walker", "--bodies", ROBOTS, "--to", "4b"], "widen the range"),
        (["--weapon", "gun"], "needs --boss"),
    ],
)
def test_a_fight_that_cannot_be_made(options, words):
    assert words in refused("rp-place", "--auto", *options, stdin=song())


def test_the_levels_own_body_is_never_replaced():
    document = song() | {"bodies": {"walker": arena()["bodies"]["robot"]}}
    assert 'another "walker"' in refused(
        "rp-place", "--auto", "--boss", "walker", "--bodies", ROBOTS, stdin=document
    )


def test_survives_faults():
    save("level.json", arena(strike(50, damage=100, speed=1)))
    survives_faults(["rp-fracture", "level.json", "-o", "out.json"], "out.json", most=80)
    run("rp-fracture", "level.json", "-o", "level.json")
    survives_faults(["rp-validate", "level.json"], most=40)
    save("song.json", song(energies=(1,)))
    survives_faults(["rp-place", "song.json", "--auto", "--boss", "hornet", "--bodies", ROBOTS], most=80)
    save("chart.json", with_fight(chart(beats=range(32, 64)), "hornet"))
    survives_faults(["rp-place", "chart.json", "--auto", "--boss", "hornet"], most=30)


def test_a_skinned_boss_has_x_ahead_and_y_on_its_left():
    document = level(
        {"id": "boss", "type": "boss", "body": "ogre", "time": 30},
        bodies={"ogre": {"model": str(SAMPLES / "robots/ogre.glb")}},
    )
    line = json.dumps({"type": "hit", "target": "boss", "part": "upper_arm.L"})
    x, y, _ = run("rp-fracture", "--stream", save("ogre.json", document), stdin=line).json["point"]
    assert y > 2 * abs(x)
