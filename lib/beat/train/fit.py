"""Fit the weights of ../cues.h to songs with known beats, and say how well they do on songs left out.

Run from the top of the tree after `make`. The weights of the tempo and the confidence are fitted on the
corpus of rp-bench(7): each fold holds whole sources, and is tracked by a build whose weights never saw it.
Those of bars and notes are fitted only on what free_songs.py renders, and stay as they are without --free.
Remove the work folder after a change to the features or the network, since it keeps what they gave.
"""

import argparse
import csv
import re
import runpy
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Weights: TypeAlias = dict[str, Array]

BEAT = Path("lib/beat")
FOLDS = 6
RIDGES = {"bar": 20, "tempo": 3, "lock": 0.5, "meter": 0.5, "note": 3}  # on cues scaled to a deviation of 1
WINDOW_BEATS = 48
WINDOW_SHARE = 0.4  # of a whole song's say
BAR_SCALE = 0.4  # from a window's evidence to that of one beat, as bars.c's costs expect it
NETWORK_CUES = 2  # the first of the bar's
NOTE_REACH_S = 0.05
RIGHT_F = 0.9
NEAR_F = 0.75  # a hypothesis this good has the true tempo


@dataclass
class Choice:
    """Some options with their cues, of which the first is right."""

    fold: int
    cues: Array
    say: float = 1


@dataclass
class Song:
    name: str
    audio: Path
    fold: int
    is_tapped: bool
    changes_tempo: bool
    beats: list[float]
    downbeats: list[float]


@dataclass
class Result:
    song: Song
    cues: dict[str, Array]
    figures: dict[str, float]
    has_tempo: bool
    has_beats: bool
    has_bars: bool


def source_of(row: dict[str, str]) -> str:
    """A genre of clips, a repository or a package."""
    return row["name"].split("_")[0] if row["set"] == "gtzan" else row["source"].split()[0]


def read_songs(corpus: Path, parse: Callable[[str], tuple[list[float], list[float]]]) -> list[Song]:
    with (corpus / "manifest.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    sizes, folds = [0] * FOLDS, {}
    for source, count in Counter(map(source_of, rows)).most_common():
        folds[source] = sizes.index(min(sizes))
        sizes[folds[source]] += count
    songs = []
    for row in rows:
        audio = corpus / row["set"] / f"{row['name']}.ogg"
        facts = folds[source_of(row)], row["set"] == "gtzan", row["constant"] == "no"
        songs.append(Song(row["name"], audio, *facts, *parse(audio.with_suffix(".beats").read_text())))
    return songs


def fit_choices(choices: list[Choice], ridge: float) -> Array:
    """A conditional logit, by Newton's method."""
    shape = len(choices), max(len(choice.cues) for choice in choices), choices[0].cues.shape[1]
    cues, absent = np.zeros(shape), np.full(shape[:2], -np.inf)
    for index, choice in enumerate(choices):
        cues[index, : len(choice.cues)], absent[index, : len(choice.cues)] = choice.cues - choice.cues[0], 0
    scales = np.sqrt(np.mean([choice.cues.var(0) for choice in choices], 0)) + 1e-9
    cues, says, weights = cues / scales, np.array([choice.say for choice in choices]), np.zeros(shape[2])
    for _ in range(20):
        scores = cues @ weights + absent
        chances = np.exp(scores - scores.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        expected = np.einsum("nk,nkd->nd", chances, cues)
        spread = ((cues - expected[:, None]) * np.sqrt(chances * says[:, None])[..., None]).reshape(
            -1, shape[2]
        )
        step = np.linalg.solve(
            spread.T @ spread + ridge * np.eye(shape[2]), says @ expected + ridge * weights
        )
        weights -= step / max(np.linalg.norm(step) / 3, 1)
    return np.asarray(weights / scales)


def yes_or_no(fold: int, cues: Array, is_yes: bool) -> Choice:
    return Choice(fold, np.array([cues, 0 * cues] if is_yes else [0 * cues, cues]))


def read_weights() -> Weights:
    source = (BEAT / "cue_weights.c").read_text()
    return {
        kind: np.array(re.findall(rf"RP_{kind.upper()}_\w+\] = (\S+),", source), float) for kind in RIDGES
    }


def weights_source(weights: Weights) -> str:
    header = (BEAT / "cues.h").read_text()
    text = '/* Written by train/fit.py. */\n#include "beat/cues.h"\n\n/* clang-format off */'
    for kind in RIDGES:
        *names, count = re.findall(rf"^    (RP_{kind.upper()}_\w+)", header, re.MULTILINE)
        rows = "".join(
            f"    [{name}] = {value:.3f},\n" for name, value in zip(names, weights[kind], strict=True)
        )
        text += f"\nconst double rp_{kind}_weights[{count}] = {{\n{rows}}};\n"
    return text


class Fitter:
    """Holds the weights for each fold, and last those that saw every song."""

    def __init__(self, corpus: Path, build: Path, work: Path) -> None:
        self.scorer = runpy.run_path(str(corpus / "score.py"))
        self.songs, self.build, self.work = read_songs(corpus, self.scorer["parse"]), build, work
        self.weights = [read_weights() for _ in range(FOLDS + 1)]
        (work / "features").mkdir(parents=True, exist_ok=True)
        self.compile("-c", BEAT / "train/probe.c", "-o", work / "probe.o")
        self.link()

    def compile(self, *words: str | Path) -> None:
        subprocess.run(["cc", "-D_GNU_SOURCE", "-Ilib", "-pthread", *words], check=True)

    def link(self) -> None:
        libraries = subprocess.check_output(["make", "-s", "print-libs"], text=True)
        for fold in range(FOLDS):
            (self.work / "weights.c").write_text(weights_source(self.weights[fold]))
            parts = self.work / "probe.o", self.work / "weights.c", self.build / "librp.a"
            self.compile(
                *parts, "-Wl,--wrap=rp_melody_describe", *libraries.split(), "-o", self.work / f"probe-{fold}"
            )

    def probe(self, stage: str, song: Song) -> tuple[dict[str, list[Array]], str]:
        """The rows under each label, and the text after them."""
        files = song.audio, self.work / "features" / song.name, song.audio.with_suffix(".beats")
        output = subprocess.check_output([self.work / f"probe-{song.fold}", stage, *files], text=True)
        table, _, text = output.partition("\n\n")
        rows: dict[str, list[Array]] = {}
        for label, *values in map(str.split, table.splitlines()):
            rows.setdefault(label, []).append(np.array(values, float))
        return rows, text

    def fit(self, kind: str, choices: list[Choice]) -> None:
        for fold, weights in enumerate(self.weights):
            weights[kind] = fit_choices([c for c in choices if c.fold != fold], RIDGES[kind])

    def bar_choices(self, song: Song) -> list[Choice]:
        """Among the four places in a bar, for the whole song and for each window."""
        starts = np.flatnonzero(np.isin(song.beats, song.downbeats))
        if len(starts) < 2 or np.median(np.diff(starts)) != 4:
            return []
        cues, beats = np.array(self.probe("bars", song)[0]["cues"]), np.arange(len(song.beats))
        places = (beats - starts[np.maximum(np.searchsorted(starts, beats, "right") - 1, 0)]) % 4
        windows = [
            beats[end - WINDOW_BEATS : end] for end in range(WINDOW_BEATS, len(beats) + 1, WINDOW_BEATS)
        ]
        choices = []
        for span in beats, *windows:
            means = np.array([cues[span][places[span] == place].mean(0) for place in range(4)])
            say = 1 if span is beats else WINDOW_SHARE
            choices.append(Choice(song.fold, means * np.sqrt(len(span) / WINDOW_BEATS), say))
        return choices

    def tempo_choices(self, song: Song) -> list[Choice]:
        rows = self.probe("tempo", song)[0]
        merits = np.array([self.scorer["f_measure"](song.beats, beats.tolist()) for beats in rows["beats"]])
        return [Choice(song.fold, np.array(rows["cues"])[np.argsort(-merits)])] * int(merits.max() > NEAR_F)

    def track(self, song: Song) -> Result:
        rows, text = self.probe("grid", song)
        beats, downbeats = self.scorer["parse"](text)
        figures = {"beat F": self.scorer["f_measure"](song.beats, beats)}
        if song.downbeats:
            figures["downbeat F"] = self.scorer["f_measure"](song.downbeats, downbeats)
        if not song.is_tapped:
            figures["locked"] = self.scorer["locked"](song.beats, beats)
        has_tempo = abs(np.log(np.median(np.diff(beats)) / np.median(np.diff(song.beats)))) < 0.1
        has_beats = figures["beat F"] >= RIGHT_F and bool(figures.get("locked", True))
        has_bars = figures.get("downbeat F", 1) >= RIGHT_F
        figures["right"] = has_beats and has_bars
        return Result(
            song, {label: row[0] for label, row in rows.items()}, figures, has_tempo, has_beats, has_bars
        )

    def note_choices(self, song: Song) -> list[Choice]:
        tune = np.array(song.audio.with_suffix(".notes").read_text().split(), float)
        rows = self.probe("notes", song)[0]
        return [
            yes_or_no(song.fold, cues, np.abs(tune - time).min() < NOTE_REACH_S)
            for time, cues in zip(rows["time"], rows["cues"], strict=True)
            if len(tune) > 0
        ]

    def fit_free(self, folder: Path) -> None:
        songs = [
            Song(
                path.stem,
                path,
                0,
                False,
                False,
                *self.scorer["parse"](path.with_suffix(".beats").read_text()),
            )
            for path in sorted(folder.glob("*.ogg"))
        ]
        choices = [choice for song in songs for choice in self.bar_choices(song)]
        # The network has learned from these songs, and in a joint fit would drown the other cues.
        parts = slice(NETWORK_CUES), slice(NETWORK_CUES, None)
        apart = [[Choice(0, choice.cues[:, part], choice.say) for choice in choices] for part in parts]
        bar = np.concatenate([fit_choices(some, RIDGES["bar"]) for some in apart])
        note = fit_choices([choice for song in songs for choice in self.note_choices(song)], RIDGES["note"])
        for weights in self.weights:
            weights |= {"bar": BAR_SCALE * bar, "note": note}
        self.link()

    def run(self) -> list[Result]:
        self.fit("tempo", [choice for song in self.songs for choice in self.tempo_choices(song)])
        self.link()
        results = [self.track(song) for song in self.songs]
        self.fit(
            "lock", [yes_or_no(r.song.fold, r.cues["lock"], r.has_beats) for r in results if r.has_tempo]
        )
        barred = [r for r in results if r.has_beats and r.song.downbeats]
        self.fit("meter", [yes_or_no(r.song.fold, r.cues["meter"], r.has_bars) for r in barred])
        for result in results:
            weights = self.weights[result.song.fold]
            chances = [1 / (1 + np.exp(-weights[kind] @ result.cues[kind])) for kind in ("lock", "meter")]
            result.figures["confidence"] = result.cues["share"][0] * np.prod(chances)
        return results


def report(title: str, results: list[Result]) -> None:
    (low,) = re.findall(r"RP_LOW_CONFIDENCE (\S+)", (BEAT / "doubt.h").read_text())
    columns: dict[str, list[float]] = {}
    for result in results:
        remarked = result.figures["confidence"] < float(low)
        silent = not remarked and not result.figures["right"]
        for name, value in (result.figures | {"remarked": remarked, "wrong unremarked": silent}).items():
            columns.setdefault(name, []).append(value)
    means = (f"{name} {np.mean(values):.3f}" for name, values in columns.items())
    print(f"{title} ({len(results)}):", *means, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--work", type=Path, default=Path("build/cues"))
    parser.add_argument("--free", type=Path, help="the folder that free_songs.py filled")
    parser.add_argument("--write", action="store_true", help="replace cue_weights.c with a fit to every song")
    args = parser.parse_args()
    fitter = Fitter(args.corpus, args.build, args.work)
    if args.free:
        fitter.fit_free(args.free)
    results = fitter.run()
    whole = [result for result in results if not result.song.is_tapped]
    for result in whole:
        if not result.figures["right"]:
            report(result.song.name, [result])
    report("whole songs", whole)
    report("those that change tempo", [result for result in whole if result.song.changes_tempo])
    report("tapped clips", [result for result in results if result.song.is_tapped])
    for low, high in (0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1):
        report(f"confidence {low} to {high}", [r for r in results if low <= r.figures["confidence"] < high])
    if args.write:
        (BEAT / "cue_weights.c").write_text(weights_source(fitter.weights[-1]))


if __name__ == "__main__":
    main()
