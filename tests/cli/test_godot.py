"""rp-export --project: a Godot game that plays the level, and can be exported again over the user's work."""

import os
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, SAMPLES, SANITIZED, level, load, needs, refused, run, save, sh

NASTY = 'a "title"\n%s \\ \u202e 曲'
EVENTS = [
    {"type": "block", "time": 0.5, "color": "blue"},
    {"type": "checkpoint", "time": 0.7},
    {"type": "hold", "time": 1.0, "end": {"time": 1.4}, "color": "blue"},
    {"type": "gap", "time": 1.8, "end": {"time": 2.3}},
    {"type": "cue", "time": 2.4, "label": NASTY, "props": {"n": 2}},
]
# Wide windows, since a busy machine is a clumsy player.
RULES = {"early": 0.2, "late": 0.3}

# Starts from the menu, pauses once, falls once, and then jumps: all by key, on the song's clock.
PLAYER = """extends SceneTree
var game
var keys = [[0.1, KEY_S], [0.45, KEY_J], [0.6, KEY_ESCAPE], [0.6, KEY_ESCAPE], [0.95, KEY_K]]
var found = {"cues": [], "heard": 0.0, "states": []}
func _init():
	root.add_child(load("res://main.tscn").instance())
	game = root.get_node("Main/Game")
	game.connect("reached", self, "_on_reached")
	game.connect("retried", self, "_on_retried")
	game.connect("state_changed", self, "_on_state")
	game.connect("finished", self, "_on_finished")
func key(code, is_down):
	var event = InputEventKey.new()
	event.scancode = code
	event.pressed = is_down
	Input.parse_input_event(event)
func _idle(_delta):
	if game.state == game.State.READY:
		key(KEY_ENTER, true)
	if game._music.playing:
		found.heard = game._music.get_playback_position()
	if game.run.acting and game.time_s > 1.4:
		key(KEY_K, false)
	if keys and game.time_s >= keys[0][0]:
		var code = keys.pop_front()[1]
		key(code, true)
		if code != KEY_K:
			key(code, false)
func _on_retried():
	keys = [[0.95, KEY_K], [1.65, KEY_SPACE]]
func _on_state(state):
	found.states.append(state)
func _on_reached(piece):
	found.cues.append([piece.label, piece.properties.get("props.n")])
func _on_finished(is_won):
	found.won = is_won
	found.score = game.run.score
	found.title = game.course.title
	found.saved = OS.get_user_data_dir() + "/last-run.json"
	print("found ", to_json(found))
	quit()
"""

# Gives the clock a player that behaves badly, for 12 s at 60 frames a second.
CLOCKS = """extends SceneTree
const Clock = preload("res://rptools/clock.gd")
func _init():
	var found = {}
	for fault in ["lumps", "steps", "sticks", "dead", "stray", "drop-out", "skip", "drift"]:
		var clock = Clock.new()
		clock.restart(0.0, 0.0)
		var steps = []
		var truth = 0.0
		for frame in range(1, 720):
			var wall = frame / 60.0
			truth = {"drop-out": wall - clamp(wall - 4, 0, 0.5), "skip": wall + (0.5 if wall > 4 else 0),
				"drift": wall * 1.002}.get(fault, wall)
			var lump = 0.25 if fault == "steps" else 0.0232
			var position = floor(truth / lump) * lump
			var since = truth - position
			if fault == "dead" or (fault == "sticks" and wall > 3 and wall < 6):
				position = 0.0 if fault == "dead" else 3.0
			if fault == "stray" and frame == 300:
				position = 0.0
			var before = clock.time_s
			steps.append(60 * (clock.read(wall) - before))
			clock.steer(position, since if lump < 0.1 else 0.0)
		found[fault] = [steps.min(), steps.max(), clock.time_s - truth]
	print("found ", to_json(found))
	quit()
"""

# Taps 70 ms after each click, on a clock that it sets itself.
CALIBRATION = """extends SceneTree
func _init():
	root.add_child(load("res://main.tscn").instance())
func _idle(_delta):
	var game = root.get_node("Main/Game")
	var found = [game.latency_s]
	var tap = InputEventKey.new()
	tap.scancode = KEY_SPACE
	tap.pressed = true
	game.calibrate()
	for click in range(16):
		game._clock.restart(game._wall_s(), 0.6 * click + (0.3 if click == 9 else 0.07))
		Input.parse_input_event(tap)
	print("found ", to_json(found + [game.latency_s, game.state]))
	quit()
"""

PARSER = """
const Parser = require("tree-sitter"), parser = new Parser();
for (const path of process.argv.slice(1)) {
    parser.setLanguage(require(path.endsWith(".gd") ? "tree-sitter-gdscript" : "tree-sitter-godot-resource"));
    const root = parser.parse(require("fs").readFileSync(path, "utf8"), null, {bufferSize: 1 << 20}).rootNode;
    console.log(path, root.hasError ? "bad" : "good");
}
"""


@pytest.fixture
def song():
    sh(f"sox '{SAMPLES}/drive.ogg' song.wav trim 2 2.6")
    save("a.json", level(*EVENTS, audio={"path": "song.wav"}, rules=RULES, about={"title": NASTY}))


def export(*options, version=3, code=0):
    return run("rp-export", "a.json", "--format", f"godot{version}", "--project", "game", *options, code=code)


def in_godot(script, *words):
    Path("script.gd").write_text(script)
    command = ["timeout", 100, "godot3-server", *words, "-s", Path.cwd() / "script.gd"]
    result = run(*command, env={"HOME": str(Path.cwd())}, code=None)
    assert "SCRIPT ERROR" not in result.err and "found " in result.out, result.err[:2000]
    Path("found.json").write_text(result.out.split("found ")[1].splitlines()[0])
    return load("found.json")


def assert_is_played(*words):
    found = in_godot(PLAYER, *words)
    assert found["won"] and found["heard"] > 2 and found["title"] == NASTY and [NASTY, 2] in found["cues"]
    assert found["states"][-6:] == [1, 2, 1, 3, 1, 4]
    report = run("rp-play", "a.json", "--headless", "--replay", found["saved"], "--format", "json").json
    assert (report["score"], report["falls"]) == (found["score"], 1)


@needs("godot3-server", "sox", "rp-play")
@pytest.mark.skipif(SANITIZED, reason="the sanitized build writes the same game")
def test_the_game_is_played_by_key_and_rp_play_agrees(song):
    assert "converted the song" in export().err
    assert_is_played("--path", "game")
    if "RP_ALL_ENGINES" in os.environ:
        packing = ["godot3", "--path", "game", "--export-pack", "Linux", Path.cwd() / "game.pck"]
        run("xvfb-run", "-a", *packing, env={"HOME": str(Path.cwd())}, code=None)
        shutil.rmtree("game")
        assert_is_played("--main-pack", "game.pck")


@needs("godot3-server")
def test_the_clock_is_smooth_and_survives_stalls():
    save("a.json", level())
    export()
    for fault, (slowest, fastest, error_s) in in_godot(CLOCKS, "--path", "game").items():
        assert slowest > (0.2 if fault == "drop-out" else 0.94) and fastest < 1.06, fault
        assert abs(error_s) < (0.017 if fault == "steps" else 0.003), fault


@needs("godot3-server")
def test_calibration_is_remembered():
    save("a.json", level())
    export()
    assert in_godot(CALIBRATION, "--path", "game") == pytest.approx([0, 0.07, 0], abs=0.005)
    assert in_godot(CALIBRATION, "--path", "game")[0] == pytest.approx(0.07, abs=0.005)


@needs("sox")
def test_a_second_export_leaves_the_users_files_alone(song):
    export()
    Path("game/main.gd").write_text("mine")
    Path("game/main.tscn").unlink()
    rules = Path("game/rptools/run.gd")
    rules.write_bytes(rules.read_bytes().replace(b"\n", b"\r\n"))
    before = {path: path.read_bytes() for path in Path("game").rglob("*.*")}
    run("rp-respeed", "a.json", "--speed", 900, "-o", "a.json")
    export()
    changed = {path.name for path in Path("game").rglob("*.*") if path.read_bytes() != before.get(path)}
    assert changed == {"course.gd", "written.txt"}

    rules.write_text("# my own rules")
    course = Path("game/level/course.gd").read_text()
    run("rp-respeed", "a.json", "--speed", 800, "-o", "a.json")
    assert "run.gd is not as rp-export wrote it" in export(code=2).err
    assert Path("game/level/course.gd").read_text() == course
    export("--overwrite")
    assert "my own" not in rules.read_text() and Path("game/main.gd").read_text() == "mine"
    assert "is for Godot 3" in export(version=4, code=2).err


def test_godot_4_gets_nothing_of_godot_3():
    save("a.json", level(*EVENTS))
    export(version=4)
    paths = [path for path in Path("game").rglob("*") if path.suffix in (".gd", ".tscn", ".godot")]
    gone = r"# 4|Pool|\bFile\b|OGG|parse_json|\bupdate\(|connect\([^,]*, self,"
    gone += r"|JOY_(?!BUTTON)|scancode|^export var|OS\."
    assert [(path, found) for path in paths for found in re.findall(gone, path.read_text(), re.M)] == []
    assert (
        Path("game/rptools/run.gd").read_bytes() == (ROOT / "lib/engines/godot/rptools/run.gd").read_bytes()
    )
    if "RP_ALL_ENGINES" in os.environ:
        grammars = ["tree-sitter@0.21.1", "tree-sitter-gdscript", "tree-sitter-godot-resource"]
        run("npm", "install", "--no-save", "--legacy-peer-deps", "--prefix", ".", *grammars)
        sh("sed -i 's/[.]mobile=/=/' game/project.godot")  # the grammar lacks Godot's feature tags
        Path("broken.gd").write_text("func f(:\n")
        verdicts = run("node", "-e", PARSER, "broken.gd", *paths).out.splitlines()
        assert verdicts == ["broken.gd bad", *(f"{path} good" for path in paths)]


@needs("sox", "opusenc", "lame")
def test_a_scene_is_refused_if_godot_could_not_play_its_song(song):
    sh(
        "mkdir -p game/levels; touch game/project.godot; "
        "opusenc song.wav game/a.ogg; lame song.wav game/a.mp3"
    )
    for version, audio, message in (
        (4, "game/a.ogg", "cannot play"),
        (3, "game/a.mp3", "cannot play"),
        (4, "song.wav", "outside"),
    ):
        words = ["--format", f"godot{version}", "--audio", audio, "-o", "game/levels/a.tscn"]
        assert message in refused("rp-export", "a.json", *words)
    run("rp-export", "a.json", "--format", "godot4", "--audio", "game/a.mp3", "-o", "game/levels/a.tscn")
    assert "--project takes" in refused("rp-export", "a.json", "--format", "csv", "--project", "game")
    Path("song.wav").unlink()
    assert "is missing" in export(code=2).err


def test_a_scene_gets_a_copy_of_a_song_that_godot_cannot_use():
    sh(f"""cp -R {SAMPLES}/godot/4 game; sox {SAMPLES}/drive.ogg song.flac trim 0 8
        rp-beats song.flac -o a.json
        for again in 1 2; do rp-export a.json --format godot4 -o game/level.tscn; done""")
    (copy,) = Path("game").glob("*.ogg")
    assert f'audio = "{copy.name}"' in Path("game/level.tscn").read_text()
    assert run("rp-validate", "a.json", "--audio", copy).code == 0
