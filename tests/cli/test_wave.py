"""What rp-wave writes: pictures, summaries and numbers."""

import hashlib
import re
import wave
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import SHARED, level, load, needs, needs_shared, refused, run, save, survives_faults

RATE = 8000
EVENTS = [
    {"type": "block", "beat": 2},
    {"type": "hold", "beat": 4, "color": "blue", "end": {"beat": 6}},
    {"type": "gap", "beat": 7},
    {"type": "block", "beat": 9, "color": "green"},
    {"type": "pad", "beat": 10},
    {"type": "checkpoint", "beat": 12},
    {"type": "shot", "beat": 13},
    {"type": "wall", "beat": 15, "color": "black"},
    {"type": "boss", "beat": 16},
    {"type": "cue", "beat": 17},
    {"type": "prop", "beat": 18},
    {"type": "mystery", "beat": 19},
]


def write_wav(name, samples, rate=RATE):
    frames = np.asarray(samples).reshape(len(samples), -1)
    with wave.open(name, "wb") as file:
        file.setparams((frames.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(frames.astype("<i2").tobytes())
    return name


@pytest.fixture
def song():
    """Ten seconds: silence, a tone at -6 dB from 2 s to 6 s, and silence."""
    samples = np.zeros(10 * RATE)
    samples[2 * RATE : 6 * RATE] = np.round(16384 * np.cos(np.arange(4 * RATE) * np.pi / 8))
    return write_wav("song.wav", samples)


@pytest.fixture
def chart(song):
    return save("level.json", level(*EVENTS, audio={"path": song}, types={"wall": {"extends": "block"}}))


def line_with(text, words):
    return next(line for line in text.splitlines() if words in line)


def test_the_picture_of_a_song(song):
    text = run("rp-wave", song, "--ascii", "--width", 50).out
    for fact in (
        "0:10.000",
        "8000 Hz mono",
        "peak -6.0 dB",
        "RMS -13.0 dB",
        "no clipping",
        "silence 2.000 s",
    ):
        assert fact in text
    assert " " * 10 + "#" * 20 in text.splitlines()
    assert line_with(text, "|0:00").index("|0:04") == 20


@pytest.mark.parametrize("width", [30, 80, 201])
def test_text_fits_and_is_plain_unless_asked(chart, width):
    unicode = run("rp-wave", chart, "--at", 3, env={"COLUMNS": str(width)}).out
    colored = run("rp-wave", chart, "--at", 3, "--width", width, "--color", "always").out
    assert "█" in unicode and "\x1b" not in unicode and "\x1b[" in colored
    for text in (unicode, re.sub("\x1b[^m]*m", "", colored)):
        assert max(map(len, text.splitlines())) == width
    assert run("rp-wave", chart, env={"LC_ALL": "C"}).out.isascii()


def test_a_level_shows_its_grid_and_every_type(chart):
    text = run("rp-wave", chart, "--ascii", "--width", 100).out
    lines = text.splitlines()
    bars = line_with(text, "|bar 1")
    assert bars.startswith("|bar 1    .    .    |2   .    .    .    |3")
    assert lines[lines.index(bars) + 1].startswith("|    `    `    `    :")
    assert line_with(text, "|x 0").index("|x 3000") == 50
    tracks = lines[lines.index(line_with(text, "|0:00")) + 1 :][:4]
    for event, letter in zip(EVENTS, "RBVG^P>K@*&?", strict=True):
        assert any(track[5 * event["beat"] :].startswith(letter) for track in tracks), event
    assert "B" + "=" * 10 in tracks[2]


@pytest.mark.parametrize(
    "place",
    [
        ["--at", 2.75],
        ["--x", 1650],
        ["--at", "2:2.5b"],
        ["--at", "x1650", "--from", "4b"],
        ["--at", "0:02.75", "--from", 2],
    ],
)
def test_the_cursor_is_in_the_middle(chart, place):
    text = run("rp-wave", chart, "--ascii", *place, "--width", 80).out
    assert "time 2.750 s | bar 2:2.5 | beat 5.5 | x 1650" in text
    assert " " * 40 + "v" in text.splitlines()


def test_zoom(song):
    text = run("rp-wave", song, "--ascii", "--from", 5, "--to", 7, "--width", 40).out
    assert "#" * 20 in text.splitlines() and "|0:05" in text and "length 0:10.000" in text


def test_a_level_with_no_audio_is_still_drawn():
    text = run("rp-wave", "--ascii", stdin=level({"type": "block", "time": 3}, bpm=0)).out
    assert "no audio" in text and "no tempo" in text and "R red 1" in text


def test_a_summary_goes_on_past_a_bad_file(song):
    write_wav("=loud\t.wav", [[32767, -32768], [0, 0]], 44100)
    result = run("rp-wave", song, "missing.wav", "=loud\t.wav", "--format", "tsv", code=2)
    rows = [line.split("\t") for line in result.out.splitlines()]
    assert "missing.wav" in result.err and len(rows) == 3
    assert rows[1] == ["song.wav", "WAV", "10", "80000", "8000", "1", "-6.02", "-13.01", "0", "2"]
    assert rows[2][0].startswith("./=loud") and rows[2][6:9] == ["0.00", "-3.01", "2"]
    assert run("rp-wave", song, song, "--width", 65).out.splitlines()[2].endswith("2.000 ▁▁████▁▁▁▁")


def test_peaks_keep_the_sign_of_the_largest():
    write_wav("a.wav", [[100, 300], [-400, -400], [0, 0], [900, -700], [-40, 0]])
    assert run("rp-wave", "a.wav", "--format", "peaks", "--bucket", 2).out == "-1\n0.25\n-0.05\n"
    assert run("rp-wave", "a.wav", "--format", "peaks", "--split-channels").out == "1\t-0.777778\n"
    write_wav("quiet.wav", np.zeros(441000), 44100)
    assert run("rp-wave", "quiet.wav", "--format", "peaks").out == "0\n" * 88200


def test_json_adds_a_waveform_and_keeps_the_rest(song):
    save("level.json", level({"type": "block", "beat": 1, "x-mine": 7}, audio={"path": song}))
    run("rp-wave", "level.json", "-o", "level.json")
    written = load("level.json")
    assert written["events"][0]["x-mine"] == 7 and len(written["waveform"]["max"]) == 4000
    fresh = run("rp-wave", song, "--format", "json", "--bucket", 2 * RATE).json
    digest = hashlib.sha256(Path(song).read_bytes()).hexdigest()
    assert fresh["audio"] == dict(path=song, duration=10, sample_rate=RATE, channels=1, sha256=digest)
    assert fresh["waveform"]["min"] == [0, -0.5, -0.5, 0, 0]


def test_dat_truncates_toward_zero():
    write_wav("a.wav", [[-255, -256], [-513, -512], [700, 701]])
    words = ["rp-wave", "a.wav", "--format", "dat-json", "--bucket", 2]
    assert run(*words).json["data"] == [-512, -255, 700, 700]
    assert run(*words, "--bits", 8, "--split-channels").json["data"] == [-2, 0, -2, -1, 2, 2, 2, 2]


@needs_shared
@pytest.mark.parametrize(
    "audio, options, reference",
    [
        ("stereo.wav", "--format dat --bits 8", "stereo_8bit_64spp_wav.dat"),
        ("stereo.wav", "--format dat --bits 16", "stereo_16bit_64spp_wav.dat"),
        ("stereo.wav", "--format dat-json --bits 8", "stereo_8bit_64spp_wav.json"),
        ("stereo.wav", "--format dat --bits 8 --split-channels", "2channel_8bit_64spp_wav.dat"),
        ("stereo.flac", "--format dat --bits 8", "stereo_8bit_64spp_flac.dat"),
        ("mono_float32.wav", "--format dat --bits 8", "mono_float32_8bit_64spp.dat"),
    ],
)
def test_dat_matches_audiowaveform(audio, options, reference):
    folder = SHARED / "samples/audiowaveform"
    written = run("rp-wave", folder / f"test_file_{audio}", "--bucket", 64, *options.split()).raw
    assert written == (folder / f"test_file_{reference}").read_bytes()


def test_names_stay_text(song):
    name = '<b>&"é\x1b[31m.wav'
    Path(song).rename(name)
    assert "\x1b" not in run("rp-wave", name).out + run("rp-wave", name, name).out
    picture = ElementTree.fromstring(run("rp-wave", name, "--format", "svg").raw)
    assert picture.find("{*}text").text == '<b>&"é\\x1b[31m.wav'


@needs("rsvg-convert", "ffmpeg")
def test_svg_and_png_show_the_same_picture(chart):
    for name in ("a.svg", "a.png", "again.png"):
        run("rp-wave", chart, "--side", "--at", 5, "--span", 10, "--width", 600, "-o", name)
    assert Path("a.png").read_bytes() == Path("again.png").read_bytes()
    run("rsvg-convert", "a.svg", "-o", "b.png")
    both = "-i a.png -i b.png -filter_complex vstack -pix_fmt gray -f rawvideo -"
    ours, theirs = np.frombuffer(run("ffmpeg", *both.split()).raw, np.uint8).reshape(2, -1, 600).astype(int)
    heading, rest = slice(0, 80), slice(80, None)
    assert np.corrcoef(ours[heading].ravel(), theirs[heading].ravel())[0, 1] > 0.8
    assert np.mean(abs(ours[rest] - theirs[rest]) > 40) < 0.005


def test_the_side_view_follows_the_level():
    def ground_and_path(*events):
        svg = run("rp-wave", "--side", "--to", 10, "--format", "svg", stdin=level(*events)).raw
        ground, _, path = (shape.get("d") for shape in ElementTree.fromstring(svg).findall("{*}path"))
        return ground.count("M"), len(set(re.findall("V([0-9.]+)", path)))

    assert ground_and_path() == (1, 2)
    pieces_of_ground, heights = ground_and_path({"type": "gap", "beat": 4}, {"type": "gap", "beat": 9})
    assert pieces_of_ground == 3 and heights > 20


@pytest.mark.parametrize(
    "options, words",
    [
        ("--x 5", "not a level"),
        ("--from 4b", "only a level has beats"),
        ("--at -1", "a time from 0"),
        ("--from 20", "ends at 10 s"),
        ("--from 20 --format peaks", "ends at 10 s"),
        ("--from 3 --to 2", "after 3"),
        ("--at 1 --from 2 --to 3", "outside"),
        ("--width 1000000000", "--width"),
        ("--bits 8", "does not go with --format text"),
        ("--summary --format png", "text or tsv"),
        ("--format png --height 4096", "limit"),
        ("--format dat --bucket 1", "2 or more"),
        ("-o /dev/full", "No space left"),
    ],
)
def test_misuse(song, options, words):
    assert words in refused("rp-wave", song, *options.split())


def test_a_level_with_a_comment_is_not_taken_for_audio():
    assert "line 1" in refused("rp-wave", stdin='// mine\n{"format": "rp-level", "version": 1}')


def test_missing_audio_names_the_cure(song):
    moved = level(audio={"path": "gone.wav"})
    assert "--audio FILE" in refused("rp-wave", stdin=moved)
    assert "peak -6.0 dB" in run("rp-wave", "--audio", song, stdin=moved).out


@pytest.mark.parametrize("name", ["out.txt", "out.svg", "out.png", "out.json", "out.peaks"])
def test_running_out_of_memory_or_disk(name):
    save("level.json", level(*EVENTS[:3], audio={"path": write_wav("a.wav", range(100))}))
    options = ["--side", "--width", 100, "--height", 8] if name[-1] == "g" else []
    if name == "out.txt":
        options = ["--ascii"]  # setlocale reports a lack of memory as a missing locale
    survives_faults(["rp-wave", "level.json", "-o", name, *options], name, most=30)
