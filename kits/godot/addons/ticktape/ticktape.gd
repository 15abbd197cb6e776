# ticktape's kit for Godot 3. MIT licence. Add it as an autoload named Ticktape.
#
# Under ticktape it presses the game's own actions, traces what the game tells it to watch, and
# loads the scene anew for each run. Start Godot with `--fixed-fps` at the project's physics rate.
# Outside ticktape it does nothing, unless the variable TICKTAPE_RECORD names a tape to record to.
extends Node

# Between two runs, before the scene is made again. Other autoloads reset their state on it.
signal restarted

const LAST_OF_ALL := 1 << 30
const FLOAT_DIGITS := 9
const DOUBLE_DIGITS := 17
const LOGARITHM_ERROR := 1e-12
const PARTS := {
	TYPE_VECTOR2: ["x", "y"],
	TYPE_QUAT: ["x", "y", "z", "w"],
	TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_RECT2: ["position", "size"],
	TYPE_BASIS: ["x", "y", "z"],
	TYPE_TRANSFORM: ["origin", "basis"],
	TYPE_TRANSFORM2D: ["origin", "x", "y"],
}

var _jobs := OS.get_environment("TICKTAPE_JOBS")
var _runs := 0
var _tick := 0
var _physics_steps := 0  # In this frame.
var _has_ticks := false  # Whether the run has a tick for the next frame.
var _is_starting := false  # Whether tick 0 is yet to be traced.
var _scene: PackedScene
var _autoloads := []
var _input_file: File
var _trace_file: File
var _tape: File
var _header := PoolStringArray()
var _line := ""  # The input of the next tick, without its number.
var _cells := PoolStringArray()  # Of that, unless they have been pressed.
var _actions := {}  # The game's names, by ticktape's.
var _strengths := {}  # Of the actions that are pressed.
var _taps := {}  # The actions that live events have pressed since the last tick.
var _motion := Vector2()  # Of the pointer, in the next tick.
var _watches := {}  # By column and entity.
var _warnings := {}
var _unread_parameters := Array(OS.get_environment("TICKTAPE_PARAMS").split(" ", false))
var _rows := {}  # Members of a JSON object, by entity; "" is the whole tick.
var _phase := ""  # The member that names the present phase, if there is one.
var _lines := []  # The members of each row of this tick's earlier phases.


# Whether the input is ticktape's.
func is_replaying() -> bool:
	return OS.get_environment("TICKTAPE_INPUT") != ""


# Traces a property at the end of each tick, for as long as the object is there.
func watch(column: String, object: Object, property: NodePath, entity = "") -> void:
	if is_replaying():
		_watches[[column, entity]] = [_escaped(column), weakref(object), property, str(entity)]


# Gives this tick's value of a column, once. A vector or a transform makes several columns.
func trace(column: String, value, entity = "") -> void:
	if _input_file:
		var id := str(entity)
		_rows[id] = _rows.get(id, "") + _members(_escaped(column), value, DOUBLE_DIGITS)


# Starts a phase of the tick, such as a system or one random draw. What `trace` gives from now on is
# of that phase, and with "" of the whole tick again. Watches are always of the whole tick.
func phase(title: String) -> void:
	if _input_file:
		if _phase != "" and _rows.empty():
			_lines.append(_phase)
		for id in _rows:
			_lines.append(_phase + (',"entity":"%s"' % _escaped(id) if id != "" else "") + _rows[id])
		_rows.clear()
		_phase = ',"tick_phase":"%s"' % _escaped(title) if title != "" else ""


# The number that `--set NAME=X` or the replay's [params] gives.
func parameter(setting: String, otherwise: float) -> float:
	var word := setting.to_upper().replace(".", "_").replace("-", "_")
	var variable := "TICKTAPE_PARAM_" + word
	_unread_parameters.erase(word)
	return float(OS.get_environment(variable)) if OS.has_environment(variable) else otherwise


func _enter_tree() -> void:
	pause_mode = PAUSE_MODE_PROCESS
	process_priority = LAST_OF_ALL
	if is_replaying():
		OS.low_processor_usage_mode = false
		OS.vsync_enabled = false
		get_tree().connect("physics_frame", self, "_play_tick")
		_scene = load(get_tree().current_scene.filename)
		_autoloads = get_parent().get_children()
		_autoloads.erase(get_tree().current_scene)
		seed(1)
		_next_run()
	elif OS.get_environment("TICKTAPE_RECORD") != "":
		_tape = _open(OS.get_environment("TICKTAPE_RECORD"), File.WRITE)
		_tape.store_line("# rate=%d" % Engine.iterations_per_second)
		get_tree().connect("physics_frame", self, "_record_tick")


func _ready() -> void:
	set_process(is_replaying())
	set_process_input(_tape != null)


# Runs. A tick is one frame, which has one step of physics. The first run has the scene as Godot
# made it. For each other, it is made again just before the first step.


func _process(_delta: float) -> void:
	if _physics_steps != 1:
		_fail("start Godot with --fixed-fps %d" % Engine.iterations_per_second)
	_physics_steps = 0
	if _has_ticks:
		_end_tick()
		_has_ticks = _read_tick()
	if not _has_ticks:
		for word in _unread_parameters:
			printerr("ticktape: warning: the parameter %s is set, but the game never read it" % word)
		_input_file.close()
		_trace_file.close()
		_trace_file = null
		_next_run()


func _next_run() -> void:
	_runs += 1
	var job := _jobs.plus_file(str(_runs))
	if _jobs == "" and _runs == 1:
		_open_run(OS.get_environment("TICKTAPE_INPUT"), OS.get_environment("TICKTAPE_TRACE"))
	elif _jobs != "" and _await_job(job + ".csv"):
		_open_run(job + ".csv", job + ".trace")
	else:
		get_tree().quit()


func _await_job(path: String) -> bool:
	var notice_name := "hello" if _runs == 1 else "%d.done" % (_runs - 1)
	var notice := _open(_jobs.plus_file(notice_name), File.WRITE)
	if _runs == 1:
		notice.store_line("ticktape 1\nfail-on SCRIPT ERROR\nrate %d" % Engine.iterations_per_second)
	notice.close()
	while not notice.file_exists(path):
		if notice.file_exists(_jobs.plus_file("stop")):
			return false
		OS.delay_usec(100)
	return true


func _open_run(input_path: String, trace_path: String) -> void:
	_input_file = _open(input_path, File.READ)
	_trace_file = _open(trace_path if trace_path != "" else "user://trace.jsonl", File.WRITE)
	_header = _input_file.get_csv_line()
	while _header[0].begins_with("#"):
		_header = _input_file.get_csv_line()
	var rate := OS.get_environment("TICKTAPE_RATE")
	Engine.time_scale = Engine.iterations_per_second / float(rate) if rate != "" else 1.0
	_tick = 0
	_line = ""
	_motion = Vector2()
	_warnings.clear()
	_is_starting = true
	_has_ticks = _read_tick()
	if _runs > 1:
		for node in get_parent().get_children():
			if not node in _autoloads:
				node.free()


func _make_scene_again() -> void:
	var tree := get_tree()
	_press({})
	seed(1)
	tree.paused = false
	_renew_worlds(tree.root)
	phase("")
	_lines.clear()
	emit_signal("restarted")
	var scene := _scene.instance()
	tree.root.add_child(scene)
	tree.current_scene = scene


# The physics engines remember the bodies that a world has had.
static func _renew_worlds(viewport: Viewport) -> void:
	var world := World.new()
	world.fallback_environment = viewport.world.fallback_environment
	viewport.world = world
	viewport.world_2d = World2D.new()


func _open(path: String, mode: int) -> File:
	var file := File.new()
	if file.open(path, mode) != OK:
		_fail("cannot open " + path)
	return file


func _fail(message: String) -> void:
	printerr("ticktape: error: " + message)
	get_tree().quit()
	OS.exit_code = 1


# Input.


func _read_tick() -> bool:
	var line := _input_file.get_line()
	if line != "" and line.substr(line.find(",")) != _line:
		_line = line.substr(line.find(","))
		_read_cells(_line.split(","))
	return line != ""


func _read_cells(cells: PoolStringArray) -> void:
	_cells = cells
	if _header[-1] == "dt":
		# Godot reads the scale before it starts on a frame.
		Engine.time_scale = float(cells[-1]) * Engine.iterations_per_second


# Only now does a press count as new both in `_physics_process` and in `_process`.
func _play_tick() -> void:
	_physics_steps += 1
	if _is_starting:
		_is_starting = false
		if _runs > 1:
			_make_scene_again()
		_end_tick()
	if not _cells.empty():
		_press_cells()
	if _motion != Vector2():
		var event := InputEventMouseMotion.new()
		event.relative = get_viewport().get_final_transform().basis_xform(_motion)
		Input.parse_input_event(event)
	if Input.has_method("flush_buffered_events"):
		Input.call("flush_buffered_events")


func _press_cells() -> void:
	var strengths := {}
	_motion = Vector2()
	for index in range(1, _cells.size()):
		var column := _header[index]
		var cell := _cells[index]
		if column == "mouse_dx":
			_motion.x = float(cell)
		elif column == "mouse_dy":
			_motion.y = float(cell)
		elif column != "dt" and cell != "" and cell != "0" and cell != "-0":
			_add_strength(column, cell, strengths)
	_press(strengths)
	_cells = PoolStringArray()


# `p2.action.fire` is the game's `p2_fire`. An axis is the strength of the action of its name.
func _add_strength(column: String, cell: String, strengths: Dictionary) -> void:
	if not _actions.has(column):
		_actions[column] = _find_action(column)
	if _actions[column] == "":
		_fail("the game has no action for the input '%s' (%s); " % [column, cell]
			+ "play only its own actions and the pointer; --remap can make a key an action")
		return
	if float(cell) > 0:
		strengths[_actions[column]] = min(float(cell), 1.0)
	if (float(cell) < 0 or float(cell) > 1) and not _warnings.has(column):
		_warnings[column] = true
		printerr("ticktape: warning: '%s' is cut to an action's strength, from 0 to 1" % column)


func _find_action(column: String) -> String:
	var parts := Array(column.split(".", true, 2))
	var kind := parts.find("action") if parts.has("action") else parts.find("axis")
	if not kind in [0, 1]:
		return ""
	parts.remove(kind)
	var wanted := PoolStringArray(parts).join("_")
	for action in InputMap.get_actions():
		if action.to_lower().replace(".", "_") == wanted.to_lower().replace(".", "_"):
			return action
	return ""


func _press(strengths: Dictionary) -> void:
	for action in _strengths.keys() + strengths.keys():
		if strengths.get(action, 0.0) != _strengths.get(action, 0.0):
			var event := InputEventAction.new()
			event.action = action
			event.pressed = strengths.has(action)
			event.strength = strengths.get(action, 0.0)
			_strengths[action] = strengths.get(action, 0.0)
			Input.parse_input_event(event)
	_strengths = strengths


# Recording.


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_motion += event.relative
	for action in InputMap.get_actions():
		if event.is_action_pressed(action):
			_taps[action] = true


func _record_tick() -> void:
	_tick += 1
	if get_index() < get_parent().get_child_count() - 1:
		raise()  # The last node gets an event first, before the game can mark it as handled.
	for action in InputMap.get_actions():
		var strength := Input.get_action_strength(action)
		if strength >= 1 or (strength == 0 and _taps.has(action)):
			_tape.store_line("%d hold action.%s" % [_tick, action.percent_encode()])
		elif Input.is_action_pressed(action):
			_tape.store_line(
				"%d axis %s %s" % [_tick, action.percent_encode(), _decimal(strength, FLOAT_DIGITS)])
	if _motion != Vector2():
		_tape.store_line("%d move %s %s" % [
			_tick, _decimal(_motion.x, FLOAT_DIGITS), _decimal(_motion.y, FLOAT_DIGITS)])
		_motion = Vector2()
	_taps.clear()
	# The tape is whole after each tick, since a crash is what one wants to replay most. Seeking
	# also flushes it.
	var end := _tape.get_position()
	_tape.store_line("%d end" % _tick)
	_tape.seek(end)


# Tracing.


func _end_tick() -> void:
	if _phase != "":
		phase("")
	for key in _watches.keys():
		var entry: Array = _watches[key]
		var object = entry[1].get_ref()
		if object:
			var members := _members(entry[0], object.get_indexed(entry[2]), DOUBLE_DIGITS)
			_rows[entry[3]] = _rows.get(entry[3], "") + members
		else:
			_watches.erase(key)
	var start := '{"tick":' + str(_tick)
	for members in _lines:
		_trace_file.store_line(start + members + "}")
	_lines.clear()
	_trace_file.store_line(start + _rows.get("", "") + "}")
	for id in _rows:
		if id != "":
			_trace_file.store_line('%s,"entity":"%s"%s}' % [start, _escaped(id), _rows[id]])
	_rows.clear()
	_tick += 1


func _members(column: String, value, digits: int) -> String:
	var type := typeof(value)
	if type == TYPE_VECTOR3:  # Most are, so it has a short way.
		var start := ',"' + column
		return (
			start + '.x":' + _decimal(value.x, FLOAT_DIGITS)
			+ start + '.y":' + _decimal(value.y, FLOAT_DIGITS)
			+ start + '.z":' + _decimal(value.z, FLOAT_DIGITS))
	if type == TYPE_REAL:
		return ',"' + column + '":' + _decimal(value, digits)
	if type == TYPE_INT or type == TYPE_BOOL:
		return ',"' + column + '":' + str(int(value))
	if type == TYPE_STRING:
		return ',"' + column + '":"' + _escaped(value) + '"'
	if not PARTS.has(type):
		_fail("the column '%s' is no number, text, vector or transform" % column)
	var members := ""
	for part in PARTS.get(type, []):
		members += _members(column + "." + part, value[part], FLOAT_DIGITS)
	return members


static func _escaped(text: String) -> String:
	if text.replace(".", "_").is_valid_identifier():
		return text
	var escaped := ""
	for character in text:
		var is_special: bool = character < " " or character in ['"', "\\"]
		escaped += "\\u%04x" % ord(character) if is_special else character
	return escaped


# With that many significant digits, which Godot's own formatting cannot always give.
static func _decimal(value: float, digits: int) -> String:
	if value == 0:
		return "0" if atan2(value, -1) > 0 else "-0"
	var size := abs(value)
	if not size < INF:
		return "NaN" if is_nan(value) else str(value).replace("inf", "Infinity")
	# Just below a power of ten the logarithm may round up, which must not cost a digit.
	var places := digits - 1 - int(floor(log(size) / log(10) - LOGARITHM_ERROR))
	# Doubles have room to spare for the digits of a float, but not for their own.
	var text := (
		str(int(size * pow(10, places) + 0.5)) if digits == FLOAT_DIGITS
		else _exact_digits(size, places))
	var point := text.length() - places
	if point > 0 and point <= digits:
		text = text.insert(point, ".").rstrip("0").rstrip(".")
	elif point <= 0 and point > -4:
		text = "0.000".left(2 - point) + text.rstrip("0")
	else:
		text = text.insert(1, ".").rstrip("0").rstrip(".") + "e" + str(point - 1)
	return text if value > 0 else "-" + text


# `size` times 10^places, rounded. It is a whole number over 2^n, and so that times 5^n over 10^n.
static func _exact_digits(size: float, places: int) -> String:
	var bytes := StreamPeerBuffer.new()
	bytes.put_double(size)
	bytes.seek(0)
	var bits := bytes.get_64()
	var exponent := int(max(bits >> 52, 1))
	var exact := _times_power(bits - ((exponent - 1) << 52), exponent - 1075)
	var kept := exact.length() + int(min(exponent - 1075, 0)) + places
	exact += "0".repeat(DOUBLE_DIGITS + 2)
	return str(int(exact.left(kept)) + int(exact[kept] >= "5"))


# The digits of `whole` times 2^power, or for a negative power, times 5^-power.
static func _times_power(whole: int, power: int) -> String:
	var base := 1000000000
	var limbs := [whole % base, whole / base]
	var left := int(abs(power))
	while left > 0:
		var step := int(min(left, 12))
		var factor := int(round(pow(5 if power < 0 else 2, step)))
		var carry := 0
		for index in limbs.size():
			carry += limbs[index] * factor
			limbs[index] = carry % base
			carry /= base
		if carry > 0:
			limbs.append(carry)
		left -= step
	var text := ""
	for limb in limbs:
		text = str(base + limb).substr(1) + text
	return text.lstrip("0")
