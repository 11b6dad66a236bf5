"""The cost of the filters: a large level beside jq, growth with size, a merge, and start-up."""

import subprocess
from pathlib import Path
from statistics import median

from measure import SCRATCH, cost, cost_once, heading, output, peak_mb, report

EMPTY = '{"format": "rp-level", "version": 1, "tempo": [{"bpm": 174}]}'


def level_of(count: int) -> Path:
    path = SCRATCH / f"events-{count}.json"
    command = ["rp-place", "--beat", "0", "--every", "1/2", "--count", str(count), "-o", str(path)]
    subprocess.run(command, input=EMPTY, text=True, check=True)
    return path


def large_level() -> None:
    heading("rp-respeed, 100,000 events")
    small, large = level_of(10_000), level_of(100_000)
    turns = [
        (cost_once("rp-respeed", large, "--speed", 800), cost_once("jq", "-c", ".", large)) for _ in range(7)
    ]
    ours = median(own.cpu_s for own, _ in turns)
    report("elapsed", median(own.wall_s for own, _ in turns), "s")
    report("elapsed, jq -c .", median(peer.wall_s for _, peer in turns), "s")
    report("ratio", median(own.wall_s / peer.wall_s for own, peer in turns), at_most=1)
    report("ratio of CPU time", median(own.cpu_s / peer.cpu_s for own, peer in turns))
    report("memory", peak_mb("rp-respeed", large), "MB")
    report("CPU against a tenth of the events", ours / cost("rp-respeed", small, "--speed", 800).cpu_s, "x")
    report(
        "memory against a tenth of the events",
        peak_mb("rp-respeed", large) / peak_mb("rp-respeed", small),
        "x",
    )


def large_merge() -> None:
    heading("rp-place --merge, 200,000 events")
    base, ours, theirs = level_of(200_000), SCRATCH / "ours.json", SCRATCH / "theirs.json"
    output("rp-respeed", base, "--speed", 800, "-o", ours)
    output("rp-place", base, "--beat", "1/4", "--every", 100, "--count", 1000, "-o", theirs)
    merge = ("rp-place", "--merge", base, ours, theirs)
    report("elapsed", cost(*merge).wall_s, "s", at_most=3)
    report("memory", peak_mb(*merge), "MB", at_most=500)


def start_up() -> None:
    heading("Start-up, as a multiple of an empty C program's CPU time")
    empty = SCRATCH / "empty"
    subprocess.run(["cc", "-O2", "-xc", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    floor_s = cost(empty, runs=301).cpu_s
    report("the empty program", floor_s * 1000, "ms")
    for tool in ("beats", "place", "respeed", "validate", "wave", "import", "export", "mix", "fracture"):
        report(
            f"rp-{tool} --version", cost(f"rp-{tool}", "--version", runs=301).cpu_s / floor_s, "x", at_most=6
        )


if __name__ == "__main__":
    large_level()
    large_merge()
    start_up()
