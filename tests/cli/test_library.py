"""The shared library gives the bytes of the tools, in a host whose locale has a decimal comma."""

from pathlib import Path

import pytest
from harness import BUILD, ROOT, SAMPLES, SANITIZED, needs, run, sh, survives_faults

pytestmark = needs("sox")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    sanitize = "-fsanitize=address,undefined" if SANITIZED else ""
    sh(f"""cd '{folder}'; mkdir out
        cc {sanitize} -I'{ROOT}/lib' '{ROOT}/tests/cli/library_host.c' '{BUILD}/librp.so.1' \\
            -Wl,-rpath,'{BUILD}' -o host
        sox -R '{SAMPLES}/drive.ogg' -c 1 -r 16k a.wav trim 7.5 24; sox a.wav cut.wav trim 0 =9.375 =13.125
        rp-beats a.wav | rp-place --auto --difficulty hard --seed 7 -o l.json
        rp-export l.json --format osu -o a.osu; printf '1.5\\t1.5\\thi\\n' > labels.txt
        rp-import labels.txt -o small.json; cp l.json changed.json; sed -i s/a.wav/cut.wav/ changed.json""")
    return folder


@pytest.fixture(autouse=True)
def files(in_empty_folder, originals):
    sh(f"cp -R '{originals}'/. .")


@pytest.mark.parametrize(
    ("calls", "script"),
    [
        (
            "song a.wav generate hard speed 812",
            "rp-beats a.wav | rp-place --auto --difficulty hard --seed 7 | rp-respeed --speed 812",
        ),
        ("text l.json", "rp-respeed l.json"),
        ("load l.json repair cut.wav", "rp-respeed l.json --audio cut.wav"),
        ("load l.json repair cut.wav drop all", "rp-respeed l.json --audio cut.wav --drop all"),
        ("load l.json repair cut.wav restore all", "rp-respeed l.json --audio cut.wav --restore all"),
        ("import a.osu", "rp-import a.osu --thin"),
        ("load l.json into labels.txt", "rp-import labels.txt --into l.json"),
    ],
)
def test_a_level_is_made_as_by_the_tools(german, calls, script):
    assert run("./host", *calls.split(), "print", ".", env=german).raw == sh(script).raw


@pytest.mark.parametrize("name", ["osu", "sm", "midi", "csv", "tiled", "godot4", "unreal", "course"])
def test_an_export_and_its_remarks(german, name):
    ours = run("./host", "load", "l.json", "export", name, env=german)
    remarks = run("rp-export", "l.json", "--format", name, "-o", "out/tool").err
    assert (ours.raw, ours.err) == (Path("out/tool").read_bytes(), remarks.replace("rp-export: ", ""))


def test_a_save(german):
    run("./host", "text", "l.json", "speed", 812, "save", "l.json", "save", "out/l.json", env=german)
    assert sh("rp-respeed out/l.json --speed 812").raw == Path("l.json").read_bytes()


def test_findings_reach_the_host_in_its_own_locale(german):
    findings = run("rp-validate", "changed.json", "--format", "json", code=1).json["findings"]
    lines = run("./host", "text", "changed.json", "check", "-", env=german).out.splitlines()
    assert lines and lines == [f"0,5 {finding['check']} {finding['message']}" for finding in findings]


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        ("text a.osu", "line 1"),
        ("load changed.json export csv", "repair the level first"),
        ("load changed.json into labels.txt", "repair the level first"),
        ("load l.json export pdf", "godot4"),
        ("load l.json repair labels.txt", "labels.txt"),
        ("text l.json save small.json", "rptools_overwrite"),
    ],
)
def test_a_failure_is_told(calls, message):
    assert message in run("./host", *calls.split(), code=2).err


def test_running_out_of_memory():
    calls = "text small.json into labels.txt check - export csv print ."
    survives_faults(["./host", *calls.split()])
