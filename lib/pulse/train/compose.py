"""Write a short piece at random in one of the genres of styles.py."""

from dataclasses import dataclass, replace

import numpy as np
from score import OSCILLATORS, Note, Part, Random, Score, bars_needed, pick
from styles import (
    EIGHTHS,
    FOUR,
    HALF_TIME_KICK,
    HALF_TIME_SNARE,
    ORCHESTRA,
    PADS,
    SIXTEENTHS,
    STYLES,
    SYNCOPATED,
    TRESILLO,
    WHOLE,
    Style,
)

KICK, STICK, SNARE, CLAP, HAT, PEDAL, OPEN_HAT, CRASH, RIDE = 36, 37, 38, 39, 42, 44, 46, 49, 51
TOMS = (50, 48, 47, 45, 43, 41)
PERCUSSION = (54, 54, 56, 60, 62, 63, 64, 69, 70, 75)
MAJOR, MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
LEADS = (0, 11, 22, 26, 27, 29, 30, 40, 56, 61, 65, 66, 71, 73, 80, 81)
SUNG = "6.4.5.5.5.4.4.3.|4.6.4.7.3.6.3.5.|8...4.2.6...4.3.|5243525352435242"
PLAYED = f"{SUNG}|7.7.7.7.7.7.7.7.|8...7...8...7..."
BUSY = f"{PLAYED}|8474847484748575|9.58.58.7.58.574"
CLASSICAL = "9...5.3.8...6.4.|9.7.8.7.8.7.8.7.|9666866686668666|9.....6.8...7...|9..48...8..48..."
RAPPED = "7676867676768654"


@dataclass
class Plan:
    """What the parts agree on."""

    rng: Random
    meter: int
    bars: int
    key: int
    scale: tuple[int, ...]
    chords: list[int]  # the root's degree, for each half beat
    swing8: float = 0.5  # where the middle of a beat falls
    swing16: float = 0.5

    def pitch(self, degree: int, base: int) -> int:
        return base + self.key + 12 * (degree // 7) + self.scale[degree % 7]

    def root(self, beat: float) -> int:
        return self.chords[min(int(beat * 2 + 0.5), len(self.chords) - 1)]

    def swung(self, beat: float) -> float:
        middle = self.swing8
        places = (0, middle * self.swing16, middle, middle + (1 - middle) * self.swing16, 1)
        return beat // 1 + float(np.interp(beat % 1, (0, 0.25, 0.5, 0.75, 1), places))

    def loop(self, rhythms: str, variation: float = 0.2) -> list[float]:
        """The beats of a pattern one or two bars long, repeated, with some bars drawn afresh."""
        rhythm = pick(self.rng, rhythms.split("|"))
        steps = len(rhythm) // 4
        chances = np.resize([int(mark) / 9 for mark in rhythm.replace(".", "0")], steps * self.meter)
        draws = self.rng.random((self.bars, len(chances))) < chances
        period = pick(self.rng, (1, 2, 2, 4))
        beats = []
        for bar in range(self.bars):
            drawn = draws[bar if self.rng.random() < variation else bar % period]
            beats += [bar * self.meter + int(step) / steps for step in np.flatnonzero(drawn)]
        return beats

    def accent(self, beat: float, depth: float) -> float:
        weight = 1 if beat % self.meter == 0 else 0.85 if beat % 1 == 0 else 0.5 if beat % 0.5 == 0 else 0.25
        return 105 * (1 - depth * (1 - weight))


def make_plan(rng: Random, meter: int, bars: int, static: float) -> Plan:
    chord_bars = pick(rng, (1, 2, 0.5), (6, 2, 2))
    cycle = [0, *rng.choice(7, pick(rng, (1, 3, 3, 7, 31)), p=(0.12, 0.1, 0.08, 0.22, 0.22, 0.16, 0.1))]
    if rng.random() < static:
        cycle = [0] * pick(rng, (4, 8, 64)) + [3, 3, 0, 0]
    pushes = rng.random(len(cycle)) < pick(rng, (0, 0, 0, 0.5))
    chords: list[int] = []
    index = 0
    while len(chords) < 2 * meter * bars:
        degree = int(cycle[index % len(cycle)])
        if chords and pushes[index % len(cycle)]:
            chords[-1] = degree
        whole = meter % 2 or (len(chords) % (2 * meter) == 0 and index % 4 == 2)
        chords += [degree] * int(2 * meter * (max(chord_bars, 1) if whole else chord_bars))
        index += 1
    return Plan(rng, meter, bars, int(rng.integers(12)), pick(rng, (MAJOR, MINOR)), chords)


def with_lengths(beats: list[float], gate: float, longest: float) -> list[tuple[float, float]]:
    return [
        (beat, min((after - beat) * gate, longest)) for beat, after in zip(beats, beats[1:], strict=False)
    ]


def add_fills(plan: Plan, notes: list[Note]) -> list[Note]:
    rng, phrase = plan.rng, plan.meter * pick(plan.rng, (4, 4, 8))
    fill_chance, crash_chance = rng.random(2)
    for end in range(phrase, plan.bars * plan.meter, phrase):
        if rng.random() < fill_chance:
            start, step = end - pick(rng, (1, 1, 2, 2, plan.meter)), pick(rng, (0.25, 0.25, 0.5))
            notes = [note for note in notes if note.pitch == KICK or not start <= note.beat < end]
            drums = pick(rng, ((SNARE,), TOMS, (SNARE, SNARE, *TOMS), ()))
            for beat in np.arange(start, end if drums else start, step):
                drum = drums[int((beat - start) / (end - start) * len(drums))]
                notes += [Note(float(beat), 0.2, drum, rng.uniform(70, 115))] * (rng.random() < 0.85)
        if rng.random() < crash_chance + 0.2:
            notes.append(Note(end, 1, CRASH, 110))
    return notes


def write_drums(plan: Plan, style: Style, kicks: list[float]) -> Part:
    rng, jazz = plan.rng, style is STYLES["jazz"]
    notes = [Note(beat, 0.2, KICK, plan.accent(beat, 0.15) * (0.6 if jazz else 1.1)) for beat in kicks]
    snare = pick(rng, (SNARE, 40, CLAP, STICK), (6, 2, 2 * style.machine, 1))
    ghost = rng.uniform(0.4, 0.95)
    for beat in plan.loop(style.snare):
        notes.append(Note(beat, 0.2, snare, 115 * (ghost if beat % 1 or jazz else 1)))
    cymbal = RIDE if jazz else pick(rng, (HAT, RIDE, OPEN_HAT, 70), (7, 1.5, 2, 0.7))
    depth, level = rng.uniform(-0.2, 0.7), rng.uniform(0.55, 1)
    opened = pick(rng, (1, plan.meter, 0), (1.5, 2, 5))
    for beat in plan.loop(style.cymbal):
        is_open = cymbal == HAT and opened and beat % opened == opened - 0.5
        notes.append(Note(beat, 0.2, OPEN_HAT if is_open else cymbal, plan.accent(beat, depth) * level))
    if jazz:
        notes += [Note(beat, 0.2, PEDAL, 80) for beat in plan.loop("....9.......9...")]
    for _ in range(pick(rng, (0, 0, 1, 2))):
        drum, beats = pick(rng, PERCUSSION), plan.loop(f"{SIXTEENTHS}|3344334433443344|{EIGHTHS}|{FOUR}")
        notes += [Note(beat, 0.2, drum, plan.accent(beat, depth) * 0.7) for beat in beats]
    is_machine = OSCILLATORS in style.basses and rng.random() < 0.4
    kit = OSCILLATORS if is_machine else pick(rng, (0, 0, 8, 16, 24, 25, 32, 40))
    return Part("drums", kit, add_fills(plan, notes))


def riff(plan: Plan, degrees: tuple[int, ...], movement: float) -> list[int]:
    """Degrees above the chord's root for each sixteenth of a bar or two."""
    steps = 4 * plan.meter * pick(plan.rng, (1, 2))
    moves = [pick(plan.rng, degrees) if plan.rng.random() < movement else 0 for _ in range(steps)]
    return [0, *moves[1:]]


def write_bass(plan: Plan, style: Style, kicks: list[float]) -> Part:
    rng, rhythm = plan.rng, pick(plan.rng, style.bass.split("|"))
    moves = riff(plan, (4, 4, 7, 2, -1, -3, 3, 5), pick(rng, (0, 0.3, 0.6, 0.9)))
    walking, depth = style is STYLES["jazz"], rng.uniform(0, 0.3)
    beats = kicks if rhythm == "kick" else plan.loop(rhythm)
    notes = []
    for beat, length in with_lengths(beats, rng.uniform(0.55, 1), pick(rng, (0.45, 1, 4, 4))):
        move = (
            int(rng.integers(-2, 6)) if walking and beat % plan.meter else moves[int(beat * 4) % len(moves)]
        )
        pitch = 28 + (plan.pitch(plan.root(beat), 0) - 4) % 12
        pitch += plan.pitch(plan.root(beat) + move, 0) - plan.pitch(plan.root(beat), 0)
        notes.append(Note(beat, length, pitch, plan.accent(beat, depth)))
    return Part("bass", pick(rng, style.basses), notes)


def write_chords(plan: Plan, rhythms: str, program: int) -> Part:
    rng, driven = plan.rng, program in (29, 30)
    beats = plan.loop(rhythms)
    dense, offbeat = len(beats) > 1.4 * plan.meter * plan.bars, all(beat % 2 for beat in beats)
    broken = dense and not driven and rng.random() < 0.45
    shape = pick(rng, ((0, 2, 4), (0, 2, 4, 7), (0, 2, 4, 6), (0, 4, 7, 9, 11), (2, 6, 8)))
    moves = riff(plan, (1, 2, 3, -1, 4), pick(rng, (0, 0.3, 0.6)) if driven else 0)
    strum = rng.uniform(0, 0.025) if 24 <= program < 29 else 0
    base, depth, cycle = pick(rng, (48, 48, 60)), rng.uniform(0, 0.45), pick(rng, (3, 4, 4, 6, 8))
    longest = rng.uniform(0.15, 0.5) if offbeat else pick(rng, (0.3, 1, 8, 8, 8))
    ring = pick(rng, (1, 2, 3)) if broken else 1
    notes, count = [], 0
    for beat, length in with_lengths(beats, rng.uniform(0.65, 1), longest):
        root = plan.root(beat) + moves[int(beat * 4) % len(moves)]
        pitches = [plan.pitch(root + step - 7 * (root > 3), base) for step in shape]
        count = 0 if beat % plan.meter == 0 else count + 1
        if driven:
            pitches = [38 + plan.pitch(root, 0) % 12 + step for step in (0, 7, 12)]
        elif broken:
            pitches = [pitches[count % cycle % len(pitches)] + 12 * (count % cycle // len(pitches))]
        for index, pitch in enumerate(pitches[:: -1 if beat % 1 else 1]):
            notes.append(
                Note(beat + strum * (index - 1), length * ring, pitch, plan.accent(beat, depth) * 0.9)
            )
    return Part("guitar" if driven else "chords", program, notes)


def write_melody(plan: Plan, role: str, rhythms: str, program: int = 0) -> Part:
    """Phrases that wander by step, often repeat, and end on a long note and a rest."""
    rng, phrase = plan.rng, plan.meter * pick(plan.rng, (2, 2, 4))
    rest = pick(rng, (0, 0.5, 1) if role == "rap" else (0, 1, 2, 3))
    pickup = pick(rng, (0, 0, 0.5, 1, 1.5, -0.5, -1))
    beats = [beat for beat in plan.loop(rhythms, rng.random()) if (beat + pickup) % phrase < phrase - rest]
    base, gate = pick(rng, (48, 48, 60) if role != "lead" else (60, 60, 72)), rng.uniform(0.75, 1)
    contour, repeats = rng.integers(-2, 3, 4 * phrase), rng.random() < 0.5
    notes, degree = [], 2
    for beat, length in with_lengths(beats, gate, 0.5 if role == "rap" else 2.5):
        degree += int(contour[int(beat * 4) % len(contour)] if repeats else rng.integers(-2, 3))
        degree = abs(degree + 2) - 2 if degree < 8 else 14 - degree
        if length > 0.7 and (degree - plan.root(beat)) % 7 not in (0, 2, 4):
            degree -= 1
        notes.append(Note(beat, length, plan.pitch(degree, base), rng.uniform(75, 110)))
    return Part(role, program, notes)


def write_tunes(plan: Plan, rap: float, voice: float) -> list[Part]:
    rng, parts = plan.rng, []
    if rng.random() < rap:
        parts.append(write_melody(plan, "rap", RAPPED))
    elif rng.random() < voice:
        parts.append(write_melody(plan, "voice", SUNG))
    if rng.random() < (0.3 if parts else 0.8):
        parts.append(write_melody(plan, "lead", PLAYED, pick(rng, LEADS)))
    return parts


def swing(plan: Plan, parts: list[Part]) -> list[Part]:
    for part in parts:
        ends = [plan.swung(note.beat + note.length) for note in part.notes]
        starts = [
            note.beat if abs(note.beat * 3 % 1 - 0.5) > 0.42 else plan.swung(note.beat) for note in part.notes
        ]
        part.notes = [
            note._replace(beat=start, length=max(end - start, 0.05))
            for note, start, end in zip(part.notes, starts, ends, strict=True)
        ]
    return parts


def write_band(plan: Plan, style: Style) -> list[Part]:
    rng = plan.rng
    kicks = plan.loop(style.kick, rng.uniform(0, 0.4)) if style.kick else []
    parts = [write_bass(plan, style, kicks)]
    parts += [
        write_chords(plan, style.chords, pick(rng, style.programs)) for _ in range(pick(rng, (1, 2, 2)))
    ]
    if rng.random() < 0.35:
        parts.append(write_chords(plan, f"{WHOLE}|{WHOLE}|9.......9.......", pick(rng, PADS)))
    if kicks and rng.random() < 0.15:
        parts.append(write_chords(plan, f"{SYNCOPATED}|{TRESILLO}|{SIXTEENTHS}", int(rng.integers(112))))
    if kicks:
        parts.append(write_drums(plan, style, kicks))
    if style is STYLES["classical"]:
        return parts + [write_melody(plan, "lead", CLASSICAL, pick(rng, ORCHESTRA)) for _ in range(2)]
    if OSCILLATORS in style.programs and rng.random() < 0.6:
        return [*parts, write_melody(plan, "lead", BUSY, OSCILLATORS)]
    return parts + write_tunes(plan, style.rap, 0.25 if style is STYLES["jazz"] else 0.75)


def snare_roll(first: int, end: int) -> list[Note]:
    """A build-up: ever faster and louder."""
    notes, beat = [], float(first)
    while beat < end:
        done = (beat - first) / (end - first)
        notes.append(Note(beat, 0.2, SNARE, 70 + 50 * done))
        beat += 1 if done < 0.25 else 0.5 if done < 0.75 else 0.25
    return notes


def write_sections(plan: Plan, style: Style) -> list[Part]:
    """Two bands take turns in phrases of four or eight bars, at full strength or not."""
    rng = plan.rng
    bands = write_band(plan, style), write_band(plan, style)
    drums = next(part for part in bands[0] if part.role == "drums")
    slow = write_drums(plan, replace(style, snare=HALF_TIME_SNARE), plan.loop(HALF_TIME_KICK))
    written = {id(part): replace(part, notes=[]) for band in bands for part in band}
    first = 0
    while first < plan.bars * plan.meter:
        end = first + plan.meter * pick(rng, (4, 8, 8))
        kind = pick(rng, ("drop", "half time", "break", "build-up"), (5, 2, 1.5, 1.2))
        stop = end - pick(rng, (0, 1, 2, plan.meter), (6, 1, 1, 1))  # a hush before the next
        for part in pick(rng, bands, (2, 1)):
            notes = part.notes
            if part.role == "drums" and kind != "drop":
                notes = {"half time": slow.notes, "build-up": snare_roll(first, end)}.get(kind, [])
            elif kind != "drop" and rng.random() < (0.6 if part.role == "bass" else 0.2):
                continue
            written[id(part)].notes += [note for note in notes if first <= note.beat + 0.1 < stop]
        written[id(drums)].notes += [Note(first, 1, CRASH, 110)] * (rng.random() < 0.6)
        first = end
    return list(written.values())


def compose(rng: Random) -> Score:
    style = pick(rng, list(STYLES.values()), [style.weight for style in STYLES.values()])
    bpm = rng.uniform(*style.bpm)
    waltz = 0.35 if not style.kick else 0.08 if style.machine < 0.35 else 0.01
    meter = pick(rng, (4, 3, 5, 7), (1 - waltz, waltz, 0.025, 0.02))
    plan = make_plan(rng, meter, bars_needed(bpm, meter), style.static)
    if len(style.kick.split("|")[0]) == 12 or rng.random() < style.swing8:
        plan.swing8 = rng.uniform(0.61, 0.69)
    elif rng.random() < style.swing16:
        plan.swing16 = rng.uniform(0.54, 0.67)
    arranged = style.kick and rng.random() < style.arranged
    parts = write_sections(plan, style) if arranged else write_band(plan, style)
    if not arranged and rng.random() < 0.4:  # a second section, with other patterns and sounds
        change = meter * pick(rng, range(4, plan.bars, 4))
        for part in parts:
            part.notes = [note for note in part.notes if note.beat < change - 0.1]
        for part in write_band(plan, style):
            parts.append(
                Part(part.role, part.program, [note for note in part.notes if note.beat >= change - 0.1])
            )
    human = "rubato" if style is STYLES["classical"] or rng.random() < 0.05 else "band"
    return Score(swing(plan, parts), bpm, meter, "machine" if rng.random() < style.machine else human)


def compose_clicks(rng: Random) -> Score:
    """A metronome, with another sound on the first beat of each bar."""
    bpm, meter = rng.uniform(50, 230), pick(rng, (4, 4, 4, 3, 5))
    pitch, accent, length_s = int(rng.integers(60, 96)), pick(rng, (5, 7, 12)), rng.uniform(0.02, 0.08)
    beats = range(meter * bars_needed(bpm, meter))
    notes = [Note(beat, length_s * bpm / 60, pitch + accent * (beat % meter == 0), 100) for beat in beats]
    return Score([Part("bass", pick(rng, (OSCILLATORS, 115)), notes)], bpm, meter, "dry")


def compose_without_pulse(rng: Random) -> Score:
    parts = []
    for role in pick(rng, (["rap"], ["chords"], ["voice", "chords"], ["chords", "chords"])):
        lengths = rng.gamma(2, 0.22 if role == "rap" else rng.uniform(0.5, 3), 200) + 0.1
        starts = np.cumsum(lengths) - lengths
        notes = [Note(a, b, int(rng.integers(45, 70)), 90) for a, b in zip(starts, lengths, strict=True)]
        parts.append(Part(role, pick(rng, (*PADS, 122, 126)), notes))
    return Score(parts, 120, 0, "machine")
