"""Meshes to shatter, and readers of OBJ and GLB that share nothing with the tool's own."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass
class Mesh:
    points: Array
    faces: Array
    normals: Array | None = None  # a row for each corner of each face
    uvs: Array | None = None
    materials: list[str] = field(default_factory=list)  # one for each face

    @property
    def corners(self) -> Array:
        return np.asarray(self.points[self.faces])

    @property
    def face_vectors(self) -> Array:
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.asarray(np.cross(b - a, c - a) / 2)

    @property
    def volume(self) -> float:
        return float(np.sum((self.corners[:, 0] - self.points[0]) * self.face_vectors) / 3)

    def winding_volume(self, lines: int = 40) -> float:
        """Of the space that a closed mesh wraps at least once, measured along a grid of upright lines."""
        low, high = self.points.min(0), self.points.max(0)
        a, b, c = self.corners.transpose(1, 0, 2)
        length = 0.0
        for place in np.ndindex(lines, lines):
            at = low[:2] + (high - low)[:2] * (np.array(place) + (0.513, 0.487)) / lines
            weights = np.array([np.cross(p[:, :2] - at, q[:, :2] - at) for p, q in ((b, c), (c, a), (a, b))])
            met = np.abs(np.sign(weights).sum(0)) == 3
            heights = (weights * [a[:, 2], b[:, 2], c[:, 2]]).sum(0)[met] / weights.sum(0)[met]
            order = np.argsort(heights)
            windings = np.cumsum(-np.sign(weights[0, met])[order])
            length += np.diff(heights[order])[windings[:-1] > 0].sum()
        return float(length * np.prod((high - low)[:2]) / lines**2)

    def is_closed(self) -> bool:
        """Every edge has exactly two faces, which run along it in opposite ways."""
        starts, ends = self.faces.ravel(), np.roll(self.faces, -1, axis=1).ravel()
        there, back = starts * len(self.points) + ends, ends * len(self.points) + starts
        return len(np.unique(there)) == len(there) and np.array_equal(np.sort(there), np.sort(back))

    def welded(self) -> "Mesh":
        points, places = np.unique(self.points, axis=0, return_inverse=True)
        return Mesh(points, places.ravel()[self.faces])

    def save(self, path: str | Path) -> str:
        lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in self.points]
        if self.normals is None or self.uvs is None:
            lines += [f"f {a} {b} {c}" for a, b, c in self.faces + 1]
        else:
            normals, uvs = np.zeros_like(self.points), np.zeros((len(self.points), 2))
            normals[self.faces], uvs[self.faces] = self.normals, self.uvs
            lines += [f"vn {x:.6f} {y:.6f} {z:.6f}" for x, y, z in normals]
            lines += [f"vt {u:.6f} {v:.6f}" for u, v in uvs]
            lines += [f"f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}" for a, b, c in self.faces + 1]
        Path(path).write_text("\n".join(lines) + "\n")
        return str(path)


def box(low: tuple[float, ...] = (0, 0, 0), high: tuple[float, ...] = (1, 1, 1)) -> Mesh:
    points = np.array(
        [[(high if corner >> axis & 1 else low)[axis] for axis in range(3)] for corner in range(8)]
    )
    sides = np.array([[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]])
    return Mesh(points.astype(float), np.concatenate([sides[:, :3], sides[:, [0, 2, 3]]]))


def rotation(random: np.random.Generator) -> Array:
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    return np.asarray(turn * np.linalg.det(turn))


def inside_out(mesh: Mesh) -> Mesh:
    return Mesh(mesh.points, mesh.faces[:, ::-1])


def joined(*meshes: Mesh) -> Mesh:
    firsts = np.cumsum([0] + [len(mesh.points) for mesh in meshes[:-1]])
    faces = [mesh.faces + first for mesh, first in zip(meshes, firsts, strict=True)]
    return Mesh(np.concatenate([mesh.points for mesh in meshes]), np.concatenate(faces))


def tube(path: Array, radius: Array | float, sides: int) -> Mesh:
    """A ring along a path whose last point is its first, with its vertices split at both texture seams."""
    ring = path[:-1]
    before, after = np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0)
    across = np.cross(after - before, before + after - 2 * ring)
    frame = np.stack([across, np.cross(after - before, across)], axis=1)
    frame /= np.linalg.norm(frame, axis=2, keepdims=True)
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=1) @ np.concatenate([frame, frame[:1]])
    points = (path[:, None] + np.asarray(radius)[..., None] * normals).reshape(-1, 3)
    uvs = np.dstack(np.meshgrid(np.linspace(0, 1, len(path)), np.linspace(0, 1, sides + 1), indexing="ij"))
    grid = np.arange(len(points)).reshape(len(path), sides + 1)
    quads = np.dstack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]).reshape(-1, 4)
    faces = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
    return Mesh(points, faces, normals.reshape(-1, 3)[faces], uvs.reshape(-1, 2)[faces])


def torus(rings: int = 32, sides: int = 16, radius: float = 0.35) -> Mesh:
    """Of radius 1 about the Z axis."""
    t = np.linspace(0, 2 * np.pi, rings + 1)
    return tube(np.stack([np.cos(t), np.sin(t), 0 * t], axis=1), radius, sides)


def knot(rings: int = 120, sides: int = 12) -> Mesh:
    """A trefoil with a rippled skin."""
    t, around = np.linspace(0, 2 * np.pi, rings + 1), np.linspace(0, 2 * np.pi, sides + 1)
    path = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], axis=1)
    return tube(path / 3, 0.15 + 0.02 * np.outer(np.sin(24 * t), np.cos(3 * around)), sides)


def voxels(filled: Array) -> Mesh:
    """The outside of a grid of cubes, which may touch along an edge or at a corner alone."""
    padded, cube = np.pad(filled, 1), box()
    corners = []
    for face, vector in zip(cube.corners, (2 * cube.face_vectors).astype(int), strict=True):
        bare = padded & ~np.roll(padded, -vector, axis=(0, 1, 2))
        corners.append(np.argwhere(bare)[:, None] + face)
    points = np.concatenate(corners).reshape(-1, 3)
    return Mesh(points, np.arange(len(points)).reshape(-1, 3)).welded()


def read_obj(path: str | Path) -> dict[str, Mesh]:
    rows: dict[str, list[list[str]]] = {"v": [], "vt": [], "vn": []}
    objects: dict[str, list[tuple[str, list[list[int]]]]] = {}
    name = material = ""
    for word, *rest in (line.split() for line in Path(path).read_text().splitlines()):
        if word in rows:
            rows[word].append(rest)
        elif word == "o":
            name = rest[0]
        elif word == "usemtl":
            material = " ".join(rest)
        elif word == "f":
            corners = [[int(number or 0) - 1 for number in f"{corner}//".split("/")[:3]] for corner in rest]
            objects.setdefault(name, []).append((material, corners))
    points, uvs, normals = (np.array(rows[word], dtype=float) for word in rows)
    meshes = {}
    for name, faces in objects.items():
        numbers = np.array([corners for _, corners in faces])
        used, places = np.unique(numbers[..., 0], return_inverse=True)
        meshes[name] = Mesh(
            points[used],
            places.reshape(-1, 3),
            normals[numbers[..., 2]] if len(normals) else None,
            uvs[numbers[..., 1]] if len(uvs) else None,
            [material for material, _ in faces],
        )
    return meshes


class Glb:
    def __init__(self, path: str | Path) -> None:
        data = Path(path).read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.data = data[28 + length :]

    def values(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor["byteOffset"]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return (
            np.frombuffer(self.data, kind, accessor["count"] * width, start).reshape(-1, width).astype(float)
        )

    def mesh(self, node: int) -> Mesh:
        """About the node's own origin."""
        parts = self.json["meshes"][self.json["nodes"][node]["mesh"]]["primitives"]
        faces = [self.values(part["indices"]).astype(int).reshape(-1, 3) for part in parts]
        names = [self.json["materials"][part["material"]]["name"] for part in parts]
        materials = [name for name, part in zip(names, faces, strict=True) for _ in part]
        return Mesh(
            self.values(parts[0]["attributes"]["POSITION"]), np.concatenate(faces), materials=materials
        )

    def track(self, node: int, path: str) -> tuple[Array, Array]:
        """The times and values of a node's translation or rotation."""
        animation = self.json["animations"][0]
        (channel,) = (c for c in animation["channels"] if c["target"] == {"node": node, "path": path})
        sampler = animation["samplers"][channel["sampler"]]
        return self.values(sampler["input"]).ravel(), self.values(sampler["output"])


TETRAHEDRON = "v 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nv 0 0 1.5\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
