"""Train a network on rendered clips and, where given, on recordings and a larger network's opinions."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

import augment
import clips
import network
import torch
from muon import Muon
from torch import Tensor
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PEAK_WIDTH_FRAMES = 1.3
BEAT_WEIGHT = 2.0
SHORTEST_PERIOD_FRAMES, TEMPO_OCTAVES = 11, 2.7
REPORT_STEPS = 100
TEACHER_SHARE = 0.3  # of a target that also has a label


def blend(labelled: Tensor, taught: Tensor | None) -> tuple[Tensor, Tensor]:
    """A target and where it counts. Labels are NaN where unknown."""
    known = ~labelled.isnan()
    if taught is None:
        return labelled.nan_to_num(), known.float()
    return torch.where(known, torch.lerp(labelled, taught, TEACHER_SHARE), taught), 0.5 + 0.5 * known


def hint_loss(hints: Tensor, offset: Tensor, period: Tensor) -> Tensor:
    known, period = ~(period + offset).isnan(), period.nan_to_num(25)
    angle = 2 * math.pi * offset.nan_to_num() / period
    phase = ((hints[..., 0] - angle.cos()) ** 2 + (hints[..., 1] - angle.sin()) ** 2) * known
    place = (period / SHORTEST_PERIOD_FRAMES).log2() / TEMPO_OCTAVES * network.TEMPO_CLASSES
    classes = torch.arange(network.TEMPO_CLASSES, device=hints.device)
    wanted = (-((classes - place[..., None]) ** 2)).softmax(2)
    tempo = -(wanted * hints[..., 2:].log_softmax(2)).sum(2) * known
    return 0.15 * phase.mean() + 0.04 * tempo.mean()


def loss_of(logits: Tensor, hints: Tensor, labels: Tensor, taught: Tensor | None) -> Tensor:
    offset, period, starts_bar = labels.unbind(2)
    peaks = (-0.5 * (offset / PEAK_WIDTH_FRAMES) ** 2).exp()
    taught_beat = None if taught is None else (taught[..., 0] - math.log(BEAT_WEIGHT)).sigmoid()
    beat, beat_counts = blend(peaks, taught_beat)
    bar, bar_counts = blend(starts_bar, None if taught is None else taught[..., 1].sigmoid())
    hit, miss = functional.logsigmoid(logits[..., 0]), functional.logsigmoid(-logits[..., 0])
    beat_loss = -(BEAT_WEIGHT * beat * hit + (1 - beat) * miss) * beat_counts
    bar_loss = functional.binary_cross_entropy_with_logits(logits[..., 1], bar, reduction="none")
    bar_loss = bar_loss * bar_counts * (beat + 0.03 * beat_counts)
    return beat_loss.mean() + 1.5 * bar_loss.mean() + hint_loss(hints, offset[:, ::2], period[:, ::2])


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, the step as a CUDA graph: its small kernels take less time to run than to launch."""
    if DEVICE == "cpu":
        return step
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return lambda: graph.replay()


def load_pools(args: argparse.Namespace) -> list[tuple[augment.Pool, int]]:
    """Each pool with its share of a batch."""
    real = round(args.batch * args.real_share) if args.recordings else 0
    pools = [(augment.Pool(clips.load(args.rendered), DEVICE, (-0.08, 0.08), True), args.batch - real)]
    if real:
        pools.append(
            (augment.Pool(clips.load(args.recordings), DEVICE, (-0.15, 0.3), not args.teacher), real)
        )
    return pools


def fit(args: argparse.Namespace) -> network.Network:
    pools, shifts = load_pools(args), augment.transpositions([0, 0, 0, *range(-4, 5)], DEVICE)
    model = network.load(args.start, DEVICE) if args.start else network.Network(args.scale)
    model.to(DEVICE).train(not (args.start and args.start.suffix == ".bin"))
    teacher = network.load(args.teacher, DEVICE) if args.teacher else None
    rate, total, gpu = torch.zeros((), device=DEVICE), torch.zeros((), device=DEVICE), DEVICE == "cuda"
    hidden = [*model.stem[1:].parameters(), *model.blocks.parameters(), *model.last.parameters()]
    matrices = [weight for weight in hidden if weight.dim() > 1]
    rest = [weight for weight in model.parameters() if not any(weight is matrix for matrix in matrices)]
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.98), fused=gpu, capturable=gpu)
    muon = Muon(matrices, rate)

    def step() -> None:
        bands, labels = map(torch.cat, zip(*(pool.draw(count) for pool, count in pools), strict=True))
        inputs = network.contrasts(network.levels(augment.degrade(bands, shifts)))
        clean = network.contrasts(network.levels(bands)) if teacher else None
        with torch.autocast(DEVICE, torch.bfloat16, enabled=gpu, cache_enabled=False):
            with torch.no_grad():
                taught = teacher(clean)[0] if teacher else None
            logits, hints = model(inputs)
        loss = loss_of(logits, hints, labels, taught)
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        adam.step()
        muon.step()
        total.add_(loss.detach())

    run = recorded(step)
    for done in range(1, args.steps + 1):
        rate.fill_(args.rate * min(done / 50, 1, 1.5 * (1 - done / args.steps)))
        run()
        if done % REPORT_STEPS == 0:
            print(f"{args.out.name}: step {done}, loss {total.item() / REPORT_STEPS:.4f}", flush=True)
            total.zero_()
    return model.cpu().eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rendered", type=Path, help="the folder that render.py filled")
    parser.add_argument("out", type=Path, help="the checkpoint; at scale 1, OUT.bin is written for C too")
    parser.add_argument("--recordings", type=Path, help="the folder that label.py filled")
    parser.add_argument("--real-share", type=float, default=0.35, help="the recordings' share of a batch")
    parser.add_argument("--teacher", type=Path, help="a checkpoint to imitate")
    parser.add_argument("--start", type=Path, help="a checkpoint, or exported weights, to go on from")
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--steps", type=int, default=10000)
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--rate", type=float, default=0.003)
    args = parser.parse_args()
    torch.manual_seed(args.steps)
    torch.set_flush_denormal(True)
    torch.backends.cuda.matmul.allow_tf32 = True
    model = fit(args)
    torch.save(model.state_dict(), args.out)
    if model.head.in_features == network.WIDTH:
        args.out.with_suffix(".bin").write_bytes(network.export(model))


if __name__ == "__main__":
    main()
