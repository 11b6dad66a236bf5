# As driver.c, by the GDScript rules. Course N is the folder res://N.
extends SceneTree

const Course = preload("res://rptools/course.gd")
const Run = preload("res://rptools/run.gd")

var run: Run
var trace: File = File.new()


func _init() -> void:
	var cases: File = File.new()
	var course: Course
	var folder: String = OS.get_environment("CASES")
	if cases.open(folder + "/cases.txt", File.READ) != OK or trace.open(folder + "/trace.txt", File.WRITE) != OK:
		quit()
		return
	for line in cases.get_as_text().split("\n", false):
		var words: PoolStringArray = line.split(" ")
		if words[0] == "c":
			course = Course.new()
			course.read("res://" + words[1])
			continue
		if words[0] == "s":
			run = Run.new()
			run.start(course, int(words[1]))
			run.connect("told", self, "_on_told")
		else:
			run.move(int(words[1]), int(words[2]))
		_write("s", [
			run.now_us, run.status, run.is_won(), run.color, run.acting, run.is_airborne(),
			run.sliding and not run.is_airborne(), run.score, run.combo, run.best_combo, run.falls, run.lives_left,
			run.retry_us, floor(course.x_at(Course.us_to_s(run.now_us))), floor(run.z())
		])
	trace.close()
	quit()


func _on_told(news: int, piece: int) -> void:
	var outcome: Run.Outcome = run.outcomes[piece] if piece >= 0 else Run.Outcome.new()
	_write("n", [run.now_us, news, piece, outcome.result, outcome.pressed, outcome.held, outcome.error_us, outcome.points])


func _write(line: String, values: Array) -> void:
	for value in values:
		line += " %d" % int(value)
	trace.store_line(line)
