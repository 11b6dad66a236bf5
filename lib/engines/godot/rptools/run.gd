# The rules: one run along a course, with moves in and judgements out. This is a port of the C runtime, and
# gives the same results. It goes from one happening to the next, so the frame rate changes none.

signal told(news, piece)  # a News, and the index of its piece or -1. Do not move the run from here.

enum Result { WAITING, EARLY, ON_TIME, LATE, JUMPED, MISSED, PASSED, COLLECTED }
enum Status { RUNNING, FALLEN, FINISHED }
enum News {
	JUDGED, HOLD_KEPT, HOLD_DROPPED, SHOT_HIT, REACHED, WRONG_COLOR, TOOK_OFF, LANDED, FELL, RETRIED, FINISHED,
	COLLECTED, ANNOUNCED
}

const Course = preload("course.gd")
const NEVER_US: int = -(1 << 61)
const LEAST_RUN_UP_US: int = 250000  # from where a retry starts to the window of the gap
const POINTS: Array = [0, 50, 100, 50, 25, 0, 0, 0]  # for each Result
const HOLD_KEPT_POINTS: int = 100
const COIN_POINTS: int = 10
const HIGH_COIN_POINTS: int = 50


# What has become of a piece.
class Outcome:
	var result: int = 0
	var pressed: bool = false  # error_us is known
	var held: bool = false  # a hold or slide that is being held now
	var error_us: int = 0  # later is positive
	var points: int = 0


# Read these freely; change them only by start, advance and move.
var course: Course
var status: int = Status.RUNNING
var from_us: int = 0
var now_us: int = 0
var retry_us: int = 0  # once fallen: where it will go back to
var outcomes: Array = []  # one for each piece
var counts: Array = []  # of each Result
var score: int = 0
var combo: int = 0
var best_combo: int = 0
var falls: int = 0
var lives_left: int = 0
var out_of_lives: bool = false
var color: int = 0
var acting: bool = false
var sliding: bool = false
var jumping: bool = false

var _next_color: int = 0
var _recolor_us: int = 0  # from when another colour can be worn
var _pressed_us: int = 0
var _grip_us: int = 0  # until when the action must stay down for the holds that it has caught
var _grip_from: int = 0  # the first of them
var _duck_us: int = 0  # the same for slides
var _duck_from: int = 0
var _takeoff_us: int = 0
var _landing_us: int = 0
var _leap: int = -1  # in whose window the jump was taken
var _jump_wish_us: int = 0  # a jump pressed in the air, which is taken if the ground comes soon
var _hurt_us: int = 0  # when the last life went: one moment costs one
var _next_milestone: int = 0
var _stretch: int = 0
var _touched: int = 0
var _retry_piece: int = -1
var _called_off: Dictionary = {}  # the indices of the attacks that never came


# Call it once. Pass the course's start_us for the whole level. Pieces whose windows open earlier are out of play.
func start(played: Course, time_us: int) -> void:
	course = played
	from_us = course.safe_start_us(time_us)
	counts = [course.pieces.size(), 0, 0, 0, 0, 0, 0, 0]
	lives_left = course.lives
	_stand_at(from_us)
	for piece in course.pieces:
		outcomes.append(Outcome.new())
		if piece.open_us < now_us:
			_mark(piece.index, Result.PASSED)


# A time that has passed means now.
func advance(time_us: int) -> void:
	var until_us: int = _later(time_us, now_us)
	while status == Status.RUNNING:
		var next_us: int = _next_happening_us()
		if next_us > until_us:
			_set_clock(until_us)
			return
		_set_clock(next_us)
		while _next_milestone_us() <= next_us:
			_next_milestone += 1
			_pass_milestone(course.milestones[_next_milestone - 1][1], course.milestones[_next_milestone - 1][2])
		_move_feet()
		_finish_if_over()


# Advances to the time, and makes a Course.Move.
func move(time_us: int, control: int) -> void:
	advance(time_us)
	if control <= Course.Move.BLACK and status != Status.FINISHED:
		_choose_color(control)
	elif control == Course.Move.RETRY and status == Status.FALLEN:
		_retry()
	elif status != Status.RUNNING:
		pass
	elif control == Course.Move.JUMP and is_airborne():
		_jump_wish_us = now_us
	elif control == Course.Move.JUMP:
		_take_off(now_us)
	elif control == Course.Move.ACT:
		_act()
	elif control == Course.Move.RELEASE:
		_release()
	elif control == Course.Move.SLIDE:
		_slide()
	elif control == Course.Move.STAND:
		_stand()
	_finish_if_over()


func is_airborne() -> bool:
	return jumping or course.stretches[_stretch][1] == Course.Footing.CARRIED


# The height of the runner's feet.
func z() -> float:
	if not jumping:
		return course.foot_z(now_us, _called_off)
	return course.jump_z(course.pieces[_leap].arc if _leap >= 0 else 1.0, _takeoff_us, _landing_us, now_us, _called_off)


# By which points are multiplied.
func multiple() -> int:
	return 1 + int(combo / 10.0) if combo < 30 else 4


# Of the pieces to press that have been judged, the share that was not missed.
func share() -> float:
	var cleared: int = counts[Result.EARLY] + counts[Result.ON_TIME] + counts[Result.LATE] + counts[Result.JUMPED]
	return 1.0 * cleared / (cleared + counts[Result.MISSED]) if counts[Result.MISSED] > 0 else 1.0


func is_won() -> bool:
	return status == Status.FINISHED and not out_of_lives and share() >= course.pass_mark


# Whether to draw a piece: any but a boss's attack that is not announced yet, or is called off.
func shows(index: int) -> bool:
	return course.pieces[index].by == "" or (now_us >= course.pieces[index].announce_us and _comes(index))


static func is_hit(result: int) -> bool:
	return result == Result.EARLY or result == Result.ON_TIME or result == Result.LATE


static func _later(a_us: int, b_us: int) -> int:
	return a_us if a_us > b_us else b_us


static func _sooner(a_us: int, b_us: int) -> int:
	return a_us if a_us < b_us else b_us


# ---- Time and feet


func _next_milestone_us() -> int:
	return course.milestones[_next_milestone][0] if _next_milestone < course.milestones.size() else Course.FOREVER_US


func _stretch_end_us() -> int:
	return course.stretches[_stretch + 1][0] if _stretch + 1 < course.stretches.size() else Course.FOREVER_US


func _next_happening_us() -> int:
	var next_us: int = _sooner(_sooner(_stretch_end_us(), course.end_us), _next_milestone_us())
	return _sooner(next_us, _landing_us) if jumping else next_us


func _set_clock(time_us: int) -> void:
	now_us = time_us
	if time_us >= _recolor_us:
		color = _next_color


# Puts the runner on its feet, with its hands free.
func _stand_at(time_us: int) -> void:
	now_us = time_us
	status = Status.RUNNING
	color = _next_color
	acting = false
	sliding = false
	jumping = false
	_recolor_us = NEVER_US
	_pressed_us = NEVER_US
	_grip_us = NEVER_US
	_duck_us = NEVER_US
	_jump_wish_us = NEVER_US
	_hurt_us = NEVER_US
	_stretch = Course.row_at(course.stretches, now_us)
	_next_milestone = Course.row_at(course.milestones, now_us - 1)
	while _next_milestone_us() < now_us:
		_next_milestone += 1


# The piece under the runner, if it has that footing and was not called off; or -1.
func _standing_on(footing: int) -> int:
	var stretch: Array = course.stretches[_stretch]
	return stretch[2] if stretch[1] == footing and not _called_off.has(stretch[2]) else -1


func _move_feet() -> void:
	var was_airborne: bool = is_airborne()
	if _stretch_end_us() <= now_us:
		_stretch += 1
	if jumping and _landing_us <= now_us:
		jumping = false
	if is_airborne():
		_drop_slides(now_us)
		return
	var pit: int = _standing_on(Course.Footing.PIT)
	var spikes: int = _standing_on(Course.Footing.SPIKES)
	if spikes >= 0 and outcomes[spikes].result != Result.MISSED:
		_judge(spikes, Result.MISSED)
	if pit >= 0:
		_fall(pit)
	elif was_airborne:
		emit_signal("told", News.LANDED, -1)
		if now_us - _jump_wish_us <= course.early_us:
			_take_off(_jump_wish_us)


func _take_off(press_us: int) -> void:
	_leap = _standing_on(Course.Footing.BRINK)
	jumping = true
	_takeoff_us = now_us
	if _leap >= 0:
		_landing_us = course.pieces[_leap].landing_us
	else:
		_landing_us = _later(course.beats_after_us(now_us, course.jump_beats), now_us + 1)
	_jump_wish_us = NEVER_US
	emit_signal("told", News.TOOK_OFF, _leap)
	_drop_slides(now_us)
	if _leap >= 0 and _awaits(_leap):
		_judge_press(_leap, press_us)
	for i in range(Course.first_from(course.pieces, now_us), Course.first_from(course.pieces, _landing_us + 1)):
		var piece: Course.Piece = course.pieces[i]
		if piece.low and piece.open_us >= now_us and piece.close_us <= _landing_us and _awaits(i):
			_judge(i, Result.JUMPED)


# A press on the checkpoint itself is played again too, so the run resumes when its window opens.
func _resumption_us(checkpoint_us: int) -> int:
	for i in range(Course.first_from(course.pieces, checkpoint_us), course.pieces.size()):
		if course.pieces[i].control != Course.Move.NONE:
			return _sooner(checkpoint_us, course.pieces[i].open_us)
	return checkpoint_us


func _fall(gap: int) -> void:
	status = Status.FALLEN
	falls += 1
	var latest_us: int = course.pieces[gap].open_us - LEAST_RUN_UP_US
	var passed: int = Course.first_from(course.checkpoints, latest_us + 1)
	_retry_piece = course.checkpoints[passed - 1].index if passed > 0 else -1
	if passed > 0:
		retry_us = _resumption_us(course.pieces[_retry_piece].time_us)
	else:
		retry_us = _sooner(course.beats_after_us(course.pieces[gap].time_us, -course.retry_beats), latest_us)
	retry_us = _later(course.safe_start_us(retry_us), from_us)
	_release()
	_stand()
	_judge(gap, Result.MISSED)
	emit_signal("told", News.FELL, gap)


func _retry() -> void:
	_stand_at(retry_us)
	for i in range(Course.first_from(course.pieces, now_us), _touched):
		if course.pieces[i].open_us >= now_us:
			_mark(i, Result.WAITING)
	emit_signal("told", News.RETRIED, _retry_piece)


func _finish_if_over() -> void:
	if (status == Status.RUNNING and now_us >= course.end_us) or (out_of_lives and status != Status.FINISHED):
		status = Status.FINISHED
		emit_signal("told", News.FINISHED, -1)


# ---- Results


func _awaits(index: int) -> bool:
	return outcomes[index].result == Result.WAITING


func _is_hold(index: int) -> bool:
	return course.pieces[index].judging == Course.Judging.HOLD


# Replaces an outcome, and keeps the counts and the score true.
func _mark(index: int, result: int, points: int = 0) -> Outcome:
	var outcome: Outcome = Outcome.new()
	outcome.result = result
	outcome.points = points
	counts[outcomes[index].result] -= 1
	counts[result] += 1
	score += points - outcomes[index].points
	outcomes[index] = outcome
	_touched = _later(_touched, index + 1)
	if result == Result.PASSED and course.pieces[index].stops.size() > 0:
		_called_off[index] = true
	elif _called_off.has(index):
		_called_off.erase(index)
	return outcome


func _award(index: int, result: int) -> Outcome:
	var outcome: Outcome = _mark(index, result, POINTS[result] * multiple())
	if result != Result.MISSED:
		outcome.held = _is_hold(index) or course.pieces[index].judging == Course.Judging.DUCK
		combo += 1
		best_combo = _later(best_combo, combo)
		return outcome
	if lives_left > 0 and _hurt_us != now_us:
		lives_left -= 1
		out_of_lives = lives_left == 0
	_hurt_us = now_us
	combo = 0
	return outcome


func _judge(index: int, result: int, news: int = News.JUDGED) -> void:
	_award(index, result)
	emit_signal("told", news, index)


func _judge_press(index: int, press_us: int) -> void:
	var error_us: int = press_us - course.pieces[index].time_us
	var result: int = Result.ON_TIME
	if error_us < -course.on_time_us:
		result = Result.EARLY
	elif error_us > course.on_time_us:
		result = Result.LATE
	var outcome: Outcome = _award(index, result)
	outcome.pressed = true
	outcome.error_us = error_us
	emit_signal("told", News.JUDGED, index)


# ---- What each rule does as time passes


func _comes(attack: int) -> bool:
	for strike in course.pieces[attack].stops:
		if outcomes[int(strike)].result != Result.MISSED:
			return false
	return true


func _pass_milestone(index: int, phase: int) -> void:
	var judging: int = course.pieces[index].judging
	if phase == Course.Phase.ANNOUNCE:
		if _comes(index):
			emit_signal("told", News.ANNOUNCED, index)
	elif phase == Course.Phase.OPEN:
		if not _comes(index):
			_mark(index, Result.PASSED)
	elif course.pieces[index].control == Course.Move.JUMP:
		if phase == Course.Phase.UNTIL and _awaits(index):
			_judge(index, Result.MISSED if judging == Course.Judging.BOUNCE and not is_airborne() else Result.JUMPED)
	elif course.pieces[index].control != Course.Move.NONE:
		if phase == Course.Phase.MEET:
			_meet(index)
		elif phase == Course.Phase.UNTIL:
			_complete(index)
		elif _awaits(index):
			_judge(index, Result.MISSED)
	elif judging == Course.Judging.COLLECT:
		if _awaits(index):
			_collect(course.pieces[index])
	else:
		_mark(index, Result.PASSED)
		if judging != Course.Judging.NONE:
			emit_signal("told", News.REACHED, index)


# The runner is at a piece, which a hold of its colour, or a slide, that is still held takes in.
func _meet(index: int) -> void:
	var piece: Course.Piece = course.pieces[index]
	if not _awaits(index):
		return
	if piece.color == color and piece.time_us <= _grip_us:
		_judge(index, Result.ON_TIME)
		_follow_through(piece)
	elif piece.judging == Course.Judging.DUCK and piece.time_us <= _duck_us:
		_judge(index, Result.ON_TIME)
		_duck_us = _later(_duck_us, piece.until_us)


# What is held or thrown is at its until_us.
func _complete(index: int) -> void:
	var outcome: Outcome = outcomes[index]
	if outcome.pressed and course.pieces[index].judging == Course.Judging.THROW:
		emit_signal("told", News.SHOT_HIT, index)
	if outcome.held:
		outcome.held = false
		outcome.points += HOLD_KEPT_POINTS * multiple()
		score += HOLD_KEPT_POINTS * multiple()
		emit_signal("told", News.HOLD_KEPT, index)


# After a strike, the runner keeps its colour until it is through.
func _follow_through(piece: Course.Piece) -> void:
	if piece.color >= 0:
		_recolor_us = _later(_recolor_us, _later(now_us, piece.until_us) + course.color_change_us)
	if _is_hold(piece.index):
		_grip_us = _later(_grip_us, piece.until_us)
	if piece.until_us <= now_us:
		_complete(piece.index)


# A coin on the ground is lost only to a jump off the path.
func _collect(coin: Course.Piece) -> void:
	var is_spanned: bool = jumping and _takeoff_us <= coin.open_us and _landing_us >= coin.close_us
	var is_lost: bool = (not is_spanned) if coin.is_aloft else (is_spanned and _leap < 0)
	if is_lost:
		_mark(coin.index, Result.PASSED)
		return
	_mark(coin.index, Result.COLLECTED, (HIGH_COIN_POINTS if coin.high else COIN_POINTS) * multiple())
	emit_signal("told", News.COLLECTED, coin.index)


# ---- The player's moves


# The index after the last piece whose window has opened.
func _reach() -> int:
	return Course.first_from(course.pieces, now_us + course.early_us + 1)


# Pieces are met in order, so a press is for the first of its control's that waits, if its window is open.
func _find_target(control: int) -> int:
	for i in range(Course.first_from(course.pieces, now_us - course.late_us), _reach()):
		if course.pieces[i].control == control and _awaits(i):
			return i
	return -1


# A hold or slide that is caught late also takes what it has covered so far.
func _catch_up(caught: int) -> void:
	for i in range(caught + 1, Course.first_from(course.pieces, now_us + 1)):
		if course.pieces[i].control == course.pieces[caught].control:
			_meet(i)


func _act() -> void:
	if now_us < _grip_us or now_us - _pressed_us < course.press_interval_us:
		return
	acting = true
	_pressed_us = now_us
	_grip_us = NEVER_US
	var target: int = _find_target(Course.Move.ACT)
	if target < 0:
		return
	if course.pieces[target].color >= 0 and course.pieces[target].color != color:
		emit_signal("told", News.WRONG_COLOR, target)
		return
	_judge_press(target, now_us)
	_follow_through(course.pieces[target])
	if _is_hold(target):
		_grip_from = target
		_catch_up(target)


func _drop_holds() -> void:
	var was_gripping: bool = now_us < _grip_us
	_grip_us = NEVER_US
	if not was_gripping:
		return
	_recolor_us = now_us + course.color_change_us
	for i in range(_grip_from, _reach()):
		if outcomes[i].held and _is_hold(i):
			_judge(i, Result.MISSED, News.HOLD_DROPPED)


func _release() -> void:
	acting = false
	_drop_holds()


func _choose_color(wanted: int) -> void:
	if wanted != color:
		_drop_holds()
	_next_color = wanted
	if now_us >= _recolor_us:
		color = wanted


func _slide() -> void:
	sliding = true
	var target: int = _find_target(Course.Move.SLIDE)
	if target < 0:
		return
	if now_us >= _duck_us:
		_duck_from = target
	_duck_us = _later(_duck_us, course.pieces[target].until_us)
	_judge_press(target, now_us)
	_catch_up(target)


# Those that are held, and whose near edges lie before a time.
func _drop_slides(before_us: int) -> void:
	if now_us >= _duck_us:
		return
	for i in range(_duck_from, _reach()):
		if outcomes[i].held and not _is_hold(i) and course.pieces[i].close_us < before_us:
			_judge(i, Result.MISSED, News.HOLD_DROPPED)


func _stand() -> void:
	_drop_slides(Course.FOREVER_US)
	sliding = false
	_duck_us = NEVER_US
