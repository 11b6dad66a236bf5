# Draws the world of the game beside it, from the side. For a look of your own, give the node a script that
# extends this one and replaces _paint_piece, or set `art` to something that extends art.gd.
extends Node2D

const Art = preload("art.gd")
const Course = preload("course.gd")
const Game = preload("game.gd")
const Lettering = preload("lettering.gd")
const Run = preload("run.gd")
const SKY: Array = [Color("0d0a24"), Color("3b1d5e"), Color("d9527a")]
const RIDGES: Array = [Color("5b2a70"), Color("3a1f5c"), Color("231646")]
const RUNNER_SHARE: float = 0.26  # of the screen's width
const GROUND_SHARE: float = 0.72  # of its height
const SIGHT_S: float = 1.4  # how far ahead the player sees
const SPARK_LIFE_S: float = 0.6

var art: Art = Art.new()
var game: Game

var _lettering: Lettering = Lettering.new()
var _size: Vector2 = Vector2(1280.0, 720.0)
var _zoom: float = 1.0
var _camera_x: float = 0.0
var _camera_z: float = 0.0
var _sparks: Array = []  # x, z, velocity, colour, age
var _flash: float = 0.0  # of the boss
var _course: Course  # of which the next two are known
var _longest_us: int = 0
var _fights: Array = []  # a boss, its strikes, and when it leaves


func _ready() -> void:
	game = get_node("../Game")
	game.connect("judged", self, "_on_judged")  # 4: game.judged.connect(_on_judged)
	game.connect("collected", self, "_on_collected")  # 4: game.collected.connect(_on_collected)
	game.connect("shot_hit", self, "_on_strike")  # 4: game.shot_hit.connect(_on_strike)
	game.connect("landed", self, "_on_landed")  # 4: game.landed.connect(_on_landed)
	_survey()


func _process(delta: float) -> void:
	if _course != game.course:
		_survey()
	_size = get_viewport_rect().size
	var follow: float = 1.0 - exp(-3.0 * delta)
	var zoom: float = clamp(_size.x * (1.0 - RUNNER_SHARE) / (SIGHT_S * _course.speed_at(_time_s())), 0.05, 1.3)
	_zoom += (zoom - _zoom) * follow
	_camera_x = _course.x_at(_time_s())
	_camera_z += (_course.floor_z(Course.us_from_s(_time_s() + 0.3)) - _camera_z) * follow
	_camera_z = max(_camera_z, _runner_z() + 150.0 - _size.y * GROUND_SHARE / _zoom)
	_flash = max(_flash - 5.0 * delta, 0.0)
	for spark in _sparks:
		spark[0] += spark[2].x * delta
		spark[1] += spark[2].y * delta
		spark[2] += Vector2(0.0, -1100.0 * delta)
		spark[4] += delta
	while _sparks.size() > 0 and _sparks[0][4] > SPARK_LIFE_S:
		_sparks.pop_front()
	update()  # 4: queue_redraw()


func _draw() -> void:
	art.canvas = self
	art.time_s = _time_s()
	art.beat = _course.beat_at(art.time_s)
	art.pulse = pow(1.0 - fposmod(art.beat, 1.0), 3.0)
	_paint_sky()
	draw_set_transform(_size * Vector2(RUNNER_SHARE, GROUND_SHARE), 0.0, Vector2(_zoom, _zoom))
	_paint_ground()
	for fight in _fights:
		_paint_boss(fight)
	var now_us: int = Course.us_from_s(art.time_s)
	var first: int = Course.first_from(_course.pieces, now_us - _longest_us - 2000000)
	for i in range(Course.first_from(_course.pieces, now_us + 4000000) - 1, first - 1, -1):
		var piece: Course.Piece = _course.pieces[i]
		var box: Rect2 = box_of(piece)
		if game.run.shows(i) and box.end.x > -_reach() - 300.0 and at(piece.x,
				0.0).x < _reach() + abs(piece.velocity) * 4.0:
			_paint_piece(piece, game.run.outcomes[i], box)
	_paint_runner()
	for spark in _sparks:
		var left: float = max(1.0 - spark[4] / SPARK_LIFE_S, 0.05)
		draw_primitive(Art.regular(at(spark[0], spark[1]), 10.0 * left, 3, spark[4] * 9.0),
				[spark[3], spark[3], spark[3]], [])


# Where to draw a place of the level.
func at(x: float, z: float) -> Vector2:
	return Vector2(x - _camera_x, _camera_z - z)


func box_of(piece: Course.Piece) -> Rect2:
	var left: float = piece.left + piece.velocity * (_time_s() - piece.time_s)
	return Rect2(at(left, piece.top), Vector2(piece.right - piece.left, piece.top - piece.bottom))


func burst(x: float, z: float, ink: Color, count: int) -> void:
	for _i in range(count):
		var velocity: Vector2 = Vector2(120.0 + 380.0 * randf(), 0.0).rotated(TAU * randf())
		_sparks.append([x, z, velocity + Vector2(0.7 * _course.speed_at(_time_s()), 160.0), ink, 0.0])


func _paint_piece(piece: Course.Piece, outcome: Run.Outcome, box: Rect2) -> void:
	var foot: Vector2 = at(piece.x, piece.z)
	var is_hit: bool = Run.is_hit(outcome.result)
	var opacity: float = 0.35 if outcome.result in [Run.Result.MISSED, Run.Result.PASSED] else 1.0
	match piece.kind:
		"block":
			if not is_hit:
				art.block(box, piece.color, piece.low, opacity)
		"hold":
			var from_s: float = max(piece.time_s, art.time_s) if is_hit else piece.time_s
			if from_s < piece.end_s - 0.01:
				art.ribbon(_way(from_s, piece.end_s), piece.color, outcome.held, opacity)
			if not is_hit:
				art.block(Rect2(foot + Vector2(0.0, -92.0), Vector2(44.0, 92.0)), piece.color, false, opacity)
		"gap":
			art.chevrons(foot, Art.GOLD)
		"spike":
			art.chevrons(foot, Art.GOLD)
			art.spikes(box)
		"slide":
			art.chevrons(foot, Art.VIOLET, 1.0)
			art.barrier(box, opacity)
		"spring":
			art.spring(foot, max(1.0 - 3.0 * abs(art.time_s - piece.time_s), 0.0) if is_hit else 0.0)
		"enemy":
			art.enemy(box, is_hit)
		"coin":
			if outcome.result != Run.Result.COLLECTED:
				art.coin(box.position + box.size / 2.0, piece.high)
		"pad":
			art.pad(foot)
		"shot":
			_paint_shot(piece, is_hit, foot + Vector2(20.0, -50.0), box.position + box.size / 2.0)
		"checkpoint":
			art.flag(foot, art.time_s >= piece.time_s)
		"prop", "unknown":
			art.lamp(foot)
			_lettering.write(self, piece.label, foot + Vector2(0.0, -180.0), 16.0, Art.WHITE, Lettering.MIDDLE, 400.0)


func _paint_shot(piece: Course.Piece, is_thrown: bool, from: Vector2, to: Vector2) -> void:
	if is_thrown and art.time_s >= piece.end_s:
		return
	var flown: float = max(art.time_s - piece.time_s, 0.0) / max(piece.end_s - piece.time_s,
			0.001) if is_thrown else 0.0
	art.target(to)
	art.dart(from + (to - from) * flown, (to - from).angle())


# Points at the height of the runner's chest, as far as they may be seen.
func _way(from_s: float, to_s: float) -> Array:
	var first_s: float = clamp(art.time_s - 2.0, from_s, to_s - 0.01)
	var last_s: float = clamp(art.time_s + 4.0, first_s + 0.01, to_s)
	var steps: int = int(ceil((last_s - first_s) * 20.0))
	var points: Array = []
	for i in range(steps + 1):
		var time_s: float = first_s + (last_s - first_s) * i / steps
		points.append(at(_course.x_at(time_s), _course.path_z(Course.us_from_s(time_s)) + 46.0))
	return points


func _paint_sky() -> void:
	var horizon: float = _size.y * 0.66
	art.gradient(Rect2(0.0, 0.0, _size.x, horizon / 2.0), SKY[0], SKY[1])
	art.gradient(Rect2(0.0, horizon / 2.0, _size.x, horizon / 2.0), SKY[1], SKY[2])
	for i in range(70):
		var star: Vector2 = Vector2(fposmod(_noise(i) * 4000.0 - _camera_x * 0.01, _size.x),
				_noise(i + 99) * horizon * 0.7)
		draw_rect(Rect2(star, Vector2(2.0, 2.0)), Art.faded(Art.WHITE, 0.35 + 0.3 * sin(art.time_s * 2.0 + i)))
	var sun: Vector2 = Vector2(_size.x * 0.68, horizon - 150.0)
	art.glow(sun, 330.0 + 30.0 * art.pulse, Color(1.0, 0.5, 0.5, 0.4))
	draw_circle(sun, 96.0, Color("ee7a86"))
	for layer in range(3):
		var step: float = 110.0 - 25.0 * layer
		var scroll: float = _camera_x * (0.03 + 0.07 * layer * layer) / step
		var base: float = horizon - 30.0 + 45.0 * layer + _camera_z * 0.05 * layer
		var inks: Array = [RIDGES[layer], RIDGES[layer], SKY[0], SKY[0]]
		for i in range(int(floor(scroll)), int(scroll + _size.x / step) + 2):
			var a: Vector2 = Vector2((i - scroll) * step, base - _peak(i, layer))
			var b: Vector2 = Vector2(a.x + step, base - _peak(i + 1, layer))
			draw_primitive([a, b, Vector2(b.x, _size.y + 150.0), Vector2(a.x, _size.y + 150.0)], inks, [])
			draw_line(a, b, RIDGES[layer].lightened(0.12), 1.5, true)


static func _noise(number: int) -> float:
	return fposmod(sin(number * 12.9898) * 43758.5453, 1.0)


static func _peak(number: int, layer: int) -> float:
	return (_noise(number + 517 * layer) * 0.6 + 0.4 * abs(sin(number * 0.6 + layer))) * (150.0 - 35.0 * layer)


# How far from the runner the screen reaches, in game units.
func _reach() -> float:
	return _size.x / _zoom


func _paint_ground() -> void:
	var depth: float = _size.y / _zoom
	for i in range(Course.row_at(_course.slabs, _camera_x - _reach()),
			Course.row_at(_course.slabs, _camera_x + _reach()) + 1):
		var slab: Array = _course.slabs[i]
		var left: float = _camera_x - _reach() if i == 0 or slab[0] < _camera_x - _reach() else slab[0]
		var is_last: bool = i == _course.slabs.size() - 1
		var right: float = _camera_x + _reach() if is_last or slab[1] > _camera_x + _reach() else slab[1]
		if right <= left:
			continue
		var corner: Vector2 = at(left, slab[2])
		var width: float = right - left
		art.gradient(Rect2(corner, Vector2(width, 200.0)), Color("43307e"), Color("1a1338"))
		draw_rect(Rect2(corner + Vector2(0.0, 200.0), Vector2(width, depth + abs(corner.y))), Color("1a1338"))
		art.gradient(Rect2(corner, Vector2(width, 30.0)), Color(0.4, 0.95, 1.0, 0.3 + 0.2 * art.pulse),
				Color(0.4, 0.95, 1.0, 0.0))
		draw_rect(Rect2(corner, Vector2(width, 4.0)), Color("8df3ff"))
		for side in [0.0, width - 3.0]:
			art.gradient(Rect2(corner + Vector2(side, 0.0), Vector2(3.0, 220.0)), Color("8df3ff"),
					Color(0.4, 0.9, 1.0, 0.0))
		for number in range(int(floor(art.beat)) - 6, int(floor(art.beat)) + 12):
			var x: float = _course.x_at(_course.time_of_beat_s(number))
			if x > left and x < right:
				art.gradient(Rect2(at(x - 1.0, slab[2]), Vector2(2.0, 120.0)), Color(0.55, 0.95, 1.0, 0.5),
						Color(0.55, 0.95, 1.0, 0.0))


func _paint_boss(fight: Array) -> void:
	var away_s: float = max(max(fight[0].time_s - art.time_s, art.time_s - fight[2]), 0.0)
	var health: float = _health(fight)
	if away_s > 1.0 or health == 0.0:
		return
	var center: Vector2 = at(_boss_x() + away_s * away_s * _reach() * 0.6, _boss_z())
	art.boss(center, health, _flash)
	if fight[1].size() > 0:
		art.shape(Art.tile(Rect2(center + Vector2(-90.0, -152.0), Vector2(180.0, 14.0)), 3.0), Art.DARK, Art.WHITE)
		draw_rect(Rect2(center + Vector2(-87.0, -149.0), Vector2(174.0 * health, 8.0)), Art.PINK)


func _boss_x() -> float:
	return _camera_x + _reach() * 0.54


func _boss_z() -> float:
	return _camera_z + 235.0 + 12.0 * sin(art.time_s * 2.0)


func _health(fight: Array) -> float:
	var left: int = fight[1].size()
	for strike in fight[1]:
		var has_arrived: bool = strike.kind != "shot" or strike.until_us <= game.run.now_us
		if has_arrived and Run.is_hit(game.run.outcomes[strike.index].result):
			left -= 1
	return float(left) / fight[1].size() if fight[1].size() > 0 else 1.0


func _time_s() -> float:
	if game.state == Game.State.PLAYING:
		return game.time_s
	return Course.us_to_s(game.run.now_us)


# During a count-in the runner is on its way to where the run stands.
func _runner_z() -> float:
	var time_us: int = Course.us_from_s(_time_s())
	return _course.path_z(time_us) if time_us < game.run.now_us else game.run.z()


func _paint_runner() -> void:
	var run: Run = game.run
	var foot: Vector2 = at(_camera_x, _runner_z())
	var is_falling: bool = run.status == Run.Status.FALLEN
	if is_falling:
		foot += Vector2(60.0 * (1.0 - exp(-8.0 * game.fallen_s)), 1500.0 * game.fallen_s * game.fallen_s)
	var is_airborne: bool = is_falling or (run.is_airborne() and Course.us_from_s(_time_s()) >= run.now_us)
	art.runner(foot, run.color, is_airborne, run.sliding and not is_airborne, run.acting)


func _survey() -> void:
	_course = game.course
	_longest_us = 0
	_fights = []
	for piece in _course.pieces:
		if piece.kind == "boss":
			_fights.append([piece, [], max(piece.end_s, piece.time_s + 2.0)])
		elif piece.control != Course.Move.NONE and piece.until_us - piece.time_us > _longest_us:
			_longest_us = piece.until_us - piece.time_us
	for fight in _fights:
		for piece in _course.pieces:
			if piece.target == fight[0].id:
				fight[1].append(piece)
			if piece.target == fight[0].id or piece.by == fight[0].id:
				fight[2] = max(fight[2], piece.end_s + 0.5)


func _on_judged(piece: Course.Piece, result: int, _error_s: float) -> void:
	if Run.is_hit(result) and piece.color >= 0:
		burst(piece.x + 20.0, piece.z + 46.0, Art.COLORS[piece.color], 10)
		burst(piece.x + 20.0, piece.z + 46.0, Art.EDGES[piece.color], 6)
		if piece.target != "":
			_on_strike(piece)
	elif Run.is_hit(result) and piece.kind == "enemy":
		burst(piece.x, piece.top, Art.PINK, 8)


func _on_collected(piece: Course.Piece) -> void:
	burst(piece.x, piece.top, Art.GOLD, 5)


func _on_strike(piece: Course.Piece) -> void:
	if piece.kind == "shot":
		burst(piece.left, piece.top, Art.ORANGE, 14)
	for fight in _fights:
		if fight[0].id == piece.target:
			_flash = 1.0
			burst(_boss_x(), _boss_z(), Art.PINK, 90 if _health(fight) == 0.0 else 12)


func _on_landed() -> void:
	burst(_course.x_at(_time_s()) - 20.0, game.run.z(), Color("8df3ff"), 3)
