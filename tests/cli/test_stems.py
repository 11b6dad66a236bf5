"""Stems, and MIDI that serves as stems."""

import wave
from collections import Counter

import pytest
from harness import load, needs, refused, run, sh

np = pytest.importorskip("numpy")

RATE = 22050
BARS = 32
PITCHES = [60 + 3 * abs(bar % 8 - 4) for bar in range(BARS)]


def write(name, samples):
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 30000).astype("<i2").tobytes())


def record():
    """At 120 BPM: a drum on each beat, a soft tune on beat 1.5 and a low note on beat 3.5 of each bar."""
    tracks = {role: np.zeros(RATE * (2 * BARS + 1)) for role in ("drums", "lead", "bass")}
    time = np.arange(int(0.7 * RATE)) / RATE
    held = np.minimum(1, np.minimum(time / 0.004, (0.7 - time) / 0.03))
    stroke = 0.5 * np.random.default_rng(1).uniform(-1, 1, len(time)) * np.exp(-time / 0.02)
    for bar, pitch in enumerate(PITCHES):
        lead = 0.1 * held * np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time)
        bass = 0.3 * held * (np.sin(2 * np.pi * 65 * time) + 0.3 * np.sin(2 * np.pi * 130 * time))
        for role, beat, sound in (
            ("lead", 0.5, lead),
            ("bass", 2.5, bass),
            *(("drums", b, stroke) for b in range(4)),
        ):
            start = int((4 * bar + beat) / 2 * RATE)
            tracks[role][start : start + len(time)] += sound
    for role, samples in tracks.items():
        write(f"{role}.wav", samples)
    write("song.wav", sum(tracks.values()))
    return tracks


def score():
    def track(name, channel, notes):
        body, now = b"\0\xff\x03" + bytes([len(name)]) + name.encode(), 0
        for beat, beats, pitch in notes:
            start, end = int(8 * beat), int(8 * (beat + beats))
            body += bytes([start - now, 0x90 + channel, pitch, 100, end - start, 0x80 + channel, pitch, 0])
            now = end
        return body

    markers = b"".join(
        bytes([0 if i == 0 else 0x81, *([] if i == 0 else [0x40]), 0xFF, 6, len(text)]) + text
        for i, text in enumerate([b"Verse 1", b"Drop", b"verse 2", b"Outro"])
    )
    tracks = [
        markers,
        track("Flute", 0, [(4 * bar + 0.5, 1.5, pitch) for bar, pitch in enumerate(PITCHES)]),
        track("Cello", 1, [(4 * bar + 2.5, 1.5, 36) for bar in range(BARS)]),
        track("Kit", 9, [(beat, 0.25, 38) for beat in range(4 * BARS)]),
    ]
    chunks = (b"MTrk" + (len(body) + 4).to_bytes(4, "big") + body + b"\0\xff\x2f\0" for body in tracks)
    with open("song.mid", "wb") as file:
        file.write(b"MThd\0\0\0\6\0\1\0\4\0\x08" + b"".join(chunks))


def assert_moves_follow_instruments(name):
    moves = [e for e in load(name)["events"] if e["type"] not in ("coin", "cue", "checkpoint")]
    on_lead, on_bass = (Counter(e["type"] for e in moves if e["beat"] % 4 == beat) for beat in (0.5, 2.5))
    assert on_lead["gap"] + on_lead["spring"] + on_lead["enemy"] > 0.6 * on_lead.total() > 8
    assert on_bass["slide"] > 0.5 * on_bass.total() > 4
    run("rp-validate", "--strict", name)


def test_moves_follow_stems():
    record()
    stems = [f"--stem={role}={role}.wav" for role in ("drums", "lead", "bass")]
    run("rp-beats", "song.wav", "--bpm", 120, "--offset", 0, *stems, "-o", "level.json")
    notes = load("level.json")["instruments"]
    lead = [note for note in notes if note["role"] == "lead"]
    assert [note["pitch"] for note in lead] == pytest.approx(PITCHES, abs=1)
    assert all(note["length"] == pytest.approx(0.7, abs=0.06) for note in lead)
    run("rp-place", "level.json", "--auto", "-o", "level.json")
    assert_moves_follow_instruments("level.json")
    again = run("rp-beats", "level.json", "--bpm", 120, "--offset", 0, "--stem", "Lead=lead.wav").json
    assert again["instruments"] == notes


@needs("sox")
def test_stems_follow_a_new_recording():
    record()
    sh("rp-beats song.wav --stem lead=lead.wav -o level.json; sox song.wav late.wav pad 0.3")
    moved = run("rp-respeed", "level.json", "--audio", "late.wav").json["instruments"]
    times = [note["time"] + 0.3 for note in load("level.json")["instruments"]]
    assert [note["time"] for note in moved] == pytest.approx(times, abs=0.004)


def test_a_wrong_stem_is_refused():
    write("late.wav", record()["drums"][RATE // 8 :])
    for stem, words in (("guitar=lead.wav", "role"), ("lead.wav", "ROLE=FILE"), ("lead=no.wav", "no.wav")):
        assert words in refused("rp-beats", "song.wav", "--stem", stem)
    assert "line up" in refused("rp-beats", "song.wav", "--stem", "drums=late.wav")


def test_midi_tracks_and_markers_serve_as_stems_and_sections():
    score()
    assert "--remove all" in sh("rp-import song.mid | rp-place --auto").err
    sh("rp-import song.mid | rp-place --remove all | rp-respeed --bpm 126 | rp-place --auto -o level.json")
    assert_moves_follow_instruments("level.json")
    document = load("level.json")
    checkpoints = [event["beat"] for event in document["events"] if event["type"] == "checkpoint"]
    assert checkpoints[:4] == pytest.approx([0, 24, 48, 72], abs=4)
    assert document["runner"]["changes"][0]["beat"] == 24


def test_the_score_of_a_recording_brings_its_tracks():
    record()
    score()
    sh("rp-beats song.wav --tempo-from song.mid | rp-place --auto -o level.json")
    assert {note["role"] for note in load("level.json")["instruments"]} == {"lead", "bass", "drums", "marker"}
    run("rp-validate", "--strict", "level.json")
