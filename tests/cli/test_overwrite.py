"""No result replaces an input or a designer's work, and edits made at once are not lost."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import SAMPLES, environment, level, load, needs, run, save, sh, survives_faults
from solids import TETRAHEDRON

pytestmark = needs("sox", "jq", "rp-fracture", "rp-play", "rp-edit")

GENERATE = "rp-beats a.wav | rp-place --auto"
CUE = "--type cue --time 2.5 --id mine"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    (folder / "a.obj").write_text(TETRAHEDRON)
    sh(f"""cd '{folder}'; sox -R '{SAMPLES}/drive.ogg' -c 1 -r 16k a.wav trim 7.5 8
        sox -R '{SAMPLES}/fugue.ogg' -c 1 -r 16k b.wav trim 0 8; sox -n clap.wav synth 0.02
        {GENERATE} > draft.json; rp-place draft.json {CUE} > l.json
        jq '.bodies.rock.model = "a.obj" | .types.block.sound = "clap.wav"' l.json > named.json
        cp a.wav song.bin; printf '1\\t1\\thi\\n' > labels.txt; printf '1s cue\\n' > list.txt
        seq 1 0.47 5 > taps.txt; rp-export draft.json --format osu -o a.osu
        rp-play l.json --auto --headless --record run.json; head -c 900 l.json > cut.json
        rp-fracture --mesh a.obj --shards 2 -o a.glb
        ln -s l.json soft.json; ln -s a.obj soft.obj""")
    return folder


@pytest.fixture(autouse=True)
def files(in_empty_folder, originals):
    sh(f"cp -RP '{originals}'/. .; ln l.json hard.json; ln a.osu hard.osu")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def ids(name="l.json"):
    return {event["id"] for event in load(name)["events"]}


def needs_attributes():
    try:
        os.setxattr("list.txt", "user.test", b"")
    except OSError:
        pytest.skip("the file system has no extended attributes")


def assert_refused(script):
    before = contents()
    assert "--overwrite" in sh(script, code=2).err
    assert contents() == before


@pytest.mark.parametrize(
    "script",
    [
        # An input, or what the level names
        "rp-import a.osu -o a.osu",
        "rp-import -o a.osu < a.osu",
        "cat a.osu | rp-import -o a.osu",
        "rp-import a.osu -o hard.osu",
        "rp-beats song.bin -o song.bin",
        "cat song.bin | rp-beats -o song.bin",
        "rp-beats a.wav --taps taps.txt -o taps.txt",
        "rp-place l.json --file list.txt -o list.txt",
        "rp-respeed l.json --audio song.bin -o song.bin",
        "rp-export l.json --format csv --audio song.bin -o song.bin",
        "rp-fracture --mesh a.obj --shards 3 -o a.obj",
        "rp-fracture --mesh a.obj --shards 3 -o soft.obj",
        "rp-fracture --mesh a.glb --shards 3 -o a.glb",
        "rp-fracture --mesh a.obj --shards 3 -o new.obj --report a.obj",
        "rp-mix l.json --no-song -o a.wav",
        "rp-mix l.json --sound cue=clap.wav -o clap.wav",
        "rp-mix l.json --no-song --audio b.wav -o b.wav",
        "rp-mix named.json --no-events -o clap.wav",
        "rp-respeed named.json -o a.obj",
        "rp-validate named.json --plot a.obj",
        "rp-play l.json --headless --replay run.json -o run.json",
        "rp-respeed l.json -o b.wav",
        # A level, with something else
        "rp-export l.json --format csv -o l.json",
        "rp-export l.json --format tiled -o soft.json",
        "rp-export --format unreal-json -o hard.json < l.json",
        "rp-export l.json --format csv -o cut.json",
        "rp-place l.json --list -o draft.json",
        "rp-wave a.wav --format dat-json -o l.json",
        "rp-fracture --mesh a.obj --shards 3 -o l.json",
        "rp-fracture --mesh a.obj --shards 3 -o new.obj --report l.json",
        "rp-validate draft.json --plot new.svg --solution l.json",
        "rp-play draft.json --auto --headless --record l.json",
        "cp l.json level; rp-mix l.json -o level",
        # Events, with a level that was made without them
        "rp-beats a.wav -o l.json",
        "rp-beats a.wav -o soft.json",
        "rp-beats b.wav -o draft.json",
        "rp-beats a.wav -o cut.json",
        "rp-wave a.wav -o draft.json",
        "rp-import labels.txt -o draft.json",
        "rp-import a.osu -o l.json",
        f"{GENERATE} -o l.json",
        f"{GENERATE} | rp-place --beat 3 --type cue | rp-respeed --speed 700 -o l.json",
        "rp-beats a.wav | jq . | rp-place --auto | rp-respeed -o l.json",
        "rp-beats b.wav | jq . | rp-respeed -o l.json",
        "rp-beats a.wav | jq . | rp-respeed -o l.json",
        "cat draft.json | rp-respeed -o l.json",
        "cat draft.json | rp-respeed --speed 700 | rp-respeed -o l.json",
        "rp-place draft.json --beat 3 --type cue | jq . | rp-respeed -o l.json",
        "rp-respeed draft.json -o l.json",
        "rp-respeed -o l.json < draft.json",
        "rp-respeed draft.json | rp-respeed -o l.json",
        "rp-place --merge draft.json draft.json draft.json -o l.json",
    ],
)
def test_a_slip_is_refused_and_overwrite_is_not(script):
    *preparation, command = script.split("; ")
    sh("; ".join(preparation))
    assert_refused(command)
    before = contents()
    sh(command + " --overwrite")
    assert any(Path(name).read_bytes() != old for name, old in before.items())


@pytest.mark.parametrize(
    "script",
    [
        "rp-place l.json --remove all -o l.json",
        "rp-place l.json --remove mine -o soft.json",
        "rp-place --remove mine -o l.json < l.json",
        "rp-place l.json --remove mine | rp-respeed -o l.json",
        "rp-place l.json --remove all | rp-place --auto | rp-respeed --speed 700 -o l.json",
        "rp-respeed <(rp-place l.json --remove mine) -o l.json",
        "cat l.json | rp-place --remove mine | rp-respeed -o l.json",
        "jq 'del(.events[] | select(.id == \"mine\"))' l.json | rp-respeed -o l.json",
        "cat l.json | rp-place --remove all | rp-place --beat 3 --type cue -o l.json",
        "jq '.events |= map(select(.time < 2.4))' l.json | rp-respeed -o l.json",
        "jq 'del(.events[] | select(.id == \"mine\"))' l.json | rp-respeed | rp-respeed -o l.json",
        'text=$(jq "del(.events[] | select(.id == \\"mine\\"))" l.json); rp-respeed -o l.json <<< "$text"',
        "cp l.json copy.json; rp-place copy.json --remove mine -o l.json",
        "rp-place --merge l.json l.json draft.json -o l.json",
    ],
)
def test_a_filter_may_remove_events(script):
    sh(script)
    assert "mine" not in ids()


@pytest.mark.parametrize("to", ["-o", ">"])
def test_a_filter_may_go_through_another_file(to):
    needs_attributes()
    sh(f"rp-place l.json --remove mine {to} step.json; rp-respeed step.json -o l.json")
    assert ids() == ids("draft.json")


def test_another_program_may_mend_a_level():
    sh("sed -i 's/\"version\": 1/\"version\": 0/' l.json; jq '.version = 1' l.json | rp-respeed -o l.json")
    assert "mine" in ids()


@pytest.mark.parametrize(
    "script",
    [
        f"{GENERATE} -o new.json",
        f"{GENERATE} | rp-place {CUE} | rp-respeed --speed 800 -o new.json",
        f"{GENERATE} -o new.json --overwrite; rp-place new.json {CUE} -o new.json",
        "rp-beats a.wav -o new.json; rp-place new.json --auto -o new.json",
        "rp-import a.osu -o new.json; rp-respeed new.json --speed 800 -o new.json",
        "rp-place l.json --move mine --by 1 -o new.json",
        "jq '.runner.speed = 700' l.json | rp-respeed -o new.json",
        "rp-export l.json --format tiled -o new.json",
        "rp-validate l.json --solution new.json --plot new.svg -o new.txt; rp-mix l.json -o new.wav",
        "rp-play l.json --headless --replay run.json --record run.json",
    ],
)
def test_a_script_runs_again_with_the_same_result(script):
    sh(script)
    first = contents()
    sh(script)
    assert contents() == first


CUES = "rp-place l.json --beat 1 --every 1 --count {} --type cue -o l.json"
THROUGH_JQ = "| jq '.about.title = \"x\"' | rp-respeed --speed 800 -o l.json"


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("build", [GENERATE, "rp-beats a.wav", "rp-import a.osu"])
def test_a_build_through_another_program_spares_later_work(build, count):
    needs_attributes()
    sh(f"rm l.json; {build} {THROUGH_JQ}; {build} {THROUGH_JQ}; {CUES.format(count)}")
    assert_refused(f"{build} {THROUGH_JQ}")


def test_it_does_so_in_a_fresh_clone():
    sh(f"{CUES.format(5)}; cp l.json clone.json; mv clone.json l.json")
    assert_refused(f"{GENERATE} {THROUGH_JQ}")


@pytest.mark.parametrize(
    ("edit", "reader"),
    [
        (CUES.format(1), "cat"),
        (CUES.format(3), "jq ."),
        ("rp-place l.json --move mine --by 1 -o l.json", "cat"),
        ("rp-place l.json --edit all --set note=x -o l.json", "jq ."),
    ],
)
@pytest.mark.parametrize("older", ["cat l.json", "rp-place l.json --beat 7 --type cue --id A"])
def test_an_older_copy_undoes_no_edit(older, edit, reader):
    needs_attributes()
    sh(f"rp-respeed l.json -o l.json; {older} > old.json; {edit}")
    assert_refused(f"{reader} old.json | rp-respeed -o l.json")
    assert_refused(f'text=$({reader} old.json); echo "$text" | rp-respeed -o l.json')


@pytest.mark.parametrize(
    ("program", "count"),
    [
        ("jq 'del(.events[3])'", 1),
        ("jq '.events |= .[4:]'", 4),
        ("jq '.events[].beat += 1 | del(.events[] | .time, .x, .end)'", 0),
        ("grep -v '\"mine\"'", 1),
    ],
)
def test_another_program_may_filter_a_designers_level(program, count):
    needs_attributes()
    sh(f"rp-place l.json --edit all --set note=x -o l.json; {CUES.format(3)}")
    before = ids()
    sh(f"{program} l.json | rp-respeed -o l.json")
    assert ids() <= before and len(before - ids()) == count


@pytest.mark.parametrize("change", ["", "rp-respeed l.json --offset 0.1 -o l.json", "cp b.wav a.wav"])
def test_a_script_of_two_steps_runs_again_in_a_fresh_clone(change):
    script = "rp-beats a.wav -o l.json; rp-place l.json --auto -o l.json"
    sh(f"rm l.json; {script}\n{change}\ncp l.json clone.json; mv clone.json l.json; {script}")
    assert Path("l.json").read_bytes() == sh(GENERATE).raw


def test_a_new_analysis_keeps_a_draft():
    before = contents()
    assert "kept the generated events" in sh("rp-beats a.wav -o draft.json").err
    assert contents() == before
    needs_attributes()
    sh(f"{GENERATE} -o new.json")
    assert_refused("rp-beats a.wav -o new.json")


@pytest.mark.parametrize(
    ("build", "first", "second"),
    [
        (GENERATE + " --difficulty {} | rp-place --edit all --only block --color blue", "easy", "hard"),
        (GENERATE + " --difficulty {} | rp-place --edit all --set a=1 | jq . | rp-respeed", "easy", "hard"),
        ("rp-import a.osu {}", "", "--snap 4 --thin"),
        ("rp-place draft.json --type cue --beat {}", "3", "5"),
    ],
)
def test_a_script_may_change_its_options_until_its_result_is_edited(build, first, second):
    needs_attributes()
    first, second = build.format(first), build.format(second)
    sh(f"{first} -o new.json; {second} -o new.json; {second} | cmp - new.json")
    sh(f"rp-place new.json {CUE} -o new.json")
    assert_refused(f"{first} -o new.json")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"rp-beats a.wav | rp-place {CUE}", GENERATE),
        (f"{GENERATE} | rp-place {CUE}", GENERATE),
        (GENERATE, "rp-import labels.txt"),
        ("rp-import a.osu", "rp-import labels.txt"),
    ],
)
def test_another_script_is_no_rebuild(first, second):
    sh(f"{first} -o new.json")
    assert_refused(f"{second} -o new.json")


def test_a_draft_gives_way_to_another():
    sh(f"{GENERATE} --difficulty expert --seed 5 -o draft.json")
    assert Path("draft.json").read_bytes() == sh(f"{GENERATE} --difficulty expert --seed 5").raw


@pytest.mark.parametrize(
    ("build", "change"),
    [
        ("rp-import labels.txt -o new.json", "printf '2\\t2\\tho\\n' > labels.txt"),
        ("rp-respeed l.json --speed 900 -o new.json", "rp-place l.json --remove mine -o l.json"),
        (f"{GENERATE} | rp-place --file list.txt -o new.json", "cp b.wav a.wav; echo 2s cue > list.txt"),
    ],
)
@pytest.mark.parametrize("edit", [None, "--time 3 --type cue", "--edit all --set note=mine"])
def test_a_script_follows_its_inputs_until_a_designer_edits_its_result(build, change, edit):
    needs_attributes()
    sh(f"{build}; {change}")
    if edit:
        sh(f"rp-place new.json {edit} -o new.json")
        assert_refused(build)
    else:
        sh(f"{build}; {build.replace('-o new.json', '')} | cmp - new.json")


def test_work_that_is_no_event_in_play_is_kept_too():
    save("aside.json", level(aside=[{"id": "cut", "type": "cue", "time": 1, "joint": 1}]))
    assert_refused(f"{GENERATE} -o aside.json")
    shutil.copy(SAMPLES / "robots/robots.json", ".")
    assert_refused("rp-beats a.wav -o robots.json")


def test_a_level_that_lends_a_body_has_not_been_read():
    sh(f"rp-place named.json --remove all | rp-place {CUE} -o lender.json")
    assert_refused(f"{GENERATE} --boss rock --bodies lender.json -o lender.json")


def test_the_editor_spares_the_levels_files():
    type_into = SAMPLES.parent / "tests/cli/release/type-into"
    assert_refused(f"'{type_into}' sq rp-edit named.json -o a.obj")
    sh(f"'{type_into}' sq rp-edit draft.json -o l.json --overwrite")
    assert ids() == ids("draft.json")


def test_a_failure_loses_nothing():
    survives_faults(["rp-place", save("a.json", level()), "--beat=1", "-o", "out.json"], "out.json")


def start(script):
    command = ["bash", "-o", "pipefail", "-c", script]
    return subprocess.Popen(command, env=environment(), stdin=subprocess.PIPE, stderr=subprocess.PIPE)


def edit_at_once(script):
    """Which of 20 edits said that they were done, and which are in the level."""
    names, before = [f"cue-{i}" for i in range(20)], set(contents())
    edits = [
        start(script.replace("ADD", f"--type cue --time {i / 4} --id {name}").replace("NAME", name))
        for i, name in enumerate(names)
    ]
    for edit in edits:
        edit.communicate(timeout=120)
    assert {edit.returncode for edit in edits} <= {0, 2} and set(contents()) == before
    done = {name for name, edit in zip(names, edits, strict=True) if edit.returncode == 0}
    return done, ids() & set(names)


@pytest.mark.parametrize(
    "script",
    [
        "rp-place l.json ADD -o l.json",
        "rp-place soft.json ADD -o l.json",
        "printf 'id,type,time,label\\nNAME,cue,1,NAME\\n' | rp-import --into l.json -o l.json",
    ],
)
def test_edits_in_place_all_survive(script):
    done, kept = edit_at_once(script)
    assert len(done) == 20 and kept == done


@pytest.mark.parametrize(
    "script",
    [
        "rp-place l.json ADD | rp-respeed -o l.json",
        "rp-place ADD -o l.json < l.json",
        "cat l.json | rp-place ADD | rp-respeed -o l.json",
        'jq \'.events += [{id: "NAME", type: "cue", time: 1}]\' l.json | rp-respeed -o l.json',
    ],
)
def test_edits_through_pipes_survive_or_fail(script):
    done, kept = edit_at_once(script)
    assert done and kept == done


@pytest.mark.parametrize("reader", ["rp-respeed l.json", "cat l.json"])
def test_a_pipeline_that_was_overtaken_fails(reader):
    overtake = "rp-respeed l.json --speed 900 -o l.json"
    result = sh(f"{{ {reader}; {overtake}; }} | rp-place --remove mine -o l.json", code=2)
    assert "has changed since it was read" in result.err
    assert "mine" in ids() and load("l.json")["runner"]["speed"] == 900


def test_an_edit_does_not_keep_its_own_input_waiting():
    feed = "sleep 0.2; rp-place l.json --remove mine -o l.json; cat labels.txt"
    run("timeout", 60, "sh", "-c", f"({feed}) | rp-import --into l.json -o l.json")
    assert "mine" not in ids() and "hi" in [event.get("label") for event in load("l.json")["events"]]


def test_an_edited_table_is_kept_until_it_is_imported():
    export = "rp-export l.json --format csv -o table.csv"
    sh(f"{export}; {export}; sed -i 's/^mine,cue/mine,checkpoint/' table.csv")
    assert_refused(export)
    sh(f"rp-import table.csv --into l.json -o l.json; {export}")
    assert "mine,checkpoint" in Path("table.csv").read_text()
