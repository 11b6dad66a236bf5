"""rp-play: headless, and in a real window with real key presses."""

import json
import os
import select
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLES, environment, level, load, needs, refused, run, save, survives_faults

pytestmark = needs("rp-play")
needs_display = needs("Xvfb", "xdotool")

EVERY_TYPE = level(
    {"id": "first", "type": "block", "beat": 2, "color": "blue"},
    {"type": "block", "beat": 4, "low": True},
    {"type": "hold", "beat": 5, "end": {"beat": 7}, "color": "black"},
    {"type": "checkpoint", "beat": 8},
    {"type": "gap", "beat": 9},
    {"type": "pad", "beat": 11},
    {"type": "shot", "beat": 14},
    {"type": "cue", "beat": 15, "label": "\x1b[2J é" * 30},
    {"type": "boss", "beat": 15},
    {"type": "prop", "beat": 15, "label": "sign"},
)
RATE_HZ = 48000


def headless(document, *options, code=0):
    return run("rp-play", "--headless", "--format", "json", *options, stdin=document, code=code).json


def replay(*inputs):
    return save("run.json", {"format": "rp-replay", "version": 1, "inputs": inputs})


def test_the_proof_wins_and_its_recording_wins_again_at_another_speed():
    result = headless(EVERY_TYPE, "--auto", "--record", "run.json")
    assert (result["won"], result["on_time"], result["missed"], result["histogram"][12]) == (True, 5, 0, 5)
    assert headless({**EVERY_TYPE, "runner": {"speed": 1200}}, "--replay", "run.json") == result
    assert run("rp-play", "--headless", "--auto", "--record", "-", stdin=EVERY_TYPE).json == load("run.json")


def test_a_lost_run_exits_1_and_names_the_first_miss():
    result = run("rp-play", "--headless", save("a\x1b.json", EVERY_TYPE), code=1)
    assert result.out.startswith("a\\x1b.json: lost, not finished")
    assert "first miss: block first at 1 s" in result.out and "--auto" in result.err


def test_an_unbeatable_level_is_lost():
    blocks = [{"type": "block", "beat": 4, "color": color} for color in ("red", "blue")]
    assert "unbeatable at block" in run("rp-play", "--auto", "--headless", stdin=level(*blocks), code=1).err


def test_the_report_has_the_timing_errors():
    blocks = [{"id": f"b{time}", "type": "block", "time": time} for time in (1, 2, 3, 4)]
    presses = replay([0.91, "act"], [2, "act"], [3.063, "act"])
    result = headless(level(*blocks), "--replay", presses, code=1)
    assert [result[key] for key in ("early", "on_time", "late", "missed", "best_combo")] == [1, 1, 1, 1, 3]
    assert result["first_miss"] == {"event": "b4", "time": 4}
    assert (result["mean_error_ms"], result["bin_ms"]) == (-9, 9)
    assert result["deviation_ms"] == pytest.approx(np.std([-90, 0, 63]), abs=1e-3)
    assert np.flatnonzero(result["histogram"]).tolist() == [2, 12, 19]


@pytest.mark.parametrize("start", [("--bar", 2), ("--from", 2), ("--from", "4b"), ("--from", "x1200")])
def test_practice_includes_the_event_on_its_first_beat(start):
    result = headless(EVERY_TYPE, "--auto", *start, "--record", "run.json")
    assert result["on_time"] == 4
    assert headless(EVERY_TYPE, "--replay", "run.json") == result


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--auto", "--replay", "x"], "not both"),
        (["--bar", "2", "--from", "1"], "not both"),
        (["--bar", "2", "--replay", "x"], "where it was recorded"),
        (["--bar", "99"], "before the level's end"),
        (["--rate", "0"], "0.25"),
        (["--replay", "level.json"], "rp-replay"),
        (["--record", "level.json"], "overwritten"),
        (["--record", "a", "-o", "a"], "two results"),
        (["--record", "no/such/folder"], "no/such/folder"),
    ],
)
def test_bad_options_are_named(options, words):
    assert words in refused("rp-play", "--headless", save("level.json", EVERY_TYPE), *options)


@pytest.mark.parametrize(
    "options",
    [("-o", "run.json"), ("-o", "other.json"), ("--record", "other.json"), ("--record", "song.ogg")],
)
def test_no_replay_level_or_song_is_written_over(options):
    save("other.json", EVERY_TYPE)
    Path("song.ogg").write_bytes((SAMPLES / "drive.ogg").read_bytes())
    words = "rp-play", "--headless", "--replay", replay([1, "act"]), *options
    before = Path(options[1]).read_bytes()
    assert options[1] in refused(*words, stdin=EVERY_TYPE)
    assert Path(options[1]).read_bytes() == before


def test_with_no_display_it_points_to_headless():
    unset = ["-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER", "-u", "XDG_RUNTIME_DIR"]
    message = refused("env", *unset, "rp-play", stdin=EVERY_TYPE)
    assert message.count("\n") == 1 and "no display" in message and "--headless" in message


def test_faults():
    command = ["rp-play", save("level.json", EVERY_TYPE), "--auto", "--headless", "--record", "run.json"]
    survives_faults(command, "run.json", most=40)


class Desk:
    """A small X server of the test's own, and the game on it."""

    def __init__(self):
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-extension", "GLX"]
        command += ["-screen", "0", "320x180x24", "-fbdir", "."]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.game = self.speaker = self.drain = None
        Path("leaks").write_text("leak:libdbus\nleak:libfontconfig\n")  # nothing ever shuts them down
        self.env = {
            "DISPLAY": ":" + self.server.stdout.readline().decode().strip(),
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "SDL_AUDIODRIVER": "dummy",
            "XDG_CONFIG_HOME": os.getcwd(),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "LSAN_OPTIONS": "suppressions=leaks:print_suppressions=0",
        }

    def start(self, *words, **env):
        command = ["rp-play", "--format", "json", *map(str, words)]
        self.game = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment(**{**self.env, **env}))
        self.wait_for(lambda: self.pixels().any())

    def start_in_step(self, *words):
        """The sound device is a pipe, so the game's clock stands still but for `listen`, until `let_go`."""
        os.mkfifo("speaker")
        self.speaker = os.open("speaker", os.O_RDWR)
        self.start(*words, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE="speaker", SDL_DISKAUDIODELAY="1")
        self.catch_up()

    def catch_up(self):
        """Waits until the pipe is full, and the game has begun and shown a frame since."""
        self.wait_for(lambda: not select.select([], [self.speaker], [], 0)[1], every_s=0.002)
        with open("Xvfb_screen0", "r+b", buffering=0) as screen:
            last, blot = screen.seek(-4, os.SEEK_END), b"\xff\0\xff\0"
            for _ in range(2):
                os.pwrite(screen.fileno(), blot, last)
                self.wait_for(lambda: os.pread(screen.fileno(), 4, last) != blot, every_s=0.002)

    def listen(self, frames):
        """Lets that much time pass, and gives the left channel."""
        sound = b""
        while len(sound) < 8 * frames:
            self.wait_for(lambda: select.select([self.speaker], [], [], 0)[0], every_s=0.002)
            sound += os.read(self.speaker, 8 * frames - len(sound))
        self.catch_up()
        return np.frombuffer(sound, "<f4")[::2]

    def let_go(self):
        self.drain = subprocess.Popen("cat", stdin=self.speaker, stdout=subprocess.DEVNULL)

    def pixels(self):
        """Rows of red, green and blue."""
        return np.frombuffer(Path("Xvfb_screen0").read_bytes()[-320 * 180 * 4 :], "u1").reshape(-1, 4)[
            :, 2::-1
        ]

    def shows(self, *color):
        return (np.abs(self.pixels().astype(int) - color).max(axis=1) < 4).sum() > 500

    def shows_menu(self):
        return self.shows(0xFF, 0xD6, 0x5C)

    def do(self, words):
        run("xdotool", *words.split(), env=self.env)

    def wait_for(self, condition, every_s=0.1):
        for _ in range(round(60 / every_s)):
            if condition():
                return
            assert self.game.poll() is None
            time.sleep(every_s)
        pytest.fail("it never happened")

    def quit(self, code):
        self.do("key q")
        report = self.game.communicate(timeout=60)[0]
        assert self.game.returncode == code
        return json.loads(report)

    def close(self):
        if self.speaker and not self.drain:
            self.let_go()
        for process in filter(None, (self.game, self.drain, self.server)):
            process.terminate()
            process.communicate()
        if self.speaker:
            os.close(self.speaker)


@pytest.fixture
def desk():
    desk = Desk()
    yield desk
    desk.close()


@needs_display
def test_keys_and_the_mouse_win_a_run_that_replays_alike(desk):
    document = level({"type": "block", "time": 1, "color": "blue"}, rules={"early": 0.5, "late": 0.5})
    desk.start_in_step(save("level.json", document), "--record", "run.json")
    desk.wait_for(desk.shows_menu)
    desk.do("key Return")
    desk.wait_for(lambda: not desk.shows_menu())
    desk.do("key Escape")
    desk.wait_for(desk.shows_menu)
    desk.do("key Escape")
    desk.catch_up()
    desk.listen(3 * RATE_HZ)  # the count-in, the run-up and a second
    desk.do("key s click 3")
    desk.catch_up()
    desk.let_go()
    desk.wait_for(Path("run.json").exists)
    result = desk.quit(0)
    assert result["won"] and sum(result["histogram"]) == 1
    assert [name for _, name in load("run.json")["inputs"]] == ["blue", "act", "release"]
    assert headless(document, "--replay", "run.json") == {**result, "file": "stdin"}


@needs_display
def test_a_fall_goes_back_and_the_window_agrees_with_headless(desk):
    dense = {**EVERY_TYPE, "tempo": [{"beat": 0, "time": 0, "bpm": 300}]}
    presses = replay([0.4, "blue"], [0.41, "act"], [9, "retry"], [1.8, "jump"], [2.8, "act"])
    desk.start(save("level.json", dense), "--replay", presses, "--rate", 2, "--record", "done.json")
    desk.wait_for(Path("done.json").exists)
    result = desk.quit(1)
    assert (result["falls"], result["finished"], result["on_time"]) == (1, True, 3)
    assert headless(dense, "--replay", presses, code=1) == {**result, "file": "stdin"}


@needs_display
def test_early_and_late_hits_sound_on_their_events_samples(desk):
    for name, samples in (("song", [1000] + [0] * RATE_HZ), ("hit", [2000])):
        with wave.open(f"{name}.wav", "wb") as file:
            file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            file.writeframes(np.array(samples, "<i2").tobytes())
    blocks = [{"type": "block", "time": time} for time in (0.9, 1.2)]
    document = level(*blocks, audio={"path": "song.wav"}, rules={"early": 0.9, "late": 0.2})
    options = ["--replay", replay([0.05, "act"], [1.3, "act"]), "--sound", "block=hit.wav"]
    desk.start_in_step(save("level.json", document), *options, "--record", "done.json")
    sound = np.empty(0)
    while not sound.any():
        sound = desk.listen(8192)
    sound = np.trim_zeros(sound, "f")
    while len(sound) < 1.3 * RATE_HZ:
        sound = np.append(sound, desk.listen(2048))  # the game hands its sounds over further ahead than this
    assert (np.flatnonzero(sound) / RATE_HZ).tolist() == [0, 0.9, 1.2]
    desk.let_go()
    desk.wait_for(Path("done.json").exists)
    result = desk.quit(0)
    assert (result["early"], result["late"]) == (1, 1)
