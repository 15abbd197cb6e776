# ticktape's kit for Godot 3. MIT licence. Add it as an autoload named Ticktape.
#
# Under ticktape it presses the game's own actions, traces what the game tells it to watch, and
# loads the scene anew for each run. Start Godot with `--fixed-fps` at the project's physics rate.
# Outside ticktape it does nothing, unless the variable TICKTAPE_RECORD names a tape to record to.
extends Node

# Before the scene of a run is made. Other autoloads reset their state on it.
signal run_started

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
var _scene: PackedScene
var _input_file: File
var _trace_file: File
var _tape: File
var _header := PoolStringArray()
var _line := ""  # The input of the next tick, without its number.
var _actions := {}  # The game's names, by ticktape's.
var _strengths := {}  # Of the actions that are pressed.
var _strengths_due := {}  # In the next tick.
var _motion := Vector2()  # Of the pointer, in the next tick.
var _watches := []
var _rows := {}  # Members of a JSON object, by entity; "" is the whole tick.


# Whether the input is ticktape's.
func is_replaying() -> bool:
	return OS.has_environment("TICKTAPE_INPUT")


# Traces a property at the end of each tick, for as long as the object is there.
func watch(column: String, object: Object, property: NodePath, entity = "") -> void:
	if _trace_file:
		_watches.append([_escaped(column), weakref(object), property, str(entity)])


# Gives this tick's value of a column, once. A vector or a transform makes several columns.
func trace(column: String, value, entity = "") -> void:
	if _trace_file:
		var id := str(entity)
		_rows[id] = _rows.get(id, "") + _members(_escaped(column), value, DOUBLE_DIGITS)


# The number that `--set NAME=X` or the replay's [params] gives.
func parameter(setting: String, otherwise: float) -> float:
	var variable := "TICKTAPE_PARAM_" + setting.to_upper().replace(".", "_").replace("-", "_")
	return float(OS.get_environment(variable)) if OS.has_environment(variable) else otherwise


func _ready() -> void:
	var records := OS.has_environment("TICKTAPE_RECORD") and not is_replaying()
	pause_mode = PAUSE_MODE_PROCESS
	process_priority = LAST_OF_ALL
	set_process(is_replaying())
	set_process_input(records)
	if records:
		_tape = _open(OS.get_environment("TICKTAPE_RECORD"), File.WRITE)
		_tape.store_line("# rate=%d" % Engine.iterations_per_second)
		get_tree().connect("physics_frame", self, "_record_tick")
	elif is_replaying():
		OS.low_processor_usage_mode = false
		OS.vsync_enabled = false
		get_tree().connect("physics_frame", self, "_play_tick")


# Runs. A tick is one frame, which has one step of physics.


func _process(_delta: float) -> void:
	if _runs > 0:
		if _physics_steps != 1:
			_fail("start Godot with --fixed-fps %d" % Engine.iterations_per_second)
		_end_tick()
	while not _read_tick():
		if not _next_run():
			set_process(false)
			get_tree().quit()
			return
		_end_tick()
	_physics_steps = 0


func _next_run() -> bool:
	if _runs > 0:
		_input_file.close()
		_trace_file.close()
		_trace_file = null
	_runs += 1
	if _jobs == "":
		return _runs == 1 and _start_run(
			OS.get_environment("TICKTAPE_INPUT"), OS.get_environment("TICKTAPE_TRACE"))
	var notice_name := "hello" if _runs == 1 else "%d.done" % (_runs - 1)
	var notice := _open(_jobs.plus_file(notice_name), File.WRITE)
	if _runs == 1:
		notice.store_string("ticktape 1\nfail-on SCRIPT ERROR\n")
	notice.close()
	var job := _jobs.plus_file(str(_runs))
	while not notice.file_exists(job + ".csv"):
		if notice.file_exists(_jobs.plus_file("stop")):
			return false
		OS.delay_usec(100)
	return _start_run(job + ".csv", job + ".trace")


func _start_run(input_path: String, trace_path: String) -> bool:
	var tree := get_tree()
	if not _scene:
		_scene = load(tree.current_scene.filename)
	if tree.current_scene:
		tree.current_scene.free()
	_input_file = _open(input_path, File.READ)
	_trace_file = _open(trace_path if trace_path != "" else "user://trace.jsonl", File.WRITE)
	_header = _input_file.get_csv_line()
	while _header[0].begins_with("#"):
		_header = _input_file.get_csv_line()
	_tick = 0
	_line = ""
	var rate := OS.get_environment("TICKTAPE_RATE")
	Engine.time_scale = Engine.iterations_per_second / float(rate) if rate != "" else 1.0
	_watches.clear()
	_press({})
	seed(1)
	tree.paused = false
	_renew_worlds(tree.root)
	emit_signal("run_started")
	var scene := _scene.instance()
	tree.root.add_child(scene)
	tree.current_scene = scene
	return true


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
	var line := _input_file.get_line() if _input_file else ""
	if line == "":
		return false
	_tick += 1
	line = line.substr(line.find(","))
	if line != _line:
		_line = line
		_read_cells(line.split(","))
	return true


func _read_cells(cells: PoolStringArray) -> void:
	_strengths_due = {}
	_motion = Vector2()
	for index in range(1, cells.size()):
		var column := _header[index]
		var cell := cells[index]
		if column == "dt":
			# Godot reads the scale before it starts on a frame.
			Engine.time_scale = float(cell) * Engine.iterations_per_second
		elif column == "mouse_dx":
			_motion.x = float(cell)
		elif column == "mouse_dy":
			_motion.y = float(cell)
		elif cell != "" and cell != "0" and cell != "-0":
			_add_strength(column, cell)


# Only now does a press count as new both in `_physics_process` and in `_process`.
func _play_tick() -> void:
	_physics_steps += 1
	if _strengths != _strengths_due:  # Whether it is another dictionary.
		_press(_strengths_due)
	if _motion != Vector2():
		var event := InputEventMouseMotion.new()
		event.relative = _motion
		Input.parse_input_event(event)
	if Input.has_method("flush_buffered_events"):
		Input.call("flush_buffered_events")


# `p2.action.fire` is the game's `p2_fire`. An axis is the strength of the action of its name.
func _add_strength(column: String, cell: String) -> void:
	if not _actions.has(column):
		_actions[column] = _find_action(column)
	if _actions[column] == "":
		_fail("the game has no action for the input '%s' (%s); " % [column, cell]
			+ "name one of its own, as in --remap space=action.jump")
	elif float(cell) > 0:
		_strengths_due[_actions[column]] = min(float(cell), 1.0)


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


func _record_tick() -> void:
	_tick += 1
	for action in InputMap.get_actions():
		var strength := Input.get_action_strength(action)
		if strength >= 1:
			_tape.store_line("%d hold action.%s" % [_tick, action.percent_encode()])
		elif Input.is_action_pressed(action):
			_tape.store_line(
				"%d axis %s %s" % [_tick, action.percent_encode(), _decimal(strength, FLOAT_DIGITS)])
	if _motion != Vector2():
		_tape.store_line("%d move %s %s" % [
			_tick, _decimal(_motion.x, FLOAT_DIGITS), _decimal(_motion.y, FLOAT_DIGITS)])
		_motion = Vector2()
	# The tape is whole after each tick, since a crash is what one wants to replay most. Seeking
	# also flushes it.
	var end := _tape.get_position()
	_tape.store_line("%d end" % _tick)
	_tape.seek(end)


# Tracing.


func _end_tick() -> void:
	var alive := []
	for entry in _watches:
		var object = entry[1].get_ref()
		if object:
			alive.append(entry)
			var members := _members(entry[0], object.get_indexed(entry[2]), DOUBLE_DIGITS)
			_rows[entry[3]] = _rows.get(entry[3], "") + members
	_watches = alive
	var start := '{"tick":' + str(_tick)
	_trace_file.store_line(start + _rows.get("", "") + "}")
	for id in _rows:
		if id != "":
			_trace_file.store_line('%s,"entity":"%s"%s}' % [start, _escaped(id), _rows[id]])
	_rows.clear()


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
