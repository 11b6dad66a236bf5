"""Beat lists, markers, packs and other games' charts, and each game's own time."""

import pytest
from harness import level, refused, run, save
from test_import import imported, midi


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
