"""Text in the encodings that people save it in, through every reader."""

import json
import struct
from pathlib import Path

import pytest
from harness import SAMPLES, level, load, refused, run, save

NAMES = [
    ("utf-8", "é"),
    ("utf-8", "Tür"),
    ("utf-8-sig", "Café"),
    ("utf-16", "Café 才能 🎵"),
    ("cp1252", "Café crème, fin de l’été"),
    ("cp932", "才能"),  # its last byte is a backslash in ASCII
    ("cp932", "①番のサビ、ねこ表"),
    ("cp949", "첫 번째 후렴이 끝나고 다시 시작"),
]
TETRAHEDRON = "o {}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


def write(name, text, encoding):
    Path(name).write_bytes(text.encode(encoding))
    return name


def table(name):
    return f"time\ttype\tlabel\r\n1.5\tcue\t{name}\r\n"


def labels(result):
    return [(event["time"], event["label"]) for event in result.json["events"]]


def midi(*markers):
    track = b"".join(b"\x60\xff\x06" + bytes([len(text)]) + text for text in markers) + b"\0\xff\x2f\0"
    return b"MThd" + struct.pack(">IHHH", 6, 1, 1, 96) + b"MTrk" + struct.pack(">I", len(track)) + track


@pytest.mark.parametrize(("encoding", "name"), NAMES)
def test_a_chart_and_a_table_keep_their_names_and_times(encoding, name):
    chart = f"#ARTIST:{name};#OFFSET:-1.5;\n#BPMS:0=120;\n#NOTES:dance-single::Hard:1::\n1000\n0100\n;\n"
    result = run("rp-import", stdin=chart.encode(encoding))
    assert (result.json["about"]["artist"], result.json["tempo"][0]["time"]) == (name, 1.5)
    assert ("--encoding" in result.err) == encoding.startswith("cp")
    path = write("cues.txt", table(name), encoding)
    assert labels(run("rp-import", path)) == [(1.5, name)]
    assert labels(run("rp-place", "--file", path, stdin=level())) == [(1.5, name)]


@pytest.mark.parametrize(("encoding", "name"), NAMES)
def test_a_level_is_edited_in_place_and_guarded(encoding, name):
    document = level({"type": "cue", "id": "c", "beat": 3, "label": name})
    path = write("level.json", json.dumps(document, ensure_ascii=False, indent=1), encoding)
    assert run("rp-wave", path).out == run("rp-wave", save("plain/level.json", document)).out.replace(
        "plain/", ""
    )
    assert "--overwrite" in refused("rp-respeed", save("other.json", level()), "-o", path)
    run("rp-respeed", path, "--speed", 700, "-o", path)
    assert load(path)["events"][0]["label"] == name


def test_an_accent_far_into_a_long_file():
    rows = "".join(f"{i}\tcue\t{'plain ' * 9}\n" for i in range(5000))
    text = f"time\ttype\tlabel\n{rows}5000\tcue\tCafé crème\n"
    assert labels(run("rp-import", stdin=text.encode("cp1252")))[-1] == (5000, "Café crème")


def test_the_markers_of_a_midi_file_are_told_together():
    names = ["Aメロ", "最初のサビ", "ここから間奏です", "end"]
    result = run("rp-import", stdin=midi(*(name.encode("cp932") + b"\0" for name in names)))
    assert [label for _, label in labels(result)] == names


def test_the_option_overrides_the_guess_and_leaves_the_level_alone():
    path = write("cues.txt", table("치"), "cp949")  # these bytes are UTF-8 too
    into = write("level.json", json.dumps(level(about={"title": "é"}), ensure_ascii=False), "utf-8")
    for words in ("rp-import", path, "--into", into), ("rp-place", into, "--file", path):
        result = run(*words, "--encoding", "CP949")
        assert (labels(result), result.json["about"]["title"]) == ([(1.5, "치")], "é")


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (("rp-import",), table("Café")),
        (("rp-place", "level.json", "--file"), table("Café")),
        (("rp-beats", SAMPLES / "drive.ogg", "--taps"), "1\n1.5\n2\n2.5\n3\n"),
        (("rp-fracture", "--shards", 2, "--format", "obj", "--mesh"), TETRAHEDRON.format("Tête")),
    ],
)
def test_what_cannot_be_told_is_refused_until_it_is_named(words, text):
    save("level.json", level())
    expected = run(*words, write("text", text, "utf-8")).raw
    assert run(*words, write("text", text, "utf-16")).raw == expected
    assert "give --encoding" in refused(*words, write("text", text, "utf-16-be"))
    assert run(*words, "text", "--encoding", "UTF-16BE").raw == expected


def test_a_wrong_name_is_explained():
    path = write("cues.txt", table("Café"), "cp1252")
    assert "line 2 has the byte 0xE9, expected text in UTF-8" in refused(
        "rp-import", path, "--encoding", "UTF-8"
    )
    assert "iconv -l" in refused("rp-import", path, "--encoding", "klingon")
