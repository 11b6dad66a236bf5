"""What every tool must stand: odd names, odd locales, absurd numbers, full disks and closed pipes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, SAMPLES, SANITIZED, environment, load, needs, run, sh
from solids import TETRAHEDRON

pytestmark = needs("sox")

# The input, then the options of a small job.
JOBS = {
    "wave": ["a.json"],
    "wave-png": ["a.json", "--format=png", "--side"],
    "beats": ["a.wav"],
    "place": ["a.json", "--beat=2.5"],
    "place-auto": ["a.json", "--auto"],
    "respeed": ["a.json", "--speed=812.5"],
    "validate": ["a.json", "--format=json"],
    "fracture": ["a.json"],
    "fracture-mesh": ["a.obj", "--shards=3", "--format=obj"],
    "import": ["a.osu"],
    "export": ["a.json", "--format=tiled"],
    "mix": ["a.json", "--metronome"],
    "play": ["a.json", "--auto", "--headless"],
}
NUMBERS = "N|B|MS|SECONDS|UNITS|BEATS|FRAMES|RATE|STEP|PLACE|POSITION|DISTANCE|KG|METRES"


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "a.obj").write_text(TETRAHEDRON)
    sh(f"""cd '{folder}'; sox '{SAMPLES}/drive.ogg' -c 1 -r 16k a.wav trim 7.5 6
        rp-beats a.wav | rp-place --beat 4 --every 1 --count 4 -o a.json
        rp-export a.json --format osu -o a.osu""")
    return folder


@pytest.fixture(params=JOBS)
def job(request, inputs):
    """Makes the job's command, with another name for its input if one is given."""
    tool = "rp-" + request.param.partition("-")[0]
    if not (BUILD / "bin" / tool).exists():
        pytest.skip(f"{tool} was left out of the build")
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    source, *options = JOBS[request.param]

    def command(*more, stem="a"):
        name = stem + Path(source).suffix
        if name != source:
            shutil.copy(source, name)
        return [tool, *options, *more, "--mesh" if source == "a.obj" else "--", name]

    return command


def test_odd_names(job):
    odd = "-é 'a' \"b\" $(c) \x1b[31m"
    written = run(*job("-o", odd + ".out", stem=odd))
    assert Path(odd + ".out").stat().st_size and "\x1b" not in written.err
    assert b"\x1b[31m" not in Path(odd + ".out").read_bytes()
    failed = run(*job()[:-1], odd + "gone", code=2)
    message = failed.err + failed.out
    assert "é 'a'" in message and "\x1b" not in message


def test_a_decimal_comma_locale_changes_nothing(job, german):
    assert run(*job(), env=german).raw == run(*job()).raw


def test_a_full_disk_and_a_closed_pipe(job):
    def attempt(descriptor):
        done = subprocess.run(job(), stdout=descriptor, stderr=subprocess.PIPE, env=environment(), text=True)
        os.close(descriptor)
        return done

    full = attempt(os.open("/dev/full", os.O_WRONLY))
    assert full.returncode == 2 and "No space left" in full.stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert run(*job()).err.startswith(attempt(writer).stderr)


def test_input_that_is_empty_or_a_folder_loses_nothing(job):
    Path("out").write_text("old")
    Path("empty").touch()
    for name in ("empty", "/tmp"):
        result = run(*job("-o", "out")[:-1], name, code=2)
        assert name in result.err + Path("out").read_text()
        assert Path("out").read_text() == "old" or job()[0] == "rp-validate"  # whose report names the fault


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need a vast address space")
def test_absurd_numbers_cost_nothing(job):
    options = re.findall(rf"^  (--[a-z-]+) (?:{NUMBERS})\b", run(job()[0], "--help").out, re.M)
    for option in options:
        for value in ("1e-9", "1000000000", "1e300", "nan"):
            limited = [
                "bash",
                "-c",
                'ulimit -v 1000000; exec timeout 60 "$@"',
                "-",
                *job(f"{option}={value}"),
            ]
            result = run(*limited, code=None, env={"RP_THREADS": "2"})
            assert result.code in ((2,) if value == "nan" else (0, 1, 2)), (option, value)
            assert "memory" not in result.err, (option, value)


@pytest.mark.parametrize(
    "command",
    [
        "rp-wave a.wav -o a.wav",
        "rp-wave a.json --format json -o a.wav",
        "rp-wave a.json --format svg -o a.json",
        "rp-place a.json --list -o a.json",
        "rp-beats a.json --format text -o a.json",
        "rp-respeed a.json --audio a.wav -o a.wav",
        "rp-import a.osu --list -o a.osu",
        "rp-validate a.json --plot a.wav",
        "rp-validate other.json --solution a.json",
    ],
)
def test_a_report_never_replaces_its_input(inputs, command):
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    *_, name = words = command.split()
    assert "another name" in run(*words, code=2).err
    assert Path(name).read_bytes() == (inputs / name).read_bytes()


@pytest.mark.parametrize("command", ["rp-beats", "rp-respeed --audio later.wav"])
def test_a_designers_notes_survive_inside_the_analysis(inputs, command):
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    run("sox", "a.wav", "later.wav", "pad", 0.5)
    document = load("a.json")
    places = {"onsets": 7, "sections": 0, "passages": 0, "candidates": 0}
    for name, index in places.items():
        document["analysis"][name][index]["x-note"] = name
    analysis = run(*command.split(), stdin=document).json["analysis"]
    noted = {name: [item for item in analysis[name] if item.get("x-note") == name] for name in places}
    assert [len(items) for items in noted.values()] == [1] * 4
    moved_s = noted["onsets"][0]["time"] - document["analysis"]["onsets"][7]["time"]
    assert moved_s == pytest.approx(0.5 if "later" in command else 0, abs=0.002)
