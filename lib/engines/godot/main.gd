# This file is yours: rp-export wrote it once, and leaves it alone. rptools/game.gd lists the signals.
extends Node

const Course = preload("res://rptools/course.gd")


func _ready() -> void:
	$Game.connect("reached", self, "_on_reached")  # 4: $Game.reached.connect(_on_reached)
	$Game.connect("finished", self, "_on_finished")  # 4: $Game.finished.connect(_on_finished)


func _on_reached(piece: Course.Piece) -> void:
	if piece.kind == "cue":
		print("cue ", piece.id, ": ", piece.properties)


func _on_finished(is_won: bool) -> void:
	print("won" if is_won else "lost", " with ", $Game.run.score, " points")
