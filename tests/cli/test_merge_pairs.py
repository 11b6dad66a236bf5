"""Random pairs of edits, merged: each event ends on its music, or there is a conflict.

A moment of the music is named by its time in the first recording. RP_MERGE_SEEDS and RP_MERGE_BRANCHES make
a longer run, and RP_MERGE_SONG takes another song.
"""

import itertools
import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import SAMPLES, load, needs, run

pytestmark = needs("sox")
SEEDS = range(int(os.environ.get("RP_MERGE_SEEDS", "2")))
BRANCHES = int(os.environ.get("RP_MERGE_BRANCHES", "8"))
SONG = os.environ.get("RP_MERGE_SONG", SAMPLES / "drive.ogg")
LENGTH_S = 24
ON_MUSIC_S = 0.012


@dataclass(frozen=True)
class Recording:
    name: str
    shift_s: float = 0
    speed: float = 1
    cut_at_s: float = LENGTH_S
    cut_s: float = 0

    def make(self):
        cut = ["trim", 0, f"={self.cut_at_s}", f"={self.cut_at_s + self.cut_s}"] if self.cut_s else []
        if not Path(self.name).exists():
            run("sox", "-R", "song.wav", self.name, *cut, "speed", self.speed, "pad", self.shift_s)

    def time(self, music):
        return (music - self.cut_s * (music > self.cut_at_s)) / self.speed + self.shift_s

    def music(self, time):
        music = (time - self.shift_s) * self.speed
        return music + self.cut_s * (music > self.cut_at_s)


FIRST = Recording("song.wav")
RETAKES = [
    Recording("late.wav", shift_s=0.3),
    Recording("fast.wav", speed=1.02),
    Recording("cut.wav", cut_at_s=9.1, cut_s=3.3),
]


def beat_at(tempo, time):
    segment = next((s for s in reversed(tempo) if s["time"] <= time), tempo[0])
    return segment["beat"] + (time - segment["time"]) * segment["bpm"] / 60


def time_at(tempo, beat):
    segment = next((s for s in reversed(tempo) if s["beat"] <= beat), tempo[0])
    return segment["time"] + (beat - segment["beat"]) * 60 / segment["bpm"]


def events_of(document):
    return {event["id"]: event for event in document["events"]}


class Branch:
    """A designer's copy of the level, and what they have done to it."""

    def __init__(self, name, dice):
        self.name, self.dice, self.recording = name, dice, FIRST
        self.story, self.placed, self.corrections = [], set(), []
        shutil.copy("base.json", name)
        self.level = load(name)

    def do(self, tool, *words, stdin=""):
        """An edit that the tool refuses changes nothing."""
        into = ["--into"] if tool == "rp-import" else []
        result = run(tool, *into, self.name, *words, "-o", self.name, stdin=stdin, code=None)
        assert result.code in (0, 1, 2), result.err
        self.story.append(" ".join(map(str, [tool, *words, f"({result.code})"])))
        before, self.level = self.level, load(self.name)
        return before

    def by_hand(self, tool, *words, stdin=""):
        before = events_of(self.do(tool, *words, stdin=stdin))
        now = events_of(self.level)
        self.placed |= {key for key in now if key not in before or before[key]["time"] != now[key]["time"]}

    def correct(self, *words):
        """rp-respeed takes events along with their beats, which gives them other music."""
        old, new, heard = self.do("rp-respeed", *words)["tempo"], self.level["tempo"], self.recording
        self.corrections.append(lambda music: heard.music(time_at(new, beat_at(old, heard.time(music)))))

    def retake(self):
        recording = self.dice.choice(RETAKES)
        recording.make()
        self.do("rp-respeed", "--audio", recording.name)
        if self.level["audio"]["path"] == recording.name:
            self.recording = recording

    def edit(self):
        dice, first = self.dice, self.level["tempo"][0]
        some = dice.choice([*events_of(self.level)] or ["all"])
        time = round(dice.uniform(1, LENGTH_S - 5), 3)
        beat = round(beat_at(self.level["tempo"], time))
        edits = [
            lambda: self.by_hand("rp-place", "--time", time, "--type", "cue"),
            lambda: self.by_hand("rp-place", "--beat", beat, "--type", "hold", "--length", 1),
            lambda: self.by_hand("rp-place", "--move", some, "--by", dice.choice([-1, 0.5, 2])),
            lambda: self.by_hand("rp-place", "--move", "all", "--from", time, "--by", 1),
            lambda: self.by_hand("rp-place", "--remove", some),
            lambda: self.by_hand("rp-place", "--edit", some, "--set", f"label=n{beat}"),
            lambda: self.by_hand("rp-place", "--auto", "--seed", beat, "--from", dice.choice([0, time])),
            lambda: self.by_hand("rp-import", stdin=f"{beat} cue\n{time + 0.5}s cue\n"),
            lambda: self.by_hand("rp-respeed", "--restore", "all"),
            lambda: self.do("rp-respeed", "--drop", "all"),
            lambda: self.do("rp-respeed", "--speed", dice.choice([500, 800])),
            lambda: self.do("rp-respeed", "--change", f"{beat}=1.25"),
            lambda: self.do("rp-respeed", "--meter", 3),
            lambda: self.correct("--bpm", round(first["bpm"] * dice.choice([0.99, 1.004]), 3)),
            lambda: self.correct("--offset", round(first["time"] + dice.choice([-0.04, 0.09]), 3)),
            lambda: self.do("rp-beats", dice.choice(["--double", "--half"])),
            lambda: self.do("rp-beats", *dice.choice([["--off-beat"], ["--move-downbeat", 1], []])),
            *3 * [self.retake],
        ]
        dice.choice(edits)()

    def work(self):
        for _ in range(self.dice.randint(1, 4)):
            self.edit()
        beat = self.dice.randrange(4, round(beat_at(self.level["tempo"], LENGTH_S - 5)))
        self.by_hand("rp-place", "--beat", beat, "--type", "cue", "--id", self.name)
        return self

    def music_of(self, key, other):
        """The music that its event is on, and that which the other's corrections of the grid give it."""
        event = events_of(self.level)[key]
        music = own = self.recording.music(event["time"])
        for correction in other.corrections if event["anchor"] == "beat" else []:
            music = correction(music)
        return own, music


def strays(ours, theirs, merged):
    recording = next(r for r in (FIRST, *RETAKES) if r.name == merged["audio"]["path"])
    events = events_of(merged)
    for key, event in events.items():
        holders = [pair for pair in ((ours, theirs), (theirs, ours)) if key in events_of(pair[0].level)]
        placers = [pair for pair in holders if key in pair[0].placed]
        wanted = [recording.time(m) for one, other in placers or holders for m in one.music_of(key, other)]
        if not any(abs(event["time"] - time) <= ON_MUSIC_S for time in wanted):
            yield f"{key} is at {event['time']}, expected {wanted}"
    kept = {*events, *(event["id"] for event in merged.get("aside", []))}
    yield from (f"{side.name} is lost" for side in (ours, theirs) if side.name not in kept)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_event_ends_on_its_music_or_there_is_a_conflict(seed):
    dice = random.Random(seed)
    run("sox", "-R", SONG, "-c", 1, "-r", 22050, "song.wav", "trim", 0, LENGTH_S)
    run("rp-beats", "song.wav", "-o", "base.json")
    start = [["--auto"], ["--beat", 2, "--every", 7], ["--time", 3, "--type", "cue"]][seed % 3]
    run("rp-place", "base.json", *start, "-o", "base.json")
    branches = [Branch(f"side{i}", dice).work() for i in range(BRANCHES)]
    pairs = [dice.sample(pair, 2) for pair in itertools.combinations(branches, 2)]
    clean, faults = 0, []
    for ours, theirs in pairs:
        result = run("rp-place", "--merge", "base.json", ours.name, theirs.name, code=None)
        assert (result.code, "conflict in" in result.err) in ((0, False), (1, True)), result.err
        clean += result.code == 0
        found = [] if result.code else list(strays(ours, theirs, result.json))
        faults += [f"{ours.name} {ours.story} + {theirs.name} {theirs.story}: {found[:3]}"] * bool(found)
    print(f"{len(pairs)} pairs, {clean} with no conflict, {len(faults)} wrong")
    assert not faults, "\n".join(faults)
    assert clean >= len(pairs) // 5
