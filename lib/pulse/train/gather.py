"""Take what material.tsv lists out of unpacked Debian packages, into one compact folder."""

import argparse
import csv
import re
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

import clips
import numpy as np
from clips import SAMPLE_HZ, Array

HERE = Path(__file__).parent
RECORDING_S = (30, 110)  # shorter files are sound effects; longer ones are cut, for variety
DRUM_S = 0.9
DRUM_NAMES = {  # the first match decides
    "open": r"open|hat.*op\b|ohh",
    "hat": r"hat|hh",
    "kick": r"kick|bass.?drum|\bbd",
    "stick": r"stick|clave",
    "snare": r"snare(?!.*roll)|\bsn\b",
    "clap": r"clap|snap",
    "ride": r"ride",
    "crash": r"crash|splash|china",
    "tom": r"tom",
    "shaker": r"shaker|tamb|maraca",
    "hand": r"conga|bongo|cajon|djembe",
}


def decode(path: Path, limit_s: float) -> Array:
    command = ["ffmpeg", "-v", "error", "-threads", "1", "-i", str(path), "-t", str(limit_s)]
    command += ["-ac", "1", "-ar", str(SAMPLE_HZ), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)


def listed_files(packages: Path, role: str) -> Iterator[tuple[str, list[Path]]]:
    with (HERE / "material.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["role"] == role:
                found = sorted((packages / row["package"]).glob(row["files"]))
                left_out = row["left out"].split()
                kept = [path for path in found if path.name not in left_out and not path.is_symlink()]
                yield row["package"], kept


def gather_recordings(packages: Path, out: Path) -> None:
    for package, paths in listed_files(packages, "recordings"):
        saved = out / f"{package}.xz"
        if saved.exists():
            continue
        sounds = ((path.name, decode(path, RECORDING_S[1])) for path in paths)
        kept = [
            clips.Clip(f"{package}/{name}", clips.to_decibels(samples))
            for name, samples in sounds
            if len(samples) >= RECORDING_S[0] * SAMPLE_HZ
        ]
        clips.save(saved, kept, packed=True)


def drum_hit(path: Path) -> Array:
    samples = decode(path, DRUM_S)
    samples = samples / abs(samples).max()
    samples = samples[max(int(np.argmax(abs(samples) > 0.05)) - 10, 0) :]
    fade = np.minimum(np.linspace(3, 0, len(samples)), 1)
    return np.asarray(samples * fade * 32767, np.int16)


def gather_drums(packages: Path, out: Path) -> None:
    found: dict[tuple[str, Path], list[Path]] = {}
    for _, paths in listed_files(packages, "drums"):
        for path in paths:
            kinds = [kind for kind, pattern in DRUM_NAMES.items() if re.search(pattern, path.stem.lower())]
            if kinds:
                found.setdefault((kinds[0], path.parent), []).append(path)
    hits = {}
    for (kind, kit), paths in found.items():
        most = 14 if kind in ("kick", "snare") else 3
        for path in paths[:: -(-len(paths) // most)]:
            hits[f"{kind} {kit.name} {path.stem}"] = drum_hit(path)
    np.savez(out / "hits.npz", **hits)


def wad_lumps(data: bytes) -> Iterator[bytes]:
    count, table = struct.unpack_from("<ii", data, 4)
    for index in range(count):
        start, size = struct.unpack_from("<ii", data, table + 16 * index)
        yield data[start : start + size]


def gather_midi(packages: Path, out: Path) -> None:
    for package, paths in listed_files(packages, "midi"):
        files = [path.read_bytes() for path in paths]
        lumps = [lump for data in files for lump in (wad_lumps(data) if data[1:4] == b"WAD" else [data])]
        for index, lump in enumerate(sorted({lump for lump in lumps if lump.startswith(b"MThd")})):
            (out / f"{package}-{index}.mid").write_bytes(lump)


def gather_fonts(packages: Path, out: Path) -> None:
    for _, paths in listed_files(packages, "fonts"):
        for path in paths:
            shutil.copy(path, out)


def gather_styles(packages: Path, out: Path) -> None:
    for package, paths in listed_files(packages, "styles"):
        shutil.copytree(paths[0], out, dirs_exist_ok=True)
        shutil.copy(packages / package / "usr/bin/mma", out / "mma.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="holds a folder for each unpacked package")
    parser.add_argument("material", type=Path, help="the folder to fill")
    args = parser.parse_args()
    for gather in gather_fonts, gather_styles, gather_midi, gather_drums, gather_recordings:
        out = args.material / gather.__name__.removeprefix("gather_")
        out.mkdir(parents=True, exist_ok=True)
        gather(args.packages, out)


if __name__ == "__main__":
    main()
