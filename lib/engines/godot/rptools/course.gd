# A level as rp-export has laid it out: pieces with their windows and places, and the ground under them.
# X runs along the level and Z is up. The rules count whole microseconds, so no result depends on rounding.

enum Judging { STRIKE, HOLD, THROW, LEAP, SPRING, HURDLE, BOUNCE, DUCK, COLLECT, LAUNCH, ARRIVAL, NONE }
enum Footing { GROUND, BRINK, PIT, SPIKES, CARRIED }
enum Phase { MEET, UNTIL, CLOSED, ANNOUNCE, OPEN }
enum Move { RED, BLUE, GREEN, BLACK, JUMP, ACT, RELEASE, RETRY, SLIDE, STAND, NONE }

const FOREVER_US: int = 1 << 61
const LEAP_RUN_UP_US: int = 500000
const SAME: float = 6e-7  # beats or seconds


# An event of the level.
class Piece:
	var index: int = 0
	var id: String = ""
	var type: String = ""  # which may be one of your own
	var kind: String = ""  # the built-in type that it plays as
	var label: String = ""
	var properties: Dictionary = {}  # all its members; a nested one has a path for a name: "props.size"
	var judging: int = 0
	var control: int = 0  # the Move that plays it
	var color: int = -1  # a Move from RED to BLACK, if it has one
	var low: bool = false
	var high: bool = false
	var target: String = ""  # the id of the boss that it strikes
	var by: String = ""  # the id of the boss whose attack it is
	var sound: int = -1

	var time_us: int = 0
	var open_us: int = 0  # the window, both ends included
	var close_us: int = 0
	var until_us: int = 0  # when a hold may be let go, the far edge is reached or a shot hits
	var landing_us: int = 0
	var reach_us: int = 0  # the latest until_us of this leap and those before it
	var announce_us: int = 0
	var stops: Array = []  # the indices of the strikes that would call this attack off
	var is_aloft: bool = false

	var time_s: float = 0.0
	var end_s: float = 0.0
	var x: float = 0.0
	var z: float = 0.0
	var end_z: float = 0.0
	var velocity: float = 0.0
	var arc: float = 0.0  # how high its flight goes, in the rules' jump_height
	var left: float = 0.0  # its box
	var right: float = 0.0
	var bottom: float = 0.0
	var top: float = 0.0


class Segment:
	var beat: float = 0.0
	var time_s: float = 0.0
	var bpm: float = 0.0
	var delay_s: float = 0.0
	var stop_s: float = 0.0
	var warp_end_beat: float = 0.0


var title: String = ""
var fingerprint: String = ""  # names what is played, for replays to quote
var properties: Dictionary = {}
var start_us: int = 0
var end_us: int = 0
var coins: int = 0

var early_us: int = 0
var late_us: int = 0
var on_time_us: int = 0
var press_interval_us: int = 0
var color_change_us: int = 0
var lives: int = 0
var jump_height: float = 0.0
var jump_beats: float = 0.0
var retry_beats: float = 0.0
var pass_mark: float = 0.0

# Pieces, in order of time.
var pieces: Array = []
var leaps: Array = []
var arcs: Array = []  # the leaps that a run with no miss takes
var rises: Array = []  # the pads and leaps that lead to new ground
var checkpoints: Array = []

# Rows of numbers, in order of their first.
var stretches: Array = []  # start_us, Footing, piece
var milestones: Array = []  # time_us, piece, Phase
var slabs: Array = []  # left, right, z
var legs: Array = []  # time_s, x, speed
var solution: Array = []  # time_us, Move: a run that misses nothing; empty if there is none

var _segments: Array = []
var _segment_beats: Array = []
var _segment_times_s: Array = []


# `folder` is one that rp-export wrote, such as res://level.
func read(folder: String) -> void:
	var text: String = Marshalls.base64_to_utf8(load(folder + "/course.gd").DATA)
	var data: Dictionary = parse_json(text)  # 4: var data: Dictionary = JSON.parse_string(text)
	_fill(self, data["course"])
	for members in data["pieces"]:
		var piece: Piece = Piece.new()
		_fill(piece, members)
		pieces.append(piece)
	for list in data["lists"]:
		for index in data["lists"][list]:
			get(list).append(pieces[int(index)])
	for rows in [stretches, milestones, solution]:
		for row in rows:
			for i in range(row.size()):
				row[i] = int(row[i])
	_read_exact(Marshalls.base64_to_raw(data["exact"]))


static func us_from_s(seconds: float) -> int:
	var whole: float = floor(seconds * 1000000.0)
	var part: float = seconds * 1000000.0 - whole
	return int(whole) + (1 if part > 0.5 or (part == 0.5 and int(whole) % 2 != 0) else 0)


# In Godot 3, float(), min() and max() keep only seven digits, so the rules do without them.
static func us_to_s(time_us: int) -> float:
	return time_us / 1000000.0


# The index of the first of `list` at or after a time.
static func first_from(list: Array, time_us: int) -> int:
	var low: int = 0
	var high: int = list.size()
	while low < high:
		var middle: int = (low + high) >> 1
		if list[middle].time_us < time_us:
			low = middle + 1
		else:
			high = middle
	return low


# The index of the last row that starts at or before a value, whole or not; or else 0.
static func row_at(rows: Array, value) -> int:
	var low: int = 0
	var high: int = rows.size()
	while high - low > 1:
		var middle: int = (low + high) >> 1
		if rows[middle][0] <= value:
			low = middle
		else:
			high = middle
	return low


func beat_at(time_s: float) -> float:
	if _segments.size() == 0:
		return time_s * 2.0
	var segment: Segment = _segments[row_at(_segment_times_s, time_s + SAME)]
	if time_s < segment.time_s - SAME:
		return segment.beat + (time_s - segment.time_s) * segment.bpm / 60.0
	var running_s: float = time_s - (segment.time_s + segment.delay_s + segment.stop_s)
	if running_s < -SAME:
		return segment.beat
	return segment.warp_end_beat + (running_s if running_s > SAME else 0.0) * segment.bpm / 60.0


func time_of_beat_s(beat: float) -> float:
	if _segments.size() == 0:
		return beat / 2.0
	var segment: Segment = _segments[row_at(_segment_beats, beat + SAME)]
	if beat < segment.beat - SAME:
		return segment.time_s + (beat - segment.beat) * 60.0 / segment.bpm
	if beat <= segment.beat + SAME:
		return segment.time_s + segment.delay_s
	var beats: float = beat - segment.warp_end_beat if beat > segment.warp_end_beat else 0.0
	return segment.time_s + segment.delay_s + segment.stop_s + beats * 60.0 / segment.bpm


func beats_after_us(time_us: int, beats: float) -> int:
	return us_from_s(time_of_beat_s(beat_at(us_to_s(time_us)) + beats))


func speed_at(time_s: float) -> float:
	return legs[row_at(legs, time_s)][2]


func x_at(time_s: float) -> float:
	var leg: Array = legs[row_at(legs, time_s)]
	return leg[1] + leg[2] * (time_s - leg[0])


# Where a run that is asked to start at a time does: then, or earlier if that is at a leap.
func safe_start_us(time_us: int) -> int:
	var from_us: int = start_us if time_us < start_us else (end_us if time_us > end_us else time_us)
	var opened: int = first_from(leaps, from_us + early_us + 1)
	while opened > 0 and leaps[opened - 1].reach_us > from_us:
		opened -= 1
		if leaps[opened].open_us < from_us and from_us < leaps[opened].until_us:
			from_us = leaps[opened].open_us - LEAP_RUN_UP_US
	return from_us


# The height of the ground with no steps: it follows a pad's curve, and slopes under a leap.
func floor_z(time_us: int) -> float:
	var begun: int = first_from(rises, time_us + 1)
	if begun == 0:
		return 0.0
	var rise: Piece = rises[begun - 1]
	var step: float = rise.end_z - rise.z
	var u: float = _progress(rise.time_us, rise.until_us, time_us)
	var arch: float = abs(step) / 2.0 + rise.arc * jump_height
	if rise.control == Move.JUMP:
		u = _progress(rise.close_us, rise.landing_us if rise.judging == Judging.BOUNCE else rise.until_us, time_us)
		arch = 0.0
	return rise.z + step * u * u * (3.0 - 2.0 * u) + arch * 4.0 * u * (1.0 - u)


# The height of a runner on foot, who hops onto an enemy as its window opens, unless it was called off.
func foot_z(time_us: int, called_off: Dictionary) -> float:
	var stretch: Array = stretches[row_at(stretches, time_us)]
	var z: float = floor_z(time_us)
	if stretch[1] != Footing.BRINK or pieces[stretch[2]].judging != Judging.BOUNCE or called_off.has(stretch[2]):
		return z
	var enemy: Piece = pieces[stretch[2]]
	var u: float = _progress(enemy.open_us, enemy.time_us, time_us)
	return z + (enemy.top - enemy.bottom) * u * (2.0 - u)


func jump_z(arc: float, takeoff_us: int, landing_us: int, time_us: int, called_off: Dictionary) -> float:
	var u: float = _progress(takeoff_us, landing_us, time_us)
	var from_z: float = foot_z(takeoff_us, called_off)
	var step: float = foot_z(landing_us, called_off) - from_z
	return max(from_z + step * u + (arc * jump_height + abs(step) / 3.0) * 4.0 * u * (1.0 - u), floor_z(time_us))


# The height of a runner who takes every leap on time.
func path_z(time_us: int) -> float:
	var begun: int = first_from(arcs, time_us + 1)
	if begun == 0 or time_us >= arcs[begun - 1].landing_us:
		return floor_z(time_us)
	var leap: Piece = arcs[begun - 1]
	return jump_z(leap.arc, leap.time_us, leap.landing_us, time_us, {})


static func _progress(from_us: int, to_us: int, time_us: int) -> float:
	return clamp(float(time_us - from_us) / float(to_us - from_us), 0.0, 1.0) if to_us > from_us else 1.0


# JSON has only one sort of number.
static func _fill(object: Object, members: Dictionary) -> void:
	for key in members:
		if typeof(object.get(key)) == TYPE_INT:
			object.set(key, int(members[key]))
		else:
			object.set(key, members[key])


# The numbers that results depend on come as bits, since Godot's decimals may be out in the last place.
func _read_exact(bytes: PoolByteArray) -> void:  # 4: func _read_exact(bytes: PackedByteArray) -> void:
	var stream: StreamPeerBuffer = StreamPeerBuffer.new()
	stream.data_array = bytes
	jump_beats = stream.get_double()
	retry_beats = stream.get_double()
	pass_mark = stream.get_double()
	while stream.get_available_bytes() > 0:
		var segment: Segment = Segment.new()
		for key in ["beat", "time_s", "bpm", "delay_s", "stop_s", "warp_end_beat"]:
			segment.set(key, stream.get_double())
		_segments.append(segment)
		_segment_beats.append([segment.beat])
		_segment_times_s.append([segment.time_s])
