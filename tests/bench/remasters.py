"""Changed copies of a song, each with the finding that it should get and where each old moment now is.

Places and amounts are drawn anew for each song, from its name.
"""

import random
import wave
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from measure import Word, output

RATE = 22050
SHIFT_MS = 2
RATIO = 1e-4
JOINT_S = 0.1  # events this near to an edit may rightly go with either side
PLACE_S = 0.15
MP3_DELAY_FRAMES = 1105

Finding = dict[str, Any]
Samples = Any
Maker = Callable[[Path], object]


@dataclass
class Case:
    name: str
    make: Maker
    check: str | None
    is_right: Callable[[Finding], bool] = lambda _: True
    # An old time's new one: None if its music is gone, and NaN if it has no one answer.
    moved: Callable[[float], float | None] | None = None
    extension: str = "wav"
    is_original: bool = False  # the level is made from the changed copy, and checked against the song


def read(file: Path) -> Samples:
    with wave.open(str(file)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16).astype(np.float32)


def write(file: Path, *parts: Samples) -> None:
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(np.clip(np.concatenate(parts), -32768, 32767).astype(np.int16).tobytes())


def decode(source: Path, file: Path) -> None:
    output("sox", "-V1", "-D", source, "-b", 16, "-c", 1, file, "gain", -4, "rate", "-m", RATE)


def span(samples: Samples, from_s: float, to_s: float | None = None) -> Samples:
    return samples[round(from_s * RATE) : None if to_s is None else round(to_s * RATE)]


def level_of(samples: Samples) -> float:
    return float(np.sqrt(np.mean(samples * samples)))


class Remasters:
    def __init__(self, wav: Path, other: Path, beat_s: float, name: str) -> None:
        self.wav, self.other, self.beat_s = wav, other, beat_s
        self.duration_s = len(self.song) / RATE
        self.random = random.Random(zlib.crc32(name.encode()))

    @cached_property
    def song(self) -> Samples:
        return read(self.wav)

    @cached_property
    def foreign(self) -> Samples:
        samples = read(self.other)
        return samples * (level_of(self.song) / level_of(samples))

    def between(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 3)

    def place_s(self) -> float:
        """Somewhere in the middle, where there is music to lose."""
        while True:
            at_s = self.between(0.2 * self.duration_s, 0.7 * self.duration_s)
            if level_of(span(self.song, at_s, at_s + self.beat_s)) > 0.1 * level_of(self.song):
                return at_s

    def sox(self, *effects: Word) -> Maker:
        return lambda file: output("sox", "-V1", "-R", self.wav, file, *effects)

    def lame(self, *options: Word) -> Maker:
        return lambda file: output(
            "lame", "--quiet", "-q", 9, "-b", 64, "--resample", 22.05, *options, self.wav, file
        )

    def voice(self) -> Samples:
        """A tune with vibrato, 3 dB under the song, that rests where the song does."""
        notes = random.Random(len(self.song))
        note = round(self.beat_s * RATE)
        clock = np.arange(note) / RATE
        shape = np.minimum(1, np.minimum(clock, clock[::-1]) / 0.03)
        tones = []
        for semitone in (0, 2, 4, 5, 7, 9, 11, 12):
            phase = 2 * np.pi * 220 * 2 ** (semitone / 12) * (clock + 3e-4 * np.sin(35 * clock))
            tones.append(shape * sum(np.sin(k * phase) / k for k in range(1, 12)))
        tune = np.zeros_like(self.song)
        for start in range(0, len(tune) - note, note):
            tune[start : start + note] = notes.choice(tones) * 0.8 * level_of(self.song[start : start + note])
        return tune

    def shaker(self) -> Samples:
        """Noise on every half beat, 6 dB under the song, from its start to its end."""
        age_s = np.arange(len(self.song)) / RATE % (self.beat_s / 2)
        hiss = np.diff(np.random.default_rng(1).standard_normal(len(age_s) + 1)) * np.exp(-age_s / 0.03)
        return hiss * (0.5 * level_of(self.song) / level_of(hiss))

    def harmless(self) -> Iterator[Case]:
        def unmoved(name: str, make: Maker, **more: Any) -> Case:
            return Case(name, make, None, **more)

        def with_voice(file: Path) -> None:
            write(file, 0.7 * (self.song + self.voice()))

        def oggenc(file: Path) -> None:
            output("oggenc", "--quiet", "-q", 0, self.wav, "-o", file)

        yield unmoved("re-encoded with oggenc", oggenc, extension="ogg")
        yield unmoved("re-encoded with lame", self.lame(), extension="mp3")
        yield unmoved("12 dB louder, clipping", self.sox("gain", 12))
        yield unmoved(
            "equalised", self.sox("gain", -6, "bass", "+8", "treble", -8, "equalizer", "1k", "1q", 6)
        )
        yield unmoved("low-pass", self.sox("lowpass", self.between(400, 2000)))
        yield unmoved("faded in", self.sox("fade", self.random.choice("tqhl"), 10), moved=lambda time: time)
        yield unmoved("a shaker added", lambda file: write(file, self.song + self.shaker()))
        yield unmoved("a voice added", with_voice, moved=lambda time: time)
        yield unmoved("a voice taken out", with_voice, is_original=True)
        yield unmoved("transposed", self.sox("pitch", "-q", self.random.choice([-300, -100, 100, 200, 500])))

    def shifted(self, name: str, make: Maker, shift_s: float, extension: str = "wav") -> Case:
        return Case(
            name,
            make,
            "audio-shifted",
            lambda found: abs(found["shift_ms"] - 1000 * shift_s) <= SHIFT_MS,
            lambda time: (
                time + shift_s if time + shift_s > 0 else np.nan if time + shift_s > -JOINT_S else None
            ),
            extension,
        )

    def stretched(self, name: str, effect: str, factor: float) -> Case:
        return Case(
            name,
            self.sox(effect, factor, "rate", "-m", RATE),
            "audio-stretched",
            lambda found: abs(found["ratio"] * factor - 1) <= RATIO,
            lambda time: time / factor,
        )

    def bent(self, name: str, make: Maker, old_s: Sequence[float], new_s: Sequence[float]) -> Case:
        return Case(
            name,
            make,
            "audio-stretched",
            lambda found: abs(found["ratio"] * old_s[-1] - new_s[-1]) < 0.1,
            lambda time: float(np.interp(time, old_s, new_s)),
        )

    def section(self, name: str, effect: str, from_s: float, to_s: float, factor: float) -> Case:
        def make(file: Path) -> None:
            self.sox("trim", from_s, f"={to_s}", effect, factor, "rate", "-m", RATE)(file)
            write(file, span(self.song, 0, from_s), read(file), span(self.song, to_s))

        lost_s = (to_s - from_s) * (1 - 1 / factor)
        old_s = [0, from_s, to_s, self.duration_s]
        return self.bent(name, make, old_s, [0, from_s, to_s - lost_s, self.duration_s - lost_s])

    def ritardando(self) -> Case:
        length_s, slowest = self.between(8, 25), self.between(1.08, 1.3)
        old_s = np.linspace(0, self.duration_s, 4000)
        new_s = old_s + (slowest - 1) * np.maximum(0, old_s - old_s[-1] + length_s) ** 2 / (2 * length_s)

        def make(file: Path) -> None:
            places = RATE * np.interp(np.arange(int(new_s[-1] * RATE)) / RATE, new_s, old_s)
            write(file, np.interp(places, np.arange(len(self.song)), self.song))

        return self.bent("a ritardando", make, list(old_s), list(new_s))

    def spliced(
        self, name: str, kinds: str, at_s: float, lost_s: float, passage: Callable[[], Samples]
    ) -> Case:
        """Puts a passage in the place of `lost_s` seconds."""
        shift_s = len(passage()) / RATE - lost_s

        def is_right(found: Finding) -> bool:
            [edit, *others] = found["edits"]
            is_there = abs(edit["time"] - at_s) <= PLACE_S or "bars" in name
            return (
                not others
                and edit["kind"] in kinds
                and is_there
                and abs(edit["shift_ms"] - 1000 * shift_s) <= SHIFT_MS
            )

        def moved(time: float) -> float | None:
            if min(abs(time - at_s), abs(time - at_s - lost_s)) < JOINT_S:
                return np.nan
            return time if time < at_s else time + shift_s if time > at_s + lost_s else None

        def make(file: Path) -> None:
            write(file, span(self.song, 0, at_s), passage(), span(self.song, at_s + lost_s))

        return Case(name, make, "audio-edited", is_right, moved)

    def edits(self) -> Iterator[Case]:
        def silence(length_s: float) -> Callable[[], Samples]:
            return lambda: np.zeros(round(length_s * RATE))

        def foreign(length_s: float) -> Callable[[], Samples]:
            return lambda: span(self.foreign, 20, 20 + length_s)

        bars_s, first_s = 8 * self.beat_s, int(np.argmax(np.abs(self.song) > level_of(self.song) / 4)) / RATE
        yield self.spliced("some seconds cut", "cut", self.place_s(), self.between(1, 6), silence(0))
        yield self.spliced(
            "some milliseconds cut", "cut", self.place_s(), self.between(0.015, 0.06), silence(0)
        )
        yield self.spliced("two bars cut", "cut", self.place_s(), bars_s, silence(0))
        early_s = first_s + self.between(0.7, 2)
        yield self.spliced("a cut in the first seconds", "cut", early_s, self.between(0.1, 0.6), silence(0))
        yield self.spliced("another song added", "added", self.place_s(), 0, foreign(self.between(1, 6)))
        at_s = self.place_s()
        yield self.spliced(
            "two bars repeated", "repeated", at_s, 0, lambda: span(self.song, at_s - bars_s, at_s)
        )
        for what, length_s in (("a beat", self.beat_s), ("3 s", 3)):
            yield self.spliced(f"{what} silenced", "silenced", self.place_s(), length_s, silence(length_s))
            yield self.spliced(f"{what} replaced", "replaced", self.place_s(), length_s, foreign(length_s))

    def stretches(self) -> Iterator[Case]:
        def factor(least: float, most: float) -> float:
            return round(1 + self.random.choice([-1, 1]) * self.random.uniform(least, most), 5)

        yield self.stretched("resampled a little", "speed", factor(0.0005, 0.002))
        yield self.stretched("resampled", "speed", factor(0.02, 0.3))
        yield self.stretched("stretched a little", "tempo", factor(0.0005, 0.002))
        yield self.stretched("stretched", "tempo", factor(0.02, 0.15))
        end_s = round(self.duration_s - 0.001, 3)
        yield self.section(
            "the ending resampled", "speed", end_s - self.between(8, 20), end_s, factor(0.01, 0.06)
        )
        at_s = self.place_s()
        yield self.section(
            "a section stretched", "tempo", at_s, at_s + self.between(5, 12), factor(0.02, 0.1)
        )
        yield self.ritardando()
        cut_s, speed = self.between(0.025, 2), factor(0.001, 0.05)
        yield Case(
            "cut and resampled",
            self.sox("trim", 0, at_s, cut_s, "speed", speed, "rate", "-m", RATE),
            "audio-edited",
            lambda found: (
                abs(found["shift_ms"] + 1000 * cut_s / speed) <= SHIFT_MS
                and abs(found["ratio"] * speed - 1) <= RATIO
            ),
            lambda time: (
                np.nan if -JOINT_S < time - at_s < cut_s + JOINT_S else (time - cut_s * (time > at_s)) / speed
            ),
        )

    def cases(self) -> Iterator[Case]:
        yield from self.harmless()
        yield self.shifted("untagged MP3", self.lame("-t"), MP3_DELAY_FRAMES / RATE, "mp3")
        yield self.shifted("a beat later", self.sox("pad", self.beat_s), self.beat_s)
        yield self.shifted("a bar earlier", self.sox("trim", 4 * self.beat_s), -4 * self.beat_s)
        yield from self.stretches()
        yield from self.edits()
        turn = 2 * np.pi * self.between(150, 400) / RATE

        def ring(file: Path) -> None:
            write(file, self.song * np.sin(turn * np.arange(len(self.song))))

        yield Case("every pitch changed", ring, "audio-different")
        yield Case("another song", lambda file: write(file, self.foreign), "audio-different")
