"""The web page: its size, how soon it can be played, and its script's time in a frame.

bench_page.py [LEVEL...]; the usual ones are the samples.
"""

import re
import sys
import time
from pathlib import Path

from measure import ROOT, SAMPLES, SCRATCH, heading, output, report

sys.path.append(str(ROOT / "tests" / "cli"))
from browser import Browser  # noqa: E402

WATCHED_S = 5
WHEN_READY = "ready.then(async (g) => { window.game = g; await g.sound.opening; return performance.now() })"
COUNT_FRAMES = """window.drawn = 0;
    game.frame = function (wallMs) { drawn++; Game.prototype.frame.call(this, wallMs) };
    game.c.start(-Infinity, true, true)"""


def thread_times_s(browser: Browser) -> dict[str, float]:
    return {metric["name"]: metric["value"] for metric in browser.call("Performance.getMetrics")["metrics"]}


def script_ms_a_frame(browser: Browser, share: float) -> float:
    """The proof's run is wound on to that share of the level, and then watched."""
    browser.value(
        f"game.c.play(); game.c.update({share} * game.c.end_s(), 0); game.isAuto = true; game.resume()"
    )
    time.sleep(1.5)
    before, frames = thread_times_s(browser), browser.value("drawn")
    time.sleep(WATCHED_S)
    after, frames = thread_times_s(browser), browser.value("drawn") - frames
    return 1000 * (after["ScriptDuration"] - before["ScriptDuration"]) / frames


def main() -> None:
    browser = Browser()
    browser.call("Performance.enable", timeDomain="threadTicks")
    page = SCRATCH / "page.html"
    for level in map(Path, sys.argv[1:] or sorted(map(str, SAMPLES.glob("*.json")))):
        heading(f"The page of {level.name}, in headless Chromium at 1280 by 720 with no GPU")
        page.write_text(text := output("rp-export", "--format", "html", level))
        bare = re.sub(r'(id="(song|show)-data"[^>]*>)[^<]*', r"\1", text)
        report("size beside the song and models", len(bare.encode()) / 1000, "kB", at_most=300)
        browser.open(page, 1280, 720)  # so that the browser's own start is not counted
        browser.value(WHEN_READY + ".then(() => game.sound.whole)")
        before_s = thread_times_s(browser)["ProcessTime"]
        browser.open(page, 1280, 720)
        report("from opening it until it can be played", browser.value(WHEN_READY) / 1000, "s", at_most=1)
        report("the page's process time by then", thread_times_s(browser)["ProcessTime"] - before_s, "s")
        browser.value(COUNT_FRAMES)
        for share in (0.3, 0.8):
            report(
                f"script in a frame, {share:.0%} of the way",
                script_ms_a_frame(browser, share),
                "ms",
                at_most=4,
            )
    browser.close()


main()
