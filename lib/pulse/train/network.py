"""The network, as ../pulse.c and ../contrast.c run it, and the file that carries its weights there."""

import io
import struct
from pathlib import Path

import torch
from clips import RANGE_DB, Array
from torch import Tensor, nn
from torch.nn import functional

LOUDNESS_REACH_FRAMES = 500
LEVEL_GAIN = 64
REACH_FRAMES = 64
# Each input is a band's mean level over one span of frames, less that over another.
CONTRASTS = (
    (0, 1, -1, 0),
    (1, 2, 0, 1),
    (2, 3, 1, 2),
    (0, 2, -64, 64),
    (-8, 8, 0, 0),
    (2, 6, -4, 0),
    (0, 16, -16, 0),
    (0, 64, -64, 0),
)
DILATIONS = (1, 2, 4, 8, 16, 32, 64, 1, 3, 6, 12, 24, 48)
WIDTH = 64  # of a state, at scale 1
TEMPO_CLASSES = 48
ONE = 256  # an activation of 1.0, as C holds it


def amplitudes(decibels: Tensor) -> Tensor:
    return torch.where(decibels > 0, 10 ** ((decibels.float() - RANGE_DB) / 20), 0)


def levels(bands: Tensor) -> Tensor:
    """Bands (batch, frames, band) on a log scale, against the loudness around them."""
    count = bands.shape[1]
    sums = functional.pad(bands.mean(2).double().cumsum(1), (1, 0))
    frames = torch.arange(count, device=bands.device)
    first = (frames - LOUDNESS_REACH_FRAMES).clamp(min=0)
    end = (frames + LOUDNESS_REACH_FRAMES + 1).clamp(max=count)
    loudness = ((sums[:, end] - sums[:, first]) / (end - first)).float()
    return torch.log2(1 + bands * (LEVEL_GAIN / (loudness + 1e-9))[..., None])


def contrasts(level: Tensor) -> Tensor:
    """The inputs (batch, step, band, contrast), where a step is two frames."""
    sums = functional.pad(level, (0, 0, REACH_FRAMES + 1, REACH_FRAMES)).cumsum(1)

    def mean(first: int, end: int) -> Tensor:
        before, after = (sums[:, REACH_FRAMES + at :][:, : level.shape[1] : 2] for at in (first, end))
        return (after - before) / max(end - first, 1)

    return torch.stack([mean(a, b) - mean(c, d) for a, b, c, d in CONTRASTS], 3)


def folded(linear: nn.Linear, norm: nn.BatchNorm1d | None) -> tuple[Tensor, Tensor]:
    """The weights and biases that do the work of both."""
    if not norm:
        return linear.weight, linear.bias
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    return linear.weight * gain[:, None], norm.bias - norm.running_mean * gain


class Layer(nn.Module):
    """A product with a matrix, normalised and rectified."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear, self.norm = nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs)

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return functional.linear(rows.contiguous(), *folded(self.linear, self.norm)).relu_()
        return self.norm(self.linear(rows.flatten(0, -2))).relu().unflatten(0, rows.shape[:-1])


def slide(places: Tensor, reach: int, stride: int) -> Tensor:
    channels = places.shape[3]
    return places.flatten(2).unfold(2, reach * channels, stride * channels)


def taps(state: Tensor, dilation: int) -> Tensor:
    padded = functional.pad(state, (0, 0, dilation, dilation))
    return torch.cat([padded[:, : -2 * dilation], state, padded[:, 2 * dilation :]], 2)


class Network(nn.Module):
    """Three layers across the bands, then residual blocks along time. Scale 1 is the one that ships."""

    def __init__(self, scale: int) -> None:
        super().__init__()
        near, far, width, inner = 32 * scale, 48 * scale, WIDTH * scale, 96 * scale
        self.stem = nn.ModuleList(
            [Layer(8 * len(CONTRASTS), near), Layer(3 * near, far), Layer(7 * far, width)]
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(Layer(3 * width, inner), nn.Dropout(0.05 * (scale - 1)), nn.Linear(inner, width))
            for _ in DILATIONS
        )
        self.last = Layer(width, width)
        self.head = nn.Linear(width, 4)
        self.hints = nn.Linear(width, 2 + TEMPO_CLASSES)  # phase and tempo: asked for only in training

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """For each frame, the logits of a beat and of that beat starting a bar; for each step, the hints."""
        near = self.stem[0](slide(inputs, 8, 4))
        state = self.stem[2](self.stem[1](slide(near, 3, 2)).flatten(2))
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            state = state + block(taps(state, dilation))
        state = self.last(state)
        return self.head(state).reshape(len(inputs), -1, 2).float(), self.hints(state).float()


def load(path: Path, device: str) -> Network:
    """From a checkpoint, or from weights that were exported."""
    if path.suffix == ".bin":
        return unpack(path.read_bytes()).to(device)
    state = torch.load(path, device)
    network = Network(state["head.weight"].shape[1] // WIDTH)
    network.load_state_dict(state)
    return network.to(device).eval()


def predict(network: Network, bands: Tensor) -> Array:
    """The mean logits (frame, 2) over a batch of versions of one piece."""
    with torch.no_grad():
        return network(contrasts(levels(bands)))[0].mean(0)[: bands.shape[1]].cpu().numpy()


def packed(linear: nn.Linear, norm: nn.BatchNorm1d | None = None) -> bytes:
    """A layer as ../layer.h describes it."""
    weights, bias = (part.detach() for part in folded(linear, norm))
    spare = -len(weights) % 16
    weights, bias = functional.pad(weights, (0, 0, 0, spare)), functional.pad(bias, (0, spare))
    scales = weights.abs().amax(1).clamp(min=1e-12) / 127
    steps = (weights / scales[:, None]).round().to(torch.int8)
    ordered = steps.reshape(len(steps) // 16, 16, -1, 2).transpose(1, 2)
    numbers = scales.tolist() + (bias * ONE).tolist()
    return struct.pack(f"<{len(numbers)}f", *numbers) + bytes(ordered.contiguous().numpy().tobytes())


def stored_layers(network: Network) -> list[tuple[nn.Linear, nn.BatchNorm1d | None]]:
    layers = [(part.linear, part.norm) for part in network.stem]
    for block in network.blocks:
        layers += [(block[0].linear, block[0].norm), (block[2], None)]
    return [*layers, (network.last.linear, network.last.norm), (network.head, None)]


def export(network: Network) -> bytes:
    return b"".join(packed(*layer) for layer in stored_layers(network))


def unpack(data: bytes) -> Network:
    """The reverse of export. The statistics of the batches are gone, so it must stay in eval mode."""
    network, stream = Network(1).eval().requires_grad_(False), io.BytesIO(data)
    for linear, norm in stored_layers(network):
        outputs, inputs = linear.weight.shape
        rows = outputs + -outputs % 16
        scales, bias = torch.tensor(struct.unpack(f"<{2 * rows}f", stream.read(8 * rows))).reshape(2, rows)
        steps = torch.frombuffer(bytearray(stream.read(rows * inputs)), dtype=torch.int8)
        weights = steps.reshape(rows // 16, -1, 16, 2).transpose(1, 2).reshape(rows, inputs) * scales[:, None]
        if norm:  # rows of one length, so that a step means as much to each
            norm.weight.copy_(weights.norm(dim=1))
            weights = functional.normalize(weights)
        linear.weight.copy_(weights[:outputs])
        (norm or linear).bias.copy_(bias[:outputs] / ONE)
    network.hints.weight.zero_()
    return network.requires_grad_()
