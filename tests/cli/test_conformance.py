"""Every port and binding of the runtime judges as the C does.

With RP_ALL_ENGINES set, as by `make check-engines`, those that are slow to install are tried too.
"""

import os
import shutil
from pathlib import Path

import pytest
from conformance import DRIVERS, SOURCES, assert_same, godot_project, make_cases
from harness import SAMPLES, SANITIZED, needs, run

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitized build has the same runtime")

UNDER_WASI = """
const wasi = new (require("node:wasi").WASI)({version: "preview1", preopens: {".": "."}});
const code = new WebAssembly.Module(require("node:fs").readFileSync("driver.wasm"));
wasi.start(new WebAssembly.Instance(code, {wasi_snapshot_preview1: wasi.wasiImport}));
"""


def compiled(*compiler, name="driver"):
    run(*compiler, *SOURCES, DRIVERS / "driver.c", "-lm", "-o", name)
    return f"./{name}"


def library():
    run("cc", "-shared", "-fPIC", *SOURCES, "-lm", "-o", "librp_runtime.so")


def in_godot(*words):
    settings = {"HOME": str(Path.cwd()), "CASES": str(Path.cwd())}
    result = run("godot3-server", *words, "-s", "res://driver.gd", env=settings, code=None)
    assert "SCRIPT ERROR" not in result.err, result.err[:2000]
    return Path("trace.txt").read_text()


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conformance")
    make_cases(folder)
    driver = folder / "native"
    compiled("cc", "-std=c99", "-O1", name=driver)
    return folder, run("env", "-C", folder, driver).out


@pytest.fixture
def expected(made):
    shutil.copytree(made[0], ".", dirs_exist_ok=True)
    return made[1]


def test_the_set_has_all_that_can_happen(expected):
    rows = [line.split() for line in expected.splitlines()]
    news = [[int(word) for word in row[1:]] for row in rows if row[0] == "n"]
    assert {item[1] for item in news} == set(range(13)) and {item[3] for item in news} == set(range(8))
    assert {-100_000, -40_001, -40_000, 40_000, 40_001, 80_000} <= {item[6] for item in news}
    assert {(row[2], row[3]) for row in rows if row[0] == "s"} == {
        ("0", "0"),
        ("1", "0"),
        ("2", "0"),
        ("2", "1"),
    }


@needs("c++")
def test_as_cpp(expected):
    assert run(compiled("c++", "-std=c++17", "-xc++")).out == expected


@needs("clang", "wasm-ld", "node")
def test_as_webassembly(expected):
    compiled("clang", "--target=wasm32-wasi", "-Os", name="driver.wasm")
    run("sh", "-c", 'node --experimental-wasi-unstable-preview1 -e "$0" >trace.txt', UNDER_WASI)
    assert Path("trace.txt").read_text() == expected


@needs("mcs", "mono")
def test_in_csharp(expected):
    library()
    run("mcs", "-warnaserror", SAMPLES / "unity/RpRuntime.cs", DRIVERS / "Driver.cs", "-out:driver.exe")
    assert run("mono", "driver.exe").out == expected


@needs("godot3-server")
def test_in_godot_3_and_in_its_exported_pack(expected):
    project = godot_project(Path.cwd())
    assert_same(in_godot("--path", project), expected)
    if "RP_ALL_ENGINES" in os.environ:
        export = ["godot3", "--path", project, "--export-pack", "Linux", Path.cwd() / "game.pck"]
        run("xvfb-run", "-a", *export, env={"HOME": str(Path.cwd())}, code=None)
        shutil.rmtree(project)
        Path("trace.txt").unlink()
        assert_same(in_godot("--main-pack", "game.pck"), expected)


if "RP_ALL_ENGINES" in os.environ:

    def test_for_windows_under_wine(expected):
        settings = {"WINEPREFIX": str(Path.cwd() / "wine"), "WINEDEBUG": "-all"}
        run("x86_64-w64-mingw32-gcc", "-O2", "-shared", "-DRP_RUNTIME_DLL", *SOURCES, "-o", "rp_runtime.dll")
        run("x86_64-w64-mingw32-gcc", SOURCES[0], DRIVERS / "driver.c", "rp_runtime.dll", "-o", "driver.exe")
        assert run("wine", "driver.exe", env=settings).out.replace("\r", "") == expected

    def test_in_love(expected):
        library()
        shutil.copy(SAMPLES / "love/rp_runtime.lua", ".")
        shutil.copy(DRIVERS / "driver.lua", "main.lua")
        Path("conf.lua").write_text("function love.conf(t) t.window, t.modules.audio = nil, false end")
        assert run("love", ".", env={"HOME": str(Path.cwd())}).out == expected
