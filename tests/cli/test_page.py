"""rp-export --format html: the file, and the game in it in real Chromium."""

import base64
import json
import re
from pathlib import Path

import numpy as np
import pytest
from browser import Browser
from harness import ROOT, SAMPLES, SANITIZED, level, load, needs, refused, run, save, sh

pytestmark = pytest.mark.skipif(
    not (ROOT / "build/wasm/page.wasm").exists(), reason="not installed: wasi-libc"
)

HOSTILE = '</title></script><img src="x.png" onerror="window.owned=1"> & {{song}} 曲'
RULES = {"early": 0.2, "late": 0.2, "on_time": 0.1, "lives": 5, "pass_mark": 0.5}
PLAYED = level(
    {"type": "block", "time": 0.5, "color": "blue", "id": "</script>"},
    {"type": "spike", "time": 1, "end": {"time": 1.4}},
    {"type": "coin", "time": 1.2},
    {"type": "slide", "time": 1.6, "end": {"time": 2}},
    {"type": "cue", "time": 1, "label": HOSTILE},
    about={"title": HOSTILE},
    rules=RULES,
    audio={"path": "song.aiff"},
)


def export(document, *options):
    return run("rp-export", "--format", "html", *options, stdin=document)


def song_in(page):
    return base64.b64decode(re.search(r'id="song-data"[^>]*>([^<]*)', page)[1])


def test_a_page_is_small_whole_and_always_the_same():
    page = run("rp-export", "--format", "html", SAMPLES / "drive.json").out
    song = (SAMPLES / "drive.ogg").read_bytes()
    assert song_in(page) == song
    assert len(page.encode()) - len(base64.b64encode(song)) < 300_000
    assert "Permission is hereby granted" in page and "://" not in page
    assert run("rp-export", "--format", "html", SAMPLES / "drive.json").out == page


def test_a_missing_song_is_refused_and_no_song_is_a_metronome():
    message = refused("rp-export", "--format", "html", stdin=level(audio={"path": "gone.ogg"}))
    assert "gone.ogg is missing" in message and "--audio" in message
    assert "metronome" in export(level({"type": "gap", "beat": 4})).err


CLICKS = "ffmpeg -v error -f lavfi -i 'aevalsrc=0.9*exp(-900*mod(t+0.2\\,0.5))*sin(9000*t):s=48000:d=3'"


@needs("ffmpeg")
@pytest.mark.parametrize(
    ("script", "is_kept"),
    [
        ("{clicks} -f ogg -c libvorbis song", True),
        ("{clicks} a.mp3; mv a.mp3 song", True),
        ("{clicks} -f opus song", True),
        ("{clicks} -f aiff song", False),
        ("{clicks} -ar 96000 -ac 6 -f flac song", False),
        ("{clicks} a.mp3; cat a.mp3 a.mp3 >song", False),
        ("{clicks} a.ogg; {clicks} b.ogg; cat a.ogg b.ogg >song", False),
        ("{clicks} a.ogg; ffmpeg -v error -ss 1.4 -i a.ogg -c copy -f ogg song", False),
    ],
)
def test_the_song_in_a_page_keeps_the_tools_time(script, is_kept):
    """FFmpeg is the decoder that Chromium uses."""
    sh(script.format(clicks=CLICKS))
    document = level(audio={"path": "song"})
    result = export(document)
    Path("embedded").write_bytes(song_in(result.out))
    assert (Path("embedded").read_bytes() == Path("song").read_bytes()) == is_kept
    assert ("converted" not in result.err) == is_kept
    run("rp-mix", "-o", "ours.wav", stdin=document)
    ours, theirs = (
        np.frombuffer(sh(f"ffmpeg -v error -i {name} -ac 1 -ar 48000 -f f32le -").raw, "<f4")
        for name in ("ours.wav", "embedded")
    )
    last_clicks = [np.flatnonzero(abs(sound) > 0.5 * abs(sound).max())[-1] for sound in (ours, theirs)]
    assert last_clicks[0] == pytest.approx(last_clicks[1], abs=24)


def test_without_the_compiler_all_else_is_built():
    plan = run("make", "-nC", ROOT, "WASM_CC=false", f"BUILD={Path.cwd()}", env={"MAKEFLAGS": ""}).out
    assert "Left out the web page" in plan and "bin/rp-export" in plan and ".wasm" not in plan


# Frames stop just short of the end, so that no test depends on how fast it is run. The presses come after
# that, long past their windows, and carry the times at which they were due.
HOLD_FRAMES = """{
    const request = window.realRequest ??= requestAnimationFrame;
    window.holds = true;
    window.requestAnimationFrame = (callback) => request((wallMs) => {
        window.isHeld = holds && game.screen == "run" && game.sound.timeAt(wallMs) > 2.2;
        if (isHeld) game.frameRequest = requestAnimationFrame(callback);
        else callback(wallMs);
    });
    window.isHeld = false;
    window.struck = [];
    const start = window.realStart ??= AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (whenS, offsetS, ...rest) {
        struck.push([this.buffer == game.sound.bank, whenS - game.sound.songStartS, offsetS]);
        start.call(this, whenS, offsetS, ...rest);
    };
}"""


def open_page(browser, name, *screen):
    browser.open(name, *screen)
    browser.value("ready.then((game) => void (window.game = game))")


def stamps(browser):
    """From a time in the song to an event's time stamp."""
    zero_s = browser.value("Date.now() / 1000 - game.sound.timeAt(performance.now())")
    return lambda time_s: {"timestamp": zero_s + time_s}


def finish(browser):
    browser.value("holds = false")
    browser.wait_for_screen("results")
    return json.loads(browser.value("report.textContent"))


def scored_by_rp_play(*options):
    report = run("rp-play", "level.json", "--headless", "--format", "json", *options, code=None).json
    return {**report, "file": HOSTILE}


def by_keyboard(browser):
    open_page(browser, "play.html", 480, 270)
    assert browser.value("[document.title, document.querySelector('h1').innerText]") == [HOSTILE, HOSTILE]
    assert "Space" in browser.value("legend.innerText")
    browser.value(HOLD_FRAMES)
    browser.type("Enter")
    browser.wait_for("isHeld && game.sound.isHeard")
    at = stamps(browser)
    for time_s, code, kind in [
        (0.3, "KeyS", "keyDown"),
        (0.35, "KeyJ", "keyDown"),
        (1, "Space", "keyDown"),
        (1.6, "KeyL", "keyDown"),
        (1.7, "KeyL", "keyUp"),
    ]:
        browser.key(code, kind, **at(time_s))
    report = finish(browser)
    assert [report[key] for key in ("early", "on_time", "missed", "coins", "lives_left")] == [1, 1, 1, 1, 4]
    assert report["won"] and report["mean_error_ms"] == pytest.approx(-75, abs=10)

    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(Path.cwd()))
    browser.type("ArrowDown")
    browser.type("Enter")
    browser.wait_until(lambda: list(Path().glob("*.replay.json")))
    saved = next(Path().glob("*.replay.json"))
    assert scored_by_rp_play("--replay", saved) == report and load(saved)["level"]

    browser.type("Backspace")
    browser.wait_for_screen("run")
    assert browser.value("report.textContent") == ""
    browser.value("Object.defineProperty(document, 'hidden', {value: true}); 0")
    browser.value("document.dispatchEvent(new Event('visibilitychange'))")
    assert browser.value("[game.screen, game.sound.isPlaying]") == ["pause", False]
    assert not browser.value("window.owned || document.querySelector('img')")


def by_touch(browser):
    open_page(browser, "play.html", 390, 844, True)
    browser.value(HOLD_FRAMES)
    browser.tap("[data-action=play]")
    browser.wait_for("isHeld")
    at = stamps(browser)
    for down_s, up_s, pad in [(0.5, 0.6, "[aria-label=blue]"), (1, 1.1, "#jump"), (1.6, 2, "#slide")]:
        browser.touch(browser.middle_of(pad), **at(down_s))
        browser.touch(**at(up_s))
        browser.resize(844, 390, True)
    report = finish(browser)
    assert (report["on_time"], report["missed"]) == (3, 0)

    browser.tap("#results [data-action=calibrate]")
    browser.wait_for_screen("calibration")
    browser.value("cancelAnimationFrame(game.frameRequest)")
    at, pad = stamps(browser), browser.middle_of("#tap")
    for _ in range(20):
        browser.touch(pad, **at(-0.6 + 0.08))
        browser.touch()
    open_page(browser, "play.html", 390, 844, True)
    assert browser.value("game.latencyMs") == pytest.approx(80, abs=10)
    browser.value("localStorage.clear()")


def by_gamepad(browser):
    open_page(browser, "play.html", 480, 270)
    browser.value(HOLD_FRAMES)
    browser.value("""
        const pad = {index: 0, axes: [0, 0], buttons: Array.from({length: 16}, () => ({pressed: false}))};
        navigator.getGamepads = () => [pad];
        function push(button, timeS) {
            pad.timestamp = performance.now() - 1000 * (game.sound.timeAt(performance.now()) - timeS);
            for (pad.buttons[button].pressed of [true, false]) game.input.pollPads();
        }
        push(0, 0)""")
    browser.wait_for("isHeld")
    browser.value("push(2, 0.3); push(5, 0.5); push(4, 1)")
    assert finish(browser)["on_time"] == 2 and "LB" in browser.value("legend.textContent")


def by_itself(browser):
    browser.open("play.html#auto", 480, 270)
    assert json.loads(browser.wait_for("report.textContent")) == scored_by_rp_play("--auto")

    # After a click there is sound, and a hit is due on its event unless the frame came too late for that.
    open_page(browser, "play.html", 480, 270)
    browser.type("KeyA")
    browser.value(HOLD_FRAMES + "watch.click()")
    browser.wait_for("isHeld")
    struck = browser.value("struck")
    assert all(
        when_s == pytest.approx(offset_s, abs=1e-6) for is_hit, when_s, offset_s in struck if not is_hit
    )
    assert min(when_s for is_hit, when_s, _ in struck if is_hit) > 0.5 - 1e-6


@needs("chromium", "rp-play", "sox")
@pytest.mark.skipif(SANITIZED, reason="the sanitizers do not reach into a page")
def test_the_page_plays_in_chromium():
    run("sox", "-n", "song.aiff", "synth", 2.6, "sine", 440)
    run("rp-export", "--format", "html", save("level.json", PLAYED), "-o", "play.html")
    browser = Browser()
    try:
        for play in (by_keyboard, by_touch, by_gamepad, by_itself):
            play(browser)
        assert browser.errors == []
        assert {re.sub(".*/", "", url) for url in browser.requests} == {"play.html"}
    finally:
        browser.close()
