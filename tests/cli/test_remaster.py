"""Remasters that keep the song's length or bend its tempo: each is heard, and no repair is a guess."""

import shutil
import wave
from pathlib import Path

import pytest
from harness import SAMPLES, load, needs, refused, run, save, sh

np = pytest.importorskip("numpy")
pytestmark = needs("sox")

RATE = 22050
BEAT_S = 60 / 128
SONG_S = 30


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    for sample, name in (("drive.ogg", "song.wav"), ("fugue.ogg", "other.wav")):
        run(
            "sox",
            "-V1",
            "-R",
            SAMPLES / sample,
            "-c1",
            f"-r{RATE}",
            folder / name,
            "trim",
            7,
            SONG_S,
            "gain",
            -6,
        )
    sh(f"cd '{folder}'; rp-beats song.wav | rp-place --auto --difficulty hard -o level.json")
    return folder


@pytest.fixture(autouse=True)
def project(made):
    shutil.copytree(made, ".", dirs_exist_ok=True)


@pytest.fixture(params=["harmony", "first form"])
def either_form(request):
    """The released tools wrote only the first three digits of each frame. The old song is gone."""
    document = load("level.json")
    document["audio"]["path"] = "gone.wav"
    if request.param == "first form":
        document["analysis"]["fingerprint"] = first_form(document["analysis"]["fingerprint"])
    save("level.json", document)


def first_form(text):
    return "1:" + "".join(
        text[at + i : at + i + 3] for at in range(2, len(text), 34) for i in (0, 22, 26, 30)
    )


def read(name="song.wav", from_s=0, to_s=SONG_S):
    with wave.open(name) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
    return samples[round(from_s * RATE) : round(to_s * RATE)].astype(float)


def write(*parts, name="new.wav"):
    with wave.open(name, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(np.clip(np.concatenate(parts), -32768, 32767).astype(np.int16).tobytes())


def sox(*effects):
    run("sox", "-V1", "-R", "song.wav", "new.wav", *effects)


def findings(code=1):
    words = ("rp-validate", "level.json", "--audio", "new.wav", "--strict", "--format", "json")
    return run(*words, code=code).json["findings"]


def only_finding(check):
    [found] = findings()
    assert found["check"] == check, found
    return found


def times(document, key="events"):
    return {event["id"]: event["time"] for event in document.get(key, [])}


def repaired(code=0):
    return run("rp-respeed", "level.json", "--audio", "new.wav", code=code).json


def tune(seed):
    """A note on each beat, with six harmonics."""
    clock = np.arange(round(BEAT_S * RATE)) / RATE
    shape = np.minimum(1, np.minimum(clock, clock[::-1]) / 0.02)
    pitches = 220 * 2 ** (np.random.default_rng(seed).integers(0, 14, 65) / 12)
    notes = [shape * sum(np.sin(2 * np.pi * k * hz * clock) / k for k in range(1, 7)) for hz in pitches]
    return np.concatenate(notes)[: SONG_S * RATE] * 0.6 * read().std()


@pytest.mark.parametrize("length_s", [BEAT_S, 3])
def test_a_dropout_is_named_and_its_events_are_set_aside(either_form, length_s):
    write(read(to_s=12), np.zeros(round(length_s * RATE)), read(from_s=12 + length_s))
    [edit] = only_finding("audio-edited")["edits"]
    assert edit == {
        "kind": "silenced",
        "time": pytest.approx(12, abs=0.06),
        "length": pytest.approx(length_s, abs=0.1),
        "shift_ms": 0,
    }
    old, new = load("level.json"), repaired()
    assert new["tempo"] == old["tempo"]
    assert times(new) == {id: time for id, time in times(old).items() if not 11.95 < time < 11.98 + length_s}
    assert not [onset for onset in new["analysis"]["onsets"] if 12.05 < onset["time"] < 11.95 + length_s]


@pytest.mark.parametrize("length_s", [BEAT_S, 3])
def test_a_foreign_passage_is_named_and_its_events_cannot_be_placed(either_form, length_s):
    run("rp-place", "level.json", "--time", 12.25, "--type", "cue", "-o", "level.json")
    write(read(to_s=12), read("other.wav", 5, 5 + length_s), read(from_s=12 + length_s))
    [edit] = only_finding("audio-edited")["edits"]
    assert (edit["kind"], edit["time"]) == ("replaced", pytest.approx(12, abs=0.15))
    old, aside = times(load("level.json")), times(repaired(code=1), "aside")
    assert aside and all(11.8 < old[id] < 12.2 + length_s for id in aside)
    assert "aside" not in run("rp-respeed", "level.json", "--audio", "new.wav", "--drop", "all").json


@pytest.mark.parametrize(
    "effects",
    ["fade t 10", "fade l 10", "fade h 0 -0 10", "lowpass 500", "sinc -1500", "pitch 200", "pitch -200"],
)
def test_the_same_performance_passes_and_nothing_moves(either_form, effects):
    sox(*effects.split())
    assert findings(code=0) == []
    assert times(repaired()) == times(load("level.json"))


def test_a_muted_opening_is_no_fade(either_form):
    sox("trim", 3, "pad", 3)
    [edit] = only_finding("audio-edited")["edits"]
    assert (edit["kind"], edit["time"], edit["length"]) == ("silenced", 0, pytest.approx(3, abs=0.1))


def test_an_added_layer_passes(either_form):
    write(read() + tune(1))
    assert findings(code=0) == []


def test_an_instrumental_mix_passes_and_an_event_that_lost_its_sound_is_then_seen():
    beep_s, song = 16.04, read()
    clock = np.arange(RATE // 10) / RATE
    song[round(beep_s * RATE) :][: len(clock)] += (
        12000 * np.sin(2 * np.pi * 1500 * clock) * np.exp(-30 * clock)
    )
    write(song + tune(1), name="vocal.wav")
    sh(f"rp-beats vocal.wav | rp-place --type block --time {beep_s} --id beep -o level.json --overwrite")
    shutil.copy("song.wav", "new.wav")
    assert findings(code=0) == []
    save("level.json", repaired())
    assert only_finding("off-music")["event"] == "beep"


def test_the_same_rhythm_at_other_pitches_is_another_song():
    write(read() * np.sin(2 * np.pi * 233 / RATE * np.arange(SONG_S * RATE)))
    only_finding("audio-different")
    document = load("level.json")
    document["analysis"]["fingerprint"] = first_form(document["analysis"]["fingerprint"])
    save("level.json", document)
    only_finding("audio-different")  # the old song is still there to give the harmony


def test_a_change_of_key_in_one_section_passes():
    sox("trim", 20, "pitch", 200)
    write(read(to_s=20), read("new.wav"))
    assert findings(code=0) == []


def assert_follows(old_s, new_s, within_s):
    old, new = load("level.json"), repaired()
    assert times(new) == pytest.approx(
        {id: np.interp(time, old_s, new_s) for id, time in times(old).items()}, abs=within_s
    )
    assert [(event["anchor"], event["beat"]) for event in new["events"]] == [
        (event["anchor"], event["beat"]) for event in old["events"]
    ]
    run("rp-validate", stdin=new)
    return new


@pytest.mark.parametrize("effect, from_s, to_s, speed", [("speed", 20, 30, 1.03), ("tempo", 10, 18, 0.92)])
def test_a_section_at_another_tempo_is_followed(either_form, effect, from_s, to_s, speed):
    sox("trim", from_s, f"={to_s}", effect, speed, "rate", RATE)
    write(read(to_s=from_s), read("new.wav"), read(from_s=to_s))
    found = only_finding("audio-stretched")
    [stretch] = found["stretches"]
    assert (found["time"], stretch["speed"]) == (
        pytest.approx(from_s, abs=0.15),
        pytest.approx(speed, abs=0.002),
    )
    gain_s = (to_s - from_s) * (1 / speed - 1)
    new = assert_follows([0, from_s, to_s, 40], [0, from_s, to_s + gain_s, 40 + gain_s], 0.01)
    assert len(new["tempo"]) <= 3


def test_a_ritardando_is_followed(either_form):
    old_s = np.linspace(0, SONG_S, 1000)
    new_s = old_s + 0.01 * np.maximum(0, old_s - 20) ** 2
    places = RATE * np.interp(np.arange(int(new_s[-1] * RATE)) / RATE, new_s, old_s)
    write(np.interp(places, np.arange(SONG_S * RATE), read()))
    only_finding("audio-stretched")
    assert_follows(old_s, new_s, 0.008)


@pytest.mark.parametrize("speed", [0.55, 1.9])
def test_a_great_change_of_speed_and_pitch_is_followed(speed):
    sox("speed", speed, "rate", RATE)
    assert only_finding("audio-stretched")["speed"] == pytest.approx(speed, abs=0.001)


@pytest.mark.parametrize("at_s, length_s", [(1.2, 0.3), (15, 0.018)])
def test_an_early_or_tiny_cut_is_no_shift_or_stretch(either_form, at_s, length_s):
    run("rp-place", "level.json", "--time", 0.8, "--type", "cue", "--id", "early", "-o", "level.json")
    sox("trim", 0, at_s, length_s)
    [edit] = only_finding("audio-edited")["edits"]
    assert (edit["time"], edit["length"]) == (
        pytest.approx(at_s, abs=0.1),
        pytest.approx(length_s, abs=0.001),
    )
    assert times(repaired())["early"] == pytest.approx(0.8, abs=0.002)


def test_events_among_bars_that_sound_the_same_are_not_moved_on_a_guess():
    bar = read(from_s=8, to_s=8 + 4 * BEAT_S)
    write(read(to_s=8), *[bar] * 5, read(from_s=8 + 4 * BEAT_S), name="song.wav")
    sh("rp-beats song.wav | rp-place --type cue --time 1 --every 2 -o level.json --overwrite")
    write(read(to_s=8), *[bar] * 4, read(from_s=8 + 20 * BEAT_S, to_s=60))
    result = run("rp-respeed", "level.json", "--audio", "new.wav", code=1)
    assert "does not tell where" in result.err
    kept = times(result.json)
    for id, time in times(load("level.json")).items():
        if 8.2 < time < 17.2:
            assert id not in kept
        elif not 7 < time < 18.5:
            assert kept[id] == pytest.approx(time - 4 * BEAT_S * (time > 8), abs=0.002)


def test_no_advice_turns_another_song_into_a_pass():
    shutil.copy("other.wav", "song.wav")
    [found] = run("rp-validate", "level.json", "--format", "json", code=1).json["findings"]
    assert (found["check"], found["fix"]) == ("audio-different", "git restore -- song.wav")
    before = Path("level.json").read_bytes()
    for words in (["rp-respeed", "--audio", "song.wav"], ["rp-beats"], ["rp-export", "--format", "csv"]):
        assert "--force" not in refused(*words, "level.json")
    assert Path("level.json").read_bytes() == before


def test_the_released_fingerprint_is_the_first_form_of_todays():
    release = Path(__file__).parent / "release"
    today = run("rp-beats", release / "song.ogg").json["analysis"]["fingerprint"]
    assert first_form(today) == load(release / "level.json")["analysis"]["fingerprint"]


def test_a_layer_over_one_section_passes():
    layer = tune(2) * 1.5
    layer[: 10 * RATE] = layer[22 * RATE :] = 0
    write(read() + layer)
    assert findings(code=0) == []


def test_a_song_that_fades_out_long_before_its_file_ends_has_lost_music():
    sox("fade", "l", 0, 15, 8, "pad", 0, 15)
    assert only_finding("audio-edited")["edits"][0]["kind"] == "silenced"


def test_notes_played_anew_in_a_ritardando_keep_their_events():
    def play(starts_s, name):
        song, clock = np.zeros(40 * RATE), np.arange(RATE) / RATE
        for start_s, semitone in zip(starts_s, np.random.default_rng(3).integers(0, 24, 99), strict=False):
            hz = 220 * 2 ** (semitone / 12)
            note = sum(np.sin(2 * np.pi * k * hz * clock) / k for k in range(1, 6)) * np.exp(-6 * clock)
            song[round(start_s * RATE) :][:RATE] += 6000 * note
        write(song[: round((starts_s[-1] + 1) * RATE)], name=name)

    old_s = 0.5 + np.arange(96) / 4
    new_s = old_s + 0.025 * np.maximum(0, old_s - 16) ** 2
    play(old_s, "song.wav")
    play(new_s, "new.wav")
    sh("rp-beats song.wav --bpm 120 --offset 0.5 | rp-place --beat 0 --every 1 --count 48 > level.json")
    assert_follows(old_s, new_s, 0.01)


def test_a_repeated_passage_is_named_and_its_events_are_offered():
    start_s, length_s = 0.75 + 16 * BEAT_S, 16 * BEAT_S
    sh(f"sox song.wav a.wav trim 0 {start_s + length_s}; sox song.wav b.wav trim {start_s}")
    run("sox", "a.wav", "b.wav", "new.wav")
    result = run("rp-respeed", "level.json", "--audio", "new.wav", "-o", "new.json")
    assert "left empty" in result.err and "--restore repeats" in result.err and "lost" not in result.err
    offered = load("new.json")["aside"]
    originals = {event["id"]: event for event in load("level.json")["events"]}
    assert len(offered) > 3
    for event in offered:
        original = originals[event["repeats"]]
        assert event["type"] == original["type"] and abs(event["time"] - original["time"] - length_s) < 0.005
    run("rp-respeed", "new.json", "--restore", "repeats", "-o", "new.json")
    assert len(load("new.json")["events"]) == len(originals) + len(offered)
    run("rp-validate", "--strict", "new.json")
