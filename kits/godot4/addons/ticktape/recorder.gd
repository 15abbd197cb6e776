# Writes live play to the tape that TICKTAPE_RECORD names, and keeps its frames as a replay's will be.
extends RefCounted

const Controls := preload("controls.gd")
const Rows := preload("rows.gd")

# The steps by which Godot's clock may fall behind the real one: about half a year.
const ANY_LAG := 1e9

var _tape: FileAccess
var _controls: Controls
var _parts: Array[Dictionary] = []  # The changes since the last tick, as controls.gd describes them.
var _last_rank := ""
var _held: Dictionary[String, float] = {}
var _last_events: Dictionary[String, InputEvent] = {}  # Of the controls that are held.
var _is_read: Dictionary[String, bool] = {}
var _pointer := Vector2()
var _next_frame_usec := 0


# No session replaces another: the next after NAME.tape is NAME.2.tape.
func _init(window: Window, controls: Controls) -> void:
	_controls = controls
	var wanted := OS.get_environment("TICKTAPE_RECORD")
	var stem := wanted.trim_suffix(".tape")
	var path := wanted
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s.%d%s" % [stem, number, wanted.trim_prefix(stem)]
	_tape = FileAccess.open(path, FileAccess.WRITE)
	if not _tape:
		Rows.fail("cannot write " + path)
	_write("# rate=%d\n" % Engine.physics_ticks_per_second, 0)
	window.window_input.connect(_see_event)

	# Even without --fixed-fps, Godot then gives each frame one step and that step's length, as long as
	# no frame is shorter than a step. On a slow machine the game slows down instead.
	Engine.physics_jitter_fix = ANY_LAG
	Engine.max_physics_steps_per_frame = 1
	OS.delta_smoothing = false


func wait_for_clock() -> void:
	var now := Time.get_ticks_usec()
	if _next_frame_usec == 0:  # The real clock gets a lead, so that no frame seems too short.
		_next_frame_usec = now + ceili(3e6 / Engine.physics_ticks_per_second)
	OS.delay_usec(maxi(_next_frame_usec - now, 0))
	_next_frame_usec = maxi(_next_frame_usec, now) + ceili(1e6 / Engine.physics_ticks_per_second)


func write_input(tick: int, lines: String) -> void:
	var values: Dictionary = {}
	if not _parts.is_empty() and not _has_repeat(_parts.back()):
		var last: Dictionary = _parts.pop_back()
		for control: String in Controls.POINTER + ["wheel"]:
			if last.has(control):
				values[control] = last[control]
	values.merge(_held)
	values.merge(_actions_without_events())
	for index in _parts.size():
		for control: String in _parts[index]:
			values["%s%d.%s" % [Controls.EARLY, index + 1, control]] = _parts[index][control]
	_parts.clear()

	if values.has("mouse_dx") or values.has("mouse_dy"):
		lines += "%d move %s %s\n" % [tick, _digits(values.get("mouse_dx", 0)), _digits(values.get("mouse_dy", 0))]
	for control: String in values:
		var player := Controls.player_of(control)
		var own := Controls.as_word(control.trim_prefix(player))
		if own.begins_with("axis."):
			lines += "%d axis %s%s %s\n" % [tick, player, own.trim_prefix("axis."), _digits(values[control])]
		elif own == "wheel":
			lines += "%d wheel %s\n" % [tick, _digits(values[control])]
		elif not own in Controls.POINTER:
			lines += "%d hold %s%s\n" % [tick, player, own]
	_write(lines, tick)


func write_digest(tick: int, rows: String, trace: FileAccess, lines: String) -> void:
	if trace:
		trace.flush()
	var digest := 2166136261  # FNV-1a.
	for byte in rows.to_utf8_buffer():
		digest = (digest ^ byte) * 16777619 & 0xffffffff
	_write("%s%d traced %08x\n" % [lines, tick, digest], tick)


func stop() -> void:
	_tape = null


func _see_event(event: InputEvent) -> void:
	if not _tape or event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	if event is InputEventMouse:
		_see_pointer(event.position, event.relative if event is InputEventMouseMotion else Vector2())
	var control := _controls.name_of(event)
	if control == "" or not _is_read_by_game(control):
		return
	if control == "wheel":
		if event.pressed:
			_note({control: event.factor * (1 if event.button_index == MOUSE_BUTTON_WHEEL_UP else -1)})
		return

	var value := _value_of(event)
	if event is InputEventAction:
		var other := ("action." if control.begins_with("axis.") else "axis.") + control.substr(control.find(".") + 1)
		if _held.erase(other) and value < 0:
			control = other
		_last_events.erase(other)
	_note({control: value})
	if value == Controls.ZERO or (value < 0 and not event is InputEventJoypadMotion):
		_held.erase(control)
		_last_events.erase(control)
	else:
		_held[control] = minf(value, 1)
		_last_events[control] = event


# A key that means nothing to the game, such as Alt+Tab, is left out.
func _is_read_by_game(control: String) -> bool:
	if not _is_read.get(control, false):
		_is_read[control] = _controls.is_read(control)
	return _is_read[control]


static func _value_of(event: InputEvent) -> float:
	if event is InputEventJoypadMotion:
		return event.axis_value if event.axis_value != 0 else Controls.ZERO
	if not event.is_pressed():
		return Controls.RELEASED
	if event.is_echo() or (event is InputEventMouseButton and event.double_click):
		return Controls.REPEATED
	return event.strength if event is InputEventAction else 1.0


func _see_pointer(place: Vector2, motion: Vector2) -> void:
	var changes := {}
	for axis in 2:
		if motion[axis] != 0:
			changes[Controls.POINTER[axis]] = motion[axis]
		if place[axis] != (_pointer + motion)[axis]:
			changes[Controls.POINTER[2 + axis]] = place[axis] if place[axis] != 0 else Controls.ZERO
	_pointer = place
	if not changes.is_empty():
		_note(changes)


# A change that a replay would play too early starts a new part.
func _note(changes: Dictionary) -> void:
	var rank := Controls.rank_of(changes.keys()[0])
	if _parts.is_empty() or rank <= _last_rank:
		_parts.append({})
	_parts.back().merge(changes)
	_last_rank = rank


static func _has_repeat(part: Dictionary) -> bool:
	return part.keys().any(
		func(control: String) -> bool: return part[control] == Controls.REPEATED and not control in Controls.POINTER)


# A touch control or a script may call `Input.action_press`, which sends no event.
func _actions_without_events() -> Dictionary:
	var values := {}
	for action in InputMap.get_actions():
		var is_its_event := func(event: InputEvent) -> bool: return event.is_action(action)
		if Input.is_action_pressed(action) and not _last_events.values().any(is_its_event):
			var strength := Input.get_action_raw_strength(action)
			values[("axis." if strength < 1 else "action.") + action.to_lower()] = strength
	return values


static func _digits(value: float) -> String:
	return var_to_str(Vector2(value, 0)).get_slice("(", 1).get_slice(",", 0)


# The tape is whole after each tick, since a crash is what one wants to replay most.
func _write(lines: String, tick: int) -> void:
	if _tape:
		var end := "%d end\n" % tick if tick > 0 else ""
		_tape.store_string(lines + end)
		_tape.flush()
		_tape.seek(_tape.get_position() - end.length())
