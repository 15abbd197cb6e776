# ticktape's names for Godot's keys, buttons and actions, and which of them the game has a use for.
#
# A tick's input is a dictionary from such names to values. Godot may get several events of one
# control in a tick, or events in any order, which names alone cannot say. So a tick can have early
# parts, whose controls are the axes `early.1.NAME`, `early.2.NAME` and so on.
extends RefCounted

const EARLY := "axis.early."
const RELEASED := -1.0  # In an early part.
const REPEATED := 2.0  # In an early part: the echo of a key, or a double click.
const ZERO := 1e-30  # A tape cannot tell an axis of 0 from one that is left out.
const POINTER: Array[String] = ["mouse_dx", "mouse_dy", "axis.pointer_x", "axis.pointer_y"]

# The other keys are letters, digits, F1 to F12 and the keypad's digits.
const NAMED_KEYS: Dictionary[String, Key] = {
	"back": KEY_BACK, "volume_up": KEY_VOLUMEUP, "volume_down": KEY_VOLUMEDOWN, "space": KEY_SPACE,
	"apostrophe": KEY_APOSTROPHE, "comma": KEY_COMMA, "minus": KEY_MINUS, "period": KEY_PERIOD,
	"slash": KEY_SLASH, "semicolon": KEY_SEMICOLON, "equal": KEY_EQUAL, "left_bracket": KEY_BRACKETLEFT,
	"backslash": KEY_BACKSLASH, "right_bracket": KEY_BRACKETRIGHT, "grave": KEY_QUOTELEFT,
	"escape": KEY_ESCAPE, "enter": KEY_ENTER, "tab": KEY_TAB, "backspace": KEY_BACKSPACE,
	"insert": KEY_INSERT, "delete": KEY_DELETE, "right": KEY_RIGHT, "left": KEY_LEFT, "down": KEY_DOWN,
	"up": KEY_UP, "page_up": KEY_PAGEUP, "page_down": KEY_PAGEDOWN, "home": KEY_HOME, "end": KEY_END,
	"caps_lock": KEY_CAPSLOCK, "scroll_lock": KEY_SCROLLLOCK, "num_lock": KEY_NUMLOCK,
	"print_screen": KEY_PRINT, "pause": KEY_PAUSE, "kp_decimal": KEY_KP_PERIOD, "kp_divide": KEY_KP_DIVIDE,
	"kp_multiply": KEY_KP_MULTIPLY, "kp_subtract": KEY_KP_SUBTRACT, "kp_add": KEY_KP_ADD,
	"kp_enter": KEY_KP_ENTER, "kb_menu": KEY_MENU,
	"left_shift": KEY_SHIFT, "left_control": KEY_CTRL, "left_alt": KEY_ALT, "left_super": KEY_META,
	"right_shift": KEY_SHIFT, "right_control": KEY_CTRL, "right_alt": KEY_ALT, "right_super": KEY_META,
}
const MOUSE_BUTTONS: Dictionary[String, MouseButton] = {
	"mouse_left": MOUSE_BUTTON_LEFT, "mouse_right": MOUSE_BUTTON_RIGHT, "mouse_middle": MOUSE_BUTTON_MIDDLE,
	"mouse_side": MOUSE_BUTTON_XBUTTON1, "mouse_extra": MOUSE_BUTTON_XBUTTON2,
}

# These two are in the order of Godot's numbers.
const PAD_BUTTONS: Array[String] = [
	"pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start", "pad_left_stick",
	"pad_right_stick", "pad_left_shoulder", "pad_right_shoulder", "pad_up", "pad_down", "pad_left", "pad_right",
]
const PAD_AXES: Array[String] = [
	"axis.left_x", "axis.left_y", "axis.right_x", "axis.right_y", "axis.left_trigger", "axis.right_trigger",
]

# How a script or a scene shows that it reads a device itself, and not through actions.
const SIGNS_OF_KEYS := (
	r"(?i)InputEventKey|key_?(label_?)?pressed|keycode|(shift|ctrl|alt|meta)_?pressed|LineEdit|TextEdit|SpinBox"
	+ r"|anything_?pressed|\.is_?pressed\(|\.pressed\b(?!\.)")
const SIGNS_OF_PADS := r"(?i)InputEventJoypad|joy_?(axis|button)|anything_?pressed|\.is_?pressed\(|\.pressed\b(?!\.)"
const SIGNS_OF_POINTER := r"InputEventMouseMotion|mouse_position"

var keys := NAMED_KEYS.duplicate()
var _offered: Dictionary[String, String] = {}  # The range of each, as the greeting has it.
var _has_signs: Dictionary[String, bool] = {}


func _init() -> void:
	for character in "abcdefghijklmnopqrstuvwxyz0123456789":
		keys[character] = character.to_upper().unicode_at(0)
	for number in 12:
		keys["f%d" % (number + 1)] = KEY_F1 + number
	for digit in 10:
		keys["kp_%d" % digit] = KEY_KP_0 + digit


static func as_word(text: String) -> String:
	var word := ""
	for character in text:
		word += "%%%02X" % character.unicode_at(0) if character <= " " or character in "#%," else character
	return word


# Such as "p2.", or nothing.
static func player_of(control: String) -> String:
	var first := control.get_slice(".", 0)
	return first + "." if first != control and first.begins_with("p") and first.substr(1).is_valid_int() else ""


# Within a part, the pointer moves first, and then the controls change in the order of these.
static func rank_of(control: String) -> String:
	var is_modifier := control.get_slice("_", 1) in ["shift", "control", "alt", "super"]
	return "" if control in POINTER else ("1" if is_modifier else "2") + control


# A new event of that key, button, axis or action; null if Godot has none.
func event_of(control: String) -> InputEvent:
	var player := player_of(control)
	var own := control.trim_prefix(player)
	if keys.has(control):
		var key := InputEventKey.new()
		key.keycode = keys[control]
		key.physical_keycode = key.keycode
		key.key_label = key.keycode
		if rank_of(control).begins_with("1"):
			key.location = KEY_LOCATION_LEFT if control.begins_with("left") else KEY_LOCATION_RIGHT
		return key
	if MOUSE_BUTTONS.has(control) or control == "wheel":
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTONS.get(control, MOUSE_BUTTON_WHEEL_UP)
		return click
	if own in PAD_BUTTONS or own in PAD_AXES:
		var is_axis := own in PAD_AXES
		var pad: InputEvent = InputEventJoypadMotion.new() if is_axis else InputEventJoypadButton.new()
		pad.set("axis" if is_axis else "button_index", (PAD_AXES if is_axis else PAD_BUTTONS).find(own))
		pad.device = maxi(player.to_int() - 1, 0)
		return pad
	var press := InputEventAction.new()
	press.action = _find_action(player + own.substr(own.find(".") + 1))
	return press if own.get_slice(".", 0) in ["action", "axis"] and press.action != &"" else null


# The control that an event is of; empty if ticktape has no name for it.
func name_of(event: InputEvent) -> String:
	var player := "p%d." % (event.device + 1) if event.device > 0 else ""
	if event is InputEventKey:
		var key: Variant = keys.find_key(event.physical_keycode if event.physical_keycode else event.keycode)
		var is_right: bool = key and event.location == KEY_LOCATION_RIGHT and rank_of(key).begins_with("1")
		return key.replace("left", "right") if is_right else key if key else ""
	if event is InputEventMouseButton:
		var button: Variant = MOUSE_BUTTONS.find_key(event.button_index)
		var is_wheel: bool = event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]
		return "wheel" if is_wheel else button if button else ""
	if event is InputEventJoypadButton and event.button_index < PAD_BUTTONS.size():
		return player + PAD_BUTTONS[event.button_index]
	if event is InputEventJoypadMotion and event.axis < PAD_AXES.size():
		return player + PAD_AXES[event.axis]
	if event is InputEventAction:
		return ("axis." if event.pressed and event.strength < 1 else "action.") + event.action.to_lower()
	return ""


# Godot does not say what a game polls. So a key counts if an action has it, or if the project shows
# any sign of reading keys itself.
func is_read(control: String) -> bool:
	var event := event_of(control)
	if event == null or event is InputEventAction or event is InputEventMouse or _offered.has(control):
		return event != null
	for action in InputMap.get_actions():
		for bound in InputMap.action_get_events(action):
			var is_same_control := name_of(bound).trim_prefix(player_of(name_of(bound))) == (
				control.trim_prefix(player_of(control)).replace("right_shift", "left_shift"))
			if is_same_control or event.is_action(action):
				return true
	var signs := SIGNS_OF_KEYS if event is InputEventKey else SIGNS_OF_PADS
	if not _has_signs.has(signs):
		_has_signs[signs] = RegEx.create_from_string(signs).search(_sources(["gd", "cs", "tscn"])) != null
	return _has_signs[signs]


func offer(control: String, least: float, most: float) -> void:
	_offered[control.to_lower()] = " %s %s" % [least, most] if least < most else ""


# The project's own actions, and what else its scripts name.
func greeting() -> String:
	var scripts := _sources(["gd", "cs"])
	var listed: Dictionary[String, String] = {}
	for action: String in InputMap.get_actions():
		if action.begins_with("ui_") and not '"%s"' % action in scripts:
			continue
		listed["action." + action] = ""
		if InputMap.action_get_events(action).any(func(bound: InputEvent) -> bool: return bound is InputEventJoypadMotion):
			listed["axis." + action] = " 0 1"
	for found in RegEx.create_from_string(r"\b(KEY|MOUSE_BUTTON)_(\w+)").search_all(scripts):
		var word := found.get_string(2).to_lower()
		var key: Variant = keys.find_key(OS.find_keycode_from_string(word.replace("_", " ")))
		var control: String = "mouse_" + word if found.get_string(1) != "KEY" else key if key else ""
		if keys.has(control) or MOUSE_BUTTONS.has(control):
			listed[control] = ""
	if RegEx.create_from_string(SIGNS_OF_POINTER).search(scripts):
		listed.merge({"mouse_dx": "", "mouse_dy": ""})
	listed.merge(_offered, true)
	var lines := ""
	for control in listed:
		lines += "control %s%s\n" % [as_word(control), listed[control]]
	return lines


# `p2.fire` is the game's `p2_fire`, in any letter case.
static func _find_action(wanted: String) -> StringName:
	for action in InputMap.get_actions():
		if action.to_lower().replace(".", "_") == wanted.to_lower().replace(".", "_"):
			return action
	return &""


# An exported game has no scripts to read, so there a sign is made up and every key counts.
static func _sources(extensions: Array[String], folder := "res://") -> String:
	if OS.has_feature("template"):
		return "anything_pressed"
	var texts := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in extensions:
			texts.append(FileAccess.get_file_as_string(folder.path_join(file)))
	for inner in DirAccess.get_directories_at(folder):
		var path := folder.path_join(inner)
		if path != "res://addons/ticktape" and not FileAccess.file_exists(path.path_join(".gdignore")):
			texts.append(_sources(extensions, path))
	return "\n".join(texts)
