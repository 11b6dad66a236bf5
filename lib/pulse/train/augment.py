"""Draw batches from clips, each at another tempo and pitch, in another room and through another speaker."""

import math

import clips
import network
import numpy as np
import torch
from clips import BAND_COUNT, DOWNBEAT, OFFSET, PERIOD
from torch import Tensor
from torch.nn import functional

CROP_FRAMES = 1024


class Pool:
    """Clips laid end to end, and the places where a crop can start."""

    def __init__(
        self, pieces: list[clips.Clip], device: str, stretch: tuple[float, float], labelled_only: bool
    ) -> None:
        """`stretch` bounds the logarithm of the speed."""
        starts, labels, end = [], [], 0
        for piece in pieces:
            count = len(piece.decibels)
            labels.append(np.full((count, 3), np.nan, np.float16) if piece.labels is None else piece.labels)
            own = np.arange(0, count - int(CROP_FRAMES * math.exp(stretch[1])) - 2, 3)
            if labelled_only:
                own = own[~np.isnan(labels[-1][own + CROP_FRAMES // 2, OFFSET])]
            starts.append(end + own)
            end += count
        self.decibels = torch.from_numpy(np.concatenate([piece.decibels for piece in pieces])).to(device)
        self.labels = torch.from_numpy(np.concatenate(labels)).to(device)
        self.starts = torch.from_numpy(np.concatenate(starts)).to(device)
        self.stretch = stretch

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        """Band amplitudes and labels, at a random speed that wavers a little."""
        device = self.starts.device
        starts = self.starts[torch.randint(len(self.starts), (count, 1), device=device)]
        base = torch.empty(count, 1, device=device).uniform_(*self.stretch)
        waver = curve(count, 8, CROP_FRAMES, device) * 0.025 * torch.rand(count, 1, device=device) ** 3
        speeds = (base + waver).clamp(max=self.stretch[1]).exp()
        places = speeds.cumsum(1)
        before, share = starts + places.long(), places.frac()
        earlier, later = (network.amplitudes(self.decibels[before + step]) for step in (0, 1))
        labels = self.labels[before].float()
        columns = (labels[..., OFFSET] + share) / speeds, labels[..., PERIOD] / speeds, labels[..., DOWNBEAT]
        return torch.lerp(earlier, later, share[..., None]), torch.stack(columns, 2)


def curve(count: int, knots: int, length: int, device: torch.device) -> Tensor:
    points = torch.randn(count, 1, knots, device=device)
    return functional.interpolate(points, length, mode="linear", align_corners=True)[:, 0]


def transpositions(semitones: list[int], device: str) -> Tensor:
    """For each interval, the matrix that moves a frame's bands by it."""
    pitches = 12 * np.log2(clips.band_centres_hz())
    shifts = [[np.interp(pitches - step, pitches, row) for row in np.eye(BAND_COUNT)] for step in semitones]
    return torch.tensor(np.array(shifts), dtype=torch.float32, device=device)


def degrade(bands: Tensor, shifts: Tensor) -> Tensor:
    count, device = len(bands), bands.device

    def uniform(low: float, high: float, chance: float = 1) -> Tensor:
        draws = torch.rand(2, count, 1, 1, device=device)
        return (low + (high - low) * draws[0]) * (draws[1] < chance)

    band = torch.arange(BAND_COUNT, device=device)
    frame = torch.arange(CROP_FRAMES, device=device)[:, None]
    bands = bands @ shifts[torch.randint(len(shifts), (count,), device=device)]
    bands = bands / (bands.mean((1, 2), keepdim=True) + 1e-6)

    # A stranger's sound, backwards and quiet, is clutter that has no attacks of its own.
    power = bands**2 + (bands.roll(1, 0).flip(1) * uniform(0.05, 0.5, 0.35)) ** 2
    tail = functional.avg_pool2d(functional.pad(power, (0, 0, 12, 0))[:, :-1], (12, 1), 1)
    grain = (torch.randn_like(power) * 0.6).exp()
    hiss = power.mean(1, keepdim=True) * uniform(0, 0.4, 0.3) ** 2 + uniform(0, 0.25, 0.3) ** 4
    bands = (power + (tail * uniform(0, 0.7, 0.3) + hiss) * grain).sqrt()
    bands = bands * (bands.mean(2, keepdim=True) + 0.1) ** -uniform(0, 0.6, 0.3)

    gain_db = curve(count, 7, BAND_COUNT, device)[:, None] * uniform(0, 7)
    gain_db = gain_db - (uniform(0, 9, 0.3) - band).clamp(min=0) * 4
    gain_db = gain_db - (band - BAND_COUNT + uniform(0, 24, 0.2)).clamp(min=0) * 2
    gain_db = gain_db - 30 * ((band - uniform(0, BAND_COUNT)).abs() < uniform(0, 6, 0.2))
    swell_db = curve(count, 10, CROP_FRAMES, device)[..., None] * uniform(0, 4, 0.4)
    swell_db = swell_db - 40 * ((frame - uniform(0, CROP_FRAMES)).abs() < uniform(0, 40, 0.15))
    return bands * 10 ** (gain_db / 20) * 10 ** (swell_db / 20)
