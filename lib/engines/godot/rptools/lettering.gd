# Capitals drawn with strokes, so that they are sharp at any size and the project needs no font.

enum { LEFT, MIDDLE, RIGHT }

# Each word is a stroke: its points as pairs of digits, x from 0 to 4 and y from 0 at the top to 6.
const GLYPHS: Dictionary = {
	"A": "060110304146 0343", "B": "06003041423303 3344453606", "C": "4130100105163645", "D": "00304145360600",
	"E": "40000646 0333", "F": "400006 0333", "G": "41301001051636454323", "H": "0006 4046 0343",
	"I": "1030 2026 1636", "J": "204045361605", "K": "0006 401346 0313", "L": "000646", "M": "0600234046",
	"N": "06004640", "O": "100105163645413010", "P": "06003041423303", "Q": "100105163645413010 2446",
	"R": "06003041423303 2346", "S": "413010010213334445361605", "T": "0040 2026", "U": "000516364540",
	"V": "002640", "W": "0016233640", "X": "0046 4006", "Y": "002340 2326", "Z": "00400646",
	"0": "100105163645413010 1432", "1": "112026 1636", "2": "01103041420646", "3": "01103041423323 334445361605",
	"4": "36300444", "5": "400002324345361605", "6": "30100105163645443303", "7": "004016",
	"8": "13020110304142331304051636454433", "9": "43130201103041453616", "-": "1333", "+": "0343 2125",
	".": "2526", ",": "2517", ":": "2122 2425", "/": "3016", "!": "2023 2526", "?": "01103041422324 2526",
	"%": "4006 0011 3546", "'": "2021", "(": "30121436", ")": "10323416", "_": "0646", " ": "",
}

var _strokes: Dictionary = {}
var _font: Font  # Godot's own, for text with other letters


func _init() -> void:
	for letter in GLYPHS:
		_strokes[letter] = []
		for word in GLYPHS[letter].split(" ", false):
			var points: Array = []
			for i in range(0, word.length(), 2):
				points.append(Vector2(int(word[i]), int(word[i + 1]) - 3))
			_strokes[letter].append(points)
	var label: Label = Label.new()  # 4:
	_font = label.get_font("font")  # 4: _font = ThemeDB.fallback_font
	label.free()  # 4:


# `at` is level with the middle of the letters, which shrink if they would be wider than `room`.
func write(canvas: CanvasItem, text: String, at: Vector2, height: float, ink: Color, side: int = MIDDLE,
		room: float = 1100.0) -> void:
	var capitals: String = text.left(120).to_upper()
	for letter in capitals:
		if not _strokes.has(letter):
			var width: float = _font.get_string_size(text).x
			at += Vector2(-width * side / 2.0, 5.0)
			canvas.draw_string(_font, at, text, ink)  # 4: canvas.draw_string(_font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, 16, ink)
			return
	var units: float = 6.0 * capitals.length() - 2.0
	var unit: float = min(height / 6.0, room / max(units, 1.0))
	var pen: Vector2 = at - Vector2(units * unit * side / 2.0, 0.0)
	for letter in capitals:
		for stroke in _strokes[letter]:
			var points: Array = []
			for point in stroke:
				points.append(pen + point * unit)
			canvas.draw_polyline(points, ink, max(unit * 0.7, 1.0), true)
		pen.x += 6.0 * unit
