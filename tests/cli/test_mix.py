"""rp-mix: sounds on the exact sample, over an unchanged song."""

import io
import wave
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLES, level, refused, run, save, survives_faults

RATE = 8000


def write_wav(name, samples, rate=RATE):
    Path(name).parent.mkdir(exist_ok=True)
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return name


def mix(document, *options):
    """The left channel."""
    with wave.open(io.BytesIO(run("rp-mix", *options, stdin=document).raw)) as file:
        samples = np.frombuffer(file.readframes(10**9), "<i2")[::2].astype(int)
        assert (file.getnchannels(), file.getnframes()) == (2, len(samples))
    return samples


def marks(samples):
    return {int(frame): int(samples[frame]) for frame in np.flatnonzero(samples)}


def starts(samples):
    """The frames that follow at least 10 ms of silence."""
    loud = np.flatnonzero(samples)
    return loud[np.diff(loud, prepend=-RATE) > RATE // 100].tolist()


def over(song, *events, **members):
    return level(*events, audio={"path": write_wav("song.wav", song), "sample_rate": RATE}, **members)


def silence(seconds):
    return np.zeros(seconds * RATE)


def replay(*inputs):
    return save("run.json", {"format": "rp-replay", "version": 1, "inputs": inputs})


def test_each_type_sounds_on_its_sample_and_a_prop_does_not():
    types = ["block", "gap", "pad", "checkpoint", "cue", "boss", "prop"]
    events = [{"type": name, "time": 0.10007 + i} for i, name in enumerate(types)]
    shot = {"type": "shot", "time": 7, "end": {"time": 7.5}}
    assert starts(mix(over(silence(8), *events, shot))) == [801 + i * RATE for i in range(6)] + [56000, 60000]


def test_a_hold_sounds_to_its_end_and_colours_differ():
    held = mix(over(silence(3), {"type": "hold", "beat": 1, "end": {"beat": 5}}))
    assert starts(held) == [4000] and 19990 < np.flatnonzero(held)[-1] < 20000
    colors = ["red", "blue", "green", "black"]
    blocks = [{"type": "block", "time": i, "color": color} for i, color in enumerate(colors)]
    assert len({row.tobytes() for row in mix(over(silence(4), *blocks)).reshape(4, -1)}) == 4


def test_the_song_is_unchanged_and_a_range_is_a_slice_of_the_whole():
    song = np.random.RandomState(1).randint(-9000, 9000, 3 * RATE)
    document = over(song, {"type": "block", "beat": 1.9}, {"type": "block", "beat": 3})
    whole = mix(document)
    assert len(whole) == len(song) and np.flatnonzero(whole != song)[0] == 7600
    for start, end in (("1", "0:02"), ("2b", "2:1b"), ("x600", "x1200")):
        assert np.array_equal(mix(document, "--from", start, "--to", end), whole[RATE : 2 * RATE])
    assert np.abs(mix(document, "--no-song") - (whole - song)[: 5 * RATE // 2]).max() <= 1
    assert np.abs(mix(document, "--no-events", "--song-gain", -6.0206) - song / 2).max() <= 1


def test_a_loud_song_under_a_pile_of_sounds_does_not_clip():
    song = 32767 * np.sin(np.arange(RATE) * 0.05)
    mixed = mix(over(song, *[{"type": "block", "time": 0.5}] * 40), "--sound-gain", 12)
    assert 31000 < np.abs(mixed).max() <= 32113
    assert np.count_nonzero(np.abs(mixed[4000:4400]) > 32000) < 5, "flattened, not turned down"


def test_the_metronome_follows_the_tempo_map():
    tempo = [{"beat": 0, "time": 0.25, "bpm": 120, "meter": 3}, {"beat": 3, "bpm": 60}]
    mixed = mix(over(silence(4), tempo=tempo), "--metronome")
    assert starts(mixed) == [2000, 6000, 10000, 14000, 22000, 30000]
    assert mixed[2000] == mixed[14000] != mixed[6000] == mixed[22000]


def test_a_designers_sounds_in_order_of_precedence():
    for name, value in (("levels/type", 100), ("levels/own", 200), ("block", 300), ("option", 400)):
        write_wav(f"{name}.wav", [value])
    types = {"crate": {"extends": "block", "sound": "type.wav"}, "box": {"extends": "block"}}
    events = [{"type": "crate"}, {"type": "crate", "sound": "own.wav"}, {"type": "box"}]
    events += [{"type": "box", "sound": False}, {"type": "gap"}]
    document = over(silence(5), *({**event, "time": i} for i, event in enumerate(events)), types=types)
    options = [save("levels/a.json", document), "--sound", "Block=block.wav", "--sound", "jump=none"]
    assert marks(mix(b"", *options)) == {0: 100, RATE: 200, 2 * RATE: 300}
    assert marks(mix(b"", *options, "--sound", "crate=option.wav")) == {0: 400, RATE: 400, 2 * RATE: 300}


def test_a_sound_at_another_rate_keeps_its_place():
    write_wav("fast.wav", [0] * 480 + [30000] + [0] * 480, 48000)
    assert mix(over(silence(1), {"type": "cue", "time": 0.5}), "--sound", "cue=fast.wav").argmax() == 4080


def test_a_recorded_run_has_its_hits_misses_and_falls():
    options = []
    for name, value in (("red", 1), ("miss", 20), ("jump", 300), ("fall", 4000), ("checkpoint", 5)):
        options += ["--sound", f"{name}={write_wav(f'{name}.wav', [value])}"]
    events = [("block", 1), ("block", 1.5), ("checkpoint", 2), ("gap", 3)]
    document = over(silence(5), *({"type": name, "time": time} for name, time in events))
    options += ["--replay", replay([0.95, "act"], [1, "release"], [4, "retry"], [3.02, "jump"])]
    mixed = mix(document, *options)
    heard = marks(mixed)
    assert list(heard.values()) == [1, 20, 5, 4020, 5, 300]
    hit, _, _, fall, back, jump = heard
    assert (hit, back - fall, jump - back, len(mixed) - back) == (RATE, 5600, RATE, 3 * RATE)
    pressed = list(marks(mix(document, *options, "--as-pressed")))
    assert (pressed[0], pressed[-1]) == (7600, jump + 160)


def test_a_dropped_hold_falls_silent():
    document = over(silence(4), {"type": "hold", "time": 1, "end": {"time": 3}})
    mixed = mix(document, "--replay", replay([1, "act"], [2, "release"]), "--sound", "miss=none")
    assert 15990 < np.flatnonzero(mixed)[-1] < 16000


@pytest.mark.parametrize(
    ("name", "bpm", "first_beat_s"), [("fugue.ogg", 78, 0.329054), ("drive.ogg", 128, 0.25)]
)
def test_the_sample_songs_attack_on_their_stated_beats(name, bpm, first_beat_s):
    song = mix(level(), "--audio", SAMPLES / name, "--to", 7)
    power = np.cumsum(np.diff(song, 2).astype(float) ** 2)
    for beat in (0, 1, 2, 4, 5, 6, 7, 8):
        frames = round((first_beat_s + beat * 60 / bpm) * 44100) + np.arange(-900, 901)
        rise = (power[frames + 130] - power[frames]) / (power[frames] - power[frames - 260] + 1e6)
        assert abs(rise.argmax() - 900) < 2.5 * 44.1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--from", "9"], "expected a position before the end at 1 s"),
        (["--from", "1", "--to", "0.5"], "--to is at 0.5 s"),
        (["--from", "soon"], '--from is "soon"'),
        (["--sound", "clap.wav"], "expected NAME=FILE"),
        (["--sound", "blok=song.wav"], "not a type of this level"),
        (["--sound", "block=lost.wav"], "lost.wav"),
        (["--audio", "lost.wav"], "lost.wav"),
        (["--as-pressed"], "needs --replay"),
        (["--replay", "song.wav"], "song.wav"),
        (["-o", "song.wav"], "is the song itself"),
        (["-o", "out.mp3"], "ffmpeg"),
        (["-o", "/dev/full"], "No space"),
    ],
)
def test_bad_options_are_named(options, words):
    assert words in refused("rp-mix", *options, stdin=over(silence(1)))


def test_bad_levels_are_named():
    assert "--no-song" in refused("rp-mix", stdin=level())
    assert "--audio FILE" in refused("rp-mix", stdin=level(audio={"path": "moved.ogg"}))
    assert "no tempo" in refused("rp-mix", "--metronome", stdin=over(silence(1), bpm=0))
    event = {"id": "a", "type": "block", "time": 900000}
    assert "events[0].sound is 3" in refused("rp-mix", stdin=over(silence(1), {**event, "sound": 3}))
    assert "a WAV file holds" in refused("rp-mix", "--no-song", "--metronome", stdin=level(event))
    assert "not heard: 1" in run("rp-mix", stdin=over(silence(1), event)).err


def test_faults():
    document = over(silence(1), {"type": "block", "time": 0.5, "sound": write_wav("a.wav", [9])})
    options = ["--metronome", "--replay", replay([0.5, "act"]), "-o", "out.wav"]
    survives_faults(["rp-mix", save("level.json", document), *options], "out.wav", most=50)


@pytest.mark.parametrize("limits", [(), ("--from", -0.5), ("--from", 0.3, "--to", 1.1), ("--to", 99)])
def test_a_file_gets_the_same_bytes_as_a_pipe(limits):
    song = np.random.default_rng(1).integers(-30000, 30000, 2 * RATE + 7)
    path = save(
        "level.json", level({"type": "block", "time": 1}, audio={"path": write_wav("song.wav", song)})
    )
    run("rp-mix", path, "--metronome", *limits, "-o", "mix.wav")
    assert Path("mix.wav").read_bytes() == run("rp-mix", path, "--metronome", *limits).raw
    assert "before the end at 2.001 s" in refused("rp-mix", path, "--from", 3, "-o", "late.wav")
    assert not Path("late.wav").exists()
