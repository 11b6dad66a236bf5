"""The manual is true: its examples run, and it names every option."""

import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, SAMPLES, needs, refused, run, sh

PAGES = sorted((ROOT / "man").iterdir())
TOOLS = sorted(path.stem for path in (ROOT / "cmd").glob("rp-*.c"))


def built(tool):
    if not (BUILD / "bin" / tool).exists():
        pytest.skip(f"{tool} was left out of the build")
    return tool


def options_of(tool):
    return re.findall(r"^  (?:-., )?--([a-z0-9-]+)", run(built(tool), "--help").out, re.M)


@needs("mandoc")
def test_pages_are_well_formed():
    complaints = run("mandoc", "-Tlint", *PAGES, code=None).out.splitlines()
    assert [line for line in complaints if "referenced manual not found" not in line] == []
    references = {
        f"{name}.{n}" for page in PAGES for name, n in re.findall(r"Xr (rp\S+) (\d)", page.read_text())
    }
    assert references <= {page.name for page in PAGES}


@pytest.mark.parametrize("tool", TOOLS)
def test_every_option_is_in_the_manual(tool):
    documented = set(re.findall(r"Fl \\?-([a-z0-9-]+)", (ROOT / "man" / f"{tool}.1").read_text()))
    options = options_of(tool)
    assert len(options) == len(set(options)) > 2
    assert set(options) - documented - {"help", "version"} == set()


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool_keeps_the_conventions(tool):
    assert re.fullmatch(rf"{tool} \(rptools\) [\d.]+\n", run(built(tool), "--version").out)
    assert "there is no option --nonsense" in refused(tool, "--nonsense")
    assert "usage:" in sh(f"script -qec {tool} /dev/null", code=2).out


@needs("jq", "sox", "git")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.suffix == ".1" or p.stem == "rptools"], ids=lambda page: page.name
)
def test_examples_run(page):
    if page.suffix == ".1":
        built(page.stem)
    section = re.search(r"^\.Sh EXAMPLES\n(.*?)^\.Sh ", page.read_text(), re.M | re.S)
    blocks = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", section[1], re.M | re.S)
    assert blocks
    shutil.copy(SAMPLES / "drive.ogg", "song.ogg")
    shutil.copy(SAMPLES / "fugue.ogg", "fugue.ogg")
    Path("samples").symlink_to(SAMPLES)
    for block in blocks:
        run(
            "sh",
            "-e",
            "-c",
            block.replace("\\&", "").replace("\\-", "-").replace("\\(aq", "'").replace("\\e", "\\"),
        )


def test_the_map_of_the_code_has_each_folder_on_its_floor():
    table = re.search(r"^\d  api.*?(?=^\.Ed)", (ROOT / "man/rptools.7").read_text(), re.M | re.S)[0]
    mapped = [set(re.findall(r"^.  (\w+)", floor, re.M)) for floor in re.split(r"\n(?=\d)", table)]
    floors = re.search(r"floors='(.*?)'", (ROOT / ".ci/floors").read_text(), re.S)[1].splitlines()
    assert mapped == [set(floor.split()) for floor in reversed(floors)]
    assert set().union(*mapped) == {folder.name for folder in (ROOT / "lib").iterdir()}


@pytest.mark.parametrize("name", ["drive", "fugue"])
def test_the_sample_levels_are_finished(name):
    path = SAMPLES / f"{name}.json"
    run("rp-validate", "--strict", path)
    run(built("rp-play"), "--auto", "--headless", path)


def test_bash_completion():
    def offered(previous, current):
        script = f". {ROOT}/cmd/completion/rptools.bash; set +e; _rptools rp-respeed '{current}' {previous}"
        return sh(script + '; echo "${COMPREPLY[@]}"').out.split()

    assert offered("rp-respeed", "--sp") == ["--speed"]
    assert offered("--trust", "") == ["beat", "time", "x"]
    assert offered("--output", "") == []


@needs("zsh")
def test_zsh_completion():
    stand_ins = '_call_program() { shift; "$@" }; _arguments() { print -rl -- "$@" }; words=(rp-respeed)'
    specs = run("zsh", "-fc", f"{stand_ins}; f() {{ . {ROOT}/cmd/completion/rptools.zsh }}; f").out
    assert re.findall(r"^\*--([a-z-]+)", specs, re.M) == options_of("rp-respeed")
    assert ":(beat time x)\n" in specs
