"""Beat lists, markers, packs and other games' charts, and each game's own time."""

import json
import re
import shutil
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, level, load, needs, refused, run, save, sh, survives_faults
from test_import import brief, imported, midi, stepmania

SEEDS = ROOT / "tests/fuzz"
SONG = (SEEDS / "audio/tone.ogg").read_bytes()


def tempo_of(document):
    return [(s["beat"], s["time"], s["bpm"], s.get("meter")) for s in document["tempo"]]


@pytest.mark.parametrize(
    ("line", "meter"),
    [
        ("{time:.6f}\t{place}\n", 4),
        ("{time:.6f}\n", None),
        ("{time},{place}\r\n", 4),
        ('"{comma}";{place}\r\n\r\n', 4),
        ("{comma}\n", None),
        ('{time:.9f},"7.{place}"\n', 4),
    ],
)
def test_a_beat_list_is_a_tempo_map(line, meter):
    times = [0.25 + n / 2 for n in range(32)]
    lines = (
        line.format(time=t, comma=str(t).replace(".", ","), place=n % 4 + 1) for n, t in enumerate(times)
    )
    document = imported("My song\n" + "".join(lines))
    assert (tempo_of(document), document["events"]) == ([(0, 0.25, 120, meter)], [])


def test_a_beat_list_keeps_its_pick_up_meters_and_tempos():
    places = [3, 4] + [1, 2, 3, 4] * 8 + [1, 2, 3] * 8 + [1]
    times = [0.1 + min(n, 34) * 60 / 143 + max(n - 34, 0) * 60 / 97.5 for n in range(len(places))]
    document = imported("".join(f"{time:.3f} {place}\n" for time, place in zip(times, places, strict=True)))
    assert [(beat, bpm, meter) for beat, _, bpm, meter in tempo_of(document)] == [(0, 143, 4), (32, 97.5, 3)]
    assert document["tempo"][0]["time"] == pytest.approx(times[2], abs=5e-4)


def test_bare_beats_stay_a_typed_list_where_there_is_a_tempo():
    assert [e["beat"] for e in imported("1\n1.5\n2\n2.5\n3\n", "--bpm", 120)["events"]] == [1, 1.5, 2, 2.5, 3]
    assert "no tempo" in refused("rp-import", stdin="1\n2\n3\n4\n5\n")
    assert len(imported("4.5 1\n6 1\n12 1\n16 1\n", "--bpm", 120)["events"]) == 4
    assert "line 5" in refused("rp-import", stdin="9 1\n9.5 2\n10 3\n10.5 4\n11.5 2\n")
    times = "".join(f"{0.2 + n * 0.47:.2f}\n" for n in range(20))
    into = save("a.json", level({"type": "block", "beat": 4}))
    assert "--tempo chart" in refused("rp-import", "--into", into, stdin=times)
    assert imported(times, "--into", into, "--tempo", "chart")["events"][0]["time"] == 2


@pytest.mark.parametrize(("beat_us", "bpm"), [(428571, 140), (461538, 130), (666666, 90), (381437, 157.3)])
def test_a_midi_tempo_is_round_again(beat_us, bpm):
    assert imported(midi(f"00ff5103{beat_us:06x} 00903c40 603c00"))["tempo"][0]["bpm"] == bpm


def test_a_long_level_comes_back_from_midi_on_its_beats():
    data = run("rp-export", "--format", "midi", stdin=level({"type": "block", "beat": 2000}, bpm=140)).raw
    document = imported(data)
    assert (document["tempo"][0]["bpm"], document["events"][0]["beat"]) == (140, 2000)


@pytest.mark.parametrize("miscount", [3, 300, -2])
@pytest.mark.parametrize("track", [0, 1])
def test_a_midi_track_ends_at_its_end_event(track, miscount):
    data = bytearray(midi("00903c40 303c00", "60903d40 303d00"))
    at = 18 + 19 * track
    data[at : at + 4] = (11 + miscount).to_bytes(4, "big")
    assert [e["beat"] for e in imported(bytes(data))["events"]] == [0, 1]


def test_a_song_with_no_chart_gives_its_tempo():
    document = imported("#TITLE:Test;\n#OFFSET:-0.1;\n#BPMS:0=140;\n")
    assert (tempo_of(document), document["events"]) == ([(0, 0.1, 140, 4)], [])


def cues_of(document, coordinate="time"):
    cues = (e for e in document["events"] if e["type"] == "cue")
    return [(e.get("label"), e[coordinate], e.get("end", {}).get(coordinate)) for e in cues]


def notes_of(document):
    return [note for note in brief(document) if note[1] != "cue"]


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def wav(*chunks):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 8000, 1, 8))
    return chunk(b"RIFF", b"WAVE" + form + chunk(b"data", b"\x80" * 24001) + b"".join(chunks))


def test_markers_regions_loops_and_tempo_of_a_wav_file():
    points = [
        struct.pack("<II4sIII", n, 0, b"data", 0, 0, at) for n, at in [(7, 4000), (2, 8000), (3, 16000)]
    ]
    names = {7: "Café crème", 2: "Fin de l’été", 3: "Again"}
    texts = [
        chunk(b"labl", struct.pack("<I", n) + name.encode("cp1252") + b"\0") for n, name in names.items()
    ]
    loops = struct.pack("<6I", 3, 0, 16000, 23999, 0, 0) + struct.pack("<6I", 7, 0, 0, 1999, 0, 0)
    Path("a.wav").write_bytes(
        wav(
            chunk(b"cue ", struct.pack("<I", 3) + b"".join(points)),
            chunk(
                b"LIST", b"adtl" + b"".join(texts) + chunk(b"ltxt", struct.pack("<II4s8x", 2, 2000, b"rgn "))
            ),
            chunk(b"smpl", struct.pack("<9I", *[0] * 7, 2, 0) + loops),
            chunk(b"acid", struct.pack("<IHHfIHHf", 0, 60, 0, 0, 8, 4, 3, 157.3)),
        )
    )
    document = run("rp-import", "a.wav").json
    assert cues_of(document) == [
        ("Loop", 0, 0.25),
        (names[7], 0.5, None),
        (names[2], 1, 1.25),
        ("Again", 2, 3),
    ]
    assert (tempo_of(document), document["audio"]["path"]) == ([(0, 0, 157.3, 3)], "a.wav")
    assert "no markers" in refused("rp-import", stdin=wav())


def test_reaper_lists():
    bars, times = ((SEEDS / f"reaper/{name}.csv").read_text() for name in ("bars", "times"))
    cues = [("Intro", 0, None), ("Drop, big", 32.5, None), ("Chorus", 48, 64)]
    assert cues_of(imported(bars, "--bpm", 120), "beat") == cues
    assert "give --bpm" in refused("rp-import", stdin=bars)
    in_seconds = times.replace("0:", "")
    for text in times, in_seconds, times.replace(",", "\t"), in_seconds.replace(",", ";").replace(".", ","):
        assert cues_of(imported(text, "--bpm", 120)) == [("Intro", 1.5, None), ("Chorus", 20, 30)]
    noted = times.replace("Color", "Color,Notes")
    assert cues_of(imported(noted)) == cues_of(imported(times))
    for place in "0:00:01:15", "66150":
        assert "ruler" in refused("rp-import", stdin=times.replace("0:01.500", place))


def test_a_table_from_pandas():
    assert imported(",Bar,Beat\n0,3.0,1.0\n", "--bpm", 120)["events"][0]["beat"] == 8


def test_no_labels_add_nothing():
    before = run("rp-respeed", stdin=level({"type": "block", "beat": 4})).json
    for name in "labels.txt", "song.sm":
        Path(name).touch()
    assert run("rp-import", "labels.txt", "--into", save("a.json", before)).json == before
    assert imported("", "--into", "a.json") == before
    assert "is empty" in refused("rp-import", "song.sm", "--into", "a.json")


def test_clone_hero():
    shutil.copy(SEEDS / "hero/notes.chart", ".")
    Path("Song.ogg").write_bytes(SONG)
    assert run("rp-import", "notes.chart", "--list").out == "0\t3\tExpertSingle\n1\t2\tHardDrums\n"
    document = run("rp-import", "notes.chart").json
    assert tempo_of(document) == [(0, 0.25, 120, 4), (4, 2.25, 60, 3)]
    assert notes_of(document) == [
        (0.75, "block", "red", 0),
        (2, "hold", "blue", 2.75),
        (3.25, "block", "black", 0),
    ]
    assert cues_of(document) == [("Verse 1", 2.25, None)]
    assert (document["about"]["title"], document["audio"]["path"]) == ('A "quoted" song', "Song.ogg")
    Path("song.ini").write_text("[song]\nname = Better\ndelay = 1000\n")
    drums = run("rp-import", "notes.chart", "--chart", 1).json
    assert ([note[0] for note in notes_of(drums)], drums["about"]["title"]) == ([1, 1.25], "Better")
    assert "cut short" in refused("rp-import", stdin=Path("notes.chart").read_text()[:-2])


def test_taiko():
    text = (SEEDS / "tja/all.tja").read_text()
    assert run("rp-import", "--list", stdin=text).out == "0\t8\tOni 8\n1\t1\tEasy 1\n"
    document = imported(text.replace("Drums", "さいたまの太鼓").replace("\n", "\r\n").encode("cp932"))
    assert notes_of(document) == [
        (1, "block", "red", 0),
        (2, "block", "blue", 0),
        (5, "block", "red", 0),
        (6, "block", "blue", 0),
        (7.5, "hold", "green", 9.5),
        (11.5, "hold", "black", 13.5),  # of the hardest branch, up to the next note
        (13.5, "block", "red", 0),
        (16, "block", "blue", 0),
    ]
    assert cues_of(document, "beat") == [("Go-go time", 8, 11)]
    assert (document["about"]["title"], document["about"]["artist"]) == ("さいたまの太鼓", "Somebody")
    assert notes_of(imported(text, "--chart", 1)) == [(1, "block", "red", 0)]


def test_friday_night_funkin_in_sections():
    text = (SEEDS / "fnf/sections.json").read_text()
    for name, data in {
        "data/dad-battle/a.json": text.encode() + bytes(40),
        "songs/dad-battle/Inst.ogg": SONG,
    }.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_bytes(data)
    player = run("rp-import", "data/dad-battle/a.json").json
    assert notes_of(player) == [(0.5, "hold", "blue", 0.75), (3, "block", "green", 0)]
    assert tempo_of(player) == [(0, 0, 120, 4), (4, 2, 60, 3)]
    assert Path(player["audio"]["path"]).read_bytes() == SONG
    assert notes_of(imported(text, "--chart", 1)) == [(0, "block", "red", 0), (3.5, "block", "black", 0)]
    psych = imported(json.loads(text)["song"] | {"format": "psych_v1"})
    assert notes_of(psych) == [(0, "block", "red", 0), (3, "block", "green", 0)]


def test_friday_night_funkin_with_metadata():
    shutil.copy(SEEDS / "fnf/song-chart.json", ".")
    assert "found no song-metadata.json" in run("rp-import", "song-chart.json").err
    changes = [{"t": 0, "bpm": 120}, {"t": 2000, "bpm": 60, "n": 3, "d": 4}]
    save(
        "song-metadata.json", {"songName": "Song", "offsets": {"instrumental": -100}, "timeChanges": changes}
    )
    document = run("rp-import", "song-chart.json", "--chart", 2).json
    assert tempo_of(document) == [(0, 0.1, 120, 4), (4, 2.1, 60, 3)]
    assert notes_of(document) == [(0.6, "block", "red", 0), (3.1, "hold", "black", 4.1)]
    assert document["about"] == {"title": "Song", "chart": "hard player"}
    assert "give its -chart.json" in refused("rp-import", "song-metadata.json")


def osu(song, *times_ms):
    objects = "".join(f"64,192,{ms},1,0,0:0:0:0:\n" for ms in times_ms)
    head = f"osu file format v14\n[General]\nAudioFilename: {song}\nMode: 3\n"
    return f"{head}[TimingPoints]\n100,500,4,1,0,100,1,0\n[HitObjects]\n{objects}"


def pack(files):
    with zipfile.ZipFile("pack.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "pack.zip"


def test_a_pack_gives_its_charts_and_its_song():
    Path("out").mkdir()
    pack({"b.osu": osu("Été.ogg", 600), "a.osu": osu("ÉTÉ.OGG", 1100, 1600), "été.ogg": SONG, "._a.osu": "x"})
    assert run("rp-import", "pack.zip", "--list").out == "0\t2\ta.osu: beatmap\n1\t1\tb.osu: beatmap\n"
    for chart, times in enumerate([[1.12, 1.62], [0.62]]):
        run("rp-import", "pack.zip", "--chart", chart, "-o", f"out/{chart}.json")
        document = load(f"out/{chart}.json")
        assert ([e["time"] for e in document["events"]], document["audio"]["path"]) == (times, "été.ogg")
    assert Path("out/été.ogg").read_bytes() == SONG and not Path("été.ogg").exists()


def test_a_packed_song_replaces_nothing_and_stays_in_the_folder():
    Path("out").mkdir()
    Path("out/song.ogg").write_text("mine")
    chart = stepmania("#MUSIC:x\\\\..\\\\..\\\\..\\\\song.ogg;#BPMS:0=120;")
    pack({"p/a.sm": chart, "p/x/../../../song.ogg": SONG})
    assert "cannot" in refused("rp-import", "pack.zip", "-o", "absent/a.json")
    assert "--overwrite" in refused("rp-import", "pack.zip", "-o", "pack.zip")
    run("rp-import", "pack.zip", "-o", "out/a.json")
    name = load("out/a.json")["audio"]["path"]
    assert re.fullmatch("song-[0-9a-f]{8}.ogg", name) and Path("out/song.ogg").read_text() == "mine"
    assert {str(path) for path in Path().rglob("*.ogg")} == {"out/song.ogg", f"out/{name}"}


@pytest.mark.parametrize("name", ["", "old.mp3"])
def test_a_packed_simfile_takes_the_song_in_its_folder(name):
    pack({"a/other.ogg": b"", "b/b.sm": stepmania(f"#MUSIC:{name};#BPMS:0=120;"), "b/song.ogg": SONG})
    assert run("rp-import", "pack.zip").json["audio"]["path"] == "song.ogg"


def test_a_zipped_mod_of_friday_night_funkin():
    chart = {
        "song": {"song": "t", "bpm": 120, "notes": [{"mustHitSection": True, "sectionNotes": [[500, 0, 0]]}]}
    }
    pack({"data/t/t-hard.json": json.dumps(chart), "songs/t/Inst.ogg": SONG})
    document = run("rp-import", "pack.zip").json
    assert ([e["time"] for e in document["events"]], document["audio"]["path"]) == ([0.5], "Inst.ogg")


def test_packs_that_cannot_be_used():
    data = Path(pack({"a.osu": osu("a.ogg", 100)})).read_bytes()
    assert "cut short" in refused("rp-import", stdin=data[:-30])
    assert "limits" in refused(
        "rp-import", stdin=data.replace(struct.pack("<I", len(osu("a.ogg", 100))), b"\0\0\0\x40")
    )
    assert "inside another" in refused("rp-import", pack({"a.osu": data}))
    assert "no .osu" in refused("rp-import", pack({"a.txt": "1"}))
    assert "save it as CSV" in refused("rp-import", pack({"xl/workbook.xml": ""}))


def test_a_song_in_another_letter_case():
    Path("Music").mkdir()
    Path("Music/song.ogg").write_bytes(SONG)
    Path("a.sm").write_text(stepmania("#MUSIC:music/SONG.OGG;#BPMS:0=120;"))
    assert run("rp-import", "a.sm").json["audio"]["path"] == "Music/song.ogg"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("#PLAYER 1\n#TITLE Test\n#BPM 150\n#WAV01 a.wav\n#00111:01010101\n", "BMS"),
        ("#TITLE:a;\n#BPM:150;\n#GAP:0;\n#SINGLE:BASIC:1:0000;\n", "DWI"),
        ("#TITLE:a\n#MP3:a.mp3\n#BPM:300\n: 0 2 5 la\nE\n", "UltraStar"),
        ('{"_version": "2.0.0", "_notes": []}', "Beat Saber"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", "subtitles"),
        ("#UNHEARD of\n#00:1\n", "only lines that start with #"),
        (b"7z\xbc\xaf\x27\x1c", "archive"),
    ],
)
def test_a_format_that_is_not_read_is_named(data, name):
    for options in (), ("--into", save("a.json", level())):
        assert name in refused("rp-import", *options, stdin=data)


@needs("lame", "sox")
@pytest.mark.parametrize(
    ("options", "rate", "lag"),
    [("-b 128", 44100, 2257), ("-V 5", 48000, 1105), ("-t", 44100, 0), ("-b 64", 22050, 1681)],
)
def test_stepmania_plays_an_mp3_late(options, rate, lag):
    sh(f"sox -n -r {rate} -b 16 a.wav synth 0.01 square 500 gain -6 pad 0.5 0.5")
    sh(f"lame --quiet {options} a.wav a.mp3")
    Path("a.sm").write_text(stepmania("#MUSIC:a.mp3;#OFFSET:-0.6;#BPMS:0=120;"))
    result = run("rp-import", "a.sm")
    assert result.json["tempo"][0]["time"] == pytest.approx(0.6 - lag / rate, abs=1e-6)
    assert ("StepMania plays" in result.err) == bool(lag)
    if "-V" not in options:  # sox has the game's decoder, but plays a Xing header too
        theirs = np.abs(np.frombuffer(sh("sox -V1 a.mp3 -t s16 -").raw, "<i2")) > 8000
        ours = np.array(run("rp-wave", "a.mp3", "--format", "peaks", "--bucket", 1).out.split(), float) > 0.45
        assert theirs.argmax() - ours.argmax() == pytest.approx(lag, abs=3)
    for form in "sm", "ssc":
        chart = run("rp-export", "--format", form, stdin=result.raw).out
        assert "#OFFSET:-0.6;" in chart and brief(imported(chart)) == brief(result.json)
    assert (
        run("rp-import", "a.sm", "--into", save("a.json", result.json)).json["events"]
        == result.json["events"]
    )
    Path("a.mp3").rename("b.mp3")
    assert run("rp-import", "a.sm", "--audio", "b.mp3").json["tempo"] == result.json["tempo"]
    assert "25 or 51 ms" in run("rp-import", "a.sm").err
    assert "MP3's header" in refused("rp-export", "a.json", "--format", "sm")


def test_osu_is_20_ms_early_both_ways():
    result = run("rp-export", "--format", "osu", stdin=level({"type": "hold", "beat": 2, "length": 1}))
    assert "\n-20,500,4," in result.out and ",980,128,0,1480:" in result.out and "20 ms" in result.err
    back = run("rp-import", stdin=result.raw)
    assert brief(back.json) == [(1, "hold", "red", 1.5)] and "20 ms" in back.err


def test_an_sm_file_holds_only_what_the_game_reads():
    document = level({"type": "cue", "beat": 1, "label": "a"}, {"type": "hold", "beat": 2, "length": 0.001})
    result = run("rp-export", "--format", "sm", stdin=document)
    known = "TITLE ARTIST CREDIT MUSIC OFFSET BPMS STOPS DELAYS TIMESIGNATURES NOTES"
    assert " ".join(re.findall(r"#(\w+):", result.out)) == known
    assert "only .ssc" in result.err and "plain taps for 1 hold" in result.err


@pytest.mark.parametrize(
    "seed", ["hero/notes.chart", "tja/all.tja", "fnf/sections.json", "beats/bars.txt", "reaper/times.csv"]
)
def test_failing_allocations(seed):
    survives_faults(["rp-import", SEEDS / seed], most=20)
