"""rp-edit in tmux, with real keys: what the screen shows and what is saved."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from harness import SAMPLES, environment, level, load, needs, refused, run, save, sh

pytestmark = needs("rp-edit", "tmux", "sox")

PATIENCE_S = 60
CENTRE = 40


def eventually(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.03)
    return result


class Terminal:
    def __init__(self, socket):
        self.socket = socket
        self.sessions = 0

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *words]
        return subprocess.run(command, env=environment(), capture_output=True, text=True).stdout

    def start(self, arguments, settings="", shows="snap"):
        """The shell outlives the editor, to record its exit code and the terminal's modes."""
        self.sessions += 1
        Path("code").unlink(missing_ok=True)
        defaults = "-u DISPLAY -u WAYLAND_DISPLAY TERM=tmux-256color SDL_AUDIODRIVER=dummy"
        program = f"env {defaults} {settings} rp-edit {arguments}"
        script = (
            f"trap : INT; stty -g >before; sh -c 'echo $$ >pid; exec {program}'; c=$?; "
            "stty -g >after; echo $c >code; echo ended; sleep 600"
        )
        self.tmux("new", "-d", "-s", str(self.sessions), "-x", "80", "-y", "24", "bash", "-c", script)
        return self.wait(shows)

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", "-t", f"{self.sessions}:", *options)

    def wait(self, pattern):
        return eventually(lambda: re.search(pattern, self.screen()), self.screen).string

    def press(self, keys, until=None):
        self.tmux("send-keys", "-t", f"{self.sessions}:", *keys.split())
        return until and self.wait(until)

    def mouse(self, button, column, row, released_at=None):
        end = column if released_at is None else released_at
        self.press(f"-l \x1b[<{button};{column + 1};{row + 1}M")
        time.sleep(0.05)
        self.press(f"-l \x1b[<{button};{end + 1};{row + 1}m")

    def ended(self):
        self.wait("ended")
        assert Path("before").read_text() == Path("after").read_text()
        assert (
            self.tmux("display", "-p", "-t", f"{self.sessions}:", "#{alternate_on}#{cursor_flag}") == "01\n"
        )
        return int(Path("code").read_text())

    def finish(self, name="a.json"):
        self.press("s q")
        assert self.ended() == 0
        return load(name)


@pytest.fixture
def term():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        terminal = Terminal(f"{folder}/tmux")
        yield terminal
        terminal.tmux("kill-server")


@pytest.fixture(scope="session")
def excerpt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("excerpt")
    sh(f"cd '{folder}'; sox '{SAMPLES}/drive.ogg' -c 1 a.wav trim 0 16; rp-beats a.wav -o a.json")
    return folder


@pytest.fixture
def song(excerpt):
    shutil.copytree(excerpt, ".", dirs_exist_ok=True)


def blocks(*beats, **members):
    events = [{"id": f"b{beat}", "type": "block", "beat": beat, "color": "red"} for beat in beats]
    run("rp-respeed", "-o", "a.json", stdin=level(*events, **members))


def beats(document):
    return [event["beat"] for event in document["events"]]


def test_a_song_starts_a_level_with_its_grid(term, song):
    Path("a.json").rename("expected.json")
    screen = term.start("a.wav", shows="128 BPM")
    assert "speed 600  rate 1  snap 1" in screen and "┌bar" in screen
    assert screen.splitlines()[4][CENTRE] == "┃"
    term.finish()
    assert Path("a.json").read_bytes() == Path("expected.json").read_bytes()


def test_edits_give_the_bytes_of_the_filters(term, song):
    sh("""rp-place a.json --beat 4 --color red | rp-place --beat 6 --type hold --color blue |
          rp-place --beat 9 --type gap | rp-respeed --speed 800 -o expected.json""")
    term.start("a.json")
    term.press(". . b Right Right 2 h Right Right Right j S 800 Enter", until="speed 800")
    term.finish()
    assert Path("a.json").read_text() == Path("expected.json").read_text()


def test_moving_about(term):
    blocks(3, 10)
    term.start("a.json")
    for keys, status in [
        ("Right Right Left", "0:00.500  bar 1:2  x 300 "),
        ("/ Right", "0:00.750 .* snap 1/2"),
        (".", "0:02.000  bar 2:1 "),
        ("n", "0:05.000 "),
        ("N", "0:01.500 "),
        ("g 0:07,5 Enter", "0:07.500 "),
        ("g x1200 Enter", "0:02.000 "),
        ("g soon Enter", "that is .*soon"),
        ("0", "0:00.000 "),
    ]:
        term.press(keys, until=status)


def test_select_move_copy_paste_and_delete(term):
    blocks(0, 1, 2, 8)
    term.start("a.json")
    term.press("v Right y g 12b Enter P g 8b Enter L L 0 Right Right d", until="Deleted 1 event")
    saved = term.finish()
    assert beats(saved) == [0, 1, 10, 12, 13]
    assert saved["events"][2]["id"] == "b8" and len({event["id"] for event in saved["events"]}) == 5


def test_the_mouse(term):
    blocks(2, 6, 7)
    rows = term.start("a.json", "TERM=xterm-256color").splitlines()
    row = next(i for i, text in enumerate(rows) if i and "●" in text)
    assert rows[row].index("●") == CENTRE + 8
    term.mouse(0, CENTRE + 8, row, released_at=CENTRE + 12)
    term.wait("unsaved")
    term.mouse(0, CENTRE + 20, 6, released_at=CENTRE + 32)
    term.press("d", until="Deleted 2 events")
    term.mouse(0, CENTRE + 16, 6)
    term.wait("0:02.000")
    assert beats(term.finish()) == [3]


def test_undo_and_redo_go_all_the_way(term):
    blocks(0)
    original = Path("a.json").read_text()
    term.start("a.json")
    term.press("Right b " * 60 + "T 90 Enter", until="90 BPM")
    screen = term.press("u " * 62, until="nothing to undo")
    assert "unsaved" not in screen
    term.press("s", until="Saved")
    assert Path("a.json").read_text() == original
    term.press("r " * 60)
    assert beats(term.finish()) == list(range(61))


def test_every_type_and_the_designers_own(term):
    blocks(types={"coin": {"extends": "block", "color": "green"}})
    term.start("a.json")
    term.press("3 b . h ) . j . p . t . k . c : text=Go Enter . o . 5 . a coin Enter a nothing Enter")
    term.wait("nothing")
    events = term.finish()["events"]
    assert " ".join(e["type"] for e in events) == "block hold gap pad shot checkpoint cue prop coin coin"
    assert events[0]["anchor"] == "beat"
    assert (events[0]["color"], events[1]["end"]["beat"], events[6]["text"]) == ("green", 6, "Go")


def test_tempo_keys(term):
    blocks(4)
    term.start("a.json")
    term.press("}", until="240 BPM")
    term.press("s", until="Saved")
    assert [(e["beat"], e["time"]) for e in load("a.json")["events"]] == [(8, 2)]
    term.press("{ g 0.25 Enter f T 0,5e9 Enter", until="expected")
    term.press("T 60 Enter", until=" 60 BPM")
    assert [(e["beat"], e["time"]) for e in term.finish()["events"]] == [(4, 4.25)]


def test_a_tapped_tempo(term):
    blocks(bpm=30)
    term.start("a.json")
    for _ in range(5):
        term.press("i")
        time.sleep(0.25)
    tapped = float(re.search(r"([\d.]+) BPM from", term.wait("from 5 taps"))[1])
    term.press("Enter")
    assert term.finish()["tempo"][0]["bpm"] == tapped != 30


def test_taps_during_playback_are_snapped_and_the_loop_holds(term, song):
    term.start("a.json --latency 40")
    term.press(". . v Right Right l m e >", until="loop  click  sounds")
    for _ in range(4):
        time.sleep(0.4)
        term.press("b")
    term.press("Space")
    placed = beats(term.finish())
    assert placed and set(placed) <= {3, 4, 5, 6}


def test_with_no_sound_device_it_says_so_and_the_clock_runs(term, song):
    term.start("a.json", "SDL_AUDIODRIVER=none", shows="No sound device")
    term.press("Space", until=r"\n 0:(0[1-9]|1\d)")


def test_findings_show_as_you_edit(term):
    blocks(4)
    term.start("a.json")
    screen = term.press("Right Right Right 2 h ) )", until="!unbeatable")
    assert "1 error" in screen
    term.press("F", until="unbeatable: ")
    assert "beatable" not in term.press("u u u 0", until="1 event ")


def test_generating_a_range(term, song):
    term.start("a.json")
    term.press(". . . v . . . G h", until="Generated")
    placed = beats(term.finish())
    assert len(placed) > 3 and min(placed) >= 8 and max(placed) <= 20
    run("rp-validate", "a.json")


def test_reloading_changed_audio_is_the_repair(term, song):
    run("rp-place", "a.json", "--beat", 8, "-o", "a.json")
    term.start("a.json")
    sh("sox a.wav b.wav pad 0.1; mv b.wav a.wav; rp-respeed a.json --audio a.wav -o expected.json")
    term.wait("AUDIO CHANGED")
    term.press("R", until="unsaved")
    term.finish()
    assert Path("a.json").read_text() == Path("expected.json").read_text()


def test_trying_the_level_reports_what_the_game_says(term):
    blocks(4)
    term.start("a.json")
    term.press("!", until="--headless")


def test_zoom_resize_and_plain_terminals(term, song):
    screen = term.start("a.json", "LC_ALL=C NO_COLOR=1")
    assert screen.isascii() and not re.search(r"\x1b\[([\d;]*;)?[34][0-8]", term.screen("-e"))
    term.press("z", until=r"\|0:1\d")
    term.press("g 1 Enter" + " +" * 20, until=r" 0:01\.000000 ")
    term.tmux("resize-window", "-x", "20", "-y", "5")
    term.wait("needs 40 by")
    term.tmux("resize-window", "-x", "120", "-y", "40")
    eventually(lambda: "snap" in term.screen().splitlines()[38], term.screen)
    assert "undo, redo" in term.press("?", until="Any key")


def test_names_cannot_drive_the_terminal(term):
    save("a.json", level({"id": "\x1b]2;taken\x07", "type": "cue", "beat": 0}))
    term.start("a.json", shows="cue .*taken")
    assert "taken" not in term.tmux("display", "-p", "#{pane_title}")


def test_quitting_asks_only_about_unsaved_changes(term):
    blocks()
    term.start("a.json")
    term.press("b u q")
    assert term.ended() == 0
    term.start("a.json")
    term.press("b q", until="Save the unsaved")
    term.press("n")
    assert term.ended() == 0 and beats(load("a.json")) == [] and not Path(".a.json.unsaved").exists()


def test_quitting_interrupts_the_thread_that_hashes_the_song(term, song):
    os.truncate("a.wav", 1 << 38)  # a hole after the sound, which would take minutes to hash
    term.start("a.json")
    term.press("q")
    assert term.ended() == 0
    Path("a.wav").unlink()


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(term):
    blocks()
    term.start("a.json")
    blocks(7)
    term.press("b s", until="has changed on disk")
    term.press("c copy.json Enter", until="Saved a copy")
    assert (beats(load("a.json")), beats(load("copy.json"))) == ([7], [0])
    term.press("s y", until="Saved a.json")
    assert beats(load("a.json")) == [0]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, "hang-up"])
def test_unsaved_work_is_offered_after(term, ending):
    blocks()
    term.start("a.json")
    term.press("Right b", until="unsaved")
    pid = int(Path("pid").read_text())
    if ending == "hang-up":
        term.tmux("new", "-d", "-s", "other", "sleep 600", ";", "kill-session", "-t", "1")
        eventually(lambda: not Path(f"/proc/{pid}/cwd").exists())
    else:
        os.kill(pid, ending)
        assert term.wait("ended") if ending == signal.SIGKILL else term.ended() == 128 + ending
    assert beats(load("a.json")) == []
    term.start("a.json", shows="Recover it")
    term.press("y", until="Recovered")
    assert beats(term.finish()) == [1] and not Path(".a.json.unsaved").exists()


def test_what_cannot_be_edited(term):
    Path("a.json").write_text('{"format": "rp-level", "version": 2}')
    assert "needs a terminal" in refused("rp-edit", "a.json")
    term.start("a.json", shows="version")
    assert term.ended() == 2


def tempos(document):
    return [(segment["beat"], segment["bpm"]) for segment in document["tempo"]]


def saves_tempos(expected):
    eventually(lambda: tempos(load("a.json")) == expected, lambda: tempos(load("a.json")))


def test_one_stretch_of_the_tempo_is_mended_by_key(term):
    blocks(6, 12)
    term.start("a.json")
    term.press(". @ 60 Enter . @ 240 Enter Left", until="▼240")
    term.press("T 80 Enter", until="The map has 3 segments")
    term.press("h s")
    saves_tempos([(0, 120), (4, 80), (8, 240)])
    term.press("g 4 Enter |", until="falls bar: 2:4_")
    term.press("BSpace 3 Enter", until="moves the beats of 1 event")
    term.press("m s")
    saves_tempos([(0, 120), (4, 60), (6, 120), (8, 240)])
    term.press("# s m s")
    saves_tempos([(0, 120), (4, 80), (8, 240)])
    term.press("T 100 Enter w", until="100 BPM")
    term.press("u u")
    assert tempos(term.finish()) == [(0, 120), (4, 60), (6, 120), (8, 240)]


def test_one_stretch_of_the_tempo_is_mended_by_mouse(term):
    blocks()
    term.start("a.json", "TERM=xterm-256color")
    term.mouse(0, CENTRE + 16, 3, released_at=CENTRE + 20)
    term.wait("Pinned bar 2:1 at 0:02.500")
    term.mouse(1, CENTRE + 28, 3)
    term.wait("Tempo from bar 2:3")
    term.press("60 Enter s")
    saves_tempos([(0, 96), (4, 120), (6, 60)])
    term.mouse(2, CENTRE + 28, 4)
    term.wait("120 BPM now runs")
    assert tempos(term.finish()) == [(0, 96), (4, 120)]


def test_a_tempo_map_is_taken_from_a_file(term, song):
    sh("rp-beats a.wav --half --format beats > half.txt")
    term.start("a.json")
    term.press("M half.txt Enter", until="The map fits")
    assert term.finish()["tempo"][0]["bpm"] == pytest.approx(64, abs=0.01)
