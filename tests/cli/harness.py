"""What the command-line tests share. Each test starts in an empty folder of its own."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("RP_BUILD", "build")
SAMPLES = ROOT / "samples"
SHARED = ROOT.parent / "shared"
SANITIZED = "address" in BUILD.name or "thread" in BUILD.name
SANITIZER_EXIT = 99

Level = dict[str, Any]
Word = str | float | Path

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def needs(*programs: str) -> pytest.MarkDecorator:
    missing = [name for name in programs if not shutil.which(name, path=environment()["PATH"])]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def environment(**extra: str) -> dict[str, str]:
    """The built tools first on PATH, and a sanitizer's report told apart from our exit codes."""
    options = f"exitcode={SANITIZER_EXIT}"
    return {
        **os.environ,
        "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
        "LC_ALL": "C.UTF-8",
        "GITHUB_STEP_SUMMARY": "",
        "ASAN_OPTIONS": options + ":malloc_context_size=8",
        "UBSAN_OPTIONS": options,
        "TSAN_OPTIONS": options,
        **extra,
    }


class Result:
    def __init__(self, done: subprocess.CompletedProcess[bytes]) -> None:
        self.code = done.returncode
        self.raw = done.stdout
        self.out = done.stdout.decode(errors="replace")
        self.err = done.stderr.decode(errors="replace")

    @property
    def json(self) -> Any:
        return json.loads(self.out)


def run(
    *words: Word,
    stdin: str | bytes | Level = b"",
    code: int | None = 0,
    env: dict[str, str] | None = None,
) -> Result:
    """Runs a program with `stdin` on a pipe, and asserts its exit code unless that is None."""
    data = json.dumps(stdin) if isinstance(stdin, dict) else stdin
    result = Result(
        subprocess.run(
            [str(word) for word in words],
            input=data.encode() if isinstance(data, str) else data,
            capture_output=True,
            env=environment(**(env or {})),
            timeout=300,
        )
    )
    assert code is None or result.code == code, (
        f"{words} exited {result.code}:\n{result.err}{result.out[:2000]}"
    )
    return result


def sh(script: str, code: int | None = 0) -> Result:
    return run("bash", "-e", "-o", "pipefail", "-c", script, code=code)


def refused(*words: Word, stdin: str | bytes | Level = b"") -> str:
    """Asserts exit code 2 with no result, and returns the message."""
    result = run(*words, stdin=stdin, code=2)
    assert result.raw == b""
    return result.err


def level(*events: dict[str, Any], bpm: float = 120, offset: float = 0, **members: Any) -> Level:
    """A hand-written level with no audio, at speed 600."""
    tempo = {"tempo": [{"beat": 0, "time": offset, "bpm": bpm, "meter": 4}]} if bpm else {}
    runner = {"origin": 0, "speed": 600}
    return {"format": "rp-level", "version": 1, **tempo, "runner": runner, "events": list(events), **members}


def save(name: str, document: Level) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(document))
    return name


def load(name: str | Path) -> Any:
    return json.loads(Path(name).read_text())


def survives_faults(words: Sequence[Word], output: str | None = None, code: int = 0, most: int = 150) -> None:
    """Fails each allocation of a command in turn, then each write to its `output` file.

    Each run must give the untouched result, or exit 2 with a message, the old file and no leak. Of more than
    `most` allocations an even spread is tried, unless RP_ALL_FAULTS is set. Keep the input tiny.
    """
    if SANITIZED:
        pytest.skip("the sanitizers own the allocator")
    if not (BUILD / "tests/faults.so").exists():
        pytest.skip("faults.so is not built")
    old = b"the old file"

    def attempt(fail_at: int, *limit: Word) -> tuple[Result, bytes, int, int]:
        if output:
            Path(output).write_bytes(old)
        settings = [f"LD_PRELOAD={BUILD / 'tests/faults.so'}", f"FAULT_AT={fail_at}", "RP_THREADS=1"]
        result = run(*limit, "env", *settings, *words, code=None)
        assert "\nfaults: " in result.err, f"allocation {fail_at}: exit {result.code}: {result.err}"
        result.err, _, counts = result.err.rpartition("\nfaults: ")
        made, live = (int(count) for count in counts.split())
        assert not list(Path().glob(".*.tmp")), f"allocation {fail_at} left a temporary file"
        return result, Path(output).read_bytes() if output else result.raw, made, live

    first, expected, allocations, kept = attempt(0)
    assert first.code == code, first.err
    step = 1 if "RP_ALL_FAULTS" in os.environ else -(-allocations // most)
    for fail_at in range(1, allocations + 1, step):
        result, written, _, live = attempt(fail_at)
        story = f"allocation {fail_at} of {allocations}: exit {result.code}: {result.err}"
        assert live <= kept, f"{live - kept} blocks leaked at {story}"
        if (result.code, written) != (code, expected):
            assert result.code == 2 and "memory" in result.err + result.out, story
            assert not output or written == old, story
    for size in range(0, len(expected), max(len(expected) // 8, 1)) if output else ():
        result, written, _, _ = attempt(0, "prlimit", f"--fsize={size}")
        assert (result.code, written) == (2, old) and "cannot write" in result.err, result.err
