"""Every audio format through rp-wave: exact time, pipes, and files with faults."""

import struct
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLES, needs, refused, run, sh, survives_faults

pytestmark = needs("ffmpeg", "flac")

RATE, FRAMES, CLICK = 48000, 144000, 100000
MP3_DELAY = 1105
UNSEEKABLE = ["-seekable", "0"]
ENCODINGS = {
    "24.wav": ["-c:a", "pcm_s24le"],
    "8.wav": ["-c:a", "pcm_u8"],
    "double.wav": ["-c:a", "pcm_f64le"],
    "six.wav": ["-ac", "6"],
    "rf64.wav": ["-rf64", "always"],
    "a.aiff": [],
    "a.flac": [],
    "a.ogg": [],
    "a.opus": [],
    "a.mp3": ["-q:a", "2"],
    "piped.wav": UNSEEKABLE,
    "piped-rf64.wav": ["-rf64", "always", *UNSEEKABLE],
    "piped.aiff": UNSEEKABLE,
    "piped.flac": UNSEEKABLE,
    "a.caf": [],
    "a.w64": [],
    "a.au": [],
    "a.wv": [],
    "alac.m4a": ["-c:a", "alac"],
    "flac.oga": [],
}
OTHERS = {
    "untagged.mp3": ["-q:a", "2", "-write_xing", "0"],
    "mp3.wav": ["-c:a", "libmp3lame"],
    "slow.mp3": ["-ar", "22050"],
    "slow.ogg": ["-ar", "22050"],
    "slow.flac": ["-ar", "22050", *UNSEEKABLE],
    "adpcm.wav": ["-c:a", "adpcm_ima_wav"],
    "a.m4a": ["-b:a", "256k", "-aac_coder", "fast", "-movflags", "faststart"],
    "a.aac": ["-b:a", "256k", "-aac_coder", "fast"],
    "a.webm": ["-cluster_time_limit", "500"],
    "vorbis.webm": ["-c:a", "libvorbis"],
    "vorbis.wav": ["-c:a", "libvorbis"],
    "mp3.mp4": ["-c:a", "libmp3lame"],
}


@pytest.fixture(scope="module")
def songs(tmp_path_factory):
    """Noise, then silence with a click: a variable-rate MP3's first frames mislead about its length."""
    folder = tmp_path_factory.mktemp("songs")
    samples = np.random.default_rng(1).normal(0, 1000, (FRAMES, 2))
    samples[FRAMES // 2 :] = 0
    samples[CLICK] = 30000
    with wave.open(str(folder / "a.wav"), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    outputs = [word for name, options in (ENCODINGS | OTHERS).items() for word in (*options, name)]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", "a.wav", *outputs], cwd=folder, check=True)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def measure(data):
    """The length, and the place of the click, in frames."""
    result = run("rp-wave", "--format", "dat", "--bucket", 2, stdin=data)
    assert result.err == ""
    highest = np.frombuffer(result.raw, "<i2", offset=20)[1::2]
    return 2 * len(highest), 2 * int(highest.argmax())


@pytest.mark.parametrize("name", ["a.wav", *ENCODINGS])
def test_time_is_exact(songs, name):
    assert measure(songs[name]) == (FRAMES, CLICK)


@pytest.mark.parametrize("name", ["untagged.mp3", "mp3.wav"])
def test_an_untagged_mp3_keeps_its_delay_and_its_end(songs, name):
    lines = run("rp-wave", "--format", "peaks", "--bucket", 1, stdin=songs[name]).out.split()
    assert lines.index("1") == CLICK + MP3_DELAY
    assert len(lines) >= FRAMES + MP3_DELAY


def test_tags_and_junk_do_not_move_time(songs):
    cover = b"ID3\x03\x00\x00\x00\x16\x00\x00" + b"\xff\xfb\x90\x00" * (0x16 << 12)
    old_tag = b"TAG" + bytes(125)
    for data in (
        cover + songs["a.mp3"] + old_tag,
        cover + songs["a.flac"] + old_tag,
        songs["a.ogg"] + old_tag,
    ):
        assert measure(data) == (FRAMES, CLICK)
    bare = songs["a.mp3"][songs["a.mp3"].index(b"\xff\xfb") :]
    assert measure(b"junk" * 100 + bare + b"LYRICSBEGIN" * 50) == (FRAMES, CLICK)


def test_joined_files_are_read_whole(songs):
    assert measure(songs["a.ogg"] + songs["a.opus"])[0] == 2 * FRAMES
    assert 2 * FRAMES <= measure(songs["a.mp3"] * 2)[0] < 2 * FRAMES + 4 * 1152
    for kind in ("ogg", "mp3"):
        assert "differ in rate" in refused("rp-wave", stdin=songs[f"a.{kind}"] + songs[f"slow.{kind}"])


COMPRESSED = ["a.flac", "a.ogg", "a.opus", "a.mp3", "a.m4a", "a.webm"]


@pytest.mark.parametrize("name", ["a.wav", "rf64.wav", "adpcm.wav", "a.aiff", "a.caf", "a.w64", *COMPRESSED])
def test_a_cut_file_is_reported(songs, name):
    for size in (len(songs[name]) // 2 + 1, 30):
        message = refused("rp-wave", "--format", "peaks", stdin=songs[name][:size])
        assert "cut short" in message and message.count("\n") == 1


@pytest.mark.parametrize("name", [*COMPRESSED[:-1], "piped.flac", "untagged.mp3", "a.aac"])
def test_a_damaged_file_is_reported(songs, name):
    middle = len(songs[name]) // 2
    message = refused("rp-wave", stdin=songs[name][:middle] + bytes(3000) + songs[name][middle + 3000 :])
    assert "damaged" in message and message.count("\n") == 1


def test_a_lost_ogg_page_is_reported(songs):
    pages = songs["a.opus"].split(b"OggS")
    assert "pages are missing" in refused("rp-wave", stdin=b"OggS".join(pages[:3] + pages[4:]))


@pytest.mark.parametrize("name", ["a.m4a", "a.webm", "vorbis.webm", "vorbis.wav", "mp3.mp4"])
def test_time_zero_is_where_players_have_it(songs, name):
    length, click = measure(songs[name])
    assert abs(click - CLICK) <= 2 and FRAMES <= length <= FRAMES + 1152


def test_the_sound_of_a_film_starts_with_its_picture(songs):
    Path("a.wav").write_bytes(songs["a.wav"])
    sh("ffmpeg -v error -f lavfi -i color=s=16x16:d=5 -itsoffset 0.5 -i a.wav -c:v ffv1 -c:a flac film.mkv")
    assert measure(Path("film.mkv").read_bytes()) == (FRAMES + RATE // 2, CLICK + RATE // 2)
    sh("ffmpeg -v error -i film.mkv -an -c copy mute.mkv")
    assert "no sound track" in refused("rp-wave", "mute.mkv")


def test_an_ogg_stream_in_a_wav_file(songs):
    form = struct.pack("<IHHIIHH", 16, 0x674F, 2, RATE, 16000, 1, 16)
    body = b"WAVEfmt " + form + b"data" + struct.pack("<I", len(songs["a.ogg"])) + songs["a.ogg"]
    assert measure(b"RIFF" + struct.pack("<I", len(body)) + body) == (FRAMES, CLICK)


def test_a_tracker_module():
    """One pattern of 64 rows at 120 ms, with a note on row 8."""
    instrument = bytes(22) + struct.pack(">HBBHH", 32, 0, 64, 0, 1)
    pattern = bytearray(1024)
    pattern[128:132] = b"\x01\xac\x10\x00"
    head = bytes(20) + instrument + (bytes(28) + b"\0\1") * 30 + b"\1\x7f" + bytes(128) + b"M.K."
    length, click = measure(head + pattern + bytes(2) + b"\x7f" * 62)
    assert length / RATE == pytest.approx(7.68, abs=0.15) and click / RATE == pytest.approx(0.96, abs=0.01)


@pytest.mark.parametrize("bits", [12, 20])
def test_flac_of_any_depth(songs, bits):
    samples = np.frombuffer(songs["a.wav"][44:], "<i2")
    width = 2 if bits <= 16 else 4
    data = (samples.astype("<i4") >> 4 << 4 << 8 * (width - 2)).astype(f"<i{width}").tobytes()
    form = struct.pack("<HHIIHHHHI", 0xFFFE, 2, RATE, RATE * 2 * width, 2 * width, 8 * width, 22, bits, 3)
    form += bytes.fromhex("0100000000001000800000aa00389b71")
    body = b"WAVEfmt " + struct.pack("<I", 40) + form + b"data" + struct.pack("<I", len(data)) + data
    flac = run("flac", "-s", "-0", "-c", "-", stdin=b"RIFF" + struct.pack("<I", len(body)) + body).raw
    assert measure(flac) == (FRAMES, CLICK)


@pytest.mark.parametrize("first", ["piped.flac", "a.flac"])
def test_a_flac_file_that_changes_its_rate_is_refused(songs, first):
    assert "differ in rate" in refused("rp-wave", stdin=songs[first] + songs["slow.flac"])


def test_what_loses_no_sound_is_no_damage(songs):
    for name in ("a.mp3", "a.wav", "a.m4a", "piped.flac"):
        assert measure(songs[name][:-3])[1] == CLICK, name
    assert measure(songs["untagged.mp3"][:-3])[1] == measure(songs["untagged.mp3"])[1]
    for name in ("a.ogg", "a.opus"):
        pages = songs[name].split(b"OggS")
        assert measure(b"OggS" + (bytes(4000) + b"OggS").join(pages[1:]) + bytes(9)) == (FRAMES, CLICK)
    Path("a.mp3").write_bytes(songs["a.mp3"])
    at = int(sh("ffprobe -v error -show_entries packet=pos -of default=nw=1:nk=1 a.mp3").out.split()[20])
    for padding in (bytes(700), b"junk" * 9):
        assert measure(songs["a.mp3"][:at] + padding + songs["a.mp3"][at:]) == (FRAMES, CLICK)


def test_a_stream_cut_gets_its_cure(songs):
    Path("a.ogg").write_bytes(songs["a.ogg"])
    sh("ffmpeg -v error -ss 0.3 -i a.ogg -c copy 'my cut.ogg'")
    message = run("rp-wave", "my cut.ogg", "--format", "peaks").err
    assert message.count("players disagree") == 1 and "ffmpeg -i 'my cut.ogg' converted.flac" in message


@pytest.mark.parametrize("mix", ["1v1 1v-1", "1v0.8,2v0.2 1v-0.8,2v0.2"])
@needs("sox")
def test_opposite_phases_do_not_cancel(mix):
    sh(f"sox -R '{SAMPLES}/drive.ogg' -c 1 -b 16 mono.wav trim 0 12")
    sh("sox -R mono.wav noise.wav synth pinknoise")
    sh(f"sox -D -M mono.wav noise.wav opposed.wav remix {mix}; sox -D opposed.wav same.wav remix 1 2v-1")
    for words in (
        ["rp-beats", "--format", "beats"],
        ["rp-wave", "--format", "dat"],
        ["rp-wave", "--format", "peaks"],
    ):
        assert run(*words, "opposed.wav").raw == run(*words, "same.wav").raw


def test_a_playlist_opens_no_other_file(songs):
    Path("a.wav").write_bytes(songs["a.wav"])
    refused("rp-wave", stdin="ffconcat version 1.0\nfile a.wav\n")


def test_only_unusual_files_load_ffmpeg(songs):
    for name, loads in (
        ("a.wav", False),
        ("a.ogg", False),
        ("a.flac", False),
        ("a.mp3", False),
        ("a.m4a", True),
    ):
        assert ("libavformat" in run("rp-wave", stdin=songs[name], env={"LD_DEBUG": "files"}).err) == loads


@pytest.mark.parametrize(
    "data, words",
    [
        (b"", "is empty"),
        (b"some words\n", "is not audio"),
        (b"\xff" * 5000, "is not audio"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
        (b"MThd\0\0\0\6", "rp-import"),
    ],
)
def test_other_files_are_named(data, words):
    assert words in refused("rp-wave", stdin=data)


def test_absurd_headers_are_refused(songs):
    header = songs["a.wav"][:44]
    assert "no sound" in refused("rp-wave", stdin=header[:40] + bytes(4))
    assert "1 Hz" in refused("rp-wave", stdin=header[:24] + b"\1\0\0\0" + songs["a.wav"][28:])


@pytest.mark.parametrize("name", ["a.mp3", "piped.wav"])
def test_running_out_of_memory(songs, name):
    Path(name).write_bytes(songs[name])
    survives_faults(["rp-wave", name, "--format", "tsv"], most=40)


@needs("ffmpeg")
def test_opus_whose_page_positions_are_a_little_out():
    sh(f"ffmpeg -v error -i {SAMPLES}/drive.ogg -t 12 a.opus")
    assert run("rp-beats", "a.opus").json["audio"]["duration"] == pytest.approx(12, abs=0.02)
