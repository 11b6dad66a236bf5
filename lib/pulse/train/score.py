"""Notes in beats: the form that composed, arranged and MIDI music all take before rendering."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

Random: TypeAlias = np.random.Generator
Item = TypeVar("Item")

CLIP_S = 26
DRUM_CHANNEL = 9
OSCILLATORS = 128  # a program beyond General MIDI: synths.py, or a drum machine


class Note(NamedTuple):
    beat: float
    length: float
    pitch: int
    velocity: float


@dataclass
class Part:
    role: str  # drums, bass, chords, guitar (overdriven), lead, voice or rap
    program: int  # General MIDI
    notes: list[Note]


@dataclass
class Score:
    parts: list[Part]
    bpm: float
    meter: int  # beat 0 starts a bar; 0 for music without a pulse
    feel: str  # machine, band or rubato; or dry, for a machine in no room


def pick(rng: Random, items: Sequence[Item], weights: Sequence[float] | None = None) -> Item:
    chances = None if weights is None else np.divide(weights, sum(weights))
    return items[rng.choice(len(items), p=chances)]


def bars_needed(bpm: float, meter: int) -> int:
    """Enough to fill a clip that starts up to four bars in and speeds up."""
    return int(CLIP_S * 1.25 * bpm / 60 / meter) + 6


def read_quantity(data: bytes, at: int) -> tuple[int, int]:
    value = data[at] & 127
    while data[at] & 128:
        at += 1
        value = value << 7 | data[at] & 127
    return value, at + 1


def track_events(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yields tick, status and data; a meta event's status is 0xFF00 plus its type."""
    at = tick = running = 0
    while at < len(data):
        delta, at = read_quantity(data, at)
        tick += delta
        status = data[at] if data[at] & 128 else running
        at += data[at] >> 7
        if status == 0xFF:
            status = 0xFF00 | data[at]
            size, at = read_quantity(data, at + 1)
        elif status >= 0xF0:
            size, at = read_quantity(data, at)
        else:
            running, size = status, 1 if status >> 4 in (12, 13) else 2
        yield tick, status, data[at : at + size]
        at += size


def midi_events(data: bytes) -> list[tuple[float, int, bytes]]:
    """Every track's events, in order, timed in quarter notes."""
    tracks, division = struct.unpack_from(">HH", data, 10)
    events, at = [], 14
    for _ in range(tracks):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8], "big")
        events += [(tick / division, status, body) for tick, status, body in track_events(data[at + 8 : end])]
        at = end
    return sorted(events, key=lambda event: event[0])


def role_of(channel: int, program: int) -> str:
    if channel == DRUM_CHANNEL:
        return "drums"
    return "bass" if 32 <= program < 40 else "guitar" if program in (29, 30) else "chords"


def read_midi(data: bytes) -> Score:
    """The notes under the file's first meter, at its median tempo."""
    parts: dict[tuple[int, int], list[Note]] = {}
    held: dict[tuple[int, int], tuple[float, int]] = {}
    programs, signature, bpm, tempos = [0] * 16, (4, 2), 120.0, []
    for beat, status, body in midi_events(data):
        channel = status & 15
        if status == 0xFF51:
            bpm = 6e7 / int.from_bytes(body, "big")
        elif status == 0xFF58 and (body[0], body[1]) != signature:
            if beat > 0:
                break
            signature = body[0], body[1]
        elif status >> 4 == 12:
            programs[channel] = body[0]
        elif status >> 4 in (8, 9):
            if (channel, body[0]) in held:
                start, velocity = held.pop((channel, body[0]))
                note = Note(start, beat - start, body[0], velocity)
                parts.setdefault((channel, programs[channel]), []).append(note)
            if status >> 4 == 9 and body[1]:
                held[channel, body[0]] = beat, body[1]
                tempos.append(bpm)
    meter = signature[0] if signature[1] == 2 else 0
    tracks = [Part(role_of(*key), key[1], notes) for key, notes in parts.items()]
    return Score(tracks, float(np.median(tempos or [bpm])), meter, "machine")


def share_at(score: Score, fraction: float) -> float:
    """The share of notes that start this far into a beat."""
    beats = np.array([note.beat for part in score.parts for note in part.notes])
    return float(np.mean(abs((beats - fraction + 0.5) % 1 - 0.5) < 0.06))


def parts_from(score: Score, first_beat: int) -> list[Part]:
    """Copies of the parts, with first_beat renumbered as 0."""
    return [
        Part(part.role, part.program, [note._replace(beat=note.beat - first_beat) for note in part.notes])
        for part in score.parts
    ]
