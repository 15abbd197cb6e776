# ticktape's kit for Godot 3. MIT licence. Add it as an autoload named Ticktape.
#
# Under ticktape it presses the game's own actions, traces what the game tells it to watch, and
# loads the scene anew for each run. Start Godot with `--fixed-fps` at the project's physics rate.
# Outside ticktape it does nothing, unless the variable TICKTAPE_RECORD names a tape to record to.
extends Node

# Between two runs, before the scene is made again. Other autoloads reset their state on it.
signal restarted

const ERRORS := (
	"SCRIPT ERROR|ERROR: .*(Failed loading|Failed to load script|Attempt to open script|Cannot open file|Resource file not found)")
const LAST_OF_ALL := 1 << 30
const FLOAT_DIGITS := 9
const DOUBLE_DIGITS := 17
const LOGARITHM_ERROR := 1e-12
const TIME_SCALE_THAT_ENDS_TIMERS := 1e7
const ANY_LAG := 1e7  # The steps by which Godot's clock may fall behind the real one.
const TAPS := "axis.taps."  # Counts the presses of an action within a tick that polling cannot see.
const PAD_AXES := {
	"left_x": JOY_ANALOG_LX, "left_y": JOY_ANALOG_LY, "right_x": JOY_ANALOG_RX, "right_y": JOY_ANALOG_RY,
	"left_trigger": JOY_ANALOG_L2, "right_trigger": JOY_ANALOG_R2,
}
const PARTS := {
	TYPE_VECTOR2: ["x", "y"],
	TYPE_VECTOR3: ["x", "y", "z"],
	TYPE_QUAT: ["x", "y", "z", "w"],
	TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_RECT2: ["position", "size"],
	TYPE_BASIS: ["x", "y", "z"],
	TYPE_TRANSFORM: ["origin", "basis"],
	TYPE_TRANSFORM2D: ["origin", "x", "y"],
}

var _jobs := _setting("TICKTAPE_JOBS")
var _is_recording := not is_replaying() and _setting("TICKTAPE_RECORD") != ""
var _runs := 0
var _tick := 0
var _physics_steps := 0  # In this frame.
var _has_ticks := false  # Whether the run has a tick for the next frame.
var _is_starting := false  # Whether tick 0 is yet to be traced.
var _is_clearing := false  # Whether this frame is between two runs.
var _is_last_tick := false  # The game has said so.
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
var _taps := {}  # Counts by action, for the next tick.
var _sticks := {}  # The events of the pads' axes that are not at rest, by ticktape's names.
var _motion := Vector2()  # Of the pointer, in the next tick.
var _watches := {}  # By column and entity.
var _warnings := {}
var _parameters := {}  # This and the next two go by the word in a parameter's variable.
var _read_parameters := {}  # Since they got their values.
var _asked_parameters := {}  # By the game, in any run.
var _unrecorded := ""  # Lines for the tape.
var _next_frame_usec := 0
var _rows := {}  # Members of a JSON object, by entity; "" is the whole tick.
var _phase := ""  # The member that names the present phase, if there is one.
var _lines := []  # The members of each row of this tick's earlier phases.


# Whether the input is ticktape's.
func is_replaying() -> bool:
	return _setting("TICKTAPE_INPUT") != ""


# Traces a property at the end of each tick, for as long as the object is there.
func watch(column: String, object: Object, property: NodePath, entity = "") -> void:
	if is_replaying() or _is_recording:
		if not str(property).split(":", false)[0] in object:
			_fail("the watch '%s' names '%s', which its object does not have" % [column, property])
		_watches[[column, entity]] = [_escaped(column), weakref(object), property, str(entity)]


# Gives this tick's value of a column, once. A vector or a transform makes several columns, and null
# leaves the cell empty.
func trace(column: String, value, entity = "") -> void:
	if _input_file or _is_recording:
		var id := str(entity)
		_rows[id] = _rows.get(id, "") + _members(_escaped(column), value, DOUBLE_DIGITS)


# Starts a phase of the tick, such as a system or one random draw. What `trace` gives from now on is
# of that phase, and with "" of the whole tick again. Watches are always of the whole tick.
func phase(title: String) -> void:
	if _input_file or _is_recording:
		if _phase != "" and _rows.empty():
			_lines.append(_phase)
		for id in _rows:
			_lines.append(_phase + (',"entity":"%s"' % _escaped(id) if id != "" else "") + _rows[id])
		_rows.clear()
		_phase = ',"tick_phase":"%s"' % _escaped(title) if title != "" else ""


# What `--set NAME=X` or the replay's [params] gives: text if `otherwise` is, or a number. Read it anew
# in each run. A recording keeps it, and for a name with "seed" in it also `otherwise`.
func parameter(setting: String, otherwise):
	var word := _word_of(setting)
	_asked_parameters[word] = true
	_read_parameters[word] = true
	var text = _text_of_parameter(setting, otherwise if otherwise is String else _decimal(otherwise, DOUBLE_DIGITS))
	if otherwise is String:
		return otherwise if text == null else text
	if text in ["true", "false"]:
		return float(text == "true")
	if text != null and not text.is_valid_float():
		_fail("the parameter %s is '%s', which is no number" % [setting, text])
	return float(otherwise if text == null else text)


# Makes this tick the run's last, as at game over. In live play it only ends the recording.
func end_run() -> void:
	_is_last_tick = true


# This comes after Godot has made the autoloads, and before it makes the scene.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PARENTED and (is_replaying() or _is_recording):
		_seed_tick(0)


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
		_next_run()
	elif _is_recording:
		_start_recording()


func _ready() -> void:
	set_process(is_replaying() or _is_recording)
	set_process_input(_is_recording)


# Parameters and the seed.


# On Linux, Godot 3.2 makes a negative character of each byte that is not ASCII.
static func _setting(variable: String) -> String:
	var text := OS.get_environment(variable)
	for index in text.length():
		if text.ord_at(index) < 0:
			return text.to_ascii().get_string_from_utf8()
	return text


static func _word_of(setting: String) -> String:
	var word := ""
	for byte in setting.to_utf8():
		word += char(byte).to_upper() if byte < 128 and ("_" + char(byte)).is_valid_identifier() else "_"
	return word


# Null if the parameter is not set.
func _text_of_parameter(setting: String, live: String):
	var word := _word_of(setting)
	var variable := "TICKTAPE_PARAM_" + word
	if not _parameters.has(word) and (OS.has_environment(variable) or (_is_recording and "SEED" in word)):
		_parameters[word] = _setting(variable) if OS.has_environment(variable) else live
		if _is_recording:
			_unrecorded += "0 param %s %s\n" % [setting.percent_encode(), _parameters[word].percent_encode()]
	return _parameters.get(word)


func _take_parameters(path: String) -> void:
	if not File.new().file_exists(path):
		return
	for line in _open(path, File.READ).get_as_text().split("\n", false):
		var words: PoolStringArray = line.split(" ")
		# `percent_decode` would break letters that are not ASCII.
		var text := words[1].percent_encode().replace("%25", "%").percent_decode()
		if _parameters.get(words[0], text) != text:
			_read_parameters.erase(words[0])
		_parameters[words[0]] = text


# Without the parameter `seed`, a run has the stream of seed(1). With it, each tick is seeded anew, so
# that a game's own `randomize()` lasts only until then. A game that reads `seed` seeds itself.
func _seed_tick(tick: int) -> void:
	var given = _text_of_parameter("seed", str(OS.get_system_time_msecs() % 1000000))
	if given != null and not _asked_parameters.has("SEED"):
		_read_parameters["SEED"] = true
		seed(hash([given, tick]) if tick > 0 else int(given))
	elif tick == 0:
		seed(1 if given == null else int(given))


# Runs. A tick is one frame, which has one step of physics. The first run has the scene as Godot
# made it. For each other, it is made again just before the first step.


func _process(_delta: float) -> void:
	var steps := _physics_steps
	_physics_steps = 0
	if _is_recording:
		_end_live_frame(steps)
	elif _is_clearing:
		_is_clearing = false
		_next_run()
	elif steps != 1:
		_fail("start Godot with --fixed-fps %d" % Engine.iterations_per_second)
	else:
		if _has_ticks:
			_end_tick()
			_has_ticks = not _is_last_tick and _read_tick()
		if not _has_ticks:
			_finish_run()


func _finish_run() -> void:
	for word in _setting("TICKTAPE_PARAMS").split(" ", false):
		if not _read_parameters.has(word):
			_warn("the parameter %s is set, but the game never read it" % word)
	if _is_last_tick and _jobs != "":
		_open(_jobs.plus_file("%d.over" % _runs), File.WRITE).store_line(str(_tick - 1))
	_input_file.close()
	_trace_file.close()
	_trace_file = null

	# One long frame follows, so that no timer of this run fires in the next.
	_is_clearing = true
	_free_scene()
	get_tree().paused = true
	Engine.time_scale = TIME_SCALE_THAT_ENDS_TIMERS


func _free_scene() -> void:
	for node in get_parent().get_children():
		if not node in _autoloads:
			node.free()


func _next_run() -> void:
	_runs += 1
	var job := _jobs.plus_file(str(_runs))
	if _jobs == "" and _runs == 1:
		_open_run(_setting("TICKTAPE_INPUT"), _setting("TICKTAPE_TRACE"))
	elif _jobs != "" and _await_job(job + ".csv"):
		_take_parameters(job + ".params")
		_open_run(job + ".csv", job + ".trace")
	else:
		get_tree().quit()


func _await_job(path: String) -> bool:
	if _runs > 1:
		_open(_jobs.plus_file("%d.done" % (_runs - 1)), File.WRITE).close()
	var finder := File.new()
	while not finder.file_exists(path):
		if finder.file_exists(_jobs.plus_file("stop")):
			return false
		OS.delay_usec(100)
	return true


# It waits for the scene, which may add actions.
func _greet() -> void:
	var hello := _open(_jobs.plus_file("hello.new"), File.WRITE)
	hello.store_line("ticktape 1\nfail-on %s\nparameters\nrate %d" % [ERRORS, Engine.iterations_per_second])
	var actions := []
	for action in InputMap.get_actions():
		if not action.begins_with("ui_"):
			actions.append(action)
	actions.sort()
	for action in actions:
		hello.store_line("control action." + action.percent_encode())
	hello.close()
	Directory.new().rename(_jobs.plus_file("hello.new"), _jobs.plus_file("hello"))


func _open_run(input_path: String, trace_path: String) -> void:
	_input_file = _open(input_path, File.READ)
	_trace_file = _open(trace_path if trace_path != "" else "user://trace.jsonl", File.WRITE)
	_header = _input_file.get_csv_line()
	while _header[0].begins_with("#"):
		_header = _input_file.get_csv_line()
	var rate := _setting("TICKTAPE_RATE")
	Engine.time_scale = Engine.iterations_per_second / float(rate) if rate != "" else 1.0
	_tick = 0
	_line = ""
	_motion = Vector2()
	_warnings.clear()
	_is_starting = true
	_has_ticks = _read_tick()
	if _runs > 1:
		_free_scene()


func _make_scene_again() -> void:
	var tree := get_tree()
	_press({}, {})
	_is_last_tick = false
	_seed_tick(0)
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


func _warn(message: String) -> void:
	if not _warnings.has(message):
		_warnings[message] = true
		printerr("ticktape: warning: " + message)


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
	if _is_clearing:
		return
	if _is_starting:
		_is_starting = false
		if _runs > 1:
			_make_scene_again()
		elif _jobs != "":
			_greet()
		_end_tick()
		_has_ticks = _has_ticks and not _is_last_tick
	_seed_tick(_tick)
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
	var sticks := {}
	var has_taps := false
	_motion = Vector2()
	for index in range(1, _cells.size()):
		var column := _header[index]
		var cell := _cells[index]
		if column == "mouse_dx":
			_motion.x = float(cell)
		elif column == "mouse_dy":
			_motion.y = float(cell)
		elif column == "dt" or column == "edits" or cell in ["", "0", "-0"]:
			continue
		elif column.trim_prefix("p%d." % int(column)) in ["keys", "buttons"]:
			for word in cell.split(" "):
				_warn_of_unread(column.trim_suffix("keys").replace("buttons", "mouse_") + word)
		elif column.begins_with(TAPS):
			has_taps = true
			_tap(_action_of("axis." + column.trim_prefix(TAPS)), int(cell))
		elif PAD_AXES.has(column.get_extension()) and _find_action(column) == "":
			sticks[column] = _stick_event(column, float(cell))
		elif _action_of(column) != "":
			strengths[_actions[column]] = clamp(float(cell), 0, 1)
			if float(cell) < 0 or float(cell) > 1:
				_warn("'%s' is cut to an action's strength, from 0 to 1" % column)
	_press(strengths, sticks)
	if not has_taps:
		_cells = PoolStringArray()


func _warn_of_unread(control: String) -> void:
	_warn("the input has '%s', which the game never read" % control)


# `p2.action.fire` is the game's `p2_fire`. An axis is the strength of the action of its name.
func _action_of(column: String) -> String:
	if _actions.get(column, "") == "":
		_actions[column] = _find_action(column)
	if _actions[column] == "":
		_warn_of_unread(column)
	return _actions[column]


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


static func _stick_event(column: String, value: float) -> InputEventJoypadMotion:
	var event := InputEventJoypadMotion.new()
	event.device = int(max(int(column) - 1, 0))
	event.axis = PAD_AXES[column.get_extension()]
	event.axis_value = value
	return event


func _tap(action: String, count: int) -> void:
	var held: float = _strengths.get(action, 0.0)
	for _index in count if action != "" else 0:
		_send_action(action, float(held == 0))
		_send_action(action, held)


# A stick may press an action too, so releases go before the sticks, and presses after them.
func _press(strengths: Dictionary, sticks: Dictionary) -> void:
	for action in _strengths:
		if not strengths.has(action):
			_send_action(action, 0)
	var has_moved := false
	for column in _sticks.keys() + sticks.keys():
		var event: InputEventJoypadMotion = sticks.get(column, _stick_event(column, 0))
		if not _sticks.has(column) or _sticks[column].axis_value != event.axis_value:
			has_moved = true
			_sticks[column] = event
			Input.parse_input_event(event)
	for action in strengths:
		var is_undone: bool = has_moved and Input.get_action_strength(action) != strengths[action]
		if strengths[action] != _strengths.get(action, 0.0) or is_undone:
			_send_action(action, strengths[action])
	_strengths = strengths
	_sticks = sticks


static func _send_action(action: String, strength: float) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0
	event.strength = strength
	Input.parse_input_event(event)


# Recording.


# No session replaces another: the next after NAME.tape is NAME.2.tape.
func _start_recording() -> void:
	var wanted := _setting("TICKTAPE_RECORD")
	var stem := wanted.trim_suffix(".tape")
	var path := wanted
	var number := 1
	while File.new().file_exists(path):
		number += 1
		path = "%s.%d%s" % [stem, number, wanted.trim_prefix(stem)]
	_tape = _open(path, File.WRITE)
	_tape.store_line("# rate=%d" % Engine.iterations_per_second)
	if _setting("TICKTAPE_TRACE") != "":
		_trace_file = _open(_setting("TICKTAPE_TRACE"), File.WRITE)
	get_tree().connect("physics_frame", self, "_record_tick")
	# Even without --fixed-fps, Godot then gives each frame one step, as long as no frame is shorter
	# than that. On a slow machine the game slows down instead.
	Engine.physics_jitter_fix = ANY_LAG


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_motion += event.relative
	if event is InputEventJoypadMotion:
		for axis in PAD_AXES:
			if PAD_AXES[axis] == event.axis:
				_sticks[("p%d." % (event.device + 1) if event.device > 0 else "") + axis] = event
		return
	for action in InputMap.get_actions():
		if event.is_action_pressed(action):
			_taps[action] = _taps.get(action, 0) + 1


func _record_tick() -> void:
	_physics_steps += 1
	if _tick == 0 or _physics_steps > 1:
		_end_tick()
	if not _is_recording:
		return
	if get_index() < get_parent().get_child_count() - 1:
		raise()  # The last node gets an event first, before the game can mark it as handled.
	_seed_tick(_tick)
	for axis in _sticks:
		if _sticks[axis].axis_value != 0:
			_unrecorded += "%d axis %s %s\n" % [_tick, axis, _decimal(_sticks[axis].axis_value, FLOAT_DIGITS)]
	for action in InputMap.get_actions():
		_record_action(action)
	if _motion != Vector2():
		_unrecorded += "%d move %s %s\n" % [
			_tick, _decimal(_motion.x, FLOAT_DIGITS), _decimal(_motion.y, FLOAT_DIGITS)]
		_motion = Vector2()
	_taps.clear()
	_update_tape()


func _record_action(action: String) -> void:
	var strength := Input.get_action_strength(action) if Input.is_action_pressed(action) else 0.0
	for event in _sticks.values():
		if event.is_action(action) and event.get_action_strength(action) == strength:
			strength = 0  # The stick's own event will press it.
	var is_new: bool = strength > 0 and _strengths.get(action, 0.0) == 0
	var taps: int = _taps.get(action, 0) - int(is_new)
	_strengths[action] = strength
	if taps > 0:
		_unrecorded += "%d axis taps.%s %d\n" % [_tick, action.percent_encode(), taps]
	if strength >= 1:
		_unrecorded += "%d hold action.%s\n" % [_tick, action.percent_encode()]
	elif strength > 0:
		_unrecorded += "%d axis %s %s\n" % [_tick, action.percent_encode(), _decimal(strength, FLOAT_DIGITS)]


func _end_live_frame(steps: int) -> void:
	if steps > 0:
		_end_tick()
	var now := OS.get_ticks_usec()
	if _next_frame_usec == 0:  # The real clock gets a lead, so that no frame seems too short.
		_next_frame_usec = now + int(3e6 / Engine.iterations_per_second)
	OS.delay_usec(int(max(_next_frame_usec - now, 0)))
	_next_frame_usec = int(max(_next_frame_usec, now) + ceil(1e6 / Engine.iterations_per_second))


func _record_digest(rows: String) -> void:
	if _trace_file:
		_trace_file.seek_end()  # This flushes it.
	var digest := 2166136261  # FNV-1a.
	for byte in rows.to_utf8():
		digest = (digest ^ byte) * 16777619 & 0xffffffff
	_unrecorded += "%d traced %08x\n" % [_tick, digest]
	_update_tape()
	if _is_last_tick:
		_is_recording = false
		set_process(false)
		get_tree().disconnect("physics_frame", self, "_record_tick")


# The tape is whole after each tick, since a crash is what one wants to replay most. Seeking also
# flushes it.
func _update_tape() -> void:
	var end := "%d end\n" % _tick if _tick > 0 else ""
	_tape.store_string(_unrecorded + end)
	_tape.seek(_tape.get_position() - end.length())
	_unrecorded = ""


# Tracing.


func _end_tick() -> void:
	if _phase != "":
		phase("")
	for key in _watches.keys():
		var entry: Array = _watches[key]
		var object = entry[1].get_ref()
		if object:
			var value = object.get_indexed(entry[2])
			if typeof(value) == TYPE_NIL and PARTS.has(typeof(object.get(str(entry[2]).split(":", false)[0]))):
				_fail("the watch '%s' names a part that its vector does not have" % key[0])
			var members := _members(entry[0], value, DOUBLE_DIGITS)
			_rows[entry[3]] = _rows.get(entry[3], "") + members
		else:
			_watches.erase(key)
	var start := '{"tick":' + str(_tick)
	var text := ""
	for members in _lines + [_rows.get("", "")]:
		text += start + members + "}\n"
	for id in _rows:
		if id != "":
			text += '%s,"entity":"%s"%s}\n' % [start, _escaped(id), _rows[id]]
	if _trace_file:
		_trace_file.store_string(text)
	if _is_recording:
		_record_digest(text)
	_lines.clear()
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
	if type == TYPE_NIL:
		return ""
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
