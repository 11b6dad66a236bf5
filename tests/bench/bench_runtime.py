"""The runtime's two files: the cost of a frame, on a short level and on a long one."""

import json
import subprocess

from measure import BIN, ROOT, SCRATCH, heading, output, report

KINDS = ["block", "coin", "spike", "hold", "enemy", "slide", "shot", "pad"]


def main() -> None:
    heading("The runtime")
    runtime, program = BIN.parent / "runtime", SCRATCH / "frames"
    output(
        "cc",
        "-O2",
        f"-I{runtime}",
        runtime / "rp_runtime.c",
        ROOT / "tests/bench/frames.c",
        "-lm",
        "-o",
        program,
    )
    for count in 200, 100_000:
        events = [{"type": KINDS[i % len(KINDS)], "beat": 2 + i} for i in range(count)]
        document = {"format": "rp-level", "version": 1, "tempo": [{"beat": 0, "time": 0, "bpm": 300}]}
        (SCRATCH / "frames.json").write_text(
            json.dumps({**document, "runner": {"speed": 600}, "events": events})
        )
        course = subprocess.check_output(["rp-export", SCRATCH / "frames.json", "--format", "course"])
        frame_us = float(subprocess.check_output([program], input=course))
        report(f"a frame, with {count} events", frame_us, "us", at_most=2)


if __name__ == "__main__":
    main()
