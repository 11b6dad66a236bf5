import itertools
import wave
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLES, level, load, needs, refused, run, save, sh, survives_faults

RATE = 22050
DRIVE = SAMPLES / "drive.ogg"


def write(name, samples, rate=RATE):
    with wave.open(name, "wb") as out:
        out.setparams((1, 2, rate, 0, "NONE", ""))
        out.writeframes((np.clip(samples, -1, 1) * 32000).astype("<i2").tobytes())
    return name


def beat_times(bpms, first=0.25):
    return first + np.concatenate([[0], np.cumsum(60 / np.asarray(bpms, float))])


def tone(hz, decay_s, gain=0.5):
    t = np.arange(RATE // 4) / RATE
    return gain * np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s)


def mix(name, hits):
    samples = np.zeros(round((max(time for time, _ in hits) + 0.3) * RATE))
    for time, sound in hits:
        start = round(time * RATE)
        samples[start : start + len(sound)] += sound
    return write(name, samples)


def clicks(times, meter=0, pick_up=0):
    plain, accent = tone(1000, 0.01), tone(1500, 0.01, 0.8)
    sounds = [accent if meter and i % meter == pick_up else plain for i in range(len(times))]
    return mix("clicks.wav", list(zip(times, sounds, strict=True)))


def drums(times, rest=range(0), jitter_s=0.0, meter=4):
    """A rock beat over a bass note that changes with each bar."""
    rng = np.random.default_rng(1)
    t = np.arange(RATE // 4) / RATE
    kick = 0.6 * np.sin(2 * np.pi * (50 * t + 2 * (1 - np.exp(-t / 0.03)))) * np.exp(-t / 0.06)
    snare = 0.3 * rng.uniform(-1, 1, len(t)) * np.exp(-t / 0.05) + tone(190, 0.04, 0.2)
    hat = 0.08 * np.diff(rng.uniform(-1, 1, len(t) + 1)) * np.exp(-t / 0.015)
    hits = []
    for i, (time, following) in enumerate(itertools.pairwise(times)):
        if i not in rest:
            note = tone([110, 147, 131, 165][i // meter % 4], 0.08, 0.2)
            hits.append(
                (
                    time + rng.normal() * jitter_s,
                    (snare if (i % meter % 2 or i % meter == meter - 1) else kick) + hat + note,
                )
            )
            hits.append(((time + following) / 2 + rng.normal() * jitter_s, hat))
    return mix("drums.wav", hits)


def beats(*words):
    rows = np.array(
        [line.split("\t") for line in run("rp-beats", "--format", "beats", *words).out.splitlines()]
    )
    return rows[:, 0].astype(float), rows[:, 1].astype(int)


def tempo(*words):
    return run("rp-beats", *words).json["tempo"]


def worst_error_ms(found, truth):
    return 1000 * max(abs(found - time).min() for time in truth)


@pytest.mark.parametrize("bpm", [45, 90, 120, 120.02, 133.33, 174, 230])
def test_a_click_track_gives_its_own_tempo(bpm):
    (segment,) = tempo(clicks(beat_times([bpm] * int(bpm / 2), first=0.137)))
    assert segment == {"beat": 0, "time": pytest.approx(0.137, abs=0.001), "bpm": bpm, "meter": 4}


def test_beats_run_from_the_first_sound_to_the_last():
    for first in (0, 5.1):
        truth = beat_times([100] * 12, first)
        assert beats(clicks(truth))[0] == pytest.approx(truth, abs=0.001)


@pytest.mark.parametrize("meter", [2, 3, 4, 5, 7])
def test_meter_and_pick_up(meter):
    truth = beat_times([132] * 42)
    (segment,) = tempo(clicks(truth, meter, pick_up=1))
    assert (segment["meter"], segment["time"]) == (meter, pytest.approx(truth[1], abs=0.001))
    assert list(beats("clicks.wav")[1][:3]) == [meter, 1, 2]


@pytest.mark.parametrize("meter", [3, 4, 5, 7])
def test_the_meter_of_a_band(meter):
    assert tempo(drums(beat_times([126] * 64), meter=meter)) == [
        {"beat": 0, "time": pytest.approx(0.25, abs=0.002), "bpm": 126, "meter": meter}
    ]


def test_bare_chords_have_bars_and_their_slow_passage_does_not_bend_the_grid():
    t = np.arange(RATE // 2) / RATE
    hits = []
    for i, time in enumerate(beat_times([120] * 127)):
        chord = sum(np.sin(2 * np.pi * [220, 294, 262, 330][i // 4 % 4] * k * t) / k for k in (1, 2, 3, 5))
        if 48 <= i < 88:
            hits.append((time + 0.02, 0.2 * chord * np.sin(2 * np.pi * t) ** 2 * np.exp(-6 * t)))
        else:
            hits.append((time, 0.3 * chord * np.exp(-14 * t)))
    hits.append((time + 0.5, 0 * t[:1]))
    assert [(s["bpm"], s["time"]) for s in tempo(mix("pads.wav", hits))] == [
        (120, pytest.approx(0.25, abs=0.002))
    ]


@pytest.mark.parametrize("play", [clicks, drums])
def test_steps_in_tempo_get_a_segment_each(play):
    found = tempo(play(beat_times([120] * 40 + [132] * 40 + [112] * 40)))
    assert [(s["beat"], s["bpm"]) for s in found] == [(0, 120), (40, 132), (80, 112)]


def test_a_ramp_is_followed_with_few_segments():
    truth = beat_times([110] * 32 + list(np.linspace(110, 130, 32)) + [130] * 32)
    assert worst_error_ms(beats(drums(truth))[0], truth[:-1]) < 6
    assert len(tempo("drums.wav")) <= 12


def test_a_live_band_is_followed():
    truth = beat_times(118 + 4 * np.sin(np.arange(80) / 9))
    assert worst_error_ms(beats(drums(truth, jitter_s=0.003))[0], truth[:-1]) < 15


def test_loose_playing_to_a_click_is_one_segment():
    (segment,) = tempo(drums(beat_times([118] * 128), jitter_s=0.008))
    assert segment["bpm"] == pytest.approx(118, abs=0.02)


def test_a_break_does_not_bend_the_grid_but_lowers_its_confidence():
    truth = beat_times([123.4] * 112)
    found = run("rp-beats", drums(truth, rest=range(48, 80))).json
    assert [s["bpm"] for s in found["tempo"]] == [123.4]
    before, during = (
        next(p["confidence"] for p in found["analysis"]["passages"] if p["end"] > truth[beat])
        for beat in (20, 60)
    )
    assert during < 0.3 and before > 0.7


def test_a_loop_that_is_cut_off_the_beat_starts_the_grid_anew_each_time():
    truth = beat_times(([128] * 47 + [128 / 1.3]) * 5)
    found = beats(drums(truth))[0]
    assert np.mean([abs(found - time).min() < 0.01 for time in truth]) > 0.9


def test_the_fugue():
    assert tempo(SAMPLES / "fugue.ogg") == [
        {"beat": 0, "time": pytest.approx(0.329054, abs=0.002), "bpm": 78, "meter": 4}
    ]


@needs("sox")
def test_the_opening_of_the_fugue_alone():
    sh(f"sox '{SAMPLES}/fugue.ogg' opening.wav trim 0 25")
    (segment,) = tempo("opening.wav")
    assert (segment["bpm"], segment["time"]) == (78, pytest.approx(0.329054, abs=0.002))


def test_a_song_with_drums_has_its_grid_sections_and_onsets():
    result = run("rp-beats", DRIVE)
    analysis = result.json["analysis"]
    assert result.json["tempo"] == [
        {"beat": 0, "time": pytest.approx(0.25, abs=0.002), "bpm": 128, "meter": 4}
    ]
    assert result.err == "" and analysis["confidence"] > 0.7
    assert analysis["candidates"][0]["bpm"] == 128 and len(analysis["candidates"]) > 1

    intro, verse, chorus, pause, again, *_ = sections = analysis["sections"]
    assert [s["start"] for s in sections[1:5]] == pytest.approx([7.75, 22.75, 37.75, 52.75], abs=0.01)
    assert chorus["label"] == again["label"] != verse["label"]
    assert chorus["energy"] > verse["energy"] > max(pause["energy"], intro["energy"])

    sixteenths = np.array([(o["time"] - 0.25) * 128 / 15 for o in analysis["onsets"]])
    assert len(sixteenths) > 250 and np.mean(abs(sixteenths - sixteenths.round()) * 15 / 128 < 0.01) > 0.9


def test_onsets_have_strength_band_and_sustain():
    t = np.arange(RATE) / RATE
    held = 0.3 * np.sin(2 * np.pi * 660 * t) * np.minimum((1 - t) * 10, 1)
    hits = [(0.5, tone(70, 0.04)), (1.2, tone(5000, 0.02)), (2, held), (3.5, tone(5000, 0.02, 0.03))]
    found = run("rp-beats", "--bpm", 0, mix("hits.wav", hits)).json
    onsets = found["analysis"]["onsets"]
    assert "tempo" not in found
    assert [o["time"] for o in onsets] == pytest.approx([time for time, _ in hits], abs=0.002)
    assert [o["band"] for o in onsets] == ["low", "high", "middle", "high"]
    assert [o.get("sustain", 0) for o in onsets] == pytest.approx([0, 0, 1, 0], abs=0.1)
    assert onsets[3]["strength"] < onsets[1]["strength"]


@needs("sox")
def test_the_sample_rate_makes_no_difference():
    sh(f"sox '{DRIVE}' mono.wav trim 0 30 remix - gain -3")
    for rate in (16000, 48000, 96000):
        sh(f"sox mono.wav -r {rate} other.wav")
        (segment,) = tempo("other.wav")
        assert (segment["bpm"], segment["time"]) == (128, pytest.approx(0.25, abs=0.002))


def no_pulse():
    t = np.arange(10 * RATE) / RATE
    rng = np.random.default_rng(2)
    rain = np.convolve(rng.random(len(t)) < 3 / RATE, tone(2000, 0.005)[:500], "same")
    noise = 0.2 * rng.normal(size=len(t))
    return {
        "silence": 0 * t,
        "noise": noise,
        "tone": np.sin(2764 * t),
        "buzz": 55 * t % 1 - 0.5,
        "rain": rain,
    }


@pytest.mark.parametrize("name", ["silence", "noise", "tone", "buzz", "rain"])
def test_no_pulse_is_refused_unless_the_tempo_is_given(name):
    message = refused("rp-beats", write("sound.wav", no_pulse()[name]))
    assert "sound.wav" in message and "--bpm" in message
    assert tempo("sound.wav", "--bpm", 97.5, "--offset", 1) == [
        {"beat": 0, "time": 1, "bpm": 97.5, "meter": 4}
    ]
    assert [s["bpm"] for s in tempo("sound.wav", "--bpm", 97.5)] == [97.5]


def test_a_range_that_no_reading_reaches_is_named():
    assert "900 to 1000" in refused(
        "rp-beats", drums(beat_times([120] * 16)), "--min-bpm", 900, "--max-bpm", 1000
    )


def test_a_sound_of_one_sample():
    assert "--bpm" in refused("rp-beats", write("tiny.wav", [0.5]))
    assert tempo("tiny.wav", "--bpm", 10)[0]["bpm"] == 10


@pytest.mark.parametrize(
    ("options", "bpm", "time", "meter"),
    [
        ("--bpm 120", 120, 0.75, 4),
        ("--offset 2.26", 120, 2.26, 4),
        ("--offset -3.25", 120, -3.25, 4),
        ("--bpm 100 --offset 0.1 --meter 3", 100, 0.1, 3),
        ("--move-downbeat 1", 120, 1.25, 4),
        ("--move-downbeat -1", 120, 0.25, 4),
        ("--double --meter 8", 240, 0.75, 8),
        ("--half --meter 2", 60, 0.75, 2),
        ("--max-bpm 80 --meter 2", 60, 0.75, 2),
    ],
)
def test_what_the_designer_says_holds(options, bpm, time, meter):
    first = tempo(clicks(beat_times([120] * 96), 4, pick_up=1), *options.split())[0]
    beat_0_s = first["time"] - first["beat"] * 60 / bpm
    assert (first["bpm"], beat_0_s, first["meter"]) == (bpm, pytest.approx(time, abs=0.001), meter)
    assert first["beat"] == 0


def test_off_beat_and_taps():
    truth = beat_times([120] * 32)
    drums(truth)
    assert worst_error_ms(beats("drums.wav", "--off-beat")[0], truth[:-2] + 0.25) < 2
    for taps, expected in (("4.3 5.2 6.28 7.24", truth[2:-2:2]), ("4.52 5.0 5.47 6.03", truth[:-2] + 0.25)):
        Path("taps.txt").write_text(taps.replace(" ", "\n"))
        found = beats("drums.wav", "--taps", "taps.txt")[0]
        assert worst_error_ms(found, expected) < 2 and abs(len(found) - len(expected)) <= 2


def test_taps_on_the_backbeat_choose_it():
    truth = beat_times([120] * 32)
    Path("taps.txt").write_text("4.77\n5.73\n6.75\n7.78\n")
    assert worst_error_ms(beats(drums(truth), "--taps", "taps.txt")[0], truth[1:-2:2]) < 2


def test_taps_past_the_end_are_refused():
    Path("taps.txt").write_text("60\n61\n62\n63\n")
    assert "taps" in refused("rp-beats", clicks(beat_times([120] * 8)), "--taps", "taps.txt")


def test_doubt_is_remarked_and_can_fail_a_build():
    clicks(beat_times([120] * 32))
    assert run("rp-beats", "clicks.wav", "--min-confidence", 0.8).err == ""
    assert "confidence" in run("rp-beats", "clicks.wav", "--bpm", 107).err
    assert "confidence" in run("rp-beats", "clicks.wav", "--bpm", 107, "--offset", 0).err
    result = run("rp-beats", "clicks.wav", "--bpm", 107, "--min-confidence", 0.5, "-o", "level.json", code=1)
    assert "--min-confidence" in result.err and not Path("level.json").exists()


@pytest.mark.parametrize(("option", "bpms"), [("--half", [55, 110]), ("--double", [220, 110])])
def test_a_corrected_tempo_leads_the_candidates_and_is_not_doubted(option, bpms):
    result = run("rp-beats", drums(beat_times([110] * 32)), option)
    assert [c["bpm"] for c in result.json["analysis"]["candidates"][:2]] == bpms
    assert "the tempo may be" not in result.err


def test_text_summary():
    text = run("rp-beats", "--format", "text", clicks(beat_times([120] * 24 + [140] * 24), 3)).out
    assert "120.0 to 140.0 BPM, in 2 segments" in text and "3 beats a bar" in text


def test_on_a_level_events_keep_their_times():
    clicks(beat_times([120] * 16, first=0.5))
    event = {"id": "a", "type": "block", "beat": 5, "x-note": "mine"}
    save("level.json", level(event, bpm=100, audio={"path": "clicks.wav"}, analysis={"x-by": "me"}))
    run("rp-beats", "level.json", "-o", "level.json")
    found = load("level.json")
    (block,) = found["events"]
    assert (block["time"], block["beat"], block["x-note"]) == (3, pytest.approx(5, abs=0.002), "mine")
    assert found["analysis"]["x-by"] == "me" and len(found["audio"]["sha256"]) == 64
    assert run("rp-beats", "level.json").json == found


@pytest.mark.parametrize(
    ("options", "late_s", "beat"),
    [
        ("", 0.005, 8),
        ("--half", 0.005, 4),
        ("--bpm 60", -0.005, 4),
        ("--double", 0.005, 16),
        ("", 0.03, 8.06),
    ],
)
def test_a_level_keeps_its_own_grid_where_that_fits(options, late_s, beat):
    clicks(beat_times([120] * 24), 4)
    own = level({"id": "a", "type": "block", "beat": 8}, audio={"path": "clicks.wav"})
    own["tempo"] = [{"beat": 0, "time": 0.25 + late_s, "bpm": 120}]
    (block,) = run("rp-beats", *options.split(), stdin=own).json["events"]
    assert block["beat"] == pytest.approx(beat, abs=0.002 if beat % 1 else 0)


@pytest.mark.parametrize(
    ("steps", "bpm", "time", "meter"),
    [
        (["--half"], 60, 0.75, 3),
        (["--half", "--half"], 30, 0.75, 3),
        (["--half", "--double"], 120, 0.75, 3),
        (["--half", "--move-downbeat 1"], 60, 1.75, 3),
        (["--double --meter 6", "--off-beat"], 240, 0.875, 6),
        (["--move-downbeat 1", "--move-downbeat -2"], 120, 0.25, 3),
    ],
)
def test_corrections_of_a_level_follow_one_another(steps, bpm, time, meter):
    found = run("rp-beats", clicks(beat_times([120] * 16)), "--meter", 3, "--offset", 0.75).json
    for step in steps:
        found = run("rp-beats", *step.split(), stdin=found).json
    assert found["tempo"] == [{"beat": 0, "time": time, "bpm": bpm, "meter": meter}]


def test_a_correction_keeps_the_changes_of_a_level_but_not_its_pauses():
    own = level(audio={"path": clicks(beat_times([120] * 24))})
    own["tempo"] = [{"beat": 0, "time": 0.25, "bpm": 100}, {"beat": 6, "bpm": 90, "meter": 3}]
    found = run("rp-beats", "--double", stdin=own).json["tempo"]
    assert [(s["beat"], s["bpm"], s["meter"]) for s in found] == [(0, 200, 4), (12, 180, 3)]
    own["tempo"][1]["stop"] = 1
    assert [s["bpm"] for s in run("rp-beats", "--double", stdin=own).json["tempo"]] == [240]


def test_a_level_whose_audio_changed_or_went_is_refused():
    run("rp-beats", drums(beat_times([120] * 24)), "-o", "level.json")
    drums(beat_times([120] * 24, first=0.3))
    assert "rp-respeed" in refused("rp-beats", "level.json")
    Path("drums.wav").unlink()
    assert "--audio" in refused("rp-beats", "level.json")
    assert "--audio" in refused("rp-beats", stdin=level())


def test_pipes_paths_and_threads():
    sound = Path(clicks(beat_times([120] * 8))).read_bytes()
    assert "path" not in run("rp-beats", stdin=sound).json["audio"]
    piped = run("rp-beats", "--audio-path", "clicks.wav", stdin=sound, env={"RP_THREADS": "1"})
    assert piped.raw == run("rp-beats", "clicks.wav", env={"RP_THREADS": "4"}).raw
    Path("levels").mkdir()
    run("rp-beats", "clicks.wav", "-o", "levels/a.json")
    assert load("levels/a.json")["audio"]["path"] == "../clicks.wav"
    assert "is a song" in refused("rp-beats", "clicks.wav", "-o", "clicks.wav")


@pytest.mark.parametrize(
    "options",
    [
        "--bpm 1e-9",
        "--bpm -1",
        "--half --double",
        "--min-bpm 130 --max-bpm 120",
        "--bpm 0 --format beats",
        "--meter 0",
    ],
)
def test_misuse(options):
    assert options.split()[0] in refused("rp-beats", DRIVE, *options.split())


def test_every_allocation_and_write_may_fail():
    Path("taps.txt").write_text("0.25\n0.75\n1.25\n1.75\n")
    survives_faults(
        ["rp-beats", drums(beat_times([120] * 8)), "--taps", "taps.txt", "--half", "-o", "out"], "out"
    )
