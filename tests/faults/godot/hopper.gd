# The game of plant_faults.py, in Godot.
extends Node

var speed := 0.0
var tick := 0
var x := 0.0
var y := 0
var rise := 0
var traces_x := true


func _ready() -> void:
	for action in ["run", "jump"]:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
	speed = Ticktape.parameter("speed", 1)


# FAULT is a name and a tick, as in "glitch 7".
func has_fault(fault: String) -> bool:
	return OS.get_environment("FAULT") == "%s %d" % [fault, tick]


func _physics_process(_delta: float) -> void:
	tick += 1
	if has_fault("quit"):
		get_tree().quit()
	x += speed if Input.is_action_pressed("run") else 0.0
	if Input.is_action_pressed("jump") and y == 0:
		rise = 2
	y += rise
	rise = rise - 1 if y > 0 else 0

	traces_x = traces_x and not has_fault("column")
	if traces_x:
		Ticktape.trace("x", NAN if has_fault("nan") else x)
	Ticktape.trace("y", y + int(has_fault("glitch")))
	Ticktape.trace("state", "lost" if has_fault("word") else "alive")
	if not has_fault("entity"):
		Ticktape.trace("size", 1, "crate")
