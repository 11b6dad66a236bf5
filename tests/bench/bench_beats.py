"""rp-beats: its accuracy on the corpus, cross-validated and as shipped, and its cost."""

import csv
import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from measure import BIN, CORPUS, ROOT, SAMPLES, SCRATCH, cost, heading, output, peak_mb, report, skipped

RATES_HZ = (16000, 22050, 48000, 96000)


def ask(audio: Path, form: str) -> str:
    """Empty if the piece is refused, which scores 0."""
    return subprocess.run(["rp-beats", "--format", form, audio], capture_output=True, text=True).stdout


def manifest() -> list[dict[str, str]]:
    with (CORPUS / "manifest.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def audio_of(row: dict[str, str]) -> Path:
    return CORPUS / row["set"] / f"{row['name']}.ogg"


def is_sequenced(row: dict[str, str]) -> bool:
    return row["constant"] == "yes" and row["set"] != "gtzan"


def report_accuracy() -> None:
    heading("rp-beats, with each song tracked by weights that were fitted on other sources")
    shutil.rmtree(SCRATCH / "cues", ignore_errors=True)
    folders = [f"--build={BIN.parent}", f"--work={SCRATCH / 'cues'}"]
    subprocess.run([sys.executable, "lib/beat/train/fit.py", str(CORPUS), *folders], cwd=ROOT, check=True)
    heading("rp-beats as it is shipped, with weights that were fitted on all of them")
    subprocess.run([sys.executable, CORPUS / "score.py", BIN / "rp-beats"], check=True)


def tempos_at(audio: Path, rate_hz: int) -> list[float]:
    path = SCRATCH / f"beats-{rate_hz}.wav"
    output("sox", "-V1", "-R", audio, path, "gain", -3, "rate", rate_hz)
    bpms = {segment["bpm"] for segment in json.loads(ask(path, "json"))["tempo"]}
    path.unlink()
    return list(bpms)


def report_rates() -> None:
    songs = [audio_of(row) for row in manifest() if is_sequenced(row)][::8]
    heading(f"{len(songs)} sequenced songs, each at {RATES_HZ} Hz")
    found = [[bpm for rate_hz in RATES_HZ for bpm in tempos_at(song, rate_hz)] for song in songs]
    report(
        "share with one tempo at every rate",
        statistics.fmean(len(f) == len(RATES_HZ) for f in found),
        at_least=1,
    )
    report("greatest difference within a song", max(max(f) - min(f) for f in found), "BPM", at_most=0.01)


def long_wav(minutes: int) -> Path:
    path = SCRATCH / f"beats-{minutes}.wav"
    output("sox", "-V1", SAMPLES / "drive.ogg", "-b", 16, path, "repeat", minutes, "trim", 0, 60 * minutes)
    return path


def report_cost() -> None:
    heading("rp-beats on 16-bit stereo WAV at 44.1 kHz")
    short, hour = long_wav(6), long_wav(60)
    ours = cost("rp-beats", short).cpu_s
    report("CPU for a minute of audio", ours / 6, "s")
    if shutil.which("aubiotrack"):
        report("CPU, against aubiotrack", ours / cost("aubiotrack", short).cpu_s, "x", at_most=0.5)
        small = SCRATCH / "beats-small.wav"  # aubiotrack's cost falls with the rate, and ours hardly does
        output("sox", "-V1", short, "-r", 22050, "-c", 1, small)
        ratio = cost("rp-beats", small).cpu_s / cost("aubiotrack", small).cpu_s
        report("the same for mono at 22.05 kHz", ratio, "x", at_most=0.5)
        small.unlink()
    else:
        skipped("CPU, against aubiotrack", "it is not installed")
    report("CPU for 60 minutes, against 6", cost("rp-beats", hour, runs=3).cpu_s / ours, "x")
    report("memory for 60 minutes", peak_mb("rp-beats", hour), "MB", at_most=200)
    short.unlink()
    hour.unlink()


def main() -> None:
    if CORPUS.is_dir():
        report_accuracy()
        report_rates()
    else:
        skipped("rp-beats on the corpus", "../shared is absent")
    report_cost()


if __name__ == "__main__":
    main()
