"""Changes every whole song of the corpus in every way, then asks rp-validate what happened and repairs it."""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measure import CORPUS, SCRATCH, Word, cost, heading, output, report, skipped
from remasters import Case, Finding, Maker, Remasters, decode

REPAIR_MS = 10

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("songs", nargs="*", help="parts of the names of the songs to try")
parser.add_argument("--every", type=int, default=1, help="try only each so many songs")
parser.add_argument("--kinds", nargs="+", default=[""], help="parts of the names of the changes to try")
parser.add_argument("--first-form", action="store_true", help="give the levels fingerprints without harmony")
parser.add_argument("--no-repair", action="store_true")
parser.add_argument("--verbose", action="store_true", help="list every miss")
parser.add_argument(
    "--keep", action="store_true", help="leave the changed recordings, 30 GB, for the next run"
)
OPTIONS = parser.parse_args()


@dataclass
class Outcome:
    name: str
    is_harmless: bool
    is_right: bool
    told: list[str]
    repair_code: int | None = None
    worst_ms: float = 0
    needless: int = 0  # events set aside although their music is there
    left: list[str] = field(default_factory=list)


def validate(level: Path, *options: Word) -> list[Finding]:
    words = [str(word) for word in ("rp-validate", level, "--format", "json", *options)]
    found: list[Finding] = json.loads(subprocess.run(words, capture_output=True).stdout)["findings"]
    return found


def made(file: Path, make: Maker) -> Path:
    if not file.exists():
        make(file.with_stem("unfinished"))
        file.with_stem("unfinished").rename(file)
    return file


def first_form(fingerprint: str) -> str:
    groups = (fingerprint[at : at + 34] for at in range(2, len(fingerprint), 34))
    return "1:" + "".join(group[at : at + 3] for group in groups for at in (0, 22, 26, 30))


def level_for(audio: Path) -> Path:
    """Its song is gone, so that only the fingerprint can tell."""

    def make(file: Path) -> None:
        output("rp-beats", audio, "-o", file)
        output("rp-place", file, "--auto", "--difficulty", "hard", "-o", file)
        document = json.loads(file.read_text())
        document["audio"]["path"] = "gone.wav"
        if OPTIONS.first_form:
            document["analysis"]["fingerprint"] = first_form(document["analysis"]["fingerprint"])
        file.write_text(json.dumps(document))

    return made(audio.with_suffix(".first.json" if OPTIONS.first_form else ".json"), make)


def repair(level: Path, audio: Path, case: Case, outcome: Outcome) -> None:
    done = subprocess.run(["rp-respeed", level, "--audio", audio], capture_output=True)
    outcome.repair_code = done.returncode
    if done.returncode > 1 or not case.moved:
        return
    truth = {event["id"]: case.moved(event["time"]) for event in json.loads(level.read_text())["events"]}
    document: dict[str, Any] = json.loads(done.stdout)
    for event in document["events"]:
        time = truth[event["id"]]
        if time is not None and not math.isnan(time):
            outcome.worst_ms = max(outcome.worst_ms, 1000 * abs(event["time"] - time))
        elif time is None and event["type"] not in ("boss", "cue"):
            outcome.worst_ms = math.inf
    outcome.needless = sum(
        math.isfinite(truth.get(event["id"]) or math.nan) for event in document.get("aside", [])
    )
    checked = subprocess.run(
        ["rp-validate", "--format", "json", "--ignore", "set-aside"], input=done.stdout, capture_output=True
    )
    outcome.left = [found["check"] for found in json.loads(checked.stdout)["findings"]]


def try_case(case: Case, wav: Path) -> Outcome:
    audio = made(wav.with_name(f"{case.name}.{case.extension}"), case.make)
    level, audio = (level_for(audio), wav) if case.is_original else (level_for(wav), audio)
    found = [
        finding for finding in validate(level, "--audio", audio) if finding["check"].startswith("audio-")
    ]
    is_right = [finding["check"] for finding in found] == [case.check] * bool(case.check)
    told = [finding["message"].replace(str(audio), "it") for finding in found]
    outcome = Outcome(case.name, not case.check, is_right and all(map(case.is_right, found)), told)
    if case.moved and not OPTIONS.no_repair:
        repair(level, audio, case, outcome)
    if not OPTIONS.keep and audio != wav:
        audio.unlink()
    return outcome


def try_song(source: Path, other: Path) -> list[Outcome]:
    folder = SCRATCH / "sync" / source.stem
    folder.mkdir(parents=True, exist_ok=True)
    wav = made(folder / "song.wav", lambda file: decode(source, file))
    beats = [float(line.split()[0]) for line in source.with_suffix(".beats").read_text().splitlines()]
    beat_s = round((beats[len(beats) // 2 + 8] - beats[len(beats) // 2]) / 8, 4)
    remasters = Remasters(
        wav, made(folder / "other.wav", lambda file: decode(other, file)), beat_s, source.stem
    )
    outcomes = [
        try_case(case, wav) for case in remasters.cases() if any(word in case.name for word in OPTIONS.kinds)
    ]
    for outcome in outcomes if OPTIONS.verbose else ():
        if (
            not outcome.is_right
            or outcome.left
            or outcome.worst_ms > REPAIR_MS
            or (outcome.repair_code and "replaced" not in outcome.name)
        ):
            print(source.stem, *vars(outcome).values(), sep=" | ", flush=True)
    if not OPTIONS.keep:
        shutil.rmtree(folder)
    return outcomes


def share(outcomes: list[Outcome]) -> float:
    return 100 * sum(outcome.is_right for outcome in outcomes) / max(1, len(outcomes))


def report_repairs(repairs: list[Outcome]) -> None:
    done = [outcome for outcome in repairs if outcome.repair_code == 0]
    heading(f"rp-respeed --audio: {len(repairs)} repairs")
    report("exit 0", len(done))
    report(
        "exit 1, with events that could not be placed", sum(outcome.repair_code == 1 for outcome in repairs)
    )
    report("refused", sum(outcome.repair_code == 2 for outcome in repairs))
    report(
        "worst event, median of those that exit 0",
        statistics.median([outcome.worst_ms for outcome in done] or [0]),
        "ms",
    )
    report(
        f"exit 0 with an event over {REPAIR_MS} ms off",
        sum(outcome.worst_ms > REPAIR_MS for outcome in done),
        at_most=0,
    )
    report("exit 0 with a finding left", sum(bool(outcome.left) for outcome in done))


def report_accuracy(songs: list[Path], every: list[Path]) -> None:
    others = [every[(every.index(source) + 1) % len(every)] for source in songs]
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        outcomes = [outcome for some in pool.map(try_song, songs, others) for outcome in some]
    by_name = defaultdict(list)
    for outcome in outcomes:
        by_name[outcome.name].append(outcome)
    heading(f"rp-validate: the right finding and amount, {len(songs)} whole songs")
    for name, some in by_name.items():
        report(name, share(some), "%")
    changed = [outcome for outcome in outcomes if not outcome.is_harmless]
    harmless = [outcome for outcome in outcomes if outcome.is_harmless]
    report(f"all that should be found ({len(changed)})", share(changed), "%", at_least=99)
    report(f"false alarms, of {len(harmless)}", sum(not outcome.is_right for outcome in harmless), at_most=0)
    if repairs := [outcome for outcome in outcomes if outcome.repair_code is not None]:
        report_repairs(repairs)


def report_cost(source: Path, other: Path) -> None:
    folder = SCRATCH / "sync" / "cost"
    folder.mkdir(parents=True, exist_ok=True)
    level, wav = folder / "level.json", folder / "song.wav"
    output("sox", "-V1", source, "-c", 2, "-r", 44100, "-b", 16, wav)
    output("sox", "-V1", wav, folder / "song.ogg")
    output("sox", "-V1", wav, folder / "cut.ogg", "trim", 0, 40, 3.3)
    output("sox", "-V1", other, "-c", 2, "-r", 44100, folder / "other.ogg")
    output("sox", "-V1", wav, folder / "song.flac")
    output("lame", "--quiet", "-q", 9, "-t", wav, folder / "song.mp3")
    output("rp-beats", folder / "song.ogg", "-o", level)
    output("rp-place", level, "--auto", "-o", level)
    document = json.loads(level.read_text())
    minutes = document["audio"]["duration"] / 60
    heading(f"rp-validate: CPU time on {minutes:.1f} minutes of 44.1 kHz stereo")
    report(
        "the fingerprint, a minute",
        len(document["analysis"]["fingerprint"]) / minutes / 1000,
        "kB",
        at_most=23.2,
    )
    report("sha256sum", 1000 * cost("sha256sum", folder / "song.ogg").cpu_s, "ms")
    report("an unchanged song", 1000 * cost("rp-validate", level).cpu_s, "ms")
    for name in ("cut.ogg", "other.ogg", "song.mp3", "song.flac", "song.wav"):
        decoding = cost("sox", folder / name, "-n").cpu_s
        checking = cost("rp-validate", level, "--audio", folder / name).cpu_s
        target = None if name == "song.wav" else 1.5
        report(
            f"{name}, over {1000 * decoding:.0f} ms for sox to decode it",
            checking / decoding,
            "times",
            at_most=target,
        )
    shutil.rmtree(folder)


def main() -> None:
    every = sorted(path for path in CORPUS.glob("*/*.ogg") if path.parent.name != "gtzan")
    if not every:
        skipped("rp-validate", "../shared/corpus is absent")
        return
    songs = [path for path in every if any(word in path.stem for word in OPTIONS.songs or [""])]
    if OPTIONS.kinds == [""] and not OPTIONS.songs:
        report_cost(every[0], every[1])
    report_accuracy(songs[:: OPTIONS.every], every)


if __name__ == "__main__":
    main()
