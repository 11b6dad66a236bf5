"""rp-fracture --mesh, judged from the files that it writes."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import solids
from harness import ROOT, SHARED, load, needs, needs_shared, refused, run, survives_faults
from solids import Glb, Mesh, box, inside_out, joined, read_obj, torus

pytestmark = needs("rp-fracture")

SEEDS = ROOT / "tests" / "fuzz"
VALIDATOR = ROOT / "build" / "node_modules" / "gltf-validator"


def cut(path, count, *options):
    return ["rp-fracture", "--mesh", path, "--shards", count, *options]


def shatter(mesh, count, *options):
    run(*cut(mesh.save("in.obj"), count, *options, "-o", "out.obj"))
    return list(read_obj("out.obj").values())


def report(path, count, *options):
    return run(*cut(path, count, *options, "--format", "json")).json


def is_inside(mesh):
    return np.array(mesh.materials) == "inside"


def area(vectors):
    return np.linalg.norm(vectors, axis=1).sum()


def cube(low, high):
    return box((low,) * 3, (high,) * 3)


def sponge():
    places = np.indices((9, 9, 9))
    return solids.voxels(((places % 3 == 1).sum(0) < 2) & ((places // 3 == 1).sum(0) < 2))


SOLIDS = {
    "box": box,
    "torus": lambda: torus(20, 10),
    "knot": lambda: solids.knot(96, 6),
    "sponge": sponge,
    "nested cavities": lambda: joined(cube(0, 9), inside_out(cube(1, 8)), cube(2, 7), inside_out(cube(4, 5))),
    "thin shell": lambda: joined(cube(0, 1), inside_out(cube(0.001, 0.999))),
    "tiny": lambda: cube(0, 1e-4),
    "far away": lambda: cube(1e5, 1e5 + 1),
}


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("count", [2, 25])
def test_shards_are_closed_and_make_up_the_solid(name, count):
    mesh = SOLIDS[name]()
    shards = shatter(mesh, count, "--seed", count)
    assert count <= len(shards) <= 2 * count + 4
    assert all(shard.is_closed() and shard.welded().is_closed() and shard.volume > 0 for shard in shards)
    assert sum(shard.volume for shard in shards) == pytest.approx(mesh.volume, rel=1e-6)
    skin = sum(area(shard.face_vectors[~is_inside(shard)]) for shard in shards)
    assert skin == pytest.approx(area(mesh.face_vectors), rel=1e-6)
    if count == 2:
        # With one cut, its triangles all face the same way unless they overlap.
        for vectors in (shard.face_vectors[is_inside(shard)] for shard in shards):
            assert area(vectors) == pytest.approx(np.linalg.norm(vectors.sum(0)), rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_cuts_through_parts_that_touch_along_an_edge_do_not_overlap(seed):
    mesh = solids.voxels(np.random.default_rng(seed).random((6, 6, 6)) < 0.7)
    shards = shatter(mesh, 2, "--seed", seed)
    assert sum(shard.volume for shard in shards) == pytest.approx(mesh.volume, rel=1e-6)
    for vectors in (shard.face_vectors[is_inside(shard)] for shard in shards):
        assert area(vectors) == pytest.approx(np.linalg.norm(vectors.sum(0)), rel=1e-6)


def test_a_mesh_that_is_inside_out_is_turned():
    assert sum(shard.volume for shard in shatter(inside_out(box()), 3)) == pytest.approx(1)


def without(mesh, *faces):
    return Mesh(mesh.points, np.delete(mesh.faces, faces, axis=0))


def side(mesh, number):
    return Mesh(mesh.points, mesh.faces[[number, number + 6]])


def panels(margin):
    """The sides of a unit cube, each on its own and this much too large all round."""
    grown = [np.full(3, margin) * (np.arange(3) != number // 2) for number in range(6)]
    return [side(box(-by, 1 + by), number) for number, by in enumerate(grown)]


def with_faces_turned(mesh, count):
    return Mesh(mesh.points, np.vstack([mesh.faces[:count, ::-1], mesh.faces[count:]]))


def pipe_with_no_ends():
    ring = np.ones((3, 3, 3), bool)
    ring[1, 1] = False
    pipe = solids.voxels(ring)
    return without(pipe, *np.flatnonzero(pipe.face_vectors[:, 2]))


# The mesh, and the volume of the solid that it stands for.
AS_THEY_COME = {
    "overlapping": (lambda: joined(box(), box((0.5, 0.5, 0), (1.5, 1.5, 1))), 1.75),
    "three through each other": (lambda: joined(*(cube(at, at + 1) for at in (0, 0.25, 0.5))), 2.15625),
    "one in another": (lambda: joined(cube(0, 3), cube(1, 2)), 27),
    "twice over": (lambda: joined(box(), box()).welded(), 1),
    "stacked": (lambda: joined(box(), box((0, 0, 1), (1, 1, 2)), box((1, 1, 0), (2, 2, 1))).welded(), 3),
    "a triangle missing": (lambda: without(box(), 0), 1),
    "a tile with no bottom": (lambda: without(box((0, 0, 0), (4, 4, 0.1)), 4, 10), 1.6),
    "a brick with no back": (lambda: joined(cube(0, 3), without(box((1, 1, 3), (2, 2, 3.1)), 4, 10)), 27.1),
    "a pipe with no ends": (pipe_with_no_ends, 24),
    "faces turned": (lambda: with_faces_turned(box(), 3), 1),
    "one part inside out": (lambda: joined(cube(0, 2), inside_out(cube(1, 2.5))), 10.375),
    "an inner wall": (lambda: joined(box(), side(box((0.5, 0, 0), (1, 1, 1)), 0)), 1),
}


@pytest.mark.parametrize("name", AS_THEY_COME)
def test_open_and_overlapping_shells_count_as_their_union(name):
    mesh, volume = AS_THEY_COME[name]
    shards = shatter(mesh(), 8, "--report", "masses.json")
    assert all(shard.is_closed() and shard.volume > 0 for shard in shards)
    assert sum(shard.volume for shard in shards) == pytest.approx(volume, rel=1e-5)
    assert load("masses.json")["model"]["mass"] == pytest.approx(1000 * volume, rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_boxes_that_share_planes_and_edges_make_the_solid_of_their_cells(seed):
    random, filled, boxes = np.random.default_rng(seed), np.zeros((8, 8, 8), bool), []
    for _ in range(16):
        low = random.integers(0, 5, 3)
        high = low + random.integers(1, 4, 3)
        filled[tuple(map(slice, low, high))] = True
        boxes.append(box(low, high))
    mesh = joined(*boxes)
    if seed % 2:
        mesh.points = (mesh.points @ solids.rotation(random)).astype(np.float32)
    shards = shatter(mesh, 5)
    assert sum(shard.volume for shard in shards) == pytest.approx(filled.sum(), rel=1e-5)
    skin = sum(area(shard.face_vectors[~is_inside(shard)]) for shard in shards)
    assert skin == pytest.approx(area(solids.voxels(filled).face_vectors), rel=1e-4)


def test_a_surface_that_passes_through_itself_counts_once():
    t = np.linspace(0, 2 * np.pi, 61)
    eight = solids.tube(np.stack([np.sin(t), np.sin(2 * t) / 2, np.cos(t) / 50], axis=1), 0.1, 8)
    shards = shatter(eight, 6)
    assert all(shard.is_closed() for shard in shards)
    assert sum(shard.volume for shard in shards) == pytest.approx(eight.winding_volume(), rel=0.015)
    assert sum(shard.volume for shard in shards) < 0.985 * eight.volume


@pytest.mark.parametrize("margin", [-0.02, 0.02])
def test_panels_that_do_not_meet_enclose_a_solid(margin):
    model = report(joined(*panels(margin)).save("in.obj"), 5)["model"]
    assert model["volume"] == pytest.approx(1, rel=0.02)


def cape():
    """Half a pipe, beside the unit cube."""
    angles = np.linspace(0, np.pi, 7)
    points = np.array([(0.5 + np.cos(a) / 2, 1.1 + np.sin(a) / 2, z) for a in angles for z in (0, 2)])
    return Mesh(points, np.array([np.add(face, 2 * i) for i in range(6) for face in ((0, 2, 1), (1, 2, 3))]))


def test_a_sheet_is_cut_and_goes_with_the_shards():
    mesh = joined(box(), cape())
    shards = shatter(mesh, 8, "--report", "masses.json")
    skin = sum(area(shard.face_vectors[~is_inside(shard)]) for shard in shards)
    assert len(shards) == 8 and skin == pytest.approx(area(mesh.face_vectors), rel=1e-6)
    assert sum(not shard.is_closed() for shard in shards) > 1
    assert load("masses.json")["model"]["volume"] == pytest.approx(1)


def test_a_model_of_sheets_alone_shatters_and_falls():
    shards = shatter(cape(), 6, "--impact", "0,1,0")
    assert len(shards) == 6 and not any(is_inside(shard).any() for shard in shards)
    assert sum(area(shard.face_vectors) for shard in shards) == pytest.approx(area(cape().face_vectors))
    run(*cut("in.obj", 6, "-o", "out.glb"))
    assert all(node["extras"]["mass"] > 0 for node in Glb("out.glb").json["nodes"])


def test_no_cap_hides_what_could_be_seen():
    jewel = box((0.05, 0.05, 0.1), (0.95, 0.95, 0.9))
    mesh = joined(without(box(), 5, 11), jewel)
    skin = sum(area(shard.face_vectors[~is_inside(shard)]) for shard in shatter(mesh, 4))
    assert skin == pytest.approx(area(mesh.face_vectors))


def test_normals_and_texture_coordinates_are_kept_across_seams():
    for shard in shatter(torus(48, 24), 12):
        inside = is_inside(shard)
        points, normals = shard.corners[~inside], shard.normals[~inside]
        angle = 2 * np.pi * shard.uvs[~inside][..., 0]
        core = np.stack([np.cos(angle), np.sin(angle), 0 * angle], axis=-1)
        assert np.abs(core + 0.35 * normals - points).max() < 0.01
        assert np.abs(np.cos(2 * np.pi * shard.uvs[~inside][..., 1]) - normals[..., 2]).max() < 0.01
        vectors = shard.face_vectors[inside]
        assert np.sum(vectors * shard.normals[inside][:, 0]) == pytest.approx(area(vectors), rel=1e-5)


def test_masses_match_the_written_shards():
    options = ["--density", 500, "--units-per-metre", 10, "--report", "masses.json"]
    shards = shatter(torus(12, 6), 5, *options)
    listed = load("masses.json")
    noted = [json.loads(line[1:]) for line in Path("out.obj").read_text().splitlines() if line[0] == "#"]
    for shard, row, note in zip(shards, listed["shards"], noted, strict=True):
        a, b, c = (shard.corners - row["centre"]).transpose(1, 0, 2)
        kg = 0.5 * np.sum(a * np.cross(b, c), axis=1) / 6
        moments = sum(np.einsum("n,ni,nj->ij", kg / 20, v, v) for v in (a, b, c, a + b + c))
        assert row["mass"] == pytest.approx(kg.sum(), rel=1e-6)
        assert kg @ (a + b + c) == pytest.approx([0, 0, 0], abs=1e-8)
        assert np.array(row["inertia"]) == pytest.approx(np.trace(moments) * np.eye(3) - moments, abs=1e-8)
        assert note.items() <= row.items()
    assert report("in.obj", 4, "--mass", 50)["model"]["mass"] == pytest.approx(50)
    text = run(*cut(box().save("box.obj"), 3, "--format", "text")).out.splitlines()
    assert text[-2].split()[2:] == ["1000", "1", "0.5", "0.5", "0.5", "166.7", "166.7", "166.7"]
    assert text[-1] == "3 shards, with 100.0000% of the model's volume"


@pytest.mark.parametrize("name", ["box", "thin shell"])
def test_shards_are_even_or_gather_at_the_impact(name):
    def near_corner(*options):
        shards = report(SOLIDS[name]().save("in.obj"), 240, *options)["shards"]
        return sum(min(shard["centre"]) > 0.5 for shard in shards)

    assert 15 <= near_corner() <= 45
    assert near_corner("--impact", "1.2,1.2,1.2") > 130
    assert near_corner("--impact", "0,0,0", "--focus", 0.95) < 10


def test_the_seed_decides_the_bytes():
    words = cut(torus(12, 6).save("in.obj"), 6, "--format", "glb", "--duration", 1)
    assert run(*words).raw == run(*words).raw != run(*words, "--seed", 1).raw


def patchwork_cube():
    """Each side is a grid of its own fineness, so that every edge of the cube has T-junctions."""
    lines, count = [], 0
    for side, cells in enumerate((1, 2, 3, 5, 7, 4)):
        for i, j in np.ndindex(cells, cells):
            for u, v in (
                np.array([(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)])[:: 1 if side % 2 else -1] / cells
            ):
                x, y, z = np.roll([side % 2, u, v], side // 2)
                lines += [f"v {x:.6f} {y:.6f} {z:.6f}", f"vt {x + z:.6f} {y:.6f}"]
            lines.append("f " + " ".join(f"{count + n}/{count + n}" for n in range(1, 5)))
            count += 4
    return "\n".join(lines)


def test_t_junctions_are_mended():
    run(*cut("-", 6), "-o", "out.obj", stdin=patchwork_cube())
    shards = read_obj("out.obj").values()
    assert all(shard.is_closed() for shard in shards)
    assert sum(shard.volume for shard in shards) == pytest.approx(1, rel=1e-4)
    for shard in shards:
        outside = np.array(shard.materials) != "inside"
        x, y, z = shard.corners[outside].T
        assert np.abs(shard.uvs[outside].T - [x + z, y]).max() < 1e-4


def test_a_mesh_with_no_area_is_refused():
    assert "none of its faces has any area" in refused(
        *cut("-", 2), stdin="v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"
    )


def test_the_number_of_shards_has_a_default():
    assert len(run("rp-fracture", "--mesh", box().save("in.obj"), "--format", "json").json["shards"]) == 30


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace("v ", "  V\t").replace("\nf 6", " \n\nf 6"),
        lambda text: re.sub(r"(?m)^v (\d) (.*)", r"v \1,000 \2 1 # a weight", text),
    ],
)
def test_obj_as_people_save_it(change):
    clean = run(*cut(SEEDS / "obj/ell.obj", 3)).out
    assert run(*cut("-", 3), stdin=change((SEEDS / "obj/ell.obj").read_text())).out == clean
    assert clean.startswith("mtllib ell.mtl\n") and "usemtl top\n" in clean and "usemtl side\n" in clean


@pytest.mark.parametrize(
    ("names", "output", "expected"),
    [
        ("m.mtl", "out/m.obj", "../in/m.mtl"),
        ("m.mtl", "in/shards.obj", "m.mtl"),
        ("old oak.mtl /art/b.mtl c.mtl", "m.obj", "in/old oak.mtl /art/b.mtl in/c.mtl"),
    ],
)
def test_the_material_file_is_found_from_the_output(names, output, expected):
    Path("in").mkdir()
    Path("out").mkdir()
    Path("in/m.obj").write_text((SEEDS / "obj/ell.obj").read_text().replace("ell.mtl", names))
    run(*cut("in/m.obj", 3), "-o", output)
    assert Path(output).read_text().startswith(f"mtllib {expected}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no faces"),
        ("v 0 0\n", "line 1: 2 numbers, expected 3"),
        ("\nv 0 0 nan\n", 'line 2: "nan", expected a number'),
        ("v 0 0 1e300\n", "within 1e+12"),
        ("v 0 0 0\nf 1 1 9\n", "line 2: the face uses vertex 9"),
        ("v 0 0 0\n".encode("utf-16-le"), "--encoding"),
        ('{"format": "rp-level"}', "asset.version is missing"),
        ((SEEDS / "gltf/pair.glb").read_bytes()[:-9], "cut short"),
    ],
)
def test_unreadable_models_are_explained(content, message):
    assert message in refused(*cut("-", 2), stdin=content)


def test_gltf_with_its_data_inside_or_beside_it():
    expected = report(SEEDS / "gltf/pair.glb", 3)
    assert expected["model"]["volume"] == pytest.approx(2 / 3)
    assert report(SEEDS / "gltf/pair.gltf", 3) == expected
    document = load(SEEDS / "gltf/pair.gltf")
    Path("art").mkdir()

    def naming(uri):
        Path("art/pair.gltf").write_text(
            json.dumps({**document, "buffers": [{"uri": uri, "byteLength": 64}]})
        )
        return "art/pair.gltf"

    assert "art/a b.bin, which is missing" in refused(*cut(naming("a%20b.bin"), 3))
    Path("art/a b.bin").write_bytes(Glb(SEEDS / "gltf/pair.glb").data)
    assert report(naming("a%20b.bin"), 3) == expected
    assert "in or below the model's folder" in refused(*cut(naming("../art/a b.bin"), 3))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d["nodes"][1].update(children=[0]), "nodes[0] is in the scene twice"),
        (lambda d: d["accessors"][0].update(count=15000000), "expected data that fits"),
        (lambda d: d["accessors"][0].update(count=3), "the same count"),
        (lambda d: d["nodes"][0].update(mesh=7), "nodes[0].mesh is 7"),
    ],
)
def test_faults_of_a_gltf_are_named(change, message):
    document = load(SEEDS / "gltf/pair.gltf")
    change(document)
    assert message in refused(*cut("-", 2), stdin=document)


def placed(glb, node, frame):
    *axis, w = glb.track(node, "rotation")[1][frame]
    points = glb.mesh(node).points
    twice = 2 * np.cross(axis, points)
    return points + w * twice + np.cross(axis, twice) + glb.track(node, "translation")[1][frame]


def test_shards_start_in_place_and_come_to_rest_on_the_ground():
    options = ["--up", "z", "--units-per-metre", 100, "--ground", 0, "--fps", 30]
    run(*cut(box((0, 0, 100), (50, 50, 150)).save("in.obj"), 12, *options, "-o", "out.glb"))
    glb = Glb("out.glb")
    start = np.concatenate([placed(glb, node, 0) for node in range(12)])
    assert [*start.min(0), *start.max(0)] == pytest.approx([0, 1, -0.5, 0.5, 1.5, 0], abs=1e-6)
    for node in range(12):
        times, positions = glb.track(node, "translation")
        assert np.diff(times) == pytest.approx(1 / 30, abs=1e-5)
        assert times[-1] < 4.9 and np.ptp(positions[-4:], axis=0).max() < 0.005
        assert -1e-6 < placed(glb, node, -1)[:, 1].min() < 0.2
        mesh = glb.mesh(node)
        assert mesh.is_closed() and "inside" in mesh.materials
        assert glb.json["nodes"][node]["extras"]["mass"] == pytest.approx(1000 * mesh.volume, rel=1e-5)


def test_a_glb_reads_back_with_its_materials_and_texture():
    run(*cut(SEEDS / "gltf/pair.glb", 3, "--no-simulate", "-o", "out.glb"))
    glb = Glb("out.glb")
    assert "animations" not in glb.json and glb.data.endswith(b"\x89PNG")
    assert [material["name"] for material in glb.json["materials"]] == ["m", "inside"]
    assert glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] == {"index": 0}
    assert report("out.glb", 1)["model"]["volume"] == pytest.approx(2 / 3, rel=1e-5)


def painted(*parts):
    """Each part is a mesh, and what its material says in an MTL file."""
    Path("in.mtl").write_text("".join(f"newmtl m{i}\n{look}\n" for i, (_, look) in enumerate(parts)))
    text = Path(joined(*(mesh for mesh, _ in parts)).save("in.obj")).read_text().splitlines()
    at = len(text)
    for i, (mesh, _) in reversed(list(enumerate(parts))):
        at -= len(mesh.faces)
        text.insert(at, f"usemtl m{i}")
    Path("in.obj").write_text("\n".join(["mtllib in.mtl", *text]))
    return "in.obj"


def test_cut_faces_are_a_shade_of_the_model_or_as_the_user_says():
    words = cut(painted((cube(0, 2), "Kd 1 0 0"), (cube(1, 2.5), "Kd 0 0 1")), 3, "--no-simulate")

    def inside(*options):
        run(*words, *options, "-o", "out.glb")
        (material,) = (m for m in Glb("out.glb").json["materials"] if m["name"] == "inside")
        assert material["pbrMetallicRoughness"]["metallicFactor"] == 0
        return material["pbrMetallicRoughness"]["baseColorFactor"]

    assert inside() == pytest.approx([0.6, 0, 0, 1])
    assert inside("--inside", "#00Ff80") == pytest.approx([0, 1, 0.2159, 1], abs=1e-4)
    assert inside("--inside", "m1") == [0, 0, 1, 1]
    assert 'materials: "m0", "m1"' in refused(*words, "--inside", "oak")


@pytest.mark.parametrize(("opacity", "is_kept"), [(1, False), (0.5, True)])
def test_what_is_buried_is_kept_behind_glass(opacity, is_kept):
    run(*cut(painted((cube(0, 3), f"d {opacity}"), (cube(1, 2), "Kd 1 0 0")), 4, "-o", "out.obj"))
    shards = read_obj("out.obj").values()
    buried = sum(area(shard.face_vectors[np.array(shard.materials) == "m1"]) for shard in shards)
    assert buried == pytest.approx(6 * is_kept)


@needs_shared
def test_public_models_shatter():
    rows = [line.split("\t") for line in (SHARED / "models" / "SOURCES.tsv").read_text().splitlines()[1:]]
    volumes = {row[0]: report(SHARED / "models" / row[0], 4)["model"]["volume"] for row in rows}
    assert min(volumes.values()) > 0
    assert volumes["kaykit-barrel-meshopt.glb"] == pytest.approx(volumes["kaykit-barrel.glb"], rel=0.01)


@pytest.fixture
def glbs():
    run(*cut(torus(12, 6).save("torus.obj"), 8, "-o", "torus.glb"))
    run(*cut(SEEDS / "obj/ell.obj", 4, "--up", "z", "--fps", 45, "-o", "ell.glb"))
    run(*cut(box().save("box.obj"), 1, "--no-simulate", "-o", "box.glb"))
    return ["torus.glb", "ell.glb", "box.glb"]


@pytest.mark.skipif(
    not (VALIDATOR.is_dir() and shutil.which("node")), reason="npm install --prefix build gltf-validator"
)
def test_the_khronos_validator_finds_nothing(glbs):
    script = """
        const [validator, ...files] = process.argv.slice(1);
        for (const file of files)
            require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)))
                .then(({issues}) => console.log(issues.numErrors, issues.numWarnings));"""
    assert run("node", "-e", script, VALIDATOR, *glbs).out == "0 0\n" * len(glbs)


@needs("assimp")
def test_assimp_loads_the_shards_and_their_animation(glbs):
    info = run("assimp", "info", glbs[0], "--raw").out
    assert re.search(r"Animations:\s+1\n", info) and "shard_7" in info
    run(*cut("torus.obj", 8, "-o", "out.obj"))
    faces = sum(len(shard.faces) for shard in read_obj("out.obj").values())
    assert re.search(rf"Faces:\s+{faces}\n", info)
    assert re.search(rf"Faces:\s+{faces}\n", run("assimp", "info", "out.obj", "--raw").out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--shards", "1e9"], "200000"),
        (["--shards", 30000, "-o", "out.glb"], "--no-simulate"),
        (["--shards", 2, "-o", "out.stl"], "end its name in .obj or .glb"),
        (["--shards", 2, "--impact", "1,2"], "expected three numbers"),
        (["--shards", 2, "--speed", 3], "--speed shapes the animation"),
        (["--shards", 2, "--focus", 1], "need --impact"),
    ],
)
def test_misuse(options, message):
    assert message in refused("rp-fracture", "--mesh", box().save("box.obj"), *options)


def test_faults_between_obj_files():
    survives_faults(cut(SEEDS / "obj/nested.obj", 2, "-o", "out.obj"), "out.obj", most=60)


def test_faults_between_glb_files():
    survives_faults(cut(SEEDS / "gltf/pair.gltf", 2, "--duration", 0.1, "-o", "out.glb"), "out.glb", most=90)
