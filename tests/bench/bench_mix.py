"""rp-mix on an hour of sound, into a file and into a pipe."""

import json
import shutil

from measure import SAMPLES, SCRATCH, cost, heading, output, peak_mb, report, skipped

HOUR_S = 3600


def main() -> None:
    heading("rp-mix: an hour of 16-bit stereo WAV, with two events a second")
    if not shutil.which("sox"):
        skipped("rp-mix", "sox is not installed")
        return
    song, level, mix = SCRATCH / "hour.wav", SCRATCH / "hour.json", SCRATCH / "mix.wav"
    form = ["-r", "44100", "-c", "2", "-b", "16"]
    output("sox", "-R", SAMPLES / "drive.ogg", *form, song, "repeat", 299, "trim", 0, HOUR_S)
    events = [{"type": "block", "time": i / 2} for i in range(2 * HOUR_S)]
    level.write_text(
        json.dumps({"format": "rp-level", "version": 1, "audio": {"path": song.name}, "events": events})
    )
    try:
        report("rp-mix -o FILE, memory", peak_mb("rp-mix", level, "-o", mix), "MB", at_most=100)
        report("rp-mix to standard output, memory", peak_mb("rp-mix", level), "MB", at_most=100)
        report("rp-mix to standard output, CPU time", cost("rp-mix", level, runs=1).cpu_s, "s")
    finally:
        song.unlink()
        mix.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
