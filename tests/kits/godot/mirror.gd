# What conformance.py asks of each kit's mirror, in Godot. The script is valid in both versions.
extends Node

const ODD := 'a #b,"c'

var tick := 0
var jumps := 0
var dx := 0.0
var shots := 0
var dice := randi()


func _ready() -> void:
	for action in ["Jump", "p2_fire", "stick", ODD]:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
	if Ticktape.has_method("offer_control"):
		Ticktape.offer_control("axis.stick", 0, 0.75)
	var words := OS.get_environment("MIRROR_BITS").split(" ", false)
	for index in words.size():
		var bytes := StreamPeerBuffer.new()
		bytes.put_64(int(words[index]))
		bytes.seek(0)
		Ticktape.trace("double", bytes.get_double(), index)
		bytes.seek(0)
		Ticktape.trace("single", Vector2(bytes.get_float(), 0), index)
		Ticktape.trace("bits", int(words[index]), index)
	Ticktape.trace("text", '"\\\té')
	if not Engine.has_meta("gain") or not OS.has_environment("MIRROR_KEEPS"):
		Engine.set_meta("gain", Ticktape.parameter("look.gain", 1))
	Ticktape.trace("gain", Engine.get_meta("gain"))
	Ticktape.trace("dice", dice)
	Ticktape.trace("level", Ticktape.parameter("level", "first"))
	Ticktape.trace("nothing", null)
	Ticktape.watch("watched", self, Ticktape.parameter("watch", "name"))
	if not Ticktape.is_replaying():
		play_live(1)


func _input(event: InputEvent) -> void:
	shots += int(event.is_action_pressed("p2_fire"))
	if event is InputEventMouseMotion:
		dx += event.relative.x


func _physics_process(delta: float) -> void:
	tick += 1
	jumps += int(Input.is_action_pressed("Jump"))
	Ticktape.trace("jump", Input.is_action_pressed("Jump"))
	Ticktape.trace("jumps", jumps)
	Ticktape.trace("fire", Input.is_action_pressed("p2_fire"))
	Ticktape.trace("shots", shots)
	Ticktape.trace("odd", Input.is_action_pressed(ODD))
	Ticktape.trace("stick", Input.get_action_strength("stick"))
	Ticktape.trace("dx", dx)
	Ticktape.trace("dt", delta)
	Ticktape.trace("drift", OS.has_environment("MIRROR_DRIFTS") and Ticktape.is_replaying() and tick >= 4)
	if Ticktape.parameter("news", 0) != 0:
		Ticktape.trace("new_in_physics", Input.is_action_just_pressed("Jump"))
	dx = 0
	if jumps == Ticktape.parameter("last_jump", -1):
		Ticktape.end_run()
		if OS.has_environment("MIRROR_EXITS"):
			get_tree().quit()
	if Ticktape.parameter("phases", 0) != 0:
		Ticktape.phase("wind")
		Ticktape.trace("v", 1)
		Ticktape.phase("draw")
		Ticktape.phase("draw")
		Ticktape.phase("collide")
		Ticktape.trace("v", 2, "a")
		Ticktape.phase("")


func _process(_delta: float) -> void:
	if Ticktape.parameter("news", 0) != 0:
		Ticktape.trace("new_in_process", Input.is_action_just_pressed("Jump"))
	if not Ticktape.is_replaying():
		play_live(tick + 1)


func play_live(next: int) -> void:
	if next > 6:
		get_tree().quit()
	for entry in [["Jump", float(next in [2, 3])], [ODD, float(next == 1)], ["stick", 0.625 * int(next == 4)]]:
		if entry[1] > 0:
			Input.action_press(entry[0], entry[1])
		else:
			Input.action_release(entry[0])
	for is_down in [true, false] if next == 5 else []:
		var tap := InputEventAction.new()
		tap.action = "p2_fire"
		tap.pressed = is_down
		Input.parse_input_event(tap)
	if next == 4:
		var motion := InputEventMouseMotion.new()
		motion.relative.x = -1.5
		Input.parse_input_event(motion)
