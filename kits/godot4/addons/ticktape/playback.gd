# Turns the rows of one run's input into Godot's events.
extends RefCounted

const Controls := preload("controls.gd")

var _file: FileAccess
var _controls: Controls
var _header: PackedStringArray
var _line := ""  # The present row, without its tick.
var _early_parts: Array[Dictionary] = []
var _values: Dictionary = {}  # The controls of the present row that are not 0.
var _held: Dictionary = {}  # The value that Godot has last been given for each control.
var _pointer := Vector2()
var _events: Dictionary[String, InputEvent] = {}  # One of each control so far, to make copies of.
var _warnings: Dictionary[String, bool] = {}


func _init(file: FileAccess, controls: Controls) -> void:
	_file = file
	_controls = controls
	_header = file.get_csv_line()
	while _header[0].begins_with("#"):
		_header = file.get_csv_line()
	var rate := OS.get_environment("TICKTAPE_RATE")
	Engine.time_scale = Engine.physics_ticks_per_second / rate.to_float() if rate != "" else 1.0
	# Without a screen, no control is ever under the pointer unless the window is told that it has it.
	(Engine.get_main_loop() as SceneTree).root.notification(Node.NOTIFICATION_WM_MOUSE_ENTER)


# Hands Godot the events of the next tick. False if the input is over.
func play_tick() -> bool:
	var line := _file.get_line()
	if line == "":
		return false
	line = line.substr(line.find(","))
	if line != _line:
		_line = line
		_read_cells(line.split(","))
	elif _early_parts.is_empty() and not _is_moving():
		return true
	# Godot holds events back for the next frame only while it accumulates them.
	var accumulates := Input.use_accumulated_input
	Input.use_accumulated_input = true
	for part in _early_parts:
		_play_part(part)
	_play_part(_changes_to(_values))
	Input.use_accumulated_input = accumulates
	return true


# Puts all controls at rest for the next run. Returns the warnings of this one.
func release_all() -> Array[String]:
	var changes := _changes_to({})
	changes.merge({"axis.pointer_x": Controls.ZERO, "axis.pointer_y": Controls.ZERO})
	_play_part(changes)
	for action in InputMap.get_actions():
		if Input.is_action_pressed(action):
			Input.action_release(action)
	return _warnings.keys()


func _is_moving() -> bool:
	return _values.has("mouse_dx") or _values.has("mouse_dy") or _values.has("wheel")


func _read_cells(cells: PackedStringArray) -> void:
	_values = {}
	_early_parts.clear()
	for index in range(1, cells.size()):
		var column := _header[index]
		var cell := cells[index]
		var player := Controls.player_of(column)
		if column == "dt":
			Engine.time_scale = cell.to_float() * Engine.physics_ticks_per_second
		elif column.trim_prefix(player) in ["keys", "buttons"]:
			for word in cell.split(" ", false):
				_add(_values, player + ("mouse_" if column.ends_with("buttons") else "") + word, 1)
		elif cell in ["", "0", "-0"] or column == "edits":
			continue
		elif column.begins_with(Controls.EARLY):
			var rest := column.trim_prefix(Controls.EARLY)
			var number := clampi(rest.get_slice(".", 0).to_int(), 1, cells.size())
			while _early_parts.size() < number:
				_early_parts.append({})
			_add(_early_parts[number - 1], rest.substr(rest.find(".") + 1), cell.to_float())
		else:
			_add(_values, column, cell.to_float())


func _add(part: Dictionary, control: String, value: float) -> void:
	if not control in Controls.POINTER and not _events.has(control):
		_events[control] = _controls.event_of(control)
		if not _controls.is_read(control):
			_warnings["the input has '%s', which the game never read" % control] = true
	if control in Controls.POINTER or _events[control]:
		part[control] = value
	if is_same(part, _values) and _events.get(control) is InputEventAction and (value < 0 or value > 1):
		_warnings["'%s' is cut to an action's strength, from 0 to 1" % control] = true


func _changes_to(values: Dictionary) -> Dictionary:
	var changes := {}
	for control: String in _held:
		if not values.has(control):
			changes[control] = 0.0
	for control: String in values:
		if values[control] != _held.get(control, 0.0):
			changes[control] = values[control]
	return changes


func _play_part(changes: Dictionary) -> void:
	_move_pointer(changes)
	var controls := changes.keys()
	controls.sort_custom(func(a: String, b: String) -> bool: return Controls.rank_of(a) < Controls.rank_of(b))
	for control: String in controls:
		if control == "wheel":
			_turn_wheel(changes[control])
		elif not control in Controls.POINTER:
			_change(control, changes[control])


func _move_pointer(changes: Dictionary) -> void:
	var motion := Vector2(changes.get("mouse_dx", 0.0), changes.get("mouse_dy", 0.0))
	var place := _pointer + motion
	place = Vector2(_exact(changes.get("axis.pointer_x", place.x)), _exact(changes.get("axis.pointer_y", place.y)))
	if place != _pointer or motion != Vector2():
		_pointer = place
		var event := InputEventMouseMotion.new()
		event.relative = motion
		event.screen_relative = motion
		_send(event)


func _turn_wheel(notches: float) -> void:
	for half in 2 * ceili(absf(notches)):
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_WHEEL_UP if notches > 0 else MOUSE_BUTTON_WHEEL_DOWN
		event.factor = absf(notches) / ceilf(absf(notches))
		event.pressed = half % 2 == 0
		_send(event)


func _change(control: String, value: float) -> void:
	var event: InputEvent = _events[control].duplicate()
	if event is InputEventJoypadMotion:
		value = _exact(value)
		event.axis_value = value
	elif event is InputEventAction:
		value = maxf(value, 0)
		# `action.jump` and `axis.jump` are one action, which has the greater of the two.
		var strength := value
		for other: String in _held:
			if other != control and _events[other] is InputEventAction and _events[other].action == event.action:
				strength = maxf(strength, _held[other])
		event.strength = strength
		event.pressed = strength > 0
	else:
		event.set("echo" if event is InputEventKey else "double_click", value == Controls.REPEATED)
		event.pressed = value > 0
		value = float(event.pressed)
	_held[control] = value
	if value == 0:
		_held.erase(control)
	_send(event)


func _send(event: InputEvent) -> void:
	if event is InputEventWithModifiers:
		event.shift_pressed = _is_held(event, "shift")
		event.ctrl_pressed = _is_held(event, "control")
		event.alt_pressed = _is_held(event, "alt")
		event.meta_pressed = _is_held(event, "super")
	if event is InputEventKey and event.pressed and event.keycode < KEY_SPECIAL:
		event.unicode = event.keycode if event.shift_pressed else char(event.keycode).to_lower().unicode_at(0)
	if event is InputEventMouse:
		event.position = _pointer
		event.global_position = _pointer
		for button in Controls.MOUSE_BUTTONS:
			event.button_mask |= int(_held.has(button)) << (Controls.MOUSE_BUTTONS[button] - 1)
	Input.parse_input_event(event)


# A key is not its own modifier.
func _is_held(event: InputEvent, modifier: String) -> bool:
	var is_own: bool = event is InputEventKey and event.keycode == _controls.keys["left_" + modifier]
	return not is_own and (_held.has("left_" + modifier) or _held.has("right_" + modifier))


static func _exact(value: float) -> float:
	return value if absf(value) > 2 * Controls.ZERO else 0.0
