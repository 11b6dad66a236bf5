"""The genres that compose.py writes in.

A rhythm is a string with a character for each sixteenth of a 4/4 bar (or, where it has twelve, for each
triplet eighth): the chance, in ninths, of a note there. `|` separates alternatives.
"""

from dataclasses import dataclass

from score import OSCILLATORS

BACKBEAT = "....9.......9..."
GHOSTED = f"{BACKBEAT}|....9..2.2..9..2|.1..9.13.31.9.11"
FOUR = "9...9...9...9..."
EIGHTHS = "9.9.9.9.9.9.9.9."
SIXTEENTHS = "9999999999999999"
OFFBEATS = "..9...9...9...9."
WHOLE = "9..............."
HALVES = "9.......9......."
SYNCOPATED = "9.253.623.524.52"
TRESILLO = "9..9..9.6..6..6.|9..9..9...9.7..."
TRIPLETS = "999999999999"
SHUFFLE = "9.99.99.99.9"
FOUR_TRIPLE = "9..9..9..9.."

KEYS = (0, 1, 2, 4, 5, 7, 16, 17, 18)
GUITARS = (24, 25, 25, 26, 27, 27, 28)
DRIVEN = (29, 30)
CHIP = (OSCILLATORS,)
SYNTHS = (50, 62, 80, 81, 81, 84, 87, 90, 4, 0) + CHIP * 12
PADS = (48, 49, 50, 52, 19, 88, 89, 91, 95)
ORCHESTRA = (0, 0, 0, 6, 40, 41, 42, 45, 46, 48, 48, 49, 60, 68, 71, 73)
ELECTRIC_BASS = (33, 34, 35, 36)
SYNTH_BASS = (38, 39, 81, 87, 80, 79) + CHIP * 10
HALF_TIME_KICK = "9..1..3...3...2.|9.....2.....3...|9..4..4...4..2.."
HALF_TIME_SNARE = "........9.......|........9.....1.|.......19..1...1"


@dataclass(frozen=True)
class Style:
    weight: float
    bpm: tuple[int, int]
    kick: str
    snare: str
    cymbal: str
    bass: str  # "kick" follows the kick drum
    chords: str
    programs: tuple[int, ...]
    basses: tuple[int, ...] = ELECTRIC_BASS
    machine: float = 0.3  # the chance of a sequenced feel
    swing8: float = 0.0  # the chance of swung eighths
    swing16: float = 0.1
    rap: float = 0.03
    static: float = 0.15  # the chance that the harmony stands still
    arranged: float = 0.1  # the chance of breaks, build-ups and passages in half time


STYLES = {
    "rock": Style(
        weight=10,
        bpm=(85, 175),
        kick="9.2...418.5...2.|9.....9.2.8...2.|9.......9.4.....",
        snare=BACKBEAT,
        cymbal=f"{EIGHTHS}|{EIGHTHS}|{FOUR}",
        bass=f"kick|{EIGHTHS}|9.3.4.6.7.4.5.5.",
        chords=f"{EIGHTHS}|9...9.8...8.8.7.|{WHOLE}|{TRESILLO}|9.4.5.6.3.5.5.4.",
        programs=GUITARS + DRIVEN * 3 + KEYS[:3],
        swing8=0.06,
    ),
    "ballad": Style(
        weight=6,
        bpm=(56, 92),
        kick="9..2..449.4..121",
        snare=BACKBEAT,
        cymbal=f"{EIGHTHS}|{SIXTEENTHS}|9.939.939.939.95",
        bass=f"kick|9.....5.8.....3.|{WHOLE}",
        chords=f"{FOUR}|{EIGHTHS}|9.939.97.79.9.96|{HALVES}|{SIXTEENTHS}",
        programs=KEYS + GUITARS,
        swing16=0.2,
    ),
    "metal": Style(
        weight=7,
        bpm=(90, 200),
        kick=f"{SIXTEENTHS}|9.999.999.999.99|9.53..539.53..43|{EIGHTHS}|9.3...5.8.6...3.",
        snare=f"{BACKBEAT}|{BACKBEAT}|{BACKBEAT}|....9..1..2.9.2.",
        cymbal=f"{FOUR}|{EIGHTHS}",
        bass=f"kick|{EIGHTHS}",
        chords=f"{SIXTEENTHS}|9.999.999.999.99|{EIGHTHS}|9.647.747.647.74|{TRESILLO}|9.....6.3...4.3.",
        programs=DRIVEN,
        machine=0.45,
        swing16=0,
        static=0.4,
    ),
    "punk": Style(
        weight=2.5,
        bpm=(155, 212),
        kick="9.2...3.8.7...1.",
        snare=BACKBEAT,
        cymbal=f"{FOUR}|{EIGHTHS}",
        bass=EIGHTHS,
        chords=f"{EIGHTHS}|9...9.9...9.9.9.",
        programs=DRIVEN,
        swing16=0,
    ),
    "pop": Style(
        weight=8,
        bpm=(78, 135),
        kick=f"9..3..527.51.121|{FOUR}|9..8..3.6.5..2..",
        snare=f"{BACKBEAT}|{GHOSTED}|...6..8....6..8.",
        cymbal=f"{EIGHTHS}|{SIXTEENTHS}|8.838.838.838.85",
        bass=f"kick|{SYNCOPATED}|{EIGHTHS}",
        chords=f"{TRESILLO}|{FOUR}|{WHOLE}|{SYNCOPATED}|{EIGHTHS}",
        programs=KEYS + GUITARS + SYNTHS,
        basses=ELECTRIC_BASS + SYNTH_BASS,
        machine=0.85,
        swing16=0.15,
        rap=0.1,
    ),
    "disco": Style(
        weight=5,
        bpm=(102, 138),
        kick=FOUR,
        snare=BACKBEAT,
        cymbal=f"{SIXTEENTHS}|{OFFBEATS}|{EIGHTHS}|9.999.999.999.99",
        bass=f"{EIGHTHS}|9.837.837.837.85|{SYNCOPATED}",
        chords=f"5.767.676.767.66|{SYNCOPATED}|{OFFBEATS}",
        programs=KEYS + (27, 28, 48, 61),
        machine=0.4,
    ),
    "funk": Style(
        weight=4,
        bpm=(85, 125),
        kick="9.33..343.53.231",
        snare=GHOSTED,
        cymbal=f"{SIXTEENTHS}|{EIGHTHS}",
        bass="9.34.3444.44.343|kick",
        chords="3.457.453.457.44|6666966666669666",
        programs=(7, 27, 28, 4, 61, 17),
        swing16=0.35,
        static=0.5,
    ),
    "hiphop": Style(
        weight=8,
        bpm=(78, 115),
        kick="9.23..343.73.221|9......6.47....2",
        snare=f"{BACKBEAT}|{GHOSTED}",
        cymbal=f"{EIGHTHS}|9.939.939.939.93|{SIXTEENTHS}",
        bass="kick|9..2..3.3.4..12.",
        chords=f"{WHOLE}|6.222.323.323.21|{EIGHTHS}",
        programs=KEYS + SYNTHS + (45, 48, 61, 55),
        basses=ELECTRIC_BASS + SYNTH_BASS + (32,),
        machine=1,
        swing16=0.5,
        rap=0.9,
        static=0.55,
    ),
    "dance": Style(
        weight=14,
        arranged=0.7,
        bpm=(118, 182),
        kick=FOUR,
        snare=f"{BACKBEAT}|{BACKBEAT}|................",
        cymbal=f"{OFFBEATS}|{OFFBEATS}|{SIXTEENTHS}|4494449444944494",
        bass=f"{OFFBEATS}|{OFFBEATS}|.999.999.999.999|..99..99..99..99|{EIGHTHS}|{TRESILLO}|{WHOLE}",
        chords=f"{TRESILLO}|{OFFBEATS}|{SIXTEENTHS}|{SYNCOPATED}|{WHOLE}",
        programs=SYNTHS,
        basses=SYNTH_BASS,
        machine=1,
        swing8=0.1,
        swing16=0.15,
        rap=0.15,
        static=0.25,
    ),
    "breaks": Style(
        weight=8,
        arranged=0.6,
        bpm=(135, 200),
        kick="9.3...2...9..1..",
        snare=GHOSTED,
        cymbal=f"{EIGHTHS}|9595959595959595",
        bass=f"{WHOLE}|kick|{SYNCOPATED}",
        chords=f"{WHOLE}|{SYNCOPATED}|{SIXTEENTHS}",
        programs=SYNTHS,
        basses=SYNTH_BASS,
        machine=1,
        rap=0.2,
        static=0.4,
    ),
    "halftime": Style(
        weight=10,
        arranged=0.5,
        bpm=(128, 180),
        kick=HALF_TIME_KICK,
        snare=HALF_TIME_SNARE,
        cymbal=f"{EIGHTHS}|{FOUR}|9595959595959595|9.929.929.929.94",
        bass=f"kick|{SYNCOPATED}|{WHOLE}|{EIGHTHS}",
        chords=f"{FOUR}|{EIGHTHS}|{TRESILLO}|{SIXTEENTHS}|{SYNCOPATED}",
        programs=SYNTHS + DRIVEN,
        basses=SYNTH_BASS,
        machine=1,
        rap=0.4,
    ),
    "hardcore": Style(
        weight=9,
        bpm=(165, 245),
        kick=f"{FOUR}|{FOUR}|9...9...9...9.32",
        snare=f"{BACKBEAT}|................|{FOUR}",
        cymbal=f"{OFFBEATS}|{EIGHTHS}|{FOUR}",
        bass=f"{OFFBEATS}|{OFFBEATS}|kick|{EIGHTHS}|{WHOLE}",
        chords=f"{TRESILLO}|{OFFBEATS}|{SIXTEENTHS}|{EIGHTHS}|{WHOLE}",
        programs=SYNTHS + (0, 0, 48),
        basses=SYNTH_BASS,
        machine=1,
        swing16=0,
        arranged=0.8,
    ),
    "speedrock": Style(
        weight=8,
        bpm=(145, 235),
        kick=f"9.2...3.6.7...1.|{FOUR}|9.....7...7..2..|{EIGHTHS}",
        snare=f"{BACKBEAT}|{GHOSTED}",
        cymbal=f"{FOUR}|{EIGHTHS}|{OFFBEATS}",
        bass=f"{EIGHTHS}|kick|{SYNCOPATED}",
        chords=f"{EIGHTHS}|{TRESILLO}|{SIXTEENTHS}|{WHOLE}|{SYNCOPATED}",
        programs=DRIVEN * 2 + (0, 0, 0, 17, 48, 56) + CHIP * 3,
        machine=0.9,
        swing8=0.06,
        swing16=0,
        arranged=0.7,
    ),
    "chip": Style(
        weight=9,
        bpm=(100, 200),
        kick=f"9.2...418.5...2.|{FOUR}|9..3..527.51.121",
        snare=GHOSTED,
        cymbal=f"{EIGHTHS}|{SIXTEENTHS}|{OFFBEATS}|8.838.838.838.85",
        bass=f"{EIGHTHS}|{OFFBEATS}|kick|{SYNCOPATED}|{TRESILLO}",
        chords=f"{SIXTEENTHS}|{OFFBEATS}|{TRESILLO}|{EIGHTHS}|{SYNCOPATED}",
        programs=CHIP,
        basses=CHIP,
        machine=1,
        swing8=0.08,
        arranged=0.5,
    ),
    "reggae": Style(
        weight=2.5,
        bpm=(66, 104),
        kick=f"{BACKBEAT}|{FOUR}|9.....2.9.2.....",
        snare=BACKBEAT,
        cymbal=f"{EIGHTHS}|9595959595959595",
        bass="8.65..547.54..32",
        chords=f"{OFFBEATS}|..99..99..99..99",
        programs=(0, 27, 28, 16, 17),
        swing16=0.5,
        rap=0.2,
    ),
    "onedrop": Style(
        weight=2,
        bpm=(118, 165),
        kick=f"........9.......|{HALVES}",
        snare="........9.......",
        cymbal=f"{EIGHTHS}|9.5.9.5.9.5.9.5.",
        bass="8.5.6.4.5.4.4.3.",
        chords=f"{BACKBEAT}|....9.8.....9.8.",
        programs=(0, 27, 28, 16, 17),
        swing8=0.5,
    ),
    "ska": Style(
        weight=1,
        bpm=(105, 170),
        kick=f"{HALVES}|{FOUR}",
        snare=BACKBEAT,
        cymbal=f"{EIGHTHS}|{OFFBEATS}",
        bass=FOUR,
        chords=OFFBEATS,
        programs=(27, 28, 61, 0, 17),
        swing8=0.3,
    ),
    "country": Style(
        weight=4,
        bpm=(80, 190),
        kick="9.....2.9.......",
        snare=f"{BACKBEAT}|5.5.9.5.5.5.9.5.",
        cymbal=f"{EIGHTHS}|{FOUR}",
        bass=f"{HALVES}|9.....3.9...2...",
        chords=f"{BACKBEAT}|9...9.8.9...9.8.|{EIGHTHS}",
        programs=(25, 25, 27, 105, 0),
        basses=(32, 33),
        machine=0.1,
        swing8=0.35,
    ),
    "twostep": Style(
        weight=1.5,
        bpm=(88, 135),
        kick=FOUR,
        snare=OFFBEATS,
        cymbal=f"{EIGHTHS}|9.999.999.999.99",
        bass=FOUR,
        chords=f"{OFFBEATS}|..98..98..98..98",
        programs=(25, 105, 21, 0, 30),
        basses=(32, 33, 58),
        swing16=0.3,
    ),
    "shuffle": Style(
        weight=4,
        bpm=(80, 170),
        kick="9.2..39.2..3",
        snare="...9.....9..|..29.2..29.2",
        cymbal=f"{SHUFFLE}|{FOUR_TRIPLE}",
        bass=f"{FOUR_TRIPLE}|{SHUFFLE}",
        chords=f"{SHUFFLE}|..9..9..9..9|7.56.56.56.5",
        programs=GUITARS + (0, 29, 17),
        basses=(32, 33),
        machine=0.1,
        static=0.3,
    ),
    "slowblues": Style(
        weight=2,
        bpm=(52, 84),
        kick="9.2..59.2..5",
        snare="...9.....9..",
        cymbal=TRIPLETS,
        bass=f"9.38.49.38.5|{FOUR_TRIPLE}",
        chords=f"{TRIPLETS}|{SHUFFLE}|9..5..7..5..",
        programs=GUITARS + (0, 17),
        basses=(32, 33),
        machine=0.05,
    ),
    "jazz": Style(
        weight=6,
        bpm=(70, 210),
        kick="3..1.12..1.1",
        snare="..21.2..21.2",
        cymbal="9..9.89..9.8",
        bass="9..9.19..9.2|9....29..2.2",
        chords=f"5.2..51.23.3|{FOUR_TRIPLE}",
        programs=(0, 0, 0, 26, 11, 4),
        basses=(32,),
        machine=0,
        static=0.02,
    ),
    "latin": Style(
        weight=1.5,
        bpm=(85, 150),
        kick="9.....9.9.....9.|9..99..99..99..9",
        snare="9..9..9...9..9..|..6..6..6..6..3.",
        cymbal=f"{EIGHTHS}|{SIXTEENTHS}",
        bass=f"kick|{TRESILLO}",
        chords=f"{SYNCOPATED}|{TRESILLO}",
        programs=(24, 0, 4),
        basses=(32, 33),
    ),
    "folk": Style(
        weight=4,
        bpm=(66, 165),
        kick="",
        snare="",
        cymbal="",
        bass=f"{HALVES}|{WHOLE}|{FOUR}",
        chords=f"9...9.8...8.9.7.|{EIGHTHS}|9.939.97.79.9.96|{FOUR}",
        programs=(24, 25, 25, 25, 0, 0, 27),
        basses=(32, 25, 0, 24),
        machine=0.1,
        swing8=0.3,
    ),
    "classical": Style(
        weight=9,
        bpm=(58, 170),
        kick="",
        snare="",
        cymbal="",
        bass=f"{FOUR}|{HALVES}|{WHOLE}|{EIGHTHS}|9...3...6...4.2.",
        chords=f"{EIGHTHS}|{FOUR}|{SIXTEENTHS}|....9...9...9...|{TRIPLETS}|{HALVES}|..9.9.9...9.9.9.",
        programs=ORCHESTRA,
        basses=(0, 42, 43, 45, 48, 70),
        machine=0.1,
        swing16=0,
        rap=0,
        static=0,
    ),
}
