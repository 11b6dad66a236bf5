"""rp-place --auto, and rp-validate's proof."""

import copy
import functools
import json
from collections import Counter
from itertools import pairwise
from statistics import correlation

import pytest
from fights import ROBOTS
from harness import SAMPLES, level, load, needs, refused, run, save, sh, survives_faults

DIFFICULTIES = ["easy", "normal", "hard", "expert"]
LEAPS = {"gap", "spike", "spring", "enemy"}
PRESSED = LEAPS | {"block", "hold", "shot", "slide"}
NOTHING = [f"--weight={name}=0" for name in (*PRESSED, "pad", "cue", "checkpoint", "coin")]


@functools.cache
def analysed():
    document = run("rp-beats", SAMPLES / "drive.ogg").json
    document["audio"]["path"] = str(SAMPLES / "drive.ogg")
    return document


@pytest.fixture
def song():
    return copy.deepcopy(analysed())


def auto(document, *words):
    return run("rp-place", "--auto", *words, stdin=document).json


def verdict(document, code=0):
    return run("rp-validate", "--strict", "--format", "json", stdin=document, code=code).json


def of(document, *types):
    return [event for event in document["events"] if event["type"] in types]


def between(document, start, end):
    return [event for event in document["events"] if start <= event["time"] < end]


def end_of(event):
    return event.get("end", event)["time"]


def test_difficulties_rise_and_are_sound(song):
    levels = [auto(song, "--difficulty", difficulty) for difficulty in DIFFICULTIES]
    onsets = [onset["time"] for onset in song["analysis"]["onsets"]]
    for document in levels:
        assert all(min(abs(e["time"] - t) for t in onsets) <= 0.02 for e in of(document, *PRESSED))
    for easier, harder in pairwise(levels):
        assert len(of(easier, *PRESSED)) < len(of(harder, *PRESSED))
        assert verdict(easier)["difficulty"] < verdict(harder)["difficulty"]
    expert = levels[-1]
    assert {event["type"] for event in expert["events"]} >= PRESSED | {"checkpoint", "cue", "coin"}
    assert {block["color"] for block in of(expert, "block")} == {"red", "blue", "green", "black"}
    assert any(b.get("low") for b in of(expert, "block")) and any(
        "velocity" in b for b in of(expert, "block")
    )
    for speed in (300, 1200):
        save("level.json", run("rp-respeed", "--speed", speed, stdin=expert).json)
        run("rp-validate", "level.json", "--solution", "solution.json")


def test_the_seed_decides(song):
    first = auto(song, "--seed", 1)
    assert auto(song, "--seed", 1) == first == auto(auto(song, "--seed", 2), "--seed", 1)
    assert auto(song, "--seed", 2)["events"] != first["events"]


def composed(sustain=0.0, pairs=2):
    """Verses and choruses of 16 s each: a kick on every other beat, and eighths between."""
    onsets = [
        {"time": i / 4, "strength": 0.9 if i % 4 == 0 else 0.5, "band": "low" if i % 4 == 0 else "middle"}
        for i in range(128 * pairs)
    ]
    for onset in onsets[2::32]:
        onset["sustain"] = sustain
    sections = [
        {"start": 16 * i, "end": 16 * i + 16, "energy": (0.4, 1)[i % 2], "label": "AB"[i % 2]}
        for i in range(2 * pairs)
    ]
    return level(analysis={"onsets": onsets, "sections": sections})


def test_it_follows_the_energy():
    document = auto(composed(sustain=1.0), "--to", 64)
    checkpoints = [event["time"] for event in of(document, "checkpoint")]
    assert all(any(0 <= start - time <= 2 for time in checkpoints) for start in (0, 16, 32, 48))
    moves = {"events": of(document, *PRESSED)}
    assert len(between(moves, 48, 64)) > 1.3 * len(between(moves, 32, 48))
    assert not any(between(moves, end - 0.6, end) for end in range(8, 64, 8))


def test_a_drop_gets_a_spring_and_a_rush():
    document = auto(composed(), "--to", 64)
    assert [(c["time"], c["factor"]) for c in document["runner"]["changes"]] == [
        (16, 1.25),
        (32, 1),
        (48, 1.25),
    ]
    assert {16, 48} <= {spring["time"] for spring in of(document, "spring")}
    assert len(between({"events": of(document, "coin")}, 48, 50)) > 4
    assert "changes" not in auto(document, "--to", 64, "--weight", "rush=0")["runner"]
    document["runner"]["changes"][0]["factor"] = 2
    document = run("rp-respeed", stdin=document).json
    assert auto(document, "--to", 64, "--seed", 3)["runner"] == document["runner"]
    with_scenery = {**composed(), "events": [{"type": "prop", "x": 30000}]}
    assert "changes" not in auto(with_scenery, "--to", 64)["runner"]


def tune(*notes, bars=48):
    """A song of one section at 120 BPM, whose bars all have these (beat, role, pitch, beats) notes."""
    instruments = [
        {
            "role": role,
            "beat": 4 * bar + beat,
            "pitch": pitch(bar) if callable(pitch) else pitch,
            "length": beats / 2,
        }
        for bar in range(bars)
        for beat, role, pitch, beats in notes
    ]
    sections = [{"start": 0, "end": 2 * bars, "energy": 1}]
    return level(instruments=instruments, analysis={"sections": sections})


def test_the_ground_follows_the_melody():
    def pitch(bar):
        return 60 + 2 * abs(bar % 16 - 8)

    ledges = [e for e in auto(tune(*((b, "lead", pitch, 1) for b in range(4))))["events"] if "height" in e]
    assert len({ledge["height"] for ledge in ledges}) >= 5
    assert correlation([e["height"] for e in ledges], [pitch(e["end"]["beat"] // 4) for e in ledges]) > 0.85


def test_each_instrument_has_its_moves_and_they_last_as_its_notes_do():
    notes = [(0, "lead", 72, 1.5), (1.5, "lead", 74, 1), (2.5, "bass", 36, 1), (3.5, "drums", 38, 0)]
    document = auto(tune(*notes), "--difficulty", "expert")
    at = {beat: [e for e in of(document, *PRESSED) if e["beat"] % 4 == beat] for beat, *_ in notes}
    for beat, types in ((0, LEAPS), (1.5, LEAPS), (2.5, {"slide"}), (3.5, {"block", "spike"})):
        assert sum(event["type"] in types for event in at[beat]) > 0.7 * len(at[beat]) > 5
    for beat, beats in ((0, 1.5), (1.5, 1), (2.5, 1)):
        lengths = Counter(e["end"]["beat"] - e["beat"] for e in at[beat] if "end" in e)
        assert lengths.most_common(1)[0][0] == beats


def test_coins_trace_a_run_and_can_all_be_had():
    run_of_notes = [(2 + i / 4, "lead", 72 + i, 0.25) for i in range(8)]
    document = auto(tune((0, "lead", 60, 1), *run_of_notes))
    coins = of(document, "coin")
    assert len(coins) > 100 and all(coin["beat"] % 4 >= 2 or coin["beat"] % 4 == 0 for coin in coins)
    assert verdict(document)["all_coins"]


def test_enemies_cross_a_pit_in_a_chain(song):
    document = auto(song, "--difficulty", "hard")
    pits = [(gap["beat"], gap["end"]["beat"]) for gap in of(document, "gap")]
    assert max(sum(start < e["beat"] < end for e in of(document, "enemy")) for start, end in pits) >= 3
    assert any(coin.get("high") for coin in of(auto(song), "coin"))


@pytest.mark.parametrize("correction", ["--half", "--double"])
def test_the_count_of_the_tempo_changes_no_density(song, correction):
    recounted = run("rp-beats", correction, stdin=song).json
    for difficulty in ("easy", "normal", "expert"):
        usual, other = (auto(document, "--difficulty", difficulty) for document in (song, recounted))
        assert len(of(other, *PRESSED)) == pytest.approx(len(of(usual, *PRESSED)), rel=0.15)
        assert verdict(other)["ok"]


def test_an_older_analysis_still_gives_a_platformer(song):
    for onset in song["analysis"]["onsets"]:
        for key in ("salience", "pitch", "length", "bass"):
            onset.pop(key, None)
    document = auto(song)
    assert len(of(document, "slide", *LEAPS)) > 0.4 * len(of(document, *PRESSED)) > 20
    assert len({event.get("height") for event in document["events"]}) > 4 and verdict(document)["ok"]


def test_the_recipe_keeps_what_is_not_told_anew(song):
    fight = ["--boss", "walker", "--bodies", ROBOTS]
    first = auto(song, "--difficulty", "hard", "--weight", "slide=0", *fight)
    again = auto(first, "--seed", 2)
    assert again == auto(song, "--difficulty", "hard", "--weight", "slide=0", "--seed", 2, *fight)
    assert again["recipe"] == {**first["recipe"], "seed": 2} and len(of(again, "boss")) == 1
    assert auto(again, "--weight", "Slide=4", "--weight", "gap=1")["recipe"]["weights"] == {
        "slide": 4,
        "gap": 1,
    }
    assert not of(auto(again, "--boss", "none"), "boss")
    assert auto(again, "--fresh")["events"] == auto(song)["events"]

    (boss,) = of(again, "boss")
    part = auto(again, "--difficulty", "easy", "--from", 10, "--to", boss["time"] + 3)
    assert part["recipe"] == again["recipe"]
    assert between(part, boss["time"], 99) == between(again, boss["time"], 99)
    del first["recipe"]
    assert {"difficulty": "hard", "boss": "walker"}.items() <= auto(first, "--seed", 2)["recipe"].items()
    assert "--fresh" in refused("rp-place", "--auto", stdin={**song, "recipe": {"difficulty": "brutal"}})


def test_the_boss_attacks_with_the_limbs_that_it_has(song):
    document = auto(song, "--difficulty", "hard", "--boss", "walker", "--bodies", ROBOTS)
    (boss,) = of(document, "boss")
    fight = between(document, boss["time"], end_of(boss))
    attacks = [event for event in fight if event.get("by") == boss["id"]]
    assert len(attacks) > 5 and len({attack["part"] for attack in attacks}) > 2
    assert not any(event["type"] in ("gap", "spring", "pad") for event in fight)
    assert verdict(document)["ok"]


def test_a_rating_is_met(song):
    for rating in (1.5, 3, 4.5, 7):
        document = auto(song, "--difficulty", rating)
        assert verdict(document)["difficulty"] == pytest.approx(rating, abs=0.21)
    assert auto(document, "--seed", 1)["recipe"]["difficulty"] == 7
    assert "nearest" in refused("rp-place", "--auto", "--difficulty", 25, stdin=song)
    assert "rating" in refused("rp-place", "--auto", "--difficulty", "brutal", stdin=song)


def test_new_types_can_be_left_out(song):
    new = ("spike", "slide", "spring", "enemy", "coin", "ledge", "rush")
    document = auto(song, *(f"--weight={name}=0" for name in new))
    assert {e["type"] for e in document["events"]} <= {
        "block",
        "hold",
        "gap",
        "shot",
        "pad",
        "checkpoint",
        "cue",
    }
    assert not any("height" in gap for gap in of(document, "gap")) and "changes" not in document["runner"]
    song["types"] = {"coin": {"extends": "prop"}}
    assert not of(auto(song), "coin")


def test_a_chorus_returns_varied():
    document = auto(composed(pairs=4), "--difficulty", "hard", "--to", 128)
    first, second = (
        [(e["time"] - at, e["type"]) for e in between(document, at, at + 16)] for at in (80, 112)
    )
    assert len(set(first) & set(second)) > 0.6 * len(first) and first != second


@pytest.mark.parametrize("seed", range(3))
def test_a_new_move_comes_alone(song, seed):
    played = of(auto(song, "--difficulty", "expert", "--seed", seed), "pad", *PRESSED)
    firsts = {}
    for event in played:
        firsts.setdefault((event["type"], "low" in event, "velocity" in event), event)
    assert len(firsts) >= 10
    for lesson in list(firsts.values())[1:]:
        others = (event for event in played if event is not lesson)
        assert all(end_of(e) < lesson["time"] - 0.49 or e["time"] > end_of(lesson) + 0.49 for e in others)


def test_weights_choose_the_mix(song):
    song["types"] = {"lava": {"extends": "gap", "length": 2}, "ice": {"extends": "block", "color": "blue"}}
    usual = Counter(event["type"] for event in auto(song)["events"])
    document = auto(
        song, "--weight", "lava=4", "--weight", "gap=0", "--weight", "ice=20", "--weight", "Shot=8"
    )
    mix = Counter(event["type"] for event in document["events"])
    assert mix["gap"] == 0 and mix["lava"] > 2 and mix["ice"] > 2 and mix["shot"] >= 2 * usual["shot"] > 0
    assert all(lava["end"]["beat"] - lava["beat"] == 2 for lava in of(document, "lava"))
    assert not any("color" in ice for ice in of(document, "ice"))
    assert verdict(document)["ok"]
    assert not of(auto(song, "--difficulty", "expert", "--weight", "block=0"), "block")


@pytest.mark.parametrize(
    ("weight", "words"),
    [
        ("gap", "TYPE=N"),
        ("gap=-1", "from 0"),
        ("gap=1,hold=2", "repeat"),
        ("gapp=2", '"gap"'),
        ("prop=1", "prop"),
    ],
)
def test_bad_weights(weight, words):
    assert words in refused("rp-place", "--auto", "--to", 10, "--weight", weight, stdin=level())


@pytest.mark.parametrize(
    "retiming", [[], ["--speed", 800], ["--offset", 0.26], ["--bpm", 128.01]], ids=lambda words: str(words)
)
def test_regenerating_keeps_what_the_designer_changed(song, retiming):
    document = auto(song, "--weight", "block=30")
    recolored, moved, annotated = of(document, "block")[1:7:2]
    recolored["color"] = "black"
    annotated["props"] = {"coins": 3}
    document["events"].append({"id": "mine", "type": "hold", "beat": 80, "end": {"beat": 88}})
    document = run("rp-place", "--move", moved["id"], "--by", "1/2", stdin=document).json
    document = run("rp-respeed", *retiming, stdin=json.dumps(document, sort_keys=True)).json
    ids = {recolored["id"], moved["id"], annotated["id"], "mine"}
    kept = [event for event in document["events"] if event["id"] in ids]

    assert auto(document, *NOTHING)["events"] == kept
    again = auto(document, "--difficulty", "expert")
    assert all(event in again["events"] for event in kept)
    run("rp-validate", "--ignore", "tempo-drift", stdin=again)


def test_renumbering_is_no_change_by_the_designer(song):
    document = run("rp-respeed", "--bpm", 0, stdin=auto(song)).json
    again = auto(document, "--seed", 5)
    assert not {event["id"] for event in of(document, *PRESSED)} & {event["id"] for event in again["events"]}
    assert all(event["anchor"] == "time" for event in again["events"])
    assert len(again["events"]) > 50 and verdict(again)["ok"]


@needs("sox")
def test_nor_is_following_a_cut_in_the_audio(song):
    document = auto(song)
    mine = of(document, "block")[-1]
    mine["props"] = {"coins": 3}
    run("sox", SAMPLES / "drive.ogg", "cut.wav", "trim", 0, "=11.5", "=15.25")
    document = run("rp-respeed", "--audio", "cut.wav", stdin=document).json
    (kept,) = auto(document, *NOTHING)["events"]
    assert (kept["id"], kept["beat"]) == (mine["id"], mine["beat"] - 8)


def test_a_range_and_a_lock(song):
    first = auto(song, "--difficulty", "easy")
    ranged = auto(first, "--difficulty", "expert", "--from", 20, "--to", 40)
    assert between(ranged, 0, 20) == between(first, 0, 20) and between(ranged, 40, 99) == between(
        first, 40, 99
    )
    busy, calm = ([e for e in between(d, 20, 40) if e["type"] in PRESSED] for d in (ranged, first))
    assert len(busy) > 2 * len(calm)

    locked = run("rp-place", "--lock", "--from", "5:1b", "--to", "21:1b", stdin=first).json
    locked = run("rp-place", "--unlock", "--from", "9:1b", "--to", "13:1b", stdin=locked).json
    assert [(e["beat"], e["end"]["beat"]) for e in locked["events"] if e.get("lock")] == [(16, 32), (48, 80)]
    again = auto(locked, "--difficulty", "expert")
    assert between(again, 7.7, 15.2) == between(locked, 7.7, 15.2)
    assert between(again, 22.7, 37.7) == between(locked, 22.7, 37.7)
    assert between(again, 15.2, 22.7) != between(locked, 15.2, 22.7)
    assert verdict(again)["ok"]

    everything = run("rp-place", "--lock", stdin=first).json
    result = run("rp-place", "--auto", "--seed", 3, stdin=everything)
    assert result.json == everything and "locked" in result.err and verdict(everything)["ok"]


@pytest.mark.parametrize(
    "members",
    [
        {"bpm": 40},
        {"bpm": 300, "offset": -0.3},
        {"tempo": [{"beat": 0, "time": 1, "bpm": 100, "meter": 3.5}, {"beat": 21, "bpm": 190, "stop": 0.7},
                   {"beat": 40, "bpm": 140, "warp": 3, "meter": 3}]},
        {"rules": {"early": 0.02, "late": 0, "press_interval": 0.4, "color_change": 0.9, "jump_beats": 3}},
    ],
)  # fmt: skip
def test_a_tempo_alone_is_enough(members):
    document = auto(level(**members), "--difficulty", "expert", "--to", 90)
    assert len(document["events"]) > 60 and verdict(document)["ok"]
    assert all(event["time"] >= 0 and end_of(event) <= 90 for event in document["events"])


def test_what_it_cannot_work_from():
    assert "--to" in refused("rp-place", "--auto", stdin=level())
    assert "no tempo" in refused("rp-place", "--auto", "--to", 9, stdin=level(bpm=0))
    assert "limit" in refused("rp-place", "--auto", "--to", 90, stdin=level(bpm=1e6))
    misspelt = level(rules={"colour_change": 0.2})
    assert 'expected "color_change"' in refused("rp-place", "--auto", "--to", 9, stdin=misspelt)
    assert "rules.early is 100" in refused("rp-place", "--auto", "--to", 9, stdin=level(rules={"early": 100}))


CLASH = (
    {"id": "long", "type": "hold", "beat": 4, "end": {"beat": 8}},
    {"id": "odd", "type": "block", "color": "blue", "beat": 6},
)


def test_the_designers_own_clash_is_left_and_remarked_on():
    result = run("rp-place", "--auto", "--to", 20, stdin=level(*CLASH))
    assert {"long", "odd"} < {event["id"] for event in result.json["events"]}
    assert "rp-validate" in result.err


def test_unbeatable_names_the_clash_and_its_fix():
    save("my level.json", level(*CLASH))
    (finding,) = run("rp-validate", "--format", "json", "my level.json", code=1).json["findings"]
    assert (finding["check"], finding["event"], finding["time"]) == ("unbeatable", "odd", 3)
    assert (finding["reason"], finding["clashes_with"]) == ("inside-hold", ["long"])
    assert "blue block is inside the red hold long" in finding["message"]
    sh(finding["fix"])
    assert verdict(load("my level.json"))["ok"]


def test_an_allowed_clash_does_not_hide_the_next():
    gaps = [{"type": "gap", "beat": 12}, {"id": "second", "type": "gap", "beat": 12.5}]
    document = level(CLASH[0], {**CLASH[1], "allow": ["unbeatable"]}, *gaps)
    (finding,) = verdict(document, code=1)["findings"]
    assert (finding["event"], finding["reason"]) == ("second", "landing")


@pytest.mark.parametrize("bpm", [0, 60, 200])
def test_plain_hand_written_levels_can_be_beaten(bpm):
    for kind in ("block", "hold", "gap", "pad", "shot"):
        assert verdict(level({"type": kind, "time": 0}, bpm=bpm))["ok"]
    assert verdict(level(*({"type": "block", "time": 15 * i / (bpm or 120)} for i in range(64)), bpm=bpm))[
        "ok"
    ]


def test_faults():
    document = composed(sustain=1.0)
    document["analysis"]["onsets"] = document["analysis"]["onsets"][:48:2]
    document["events"] = [{"type": "cue", "lock": True, "beat": 0, "end": {"beat": 2}}, *CLASH]
    save("in.json", document)
    survives_faults(
        ["rp-place", "in.json", "--auto", "--to", 12, "--weight", "gap=5", "-o", "out.json"], "out.json"
    )
    survives_faults(["rp-validate", "in.json", "-o", "report.txt"], "report.txt", code=1, most=80)


def test_a_pit_and_its_enemies_stay_or_go_together(song):
    document = auto(song)
    beats = [enemy["beat"] for enemy in of(document, "enemy")]
    pit = next(
        gap for gap in of(document, "gap") if sum(gap["beat"] < b < gap["end"]["beat"] for b in beats) > 3
    )
    inside, start = f"{pit['beat'] + 1.25}b", f"{pit['beat']}b"
    labelled = run("rp-place", "--edit", pit["id"], "--set", "label=mine", stdin=document).json
    for changed in (
        auto(document, "--from", inside, "--seed", 5),
        auto(document, "--to", inside, "--seed", 5),
        auto(labelled, "--seed", 5),
        run("rp-place", "--copy", inside, "--from", "16b", "--to", "32b", stdin=document).json,
        run("rp-place", "--copy", "8b", "--from", start, "--to", inside, stdin=document).json,
    ):
        assert run("rp-play", "--auto", "--headless", "--format", "json", stdin=changed).json["won"]


def test_a_level_with_nothing_to_press_is_called_empty(song):
    result = run("rp-place", "--auto", *NOTHING, "--weight=cue=1", "--weight=checkpoint=1", stdin=song)
    assert "nothing to press" in result.err and of(result.json, "cue")
    assert [found["check"] for found in verdict(result.json, 1)["findings"]] == ["empty-level"]
