"""Shattering beside voro++ and assimp, and the speed of debris."""

import json
import shutil
import sys

import numpy as np
from measure import ROOT, SCRATCH, Word, cost, cost_once, heading, output, report, skipped

sys.path += [str(ROOT / "tests" / "cli"), str(ROOT / "samples" / "robots")]
import ogre  # noqa: E402
import solids  # noqa: E402

OGRE_CELL_M = 0.0255  # for about 50,000 triangles
BOX = solids.box().save(SCRATCH / "box.obj")


def shattering(mesh: str, count: int, result: str, *options: Word) -> list[Word]:
    return ["rp-fracture", "--mesh", mesh, "--shards", count, *options, "-o", SCRATCH / result]


def shatter_s(mesh: str, count: int, result: str, *options: Word) -> float:
    return cost(*shattering(mesh, count, result, *options), runs=3).cpu_s


def compare(ours: list[Word], at_most: float, *peer: Word) -> float:
    """They take turns, so that the machine's load weighs on both alike. Returns our time."""
    commands = [ours, list(peer)] if shutil.which(str(peer[0])) else [ours]
    medians_s = np.median([[cost_once(*command).cpu_s for command in commands] for _ in range(7)], axis=0)
    for command, cpu_s in zip(commands, medians_s, strict=True):
        report(str(command[0]), cpu_s, "CPU s")
    if len(commands) == 2:
        report("ours over the peer's", medians_s[0] / medians_s[1], "x", at_most=at_most)
    else:
        skipped(str(peer[0]), "not installed")
    return float(medians_s[0])


def box_into_many() -> None:
    heading("A box into 10,000 shards, with faces")
    seeds = SCRATCH / "seeds.txt"
    points = np.random.default_rng(0).random((10_000, 3))
    seeds.write_text("".join(f"{i} {x} {y} {z}\n" for i, (x, y, z) in enumerate(points)))
    ours_s = compare(
        shattering(BOX, 10_000, "shards.obj"), 1, "voro++", "-c", "%i %P %t", 0, 1, 0, 1, 0, 1, seeds
    )
    report("ten times the shards", shatter_s(BOX, 100_000, "shards.obj") / ours_s, "x CPU")


def knot_into_few() -> None:
    heading("A knot of 50,000 triangles, with normals and texture coordinates, into 100 shards")
    knot = solids.knot(625, 40).save(SCRATCH / "knot.obj")
    ours_s = compare(
        shattering(knot, 100, "shards.obj"), 3, "assimp", "export", knot, SCRATCH / "exported.obj"
    )
    larger = solids.knot(2000, 125).save(SCRATCH / "larger.obj")
    report("ten times the triangles and shards", shatter_s(larger, 1000, "shards.obj") / ours_s, "x CPU")


def character_into_limbs() -> None:
    model = SCRATCH / "ogre.glb"
    model.write_bytes(ogre.character(ogre.mirrored(ogre.BONES), OGRE_CELL_M).packed())
    parts = json.loads(output("rp-fracture", "--mesh", model, "--limbs", "--format", "json"))["parts"]
    peer: list[Word] = ["assimp", "export", model, SCRATCH / "exported.glb"]
    heading(
        f"A skinned ogre into limbs, of {sum(part['triangles'] for part in parts)} triangles with their caps"
    )
    compare(["rp-fracture", "--mesh", model, "--limbs", "-o", SCRATCH / "limbs.glb"], 1, *peer)
    heading("The same into 100 shards, with no debris")
    compare(shattering(str(model), 100, "shards.glb", "--no-simulate"), 3, *peer)


def debris() -> None:
    heading("200 pieces of debris at 60 frames a second, cutting and writing included")
    for what, speed_m_s in ("a box that bursts", 2), ("a box that slumps into a heap", 0):
        cpu_s = shatter_s(BOX, 200, "debris.glb", "--speed", speed_m_s)
        glb = solids.Glb(SCRATCH / "debris.glb")
        moving_s = max(glb.track(node, "translation")[0][-1] for node in range(200))
        report(
            f"{what}, over the {moving_s:.1f} s that any piece moves", moving_s / cpu_s, "x real", at_least=5
        )


if __name__ == "__main__":
    box_into_many()
    knot_into_few()
    character_into_limbs()
    debris()
