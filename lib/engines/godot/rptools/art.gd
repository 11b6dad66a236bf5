# The pictures of the runner, the boss and each kind of piece. They are drawn on `canvas` in game units, Y down.

const COLORS: Array = [Color("ff5a5f"), Color("4da3ff"), Color("3fe08a"), Color("2a2640")]
const EDGES: Array = [Color("ffc2c0"), Color("c4e2ff"), Color("c6ffdf"), Color("e4e0f5")]
const WHITE: Color = Color("f6f3ff")
const DARK: Color = Color("17122b")
const STEEL: Color = Color("564d80")
const GOLD: Color = Color("ffd23f")
const ORANGE: Color = Color("ff9a3d")
const VIOLET: Color = Color("c58bff")
const PINK: Color = Color("ff6fb8")
const MINT: Color = Color("7cf2c0")

var canvas: CanvasItem
var time_s: float = 0.0
var beat: float = 0.0
var pulse: float = 0.0  # 1 on a beat, and fading until the next


static func faded(ink: Color, opacity: float) -> Color:
	return Color(ink.r, ink.g, ink.b, ink.a * opacity)


static func regular(center: Vector2, radius: float, sides: int, turn: float = 0.0) -> Array:
	var points: Array = []
	for i in range(sides):
		points.append(center + Vector2(0.0, -radius).rotated(turn + TAU * i / sides))
	return points


# With its corners cut off.
static func tile(box: Rect2, cut: float) -> Array:
	var a: Vector2 = box.position
	var b: Vector2 = box.end
	return [
		Vector2(a.x + cut, a.y), Vector2(b.x - cut, a.y), Vector2(b.x, a.y + cut), Vector2(b.x, b.y - cut),
		Vector2(b.x - cut, b.y), Vector2(a.x + cut, b.y), Vector2(a.x, b.y - cut), Vector2(a.x, a.y + cut)
	]


func shape(points: Array, fill: Color, edge: Color, width: float = 2.0) -> void:
	canvas.draw_colored_polygon(points, fill)
	canvas.draw_polyline(points + [points[0], points[1]], edge, width, true)


func gradient(box: Rect2, top: Color, bottom: Color) -> void:
	var corners: Array = [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]
	canvas.draw_primitive(corners, [top, top, bottom, bottom], [])


func glow(center: Vector2, radius: float, ink: Color) -> void:
	var rim: Array = regular(center, radius, 16)
	for i in range(16):
		canvas.draw_primitive([center, rim[i], rim[(i + 1) % 16]], [ink, faded(ink, 0.0), faded(ink, 0.0)], [])


func disc(center: Vector2, radius: float, ink: Color) -> void:
	shape(regular(center, radius, 20), ink, ink, 1.0)


func limb(points: Array, ink: Color, width: float) -> void:
	for i in range(points.size()):
		canvas.draw_circle(points[i], width / 2.0, ink)
		if i > 0:
			canvas.draw_polyline([points[i - 1], points[i]], ink, width, true)


# Each colour has a shape too: a circle, a square, a triangle and a diamond.
func emblem(center: Vector2, radius: float, color: int, ink: Color) -> void:
	var size: float = radius * [1.0, 1.25, 1.3, 1.2][color]
	shape(regular(center, size, [20, 4, 3, 4][color], PI / 4.0 if color == 1 else 0.0), ink, ink, 1.0)


func chevrons(foot: Vector2, ink: Color, direction: float = -1.0) -> void:
	for i in range(3):
		var rise: float = fposmod(beat + i / 3.0, 1.0)
		var tip: Vector2 = foot + Vector2(0.0, -45.0 + direction * (rise - 0.5) * 54.0)
		var back: float = -direction * 11.0
		canvas.draw_polyline([tip + Vector2(-14.0, back), tip, tip + Vector2(14.0, back)], faded(ink, sin(PI * rise)),
				4.0, true)


func block(box: Rect2, color: int, is_low: bool, opacity: float) -> void:
	var center: Vector2 = box.position + box.size / 2.0
	var light: Color = EDGES[color] if color == 3 else COLORS[color]
	if not is_low:
		gradient(Rect2(center.x - 5.0, box.position.y - 260.0, 10.0, 260.0), faded(light, 0.0),
				faded(light, 0.5 * opacity))
	glow(center, 75.0 + 14.0 * pulse, faded(light, 0.45 * opacity))
	shape(tile(box, 9.0), faded(COLORS[color], opacity), faded(EDGES[color], opacity), 3.0)
	gradient(box.grow(-6.0), Color(1.0, 1.0, 1.0, 0.25 * opacity), Color(0.0, 0.0, 0.1, 0.25 * opacity))
	emblem(center, 11.0 + 2.0 * pulse, color, faded(WHITE, opacity))


# A hold's ribbon, along the points of the runner's way.
func ribbon(points: Array, color: int, is_held: bool, opacity: float) -> void:
	var light: Color = EDGES[color] if color == 3 else COLORS[color]
	canvas.draw_polyline(points, faded(light, (0.5 if is_held else 0.25) * opacity), 52.0, true)
	canvas.draw_polyline(points, faded(COLORS[color], opacity), 20.0, true)
	canvas.draw_polyline(points, faded(EDGES[color], opacity), 8.0 if is_held else 3.0, true)
	disc(points.back(), 19.0, faded(COLORS[color], opacity))
	emblem(points.back(), 9.0, color, faded(WHITE, opacity))


func pad(foot: Vector2) -> void:
	gradient(Rect2(foot.x - 28.0, foot.y - 130.0, 56.0, 125.0), faded(VIOLET, 0.0), faded(VIOLET, 0.55))
	shape([foot + Vector2(-40, 0), foot + Vector2(-30, -12), foot + Vector2(30, -12), foot + Vector2(40, 0)], VIOLET,
			WHITE)
	chevrons(foot + Vector2(0.0, -14.0), WHITE)


func spring(foot: Vector2, stretch: float) -> void:
	var height: float = 20.0 + 34.0 * stretch + 3.0 * pulse
	var coil: Array = []
	for i in range(7):
		coil.append(foot + Vector2(0.0 if i % 6 == 0 else (18.0 if i % 2 == 0 else -18.0), -height * i / 6.0))
	canvas.draw_polyline(coil, WHITE, 3.0, true)
	shape(tile(Rect2(foot.x - 34.0, foot.y - height - 10.0, 68.0, 10.0), 3.0), MINT, WHITE)
	chevrons(foot + Vector2(0.0, -height - 10.0), MINT)


func spikes(box: Rect2) -> void:
	var count: int = int(clamp(box.size.x / 26.0, 1.0, 80.0))
	var width: float = max(box.size.x / count, 8.0)
	gradient(box, faded(COLORS[0], 0.0), faded(COLORS[0], 0.5))
	for i in range(count):
		var foot: Vector2 = Vector2(box.position.x + i * width, box.end.y)
		var tip: Vector2 = foot + Vector2(width / 2.0, -box.size.y * (1.0 if i % 2 == 0 else 0.8))
		shape([foot, tip, foot + Vector2(width, 0.0)], WHITE, COLORS[0])


# What hangs over a slide.
func barrier(box: Rect2, opacity: float) -> void:
	box.size.x = max(box.size.x, 24.0)
	for x in [box.position.x + 8.0, box.end.x - 8.0]:
		gradient(Rect2(x - 2.0, box.position.y - 300.0, 4.0, 300.0), faded(STEEL, 0.0), faded(STEEL, opacity))
	shape(tile(box, 8.0), faded(Color("33285c"), opacity), faded(VIOLET, opacity), 3.0)
	var count: int = int(clamp(box.size.x / 34.0, 1.0, 80.0))
	for i in range(count):
		var middle: Vector2 = Vector2(box.position.x + box.size.x * (i + 0.5) / count, box.end.y - 20.0)
		shape(regular(middle, 11.0, 3, PI), faded(GOLD, opacity), faded(GOLD, opacity), 1.0)
		canvas.draw_line(middle + Vector2(0.0, -26.0), Vector2(middle.x, box.position.y + 18.0),
				faded(STEEL, opacity), 6.0)


func enemy(box: Rect2, is_flat: bool) -> void:
	var foot: Vector2 = Vector2(box.position.x + box.size.x / 2.0, box.end.y)
	var size: Vector2 = box.size * (Vector2(0.7, 0.3) if is_flat else Vector2(0.5 + 0.06 * pulse, 1.0 - 0.12 * pulse))
	var dome: Array = []
	for i in range(13):
		dome.append(foot + Vector2(-cos(PI * i / 12.0), -pow(abs(sin(PI * i / 12.0)), 0.7)) * size)
	glow(foot + Vector2(0.0, -18.0), 58.0, faded(PINK, 0.35))
	shape(dome, PINK, Color("ffd1e8"))
	for side in [-0.5, 0.15]:
		var eye: Vector2 = foot + Vector2(side, -0.52) * size
		if not is_flat:
			disc(eye, 7.0, WHITE)
			disc(eye + Vector2(-2.5, 1.0), 3.2, DARK)
		var slant: float = 3.0 if side < 0.0 else -3.0
		canvas.draw_line(eye + Vector2(-8.0, -8.0 - slant), eye + Vector2(8.0, -8.0 + slant), DARK, 3.0)


func coin(center: Vector2, is_high: bool) -> void:
	var radius: float = 19.0 if is_high else 14.0
	var turn: float = 0.25 + 0.75 * abs(cos(PI * beat / 2.0))
	glow(center, radius * 2.6, faded(GOLD, 0.4))
	for ring in [[radius, GOLD], [radius * 0.58, ORANGE]]:
		var points: Array = []
		for point in regular(Vector2(), ring[0], 16):
			points.append(center + Vector2(point.x * turn, point.y))
		shape(points, ring[1], Color("fff3b8"), 1.5)


func dart(center: Vector2, angle: float) -> void:
	var points: Array = []
	for point in [Vector2(24, 0), Vector2(-16, -14), Vector2(-7, 0), Vector2(-16, 14)]:
		points.append(center + point.rotated(angle))
	glow(center, 52.0, faded(ORANGE, 0.55))
	shape(points, ORANGE, WHITE)


func target(center: Vector2) -> void:
	disc(center, 24.0, faded(DARK, 0.6))
	canvas.draw_arc(center, 24.0, 0.0, TAU, 24, ORANGE, 3.0, true)
	disc(center, 7.0 + 3.0 * pulse, ORANGE)
	for i in range(4):
		var way: Vector2 = Vector2(1.0, 0.0).rotated(time_s + i * PI / 2.0)
		canvas.draw_line(center + way * 16.0, center + way * 33.0, WHITE, 2.5, true)


func flag(foot: Vector2, is_reached: bool) -> void:
	var ink: Color = MINT if is_reached else Color("9a90c8")
	limb([foot, foot + Vector2(0.0, -190.0)], WHITE, 4.0)
	var upper: Array = []
	var lower: Array = []
	for i in range(7):
		var wave: Vector2 = foot + Vector2(2.0 + i * 11.0, -162.0 + sin(time_s * 7.0 - i * 0.8) * i * 1.1)
		upper.append(wave + Vector2(0.0, -24.0 + i * 3.4))
		lower.push_front(wave + Vector2(0.0, 24.0 - i * 3.4))
	shape(upper + lower, ink, WHITE, 1.5)


func lamp(foot: Vector2) -> void:
	var bulb: Vector2 = foot + Vector2(24.0, -138.0)
	var light: Color = faded(GOLD, 0.28 + 0.1 * pulse)
	canvas.draw_primitive([bulb, foot + Vector2(84.0, 0.0), foot + Vector2(-36.0, 0.0)],
			[light, faded(light, 0.1), faded(light, 0.1)], [])
	limb([foot, foot + Vector2(0.0, -140.0), foot + Vector2(10.0, -150.0), bulb + Vector2(0.0, -8.0)], STEEL, 5.0)
	glow(bulb, 40.0, light)
	disc(bulb, 7.0, Color("fff3b8"))


# It sheds its four arms as `health` goes from 1 to 0.
func boss(center: Vector2, health: float, flash: float) -> void:
	var armour: Color = Color("4a3a7a").lightened(0.8 * flash)
	glow(center, 210.0, faded(PINK, 0.3 + 0.1 * pulse))
	for i in range(4):
		var side: Vector2 = Vector2(-1.0 if i % 2 == 0 else 1.0, 1.0)
		var sway: float = sin(PI * beat + i) * 12.0
		var shoulder: Vector2 = center + Vector2(62.0, -22.0 if i < 2 else 30.0) * side
		var elbow: Vector2 = shoulder + (Vector2(58.0, -34.0 + sway) if i < 2 else Vector2(34.0, 34.0 + sway)) * side
		var hand: Vector2 = elbow + Vector2(20.0 if i < 2 else -8.0, 54.0) * side
		if health > (i + 1) / 5.0:
			limb([shoulder, elbow, hand], DARK, 20.0)
			limb([shoulder, elbow, hand], armour.lightened(0.2), 13.0)
			disc(elbow, 9.0, PINK)
			shape(regular(hand + Vector2(0.0, 8.0), 20.0, 3, PI), WHITE, PINK)
		else:
			glow(shoulder + Vector2(12.0, 0.0) * side, 26.0 + 8.0 * sin(time_s * 31.0 + i), ORANGE)
	for side in [-1.0, 1.0]:
		shape([center + Vector2(26 * side, -62), center + Vector2(66 * side, -118), center + Vector2(58 * side, -44)],
				WHITE, PINK)
	shape(regular(center, 78.0, 8, PI / 8.0), armour, PINK, 4.0)
	shape(regular(center, 58.0, 8, PI / 8.0), armour.darkened(0.35), armour.lightened(0.25))
	disc(center + Vector2(-6.0, -6.0), 30.0, WHITE)
	disc(center + Vector2(-15.0, -2.0), 16.0 + 3.0 * pulse, COLORS[0])
	disc(center + Vector2(-18.0, -1.0), 7.0, DARK)
	limb([center + Vector2(-40.0, -22.0), center + Vector2(28.0, -40.0)], DARK, 13.0)
	for i in range(5):
		shape(regular(center + Vector2(-28.0 + i * 13.0, 38.0), 7.0, 3, PI), WHITE, WHITE, 1.0)


# The front of the runner is at `foot`. It takes a step on each half beat.
func runner(foot: Vector2, color: int, is_airborne: bool, is_sliding: bool, is_acting: bool) -> void:
	var light: Color = EDGES[color] if color == 3 else COLORS[color]
	var stride: float = TAU * beat
	var hip: Vector2 = foot + (Vector2(-28.0, -10.0) if is_sliding else Vector2(-24.0, -32.0 - 3.0 * abs(cos(stride))))
	var neck: Vector2 = hip + (Vector2(-24.0, -11.0) if is_sliding else Vector2(7.0, -25.0))
	var head: Vector2 = neck + (Vector2(-8.0, -9.0) if is_sliding else Vector2(4.0, -14.0))
	glow(neck, 95.0 if is_acting else 62.0, faded(light, 0.7 if is_acting else 0.35))
	var scarf: Array = []
	for i in range(7):
		scarf.append(neck + Vector2(-i * 9.0, -2.0 + sin(time_s * 18.0 - i) * i * 0.9))
	canvas.draw_polyline(scarf, light, 6.0, true)
	for side in [-1.0, 1.0]:
		var ink: Color = WHITE if side > 0.0 else Color("a79fd0")
		var swing: float = sin(stride) * side
		var thigh: float = 1.35 if is_sliding else (0.45 + 0.75 * side if is_airborne else 0.25 + 0.85 * swing)
		var bend: float = 0.1 * side if is_sliding else (1.3 if is_airborne else 0.75 + 0.7 * cos(stride) * side)
		var knee: Vector2 = hip + Vector2(sin(thigh), cos(thigh)) * 17.0
		var ankle: Vector2 = knee + Vector2(sin(thigh - bend), cos(thigh - bend)) * 16.0
		limb([hip, knee, ankle], ink, 7.0)
		limb([ankle, ankle + Vector2(6.0, 0.0)], light, 7.0)
		if side > 0.0:
			limb([hip, neck], EDGES[color], 20.0)
			limb([hip, neck], COLORS[color], 16.0)
			emblem((hip + neck) / 2.0, 4.5, color, WHITE)
		var arm: float = 1.5 if is_acting and side > 0.0 else -0.3 - 0.9 * swing
		var elbow: Vector2 = neck + Vector2(sin(arm), cos(arm)) * 13.0
		limb([neck, elbow, elbow + (Vector2(14.0, 0.0) if is_acting else Vector2(sin(arm + 1.6),
				cos(arm + 1.6)) * 12.0)], ink, 5.5)
	disc(head, 13.0, WHITE)
	limb([head + Vector2(1.0, -1.0), head + Vector2(9.0, -1.0)], DARK, 10.0)
	limb([head + Vector2(5.0, -1.0), head + Vector2(9.0, -1.0)], light, 3.5)
