# Plays a level: the music and its clock, the player's controls, the rules, retries and calibration.
# It draws nothing. Build on its signals, and read `run`, `course` and `time_s`.
extends Node

signal state_changed(state)  # a State
signal judged(piece, result, error_s)  # a Course.Piece and a Run.Result; a later press has a positive error
signal hold_ended(piece, is_kept)  # or a slide
signal wrong_color(piece)
signal shot_hit(piece)
signal collected(piece)  # a coin
signal reached(piece)  # a pad, checkpoint, cue or boss
signal announced(piece)  # a boss's attack, a beat ahead
signal took_off
signal landed
signal fell(piece)
signal retried
signal finished(is_won)
signal beat(number)
signal calibrated(is_steady)

enum State { READY, PLAYING, PAUSED, FALLING, OVER, CALIBRATING }

const Clock = preload("clock.gd")
const Course = preload("course.gd")
const Run = preload("run.gd")
const SETTINGS_PATH: String = "user://rptools.cfg"
const REPLAY_PATH: String = "user://last-run.json"
const MOVE_NAMES: Array = ["red", "blue", "green", "black", "jump", "act", "release", "retry", "slide", "stand"]
const COUNT_IN_S: float = 1.5
const FALL_S: float = 0.8
const VOICES: int = 8
const CLICK_PERIOD_S: float = 0.6  # of clicks.ogg
const WARM_UP_TAPS: int = 4
const CALIBRATION_TAPS: int = 16
const MOST_SPREAD_S: float = 0.045

# The keys and the gamepad's button for each action that the project's Input Map does not define.
const ACTIONS: Dictionary = {
	"rp_red": [[KEY_A, KEY_1], JOY_XBOX_B],  # 4: "rp_red": [[KEY_A, KEY_1], JOY_BUTTON_B],
	"rp_blue": [[KEY_S, KEY_2], JOY_XBOX_X],  # 4: "rp_blue": [[KEY_S, KEY_2], JOY_BUTTON_X],
	"rp_green": [[KEY_D, KEY_3], JOY_XBOX_A],  # 4: "rp_green": [[KEY_D, KEY_3], JOY_BUTTON_A],
	"rp_black": [[KEY_F, KEY_4], JOY_XBOX_Y],  # 4: "rp_black": [[KEY_F, KEY_4], JOY_BUTTON_Y],
	"rp_jump": [[KEY_SPACE, KEY_UP], JOY_L],  # 4: "rp_jump": [[KEY_SPACE, KEY_UP], JOY_BUTTON_LEFT_SHOULDER],
	"rp_act": [[KEY_J, KEY_K], JOY_R],  # 4: "rp_act": [[KEY_J, KEY_K], JOY_BUTTON_RIGHT_SHOULDER],
	"rp_slide": [[KEY_L, KEY_DOWN], JOY_DPAD_DOWN],  # 4: "rp_slide": [[KEY_L, KEY_DOWN], JOY_BUTTON_DPAD_DOWN],
	"rp_pause": [[KEY_ESCAPE, KEY_P], JOY_START],  # 4: "rp_pause": [[KEY_ESCAPE, KEY_P], JOY_BUTTON_START],
}

export var level_folder: String = "res://level"  # 4: @export var level_folder: String = "res://level"

var course: Course
var run: Run
var state: int = State.READY
var time_s: float = 0.0  # in the song. During a count-in it is before the run's own time.
var fallen_s: float = 0.0  # how long the fall has lasted
var is_watching: bool = false  # the level plays itself
var latency_s: float = 0.0  # how late this player's presses arrive
var best_score: int = 0
var taps_s: Array = []  # while calibrating: how late each tap was

var _clock: Clock = Clock.new()
var _music: AudioStreamPlayer
var _music_is_due: bool = false
var _output_latency_s: float = 0.0
var _song: AudioStream
var _sounds: Dictionary = {}
var _voices: Array = []
var _settings: ConfigFile = ConfigFile.new()
var _moves: Array = []
var _down: Dictionary = {"rp_act": 0, "rp_slide": 0}  # how many of its buttons
var _is_counting: bool = false
var _beat: int = 0


func _ready() -> void:
	for action in ACTIONS:
		if not InputMap.has_action(action):
			_add_action(action, ACTIONS[action][0], ACTIONS[action][1])
	Input.set_use_accumulated_input(false)
	_music = AudioStreamPlayer.new()
	add_child(_music)
	for _i in range(VOICES):
		_voices.append(AudioStreamPlayer.new())
		_voices.back().volume_db = -8.0
		add_child(_voices.back())
	if _settings.load(SETTINGS_PATH) == OK:
		latency_s = _settings.get_value("player", "latency_s", 0.0)
	load_level(level_folder)


# For more levels, copy the folder that rp-export wrote under other names.
func load_level(folder: String) -> void:
	level_folder = folder
	course = Course.new()
	course.read(folder)
	best_score = _settings.get_value("best", course.fingerprint, 0)
	_song = _load_sound("song") if course.properties["audio"] != "" else null
	_sounds = {"miss": _load_sound("miss"), "fall": _load_sound("fall"), "warning": _load_sound("warning")}
	for piece in course.pieces:
		if piece.sound >= 0 and not _sounds.has(piece.sound):
			_sounds[piece.sound] = _load_sound("sound_%d" % piece.sound)
	stop()


func stop() -> void:
	_new_run(course.start_us)
	_music.stop()
	_enter(State.READY)


# From the start, or for practice from a time in the song.
func play(from_s: float = -1e9) -> void:
	_new_run(Course.us_from_s(from_s))
	resume()


func watch() -> void:
	play()
	is_watching = true


func pause() -> void:
	if state == State.PLAYING or state == State.FALLING:
		_music.stop()
		_enter(State.PAUSED)


func resume() -> void:
	if run.status == Run.Status.FALLEN:
		_make_move(Course.Move.RETRY)
	_is_counting = true
	_start_music(_song, Course.us_to_s(run.now_us) - COUNT_IN_S)
	_enter(State.PLAYING)


func calibrate() -> void:
	taps_s = []
	_start_music(_load_sound("clicks"), -1.0)
	_enter(State.CALIBRATING)


# Makes a Course.Move now. Controls of your own, such as buttons for touch, can call this.
func press(control: int) -> void:
	if state == State.PLAYING:
		_follow_clock()
	var is_under_way: bool = state == State.PLAYING or state == State.FALLING
	var is_live: bool = state == State.PLAYING and not _is_counting
	if not is_watching and (is_live or (is_under_way and control <= Course.Move.BLACK)):
		_make_move(control)


# The run so far, for rp-play --replay and --review. Each finished run is also saved as REPLAY_PATH.
func replay_text() -> String:
	var inputs: String = ""
	for made in _moves:
		inputs += "%s\n[%.6f, \"%s\"]" % ["," if inputs != "" else "", Course.us_to_s(made[0]), MOVE_NAMES[made[1]]]
	var heading: String = "\"format\": \"rp-replay\", \"version\": 1, \"level\": \"%s\"" % course.fingerprint
	if run.from_us != course.start_us:
		heading += ", \"from\": %.6f" % Course.us_to_s(run.from_us)
	return "{%s, \"inputs\": [%s]}\n" % [heading, inputs]


func _process(delta: float) -> void:
	if state == State.PLAYING or state == State.CALIBRATING:
		_follow_clock()
		_steer_clock()
	if state == State.PLAYING and int(floor(course.beat_at(time_s))) != _beat:
		_beat = int(floor(course.beat_at(time_s)))
		emit_signal("beat", _beat)
	if state == State.CALIBRATING and time_s > _music.stream.get_length():
		_end_calibration()
	if run.status == Run.Status.FALLEN or state == State.OVER:
		fallen_s += delta
	if state == State.FALLING and fallen_s > FALL_S:
		resume()


func _notification(what: int) -> void:
	if what == MainLoop.NOTIFICATION_WM_FOCUS_OUT:  # 4: if what == NOTIFICATION_APPLICATION_FOCUS_OUT:
		_down = {"rp_act": 0, "rp_slide": 0}
		pause()


func _input(event: InputEvent) -> void:
	if event.is_echo():
		return
	for control in [0, 1, 2, 3, Course.Move.JUMP]:
		if event.is_action_pressed("rp_" + MOVE_NAMES[control]):
			press(control)
	_track_button(event, "rp_act", Course.Move.ACT, Course.Move.RELEASE)
	_track_button(event, "rp_slide", Course.Move.SLIDE, Course.Move.STAND)
	if state == State.CALIBRATING and (event.is_action_pressed("rp_act") or event.is_action_pressed("rp_jump")):
		_tap()
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed("rp_pause"):
		if state == State.PAUSED:
			resume()
		elif state == State.CALIBRATING or state == State.OVER:
			stop()
		else:
			pause()


# Two buttons may take turns, and the action lasts while either is down.
func _track_button(event: InputEvent, action: String, down: int, up: int) -> void:
	if event.is_action_pressed(action):
		_down[action] += 1
		press(down)
	elif event.is_action_released(action) and _down[action] > 0:
		_down[action] -= 1
		if _down[action] == 0:
			press(up)


func _add_action(action: String, keys: Array, button: int) -> void:
	InputMap.add_action(action)
	for code in keys:
		var key: InputEventKey = InputEventKey.new()
		key.scancode = code  # 4: key.physical_keycode = code
		InputMap.action_add_event(action, key)
	var pad: InputEventJoypadButton = InputEventJoypadButton.new()
	pad.device = -1  # any
	pad.button_index = button  # 4: pad.button_index = button as JoyButton
	InputMap.action_add_event(action, pad)


func _enter(next: int) -> void:
	state = next
	emit_signal("state_changed", state)


func _new_run(from_us: int) -> void:
	run = Run.new()
	run.start(course, from_us)
	run.connect("told", self, "_on_told")  # 4: run.told.connect(_on_told)
	_moves = []
	is_watching = false
	time_s = Course.us_to_s(run.now_us)


func _make_move(control: int) -> void:
	_moves.append([run.now_us, control])
	run.move(run.now_us, control)


func _on_told(news: int, index: int) -> void:
	var piece: Course.Piece = course.pieces[index] if index >= 0 else null
	match news:
		Run.News.JUDGED:
			var outcome: Run.Outcome = run.outcomes[index]
			if Run.is_hit(outcome.result):
				_play_sound(piece.sound)
			elif outcome.result == Run.Result.MISSED:
				_play_sound("miss")
			emit_signal("judged", piece, outcome.result, Course.us_to_s(outcome.error_us))
		Run.News.HOLD_KEPT:
			emit_signal("hold_ended", piece, true)
		Run.News.HOLD_DROPPED:
			_play_sound("miss")
			emit_signal("hold_ended", piece, false)
		Run.News.SHOT_HIT:
			emit_signal("shot_hit", piece)
		Run.News.REACHED:
			_play_sound(piece.sound)
			emit_signal("reached", piece)
		Run.News.COLLECTED:
			_play_sound(piece.sound)
			emit_signal("collected", piece)
		Run.News.ANNOUNCED:
			_play_sound("warning")
			emit_signal("announced", piece)
		Run.News.WRONG_COLOR:
			emit_signal("wrong_color", piece)
		Run.News.TOOK_OFF:
			emit_signal("took_off")
		Run.News.LANDED:
			emit_signal("landed")
		Run.News.RETRIED:
			emit_signal("retried")
		Run.News.FELL:
			_music.stop()
			_play_sound("fall")
			fallen_s = 0.0
			_enter(State.FALLING)
			emit_signal("fell", piece)
		Run.News.FINISHED:
			call_deferred("_finish")  # outside the run, so that a listener may start another


func _finish() -> void:
	if run.status != Run.Status.FINISHED:
		return
	if run.out_of_lives:
		_music.stop()
	if not is_watching:
		_save_run()
	fallen_s = 0.0
	_enter(State.OVER)
	emit_signal("finished", run.is_won())


func _save_run() -> void:
	var file: File = File.new()  # 4: var file: FileAccess = FileAccess.open(REPLAY_PATH, FileAccess.WRITE)
	if file.open(REPLAY_PATH, File.WRITE) == OK:  # 4: if file != null:
		file.store_string(replay_text())
		file.close()
	if run.score > best_score and run.from_us == course.start_us:
		best_score = run.score
		_remember("best", course.fingerprint, best_score)


func _remember(section: String, key: String, value) -> void:
	_settings.set_value(section, key, value)
	if _settings.save(SETTINGS_PATH) != OK:
		push_warning("cannot save " + SETTINGS_PATH)


# ---- Sound and time


func _wall_s() -> float:
	return OS.get_ticks_usec() / 1000000.0  # 4: return Time.get_ticks_usec() / 1000000.0


# The plain file if it is there, since it needs no import and is never stale. An exported game has only the import.
func _load_sound(title: String) -> AudioStream:
	var path: String = "%s/%s.ogg" % [level_folder, title]
	var stream: AudioStreamOGGVorbis  # 4: var stream: AudioStreamOggVorbis
	var file: File = File.new()  # 4:
	if file.file_exists(path) and file.open(path, File.READ) == OK:  # 4: if FileAccess.file_exists(path):
		stream = AudioStreamOGGVorbis.new()  # 4: stream = AudioStreamOggVorbis.load_from_file(path)
		stream.data = file.get_buffer(file.get_len())  # 4:
	else:
		stream = load(path)
	if stream != null:
		stream.loop = false
	return stream


func _play_sound(key) -> void:
	if _sounds.get(key) != null:
		_voices.append(_voices.pop_front())
		_voices.back().stream = _sounds[key]
		_voices.back().play()


func _start_music(stream: AudioStream, from_s: float) -> void:
	_music.stop()
	_music.stream = stream
	_music_is_due = stream != null
	_output_latency_s = AudioServer.get_output_latency()  # which may be slow to ask
	_clock.restart(_wall_s(), from_s)
	time_s = from_s


func _steer_clock() -> void:
	var mixed_s: float = _clock.time_s + _output_latency_s
	if _music_is_due and mixed_s >= 0.0:
		_music_is_due = false
		if mixed_s < _music.stream.get_length():
			_music.play(mixed_s)
			_clock.expect(_music.get_playback_position())
	elif _music.playing:
		var since_mix_s: float = clamp(AudioServer.get_time_since_last_mix(), 0.0, 0.1)
		_clock.steer(_music.get_playback_position(), since_mix_s - _output_latency_s)


func _follow_clock() -> void:
	time_s = _clock.read(_wall_s())
	if state == State.CALIBRATING:
		return
	time_s -= latency_s
	var now_us: int = Course.us_from_s(time_s)
	if _is_counting and now_us >= run.now_us:
		_end_count_in()
	while is_watching and _moves.size() < course.solution.size() and course.solution[_moves.size()][0] <= now_us:
		_moves.append(course.solution[_moves.size()])
		run.move(_moves.back()[0], _moves.back()[1])
	if not _is_counting:
		run.advance(now_us)


# A hold or a slide lasts over a pause only if its button is down again by now.
func _end_count_in() -> void:
	_is_counting = false
	if run.acting and _down["rp_act"] == 0 and not is_watching:
		_make_move(Course.Move.RELEASE)
	if run.sliding and _down["rp_slide"] == 0 and not is_watching:
		_make_move(Course.Move.STAND)


func _tap() -> void:
	_follow_clock()
	if time_s > -0.15:
		taps_s.append(fposmod(time_s + 0.15, CLICK_PERIOD_S) - 0.15)
	if taps_s.size() == CALIBRATION_TAPS:
		_end_calibration()


static func _median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


func _end_calibration() -> void:
	var is_steady: bool = taps_s.size() == CALIBRATION_TAPS
	if is_steady:
		var counted_s: Array = []
		for i in range(WARM_UP_TAPS, CALIBRATION_TAPS):
			counted_s.append(taps_s[i])
		var middle_s: float = _median(counted_s)
		for i in range(counted_s.size()):
			counted_s[i] = abs(counted_s[i] - middle_s)
		is_steady = _median(counted_s) <= MOST_SPREAD_S
		if is_steady:
			latency_s = middle_s
			_remember("player", "latency_s", latency_s)
	stop()
	emit_signal("calibrated", is_steady)
