"""What is installed works from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, SANITIZED, needs, run, sh

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")
MAIN_JOB = """
    rp-beats song.ogg | rp-place --auto --difficulty hard --seed 7 | rp-respeed --speed 800 -o piped.json
    rp-validate piped.json && rp-wave piped.json"""


def make(*words):
    """It installs what is built, and builds nothing beside the other tests."""
    run(
        "make",
        "-C",
        ROOT,
        f"BUILD={BUILD}",
        "-o",
        "all",
        "-o",
        BUILD / "librp.a",
        *words,
        env={"MAKEFLAGS": ""},
    )


def test_install_use_and_uninstall():
    prefix = Path("usr").resolve()
    make("install", f"PREFIX={prefix}")
    shutil.copy(prefix / "share/rptools/samples/drive.ogg", "song.ogg")
    page = (prefix / "share/man/man3/librp.3").read_text()
    Path("example.c").write_text(re.search(r"\.Bd -literal\n(.*?)\.Ed", page, re.S)[1].replace("\\e", "\\"))
    sh(f"""
        export PATH={prefix}/bin:/usr/bin:/bin PKG_CONFIG_PATH={prefix}/lib/pkgconfig
        {MAIN_JOB}
        cc -Wall -Wextra -Werror example.c $(pkg-config --cflags --libs librp) && ./a.out
        (cp {prefix}/share/rptools/runtime/* .; cc -std=c99 -c rp_runtime.c; grep -q MIT LICENSE)
        cmp level.json piped.json
        readelf -d a.out | grep 'NEEDED.*librp.so.1'; rm level.json
        {re.search(r"^cc .*--static.*", page, re.M)[0]} && ./a.out && cmp level.json piped.json""")
    assert "librp" not in run("readelf", "-d", "a.out").out
    exported = run("nm", "-D", "--defined-only", "-j", prefix / "lib/librp.so").out.split()
    declared = re.findall(r"\b(rptools_\w+)\(", (prefix / "include/rptools.h").read_text())
    assert (
        set(exported) - {"__bss_start", "_edata", "_end"}
        == set(declared)
        == set(re.findall(r"^\.Fn (rptools_\w+)", page, re.M))
    )
    make("uninstall", f"PREFIX={prefix}")
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []


@needs("dpkg-shlibdeps")
def test_the_debian_package():
    make("install", "PREFIX=/usr", "DESTDIR=" + str(Path("work/root").resolve()))
    run(ROOT / ".ci/pack-deb", "work", "1.0.0", ".")
    (package,) = Path().glob("rptools_1.0.0_*.deb")
    assert "libsndfile1" in run("dpkg-deb", "--field", package, "Depends").out
    contents = run("dpkg-deb", "--contents", package).out
    assert "./usr/share/man/man5/rp-level.5.gz" in contents and "librp.so -> librp.so.1" in contents
    assert "rpath" not in Path("work/root/usr/lib/pkgconfig/librp.pc").read_text()


def test_the_tarball_holds_all_that_a_build_needs():
    make("dist", f"BUILD={Path.cwd()}")
    assert "rp-validate" in sh("tar xf rptools-*.tar.gz && MAKEFLAGS= make -n -C rptools-*/ install").out


def test_a_missing_library_leaves_out_only_its_tools():
    Path("pkg-config").write_text('#!/bin/sh\ncase "$*" in *sdl2*|*ncurses*|*ode*) exit 1;; esac\n')
    plan = sh(f"chmod +x pkg-config; PATH=$PWD:$PATH MAKEFLAGS= make -n -C {ROOT} BUILD=$PWD/build").out
    assert "Left out rp-play and rp-edit" in plan and "Left out rp-fracture" in plan
    assert "bin/rp-validate" in plan
    assert not re.search(r"-lSDL2|-lode|-lncurses|bin/rp-(play|edit|fracture)|debris", plan)
