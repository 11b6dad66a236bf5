# The score, the verdicts and the menus of the game beside it.
extends Node2D

const Art = preload("art.gd")
const Course = preload("course.gd")
const Game = preload("game.gd")
const Lettering = preload("lettering.gd")
const Run = preload("run.gd")
const DIM: Color = Color("b3a9dd")
const VERDICTS: Array = ["", "early", "on time", "late", "over", "miss", "", ""]  # for each Run.Result
const VERDICT_S: float = 0.6
const CUE_S: float = 2.0
const DEAF_S: float = 0.5  # a menu that has just opened ignores presses that were meant for the run
const ROW_HEIGHT: float = 46.0

var game: Game

var _art: Art = Art.new()
var _lettering: Lettering = Lettering.new()
var _size: Vector2 = Vector2(1280.0, 720.0)
var _menu: Array = []  # each entry's words, and the method that it calls: this script's, or else the game's
var _chosen: int = 0
var _deaf_s: float = 0.0
var _practice: int = 0  # the checkpoint to start from
var _notice: String = ""
var _verdict: String = ""
var _verdict_ink: Color = Art.WHITE
var _verdict_age_s: float = VERDICT_S
var _flash: float = 0.0
var _cue: String = ""
var _cue_age_s: float = CUE_S


func _ready() -> void:
	game = get_node("../Game")
	_art.canvas = self
	for signal_name in ["state_changed", "judged", "hold_ended", "wrong_color", "reached", "announced", "calibrated"]:
		game.connect(signal_name, self, "_on_" + signal_name)  # 4: game.connect(signal_name, Callable(self, "_on_" + signal_name))
	_on_state_changed(game.state)


func _process(delta: float) -> void:
	_size = get_viewport_rect().size
	_verdict_age_s += delta
	_cue_age_s += delta
	_deaf_s -= delta
	_flash -= 3.0 * delta
	update()  # 4: queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if _menu.size() == 0 or _deaf_s > 0.0:
		return
	var is_clicked: bool = false
	if event is InputEventMouse:
		var row: int = int(round((get_local_mouse_position().y - _row_y(0)) / ROW_HEIGHT))
		if row >= 0 and row < _menu.size():
			_chosen = row
			is_clicked = event is InputEventMouseButton and event.is_pressed() and event.get("button_index") == 1
	_chosen = posmod(_chosen + _step(event, "ui_up", "ui_down"), _menu.size())
	if _menu[_chosen][1] == "_practise":
		_practice = posmod(_practice + _step(event, "ui_left", "ui_right"), game.course.checkpoints.size())
	if is_clicked or event.is_action_pressed("ui_accept") or event.is_action_pressed("rp_act") or _is_pad_accept(event):
		_notice = ""
		if has_method(_menu[_chosen][1]):
			call(_menu[_chosen][1])
		else:
			game.call(_menu[_chosen][1])


static func _is_pad_accept(event: InputEvent) -> bool:
	return event is InputEventJoypadButton and event.is_action_pressed("rp_green")


static func _step(event: InputEvent, back: String, forth: String) -> int:
	return int(event.is_action_pressed(forth)) - int(event.is_action_pressed(back))


func _practise() -> void:
	game.play(game.course.checkpoints[_practice].time_s)


func _draw() -> void:
	if game.state != Game.State.READY and game.state != Game.State.CALIBRATING:
		_paint_status()
	if game.state == Game.State.PLAYING or game.state == Game.State.FALLING:
		_paint_play()
		return
	draw_rect(Rect2(Vector2(), _size), Art.faded(Art.DARK, 0.8))
	match game.state:
		Game.State.READY:
			_paint_title()
		Game.State.PAUSED:
			_say("paused", -150.0, 54.0, Art.WHITE)
			_paint_controls(-50.0)
		Game.State.OVER:
			_paint_results()
		Game.State.CALIBRATING:
			_paint_calibration()
	for i in range(_menu.size()):
		var words: String = _menu[i][0]
		if _menu[i][1] == "_practise":
			var from_s: int = int(max(game.course.checkpoints[_practice].time_s, 0.0))
			words += " %d:%02d" % [int(from_s / 60.0), from_s % 60]
			for side in [-1.0, 1.0]:
				var tip: Vector2 = Vector2(_size.x / 2.0 + 196.0 * side, _row_y(i))
				_art.shape(Art.regular(tip, 8.0, 3, side * PI / 2.0), DIM, DIM, 1.0)
		if i == _chosen:
			_art.shape(Art.tile(Rect2(_size.x / 2.0 - 220.0, _row_y(i) - 20.0, 440.0, 40.0), 10.0),
					Art.faded(Art.PINK, 0.3), Art.PINK)
		_lettering.write(self, words, Vector2(_size.x / 2.0, _row_y(i)), 19.0, Art.WHITE if i == _chosen else DIM)


func _row_y(row: int) -> float:
	return _size.y / 2.0 + 110.0 + ROW_HEIGHT * row


# Centred, and `y` under the middle of the screen.
func _say(text: String, y: float, height: float, ink: Color) -> void:
	_lettering.write(self, text, _size / 2.0 + Vector2(0.0, y), height, ink)


func _paint_title() -> void:
	_art.glow(_size / 2.0 + Vector2(0.0, -210.0), 330.0, Art.faded(Art.PINK, 0.25))
	var title: String = game.course.title
	_say(title.get_basename() if title == game.course.properties["audio"].get_file() else title, -215.0, 64.0,
			Art.WHITE)
	if game.best_score > 0:
		_say("best %d" % game.best_score, -145.0, 16.0, Art.GOLD)
	_paint_controls(-60.0)
	_say(_notice, 310.0, 14.0, Art.GOLD)


func _paint_controls(y: float) -> void:
	for color in range(4):
		var center: Vector2 = _size / 2.0 + Vector2(-400.0 + 72.0 * color, y)
		_paint_color(center, color, 25.0, 1.0)
		_lettering.write(self, "ASDF"[color], center + Vector2(0.0, 52.0), 16.0, Art.WHITE)
	_lettering.write(self, "take the colour", _size / 2.0 + Vector2(-292.0, y + 86.0), 12.0, DIM)
	var keys: Array = [["J / K", "act, or hold"], ["space", "jump"], ["L", "slide"]]
	for i in range(keys.size()):
		var center: Vector2 = _size / 2.0 + Vector2(10.0 + 175.0 * i, y)
		_art.shape(Art.tile(Rect2(center - Vector2(66.0, 25.0), Vector2(132.0, 50.0)), 8.0), Art.STEEL, DIM)
		_lettering.write(self, keys[i][0], center, 17.0, Art.WHITE)
		_lettering.write(self, keys[i][1], center + Vector2(0.0, 86.0), 12.0, DIM)


func _paint_color(center: Vector2, color: int, radius: float, opacity: float) -> void:
	var box: Rect2 = Rect2(center - Vector2(radius, radius), Vector2(radius, radius) * 2.0)
	_art.shape(Art.tile(box, radius / 3.0), Art.faded(Art.COLORS[color], opacity), Art.faded(Art.EDGES[color], opacity))
	_art.emblem(center, radius * 0.42, color, Art.faded(Art.WHITE, opacity))


func _paint_status() -> void:
	var run: Run = game.run
	var length_us: float = max(game.course.end_us - game.course.start_us, 1.0)
	draw_rect(Rect2(0.0, 0.0, _size.x, 6.0), Art.faded(Art.WHITE, 0.15))
	draw_rect(Rect2(0.0, 0.0, _size.x * (run.now_us - game.course.start_us) / length_us, 6.0), Art.PINK)
	for flag in game.course.checkpoints:
		draw_rect(Rect2(_size.x * (flag.time_us - game.course.start_us) / length_us, 0.0, 3.0, 13.0), Art.MINT)
	_lettering.write(self, str(run.score), Vector2(32.0, 50.0), 30.0, Art.WHITE, Lettering.LEFT)
	if run.combo > 1:
		_lettering.write(self, "combo %d  x%d" % [run.combo, run.multiple()], Vector2(32.0, 92.0), 15.0, Art.GOLD,
				Lettering.LEFT)
	if game.course.coins > 0:
		_art.coin(Vector2(_size.x - 44.0, 50.0), false)
		var coins: String = "%d/%d" % [run.counts[Run.Result.COLLECTED], game.course.coins]
		_lettering.write(self, coins, Vector2(_size.x - 74.0, 50.0), 19.0, Art.WHITE, Lettering.RIGHT)
	if game.course.lives > 0:
		_lettering.write(self, "lives %d" % run.lives_left, Vector2(_size.x - 30.0, 92.0), 15.0, Art.PINK,
				Lettering.RIGHT)


func _paint_play() -> void:
	for color in range(4):
		var is_worn: bool = color == game.run.color
		_paint_color(Vector2(56.0 + 58.0 * color, _size.y - 52.0), color, 25.0 if is_worn else 18.0,
				1.0 if is_worn else 0.45)
	if _verdict_age_s < VERDICT_S:
		var place: Vector2 = Vector2(_size.x * 0.16, _size.y * 0.42 - 50.0 * _verdict_age_s)
		_lettering.write(self, _verdict, place, 21.0,
				Art.faded(_verdict_ink, min(2.0 - 2.0 * _verdict_age_s / VERDICT_S, 1.0)))
	if _flash > 0.0:
		draw_rect(Rect2(Vector2(), _size), Art.faded(Art.WHITE, 0.15 * _flash))
	if _cue_age_s < CUE_S:
		_say(_cue, -240.0, 28.0, Art.faded(Art.WHITE, min(CUE_S - _cue_age_s, 1.0)))
	var wait_s: float = Course.us_to_s(game.run.now_us) - game.time_s
	if wait_s > 0.01 and game.state == Game.State.PLAYING:
		_say(str(int(min(ceil(wait_s * 3.0 / Game.COUNT_IN_S), 3.0))), -130.0, 90.0, Art.WHITE)


func _paint_results() -> void:
	var run: Run = game.run
	var heading: String = "cleared!" if run.is_won() else ("out of lives" if run.out_of_lives else "not cleared")
	_say(heading, -220.0, 54.0, Art.MINT if run.is_won() else Art.PINK)
	_say(str(run.score), -130.0, 44.0, Art.GOLD)
	var figures: Array = [
		["on time", run.counts[Run.Result.ON_TIME]], ["early", run.counts[Run.Result.EARLY]],
		["late", run.counts[Run.Result.LATE]], ["missed", run.counts[Run.Result.MISSED]],
		["falls", run.falls], ["best combo", run.best_combo]
	]
	for i in range(figures.size()):
		var center: Vector2 = _size / 2.0 + Vector2((i - 2.5) * 160.0, -30.0)
		_lettering.write(self, str(figures[i][1]), center, 28.0, Art.WHITE)
		_lettering.write(self, figures[i][0], center + Vector2(0.0, 42.0), 12.0, DIM)


func _paint_calibration() -> void:
	_say("calibration", -200.0, 44.0, Art.WHITE)
	_say("listen, and press space on each click", -120.0, 17.0, DIM)
	for i in range(Game.CALIBRATION_TAPS):
		var center: Vector2 = _size / 2.0 + Vector2((i - (Game.CALIBRATION_TAPS - 1) / 2.0) * 42.0, 0.0)
		_art.disc(center, 12.0, Art.MINT if i < game.taps_s.size() else Art.STEEL)
	_say("escape goes back", 120.0, 13.0, DIM)


func _show_verdict(words: String, ink: Color) -> void:
	_verdict = words
	_verdict_ink = ink
	_verdict_age_s = 0.0


func _on_state_changed(state: int) -> void:
	_chosen = 0
	_deaf_s = DEAF_S if state == Game.State.OVER else 0.0
	_menu = []
	if state == Game.State.PAUSED:
		_menu = [["go on", "resume"], ["start again", "play"], ["leave", "stop"]]
	elif state == Game.State.OVER:
		_menu = [["play again", "play"], ["leave", "stop"]]
	elif state == Game.State.READY:
		_practice = 0
		_menu = [["play", "play"], ["calibrate (%d ms)" % int(round(1000.0 * game.latency_s)), "calibrate"]]
		if game.course.solution.size() > 0:
			_menu.insert(1, ["watch", "watch"])
		if game.course.checkpoints.size() > 0:
			_menu.insert(1, ["practise from", "_practise"])


func _on_judged(_piece: Course.Piece, result: int, _error_s: float) -> void:
	var ink: Color = Art.MINT if result == Run.Result.ON_TIME else Art.GOLD
	_show_verdict(VERDICTS[result], Art.COLORS[0] if result == Run.Result.MISSED else ink)


func _on_hold_ended(_piece: Course.Piece, is_kept: bool) -> void:
	_show_verdict("held" if is_kept else "dropped", Art.MINT if is_kept else Art.COLORS[0])


func _on_wrong_color(_piece: Course.Piece) -> void:
	_show_verdict("wrong colour", Art.ORANGE)


func _on_announced(_piece: Course.Piece) -> void:
	_show_verdict("look out!", Art.ORANGE)


func _on_reached(piece: Course.Piece) -> void:
	if piece.kind == "cue":
		_flash = 1.0
	if piece.label != "" or piece.kind == "checkpoint":
		_cue = piece.label if piece.label != "" else "checkpoint"
		_cue_age_s = 0.0


func _on_calibrated(is_steady: bool) -> void:
	_notice = "" if is_steady else "those taps were too few or too uneven: try again"
	_deaf_s = 2.0 * DEAF_S
