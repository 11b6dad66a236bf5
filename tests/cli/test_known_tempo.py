"""What the composer knows: rp-beats --tempo-from, and pins."""

import struct
import wave
from pathlib import Path

import numpy as np
import pytest
from harness import level, load, refused, run, save, sh, survives_faults

RATE = 22050
LEAD_S = 1.6
RAMP = [110] * 16 + list(np.linspace(110, 132, 24)) + [132] * 20
PITCHES = np.random.default_rng(1).integers(66, 90, len(RAMP))


def times(bpms, first=0.0):
    return first + np.concatenate([[0], np.cumsum(60 / np.array(bpms))])[:-1]


def record(name, beats_s):
    """A plucked note on each beat, and a low drum on every fourth."""
    samples, t = np.zeros(int((beats_s[-1] + 1) * RATE)), np.arange(RATE // 3) / RATE
    for i, (time_s, pitch) in enumerate(zip(beats_s, PITCHES, strict=False)):
        note = 0.3 * np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * t) * np.exp(-t * 15)
        drum = 0.5 * np.sin(2 * np.pi * 70 * t) * np.exp(-t * 20) * (i % 4 == 0)
        samples[round(time_s * RATE) :][: len(t)] += note + drum
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def midi(bpms, notes=True):
    track = b""
    for bpm, pitch in zip(bpms, PITCHES, strict=False):
        track += b"\0\xff\x51\3" + round(60e6 / bpm).to_bytes(3, "big")
        track += bytes([0, 0x90, pitch, 90, 96, 0x80, pitch, 0]) if notes else b"\x60\xff\1\0"
    track += b"\0\xff\x2f\0"
    header = b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", len(track))
    Path("a.mid").write_bytes(header + track)
    return "a.mid"


def listed(*words):
    return np.loadtxt(run("rp-beats", *words, "--format", "beats").out.splitlines())


def beat_times(document, beats):
    events = [{"type": "cue", "beat": beat} for beat in beats]
    return [e["time"] for e in run("rp-respeed", stdin={**document, "events": events}).json["events"]]


@pytest.mark.parametrize("notes", [True, False])
@pytest.mark.parametrize("bpms", [RAMP, [120] * 48], ids=["ramp", "steady"])
def test_a_midi_map_is_placed_within_3_ms(bpms, notes):
    record("a.wav", times(bpms, LEAD_S))
    run("rp-beats", "a.wav", "--tempo-from", midi(bpms, notes), "-o", "a.json")
    assert load("a.json")["events"] == []
    assert beat_times(load("a.json"), range(len(bpms))) == pytest.approx(times(bpms, LEAD_S), abs=0.003)
    assert "tempo-drift" not in run("rp-validate", "a.json").out


def test_pitches_place_a_steady_song_whose_start_is_cut():
    record("whole.wav", times([120] * 60, 0.5))
    sh("sox whole.wav a.wav trim 3.9")
    found = run("rp-beats", "a.wav", "--tempo-from", midi([120] * 60)).json
    assert beat_times(found, [8]) == pytest.approx([0.6], abs=0.003)


@pytest.mark.parametrize("shift_s", [0, -1.1])
@pytest.mark.parametrize("row", ["{:.6f}\t{}\n", "{:.4f}\r\n"])
def test_a_beat_list_is_placed(shift_s, row):
    truth = times(RAMP, LEAD_S)
    record("a.wav", truth)
    Path("a.txt").write_text("".join(row.format(t + shift_s, i % 4 + 1) for i, t in enumerate(truth)))
    found = listed("a.wav", "--tempo-from", "a.txt")
    assert found[: len(truth), 0] == pytest.approx(truth, abs=0.003 if shift_s else 0.001)
    assert list(found[:5, 1]) == [1, 2, 3, 4, 1]


@pytest.mark.parametrize("bpms", [[110] * 60, [120] * 30 + [126] * 30, [bpm * 1.004 for bpm in RAMP]])
def test_another_map_is_refused(bpms):
    record("a.wav", times([120] * 60 if bpms[0] == 120 else RAMP, LEAD_S))
    assert "does not fit" in refused("rp-beats", "a.wav", "--tempo-from", midi(bpms, notes=False))


def test_what_has_no_map_is_refused():
    record("a.wav", times([120] * 8))
    Path("labels.txt").write_text("1.0\t1.0\tcue\n")
    assert "labels.txt: has no tempo map" in refused("rp-beats", "a.wav", "--tempo-from", "labels.txt")
    assert "contradict" in refused("rp-beats", "a.wav", "--tempo-from", midi([120]), "--half")


@pytest.mark.parametrize("offset_s", [0, -0.21])
def test_validate_finds_a_map_that_is_many_beats_away(offset_s):
    record("a.wav", times(RAMP, LEAD_S))
    sh(f"rp-import {midi(RAMP, notes=False)} --audio a.wav | rp-respeed --offset {offset_s} -o a.json")
    [found] = [
        found
        for found in run("rp-validate", "a.json", "--format", "json", code=1).json["findings"]
        if found["check"] == "tempo-drift"
    ]
    sh(found["fix"])
    assert beat_times(load("a.json"), range(len(RAMP))) == pytest.approx(times(RAMP, LEAD_S), abs=0.005)


STEPS = [{"beat": 0, "time": 1, "bpm": 120, "meter": 4}, {"beat": 16, "bpm": 60}, {"beat": 24, "bpm": 120}]
PROBES = [-4, 0, 8, 16, 20, 24, 32]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--pin 8=5.5", [-1.25, 1, 5.5, 9, 13, 17, 21]),
        ("--pin 5:1=0:10", [-1.25, 1, 5.5, 10, 13.5, 17, 21]),
        ("--pin 32=22", [-1, 1, 5, 9, 13, 17, 22]),
        ("--pin 24=26 --pin 16=18", [-3.25, 1, 9.5, 18, 22, 26, 30]),
        ("--pin=-2=0.5", [-0.5, 1, 5, 9, 13, 17, 21]),
        ("--unpin 16", [1 - 8 / 3, 1, 1 + 16 / 3, 1 + 32 / 3, 1 + 40 / 3, 17, 21]),
        ("--unpin 10..30", [-1, 1, 5, 9, 11, 13, 17]),
    ],
)
def test_pins_bend_the_map_between_their_neighbours(options, expected):
    save("a.json", level({"type": "block", "beat": 20}, tempo=STEPS))
    for tool, time_s in ("rp-beats", 13), ("rp-respeed", expected[4]):
        bent = run(tool, "a.json", *options.split()).json
        assert beat_times(bent, PROBES) == pytest.approx(expected, abs=1e-5)
        assert bent["events"][0]["time"] == pytest.approx(time_s, abs=1e-5)


def test_a_pin_leaves_pauses_their_length():
    tempo = [STEPS[0], {"beat": 4, "bpm": 120, "stop": 1}]
    bent = run("rp-beats", "--pin", "8=7", stdin=level(tempo=tempo)).json
    assert bent["tempo"][1]["stop"] == 1 and beat_times(bent, [4, 6, 8]) == [3, 5.5, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--pin 8=9.5", "beat 8 (3:1) at 9.5 s would not come before beat 16"),
        ("--pin 8=5 --pin 8=6", "two times"),
        ("--pin 8", "POSITION=SECONDS"),
        ("--pin 8=4b", "expected seconds"),
        ("--unpin 8", "no change of tempo is at beat 8"),
    ],
)
def test_bad_pins(options, message):
    assert message in refused("rp-beats", *options.split(), stdin=level(tempo=STEPS))


def test_pins_survive_a_lack_of_memory():
    survives_faults(["rp-beats", save("a.json", level(tempo=STEPS)), "--unpin=16", "--pin=-3=0"], most=40)
