"""Headless Chromium, driven through its DevTools pipe."""

import base64
import json
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--mute-audio",
    "--remote-debugging-pipe",
]
PATIENCE_S = 120


class Browser:
    """One tab. `requests` has the address of all that its page asked for, and `errors` what it threw."""

    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags, "about:blank"]
        (theirs_in, self.output), (self.input, theirs_out) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(command, stdin=theirs_in, stdout=theirs_out)
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread, self.calls = b"", 0
        self.session: dict[str, str] = {}
        self.requests: list[str] = []
        self.errors: list[Any] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            assert select.select([self.input], [], [], PATIENCE_S)[0], "Chromium does not answer"
            more = os.read(self.input, 1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            if message.get("method") == "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
        assert "error" not in message, message
        return message["result"]

    def value(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_until(self, find: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE_S
        while not (found := find()):
            assert time.monotonic() < deadline and not self.errors, self.errors
            time.sleep(0.05)
        return found

    def wait_for(self, script: str) -> Any:
        return self.wait_until(lambda: self.value(script))

    def wait_for_screen(self, name: str) -> None:
        self.wait_for(f"document.body?.dataset.screen == '{name}' && !document.querySelector('[inert]')")

    def open(
        self, path: str | Path, width: int, height: int, is_phone: bool = False, density: float = 1
    ) -> None:
        """The path may end in #auto."""
        self.call("Page.navigate", url="about:blank")
        self.resize(width, height, is_phone, density)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_phone, maxTouchPoints=5)
        self.call("Page.navigate", url=f"file://{Path(path).absolute()}")
        self.wait_for("document.body?.dataset.screen")

    def resize(self, width: int, height: int, is_phone: bool = False, density: float = 1) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": density}
        self.call("Emulation.setDeviceMetricsOverride", **size, mobile=is_phone)

    def key(self, code: str, kind: str = "keyDown", **stamp: float) -> None:
        self.call("Input.dispatchKeyEvent", type=kind, code=code, key=code, **stamp)

    def type(self, code: str) -> None:
        self.key(code)
        self.key(code, "keyUp")

    def middle_of(self, selector: str) -> dict[str, float]:
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        assert box["width"] >= 44 and box["height"] >= 44, f"{selector} is too small for a finger"
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def touch(self, *places: dict[str, float], **stamp: float) -> None:
        """With no place, the fingers lift."""
        self.call(
            "Input.dispatchTouchEvent",
            type="touchStart" if places else "touchEnd",
            touchPoints=places,
            **stamp,
        )

    def tap(self, selector: str) -> None:
        self.touch(self.middle_of(selector))
        self.touch()

    def screenshot(self, path: str | Path) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self) -> None:
        os.close(self.output)  # which ends it
        self.process.wait(PATIENCE_S)
        os.close(self.input)
        self.profile.cleanup()
