# The song's time, made smooth. Godot's playback position moves in steps, and on the web it may stick for a
# while. So this runs on the computer's clock, and each fresh position only steers it. It never goes back.

const SETTLING_S: float = 0.4  # an error is worked off in about this long
const MOST_TRIM: float = 0.05  # of the rate, which cannot be seen
const LOST_S: float = 0.08  # an error this large is a drop-out of the sound, if it lasts
const LOST_READINGS: int = 3
const WAITING_RATE: float = 0.25  # while the sound catches up

var time_s: float = 0.0

var _wall_s: float = 0.0
var _position_s: float = 0.0
var _error_s: float = 0.0  # by which the sound is ahead
var _readings: int = 0
var _lost_readings: int = 0


func restart(wall_s: float, from_s: float) -> void:
	time_s = from_s
	_wall_s = wall_s
	_error_s = 0.0
	_readings = 0
	_lost_readings = 0


func read(wall_s: float) -> float:
	var elapsed_s: float = wall_s - _wall_s
	var trim: float = clamp(_error_s / SETTLING_S, -MOST_TRIM, MOST_TRIM)
	if _error_s < -LOST_S / 2.0:
		trim = WAITING_RATE - 1.0
	var step_s: float = clamp(elapsed_s * trim, -abs(_error_s), abs(_error_s))
	time_s += elapsed_s + step_s
	_error_s -= step_s
	_wall_s = wall_s
	return time_s


# The sound has been started, and reports this until it really plays.
func expect(position_s: float) -> void:
	_position_s = position_s


# After read: the player reports `position_s`, and what is heard now lies `ahead_s` after that.
func steer(position_s: float, ahead_s: float) -> void:
	if position_s == _position_s:
		return
	_position_s = position_s
	var error_s: float = position_s + ahead_s - time_s
	var is_lost: bool = abs(error_s - _error_s) > LOST_S
	_lost_readings = _lost_readings + 1 if is_lost else 0
	if is_lost and _lost_readings < LOST_READINGS:
		return
	_readings = 1 if is_lost else _readings + 1
	_lost_readings = 0
	_error_s += (error_s - _error_s) * max(1.0 / _readings, 0.1)
	if _error_s > LOST_S:
		time_s += _error_s
		_error_s = 0.0
