"""Writes ogre.glb: one skinned mesh on a skeleton, a club on a bone, and the clips "idle" and "run".

It is in metres with Y up, and faces +Z. The skin is drawn round a capsule for each bone, by surface nets.
"""

import json
import struct
import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Vector = tuple[float, float, float]

GREEN, HIDE, WOOD = (0.2, 0.36, 0.1), (0.22, 0.09, 0.03), (0.3, 0.17, 0.07)


class Bone(NamedTuple):
    name: str
    parent: str | None
    head: Vector
    tail: Vector
    radius: float  # with 0 it has no flesh
    color: Vector = GREEN


def mirrored(bones: list[Bone]) -> list[Bone]:
    """Adds a right side for the bones whose names end in .L."""
    return bones + [
        b._replace(
            name=b.name.replace(".L", ".R"),
            parent=b.parent and b.parent.replace(".L", ".R"),
            head=(-b.head[0], *b.head[1:]),
            tail=(-b.tail[0], *b.tail[1:]),
        )
        for b in bones
        if b.name.endswith(".L")
    ]


BONES = [
    Bone("hips", None, (0, 1.15, 0), (0, 1.3, 0.03), 0.36, HIDE),
    Bone("chest", "hips", (0, 1.55, 0.05), (0, 1.85, 0), 0.44),
    Bone("head", "chest", (0, 2.35, 0.1), (0, 2.5, 0.14), 0.26),
    Bone("upper_arm.L", "chest", (0.48, 2.0, 0), (0.86, 1.68, -0.04), 0.17),
    Bone("forearm.L", "upper_arm.L", (0.86, 1.68, -0.04), (1.08, 1.28, 0.12), 0.145),
    Bone("hand.L", "forearm.L", (1.1, 1.22, 0.14), (1.14, 1.08, 0.2), 0.17),
    Bone("thigh.L", "hips", (0.26, 1.0, 0), (0.32, 0.62, 0.04), 0.19, HIDE),
    Bone("shin.L", "thigh.L", (0.32, 0.62, 0.04), (0.34, 0.2, -0.02), 0.15),
    Bone("foot.L", "shin.L", (0.34, 0.14, 0), (0.36, 0.13, 0.26), 0.14),
]
# For each bone, how far it swings about X in degrees: its middle, either way, and the phase in turns.
CLIPS: dict[str, tuple[float, dict[str, Vector]]] = {
    "idle": (2, {"chest": (0, 3, 0), "forearm.L": (-10, 6, 0.2), "forearm.R": (-10, 6, 0.2)}),
    "run": (
        0.8,
        {"chest": (8, 0, 0), "thigh.L": (-10, 35, 0), "thigh.R": (-10, 35, 0.5)}
        | {"shin.L": (35, 30, -0.25), "shin.R": (35, 30, 0.25), "forearm.L": (-40, 0, 0)}
        | {"upper_arm.L": (0, 30, 0.5), "upper_arm.R": (0, 30, 0), "forearm.R": (-40, 0, 0)},
    ),
}


def distances(bones: list[Bone], points: Array) -> Array:
    """From each point to the capsule of each bone."""
    columns = []
    for bone in bones:
        along, offsets = np.subtract(bone.tail, bone.head), points - bone.head
        nearest = np.clip(offsets @ along / (along @ along), 0, 1)[..., None] * along
        columns.append(np.linalg.norm(offsets - nearest, axis=-1) - (bone.radius or -9))
    return np.stack(columns, axis=-1)


def depth(bones: list[Bone], points: Array) -> Array:
    """Above 0 inside the capsules, which flow into each other."""
    return np.log(np.exp(-distances(bones, points) / 0.025).sum(-1)) * 0.025


def surface(bones: list[Bone], cell: float) -> tuple[Array, Array, Array]:
    """Points, normals and triangles. Each cell that the surface crosses has a point."""
    ends = np.array([end for bone in bones for end in (bone.head, bone.tail)])
    margin = max(bone.radius for bone in bones) + 2 * cell
    low, half = ends.min(0) - margin, (np.ptp(ends, axis=0) / 2 + margin) // cell + 1
    low[0] = -half[0] * cell
    inside = depth(bones, low + cell * np.moveaxis(np.indices((2 * half + 1).astype(int)), 0, -1)) > 0
    quads = []
    for axis in range(3):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        places = np.argwhere(inside != np.roll(inside, -1, axis))
        around = places[:, None] - [u + v, v, 0 * u, u]
        quads.append(np.where(inside[tuple(places.T)][:, None, None], around, around[:, ::-1]))
    cells, corners = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    points = low + cell * (cells + 0.5)
    for _ in range(3):
        outwards = depth(bones, points[:, None] - 1e-4 * np.eye(3)) - depth(bones, points)[:, None]
        normals = outwards / np.linalg.norm(outwards, axis=1, keepdims=True)
        points = points + normals * depth(bones, points)[:, None]
    return points, normals, corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


class Glb:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.data = b""

    def add(self, numbers: Any, kind: str = "<f4") -> int:
        array = np.asarray(numbers, kind).reshape(len(numbers), -1)
        shape = {1: "SCALAR", 16: "MAT4"}.get(array.shape[1], f"VEC{array.shape[1]}")
        component = {"u1": 5121, "<u2": 5123, "<u4": 5125, "<f4": 5126}[kind]
        bounds = {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        views = self.json["bufferViews"]
        self.json["accessors"].append(
            {"bufferView": len(views), "componentType": component, "count": len(array), "type": shape}
            | (bounds if array.shape[1] in (1, 3) else {})
        )
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        return len(views) - 1

    def add_mesh(self, bones: list[Bone], cell: float, skinned: bool) -> int:
        points, normals, triangles = surface(bones, cell)
        pull = np.exp(-distances(bones, points) / 0.02)
        joints = np.argsort(-pull, axis=1, kind="stable")[:, np.arange(4) % len(bones)]
        weights = np.take_along_axis(pull, joints, axis=1)
        weights[weights < 0.02 * weights[:, :1]] = 0
        weights /= weights.sum(1, keepdims=True)
        attributes = {"POSITION": self.add(points), "NORMAL": self.add(normals)}
        attributes["COLOR_0"] = self.add([bones[i].color for i in joints[:, 0]])
        if skinned:
            attributes |= {"JOINTS_0": self.add(joints * (weights > 0), "u1"), "WEIGHTS_0": self.add(weights)}
        indices = self.add(triangles.ravel(), "<u2" if len(points) < 65535 else "<u4")
        meshes = self.json.setdefault("meshes", [])
        meshes.append({"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]})
        return len(meshes) - 1

    def add_clip(self, name: str, length_s: float, swings: dict[int, Vector]) -> None:
        turns = np.linspace(0, 1, 13)
        times = self.add(turns * length_s)
        clip: dict[str, Any] = {"name": name, "channels": [], "samplers": []}
        for node, (middle, either_way, phase) in swings.items():
            half = np.radians(middle + either_way * np.sin(2 * np.pi * (turns + phase))) / 2
            rotations = self.add(np.stack([np.sin(half), 0 * half, 0 * half, np.cos(half)], axis=1))
            target = {"node": node, "path": "rotation"}
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
            clip["samplers"].append({"input": times, "output": rotations})
        self.json.setdefault("animations", []).append(clip)

    def packed(self) -> bytes:
        text = json.dumps(
            self.json | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")
        ).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(self.data), len(text), b"JSON")
        return head + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data


def character(bones: list[Bone], cell: float = 0.1) -> Glb:
    """The bones are the first nodes, then come the skin, the club and the eyes."""
    glb = Glb()
    places = {bone.name: i for i, bone in enumerate(bones)}
    nodes: list[dict[str, Any]] = [{"name": bone.name, "translation": bone.head} for bone in bones]
    nodes.append({"name": "skin", "mesh": glb.add_mesh(bones, cell, skinned=True), "skin": 0})
    for i, bone in enumerate(bones[1:], 1):
        above = places[str(bone.parent)]
        nodes[i]["translation"] = np.subtract(bone.head, bones[above].head).round(6).tolist()
        nodes[above].setdefault("children", []).append(i)
    handle = Bone("", None, (-0.04, -0.1, -0.15), (-0.04, 0, 0.5), 0.06, WOOD)
    eye = Bone("eye.L", None, (0.1, 0.16, 0.26), (0.11, 0.17, 0.26), 0.05, (1, 0.7, 0))
    for name, holder, shapes, fineness in (
        ("club", "hand.R", [handle, Bone("", None, handle.tail, (-0.04, 0.06, 0.85), 0.13, WOOD)], 0.08),
        ("eyes", "head", mirrored([eye]), 0.04),
    ):
        nodes[places[holder]].setdefault("children", []).append(len(nodes))
        nodes.append({"name": name, "mesh": glb.add_mesh(shapes, fineness, skinned=False)})
    unbinds = np.tile(np.eye(4), (len(bones), 1, 1))
    unbinds[:, 3, :3] -= [bone.head for bone in bones]
    glb.json |= {"scene": 0, "scenes": [{"nodes": [0, len(bones)]}], "nodes": nodes}
    glb.json["skins"] = [{"joints": list(range(len(bones))), "inverseBindMatrices": glb.add(unbinds)}]
    glb.json["materials"] = [{"name": "ogre", "pbrMetallicRoughness": {"metallicFactor": 0}}]
    for name, (length_s, swings) in CLIPS.items():
        glb.add_clip(name, length_s, {places[bone]: swing for bone, swing in swings.items()})
    return glb


if __name__ == "__main__":
    sys.stdout.buffer.write(character(mirrored(BONES)).packed())
