# The rows of one tick, as JSON Lines.
extends RefCounted

const MOST_DEPTH := 16
const VECTOR_PARTS := ["x", "y", "z", "w"]
const PARTS := {
	TYPE_VECTOR2I: ["x", "y"],
	TYPE_VECTOR3I: ["x", "y", "z"],
	TYPE_VECTOR4I: ["x", "y", "z", "w"],
	TYPE_RECT2: ["position", "size"],
	TYPE_RECT2I: ["position", "size"],
	TYPE_AABB: ["position", "size"],
	TYPE_PLANE: ["normal", "d"],
	TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_BASIS: ["x", "y", "z"],
	TYPE_PROJECTION: ["x", "y", "z", "w"],
	TYPE_TRANSFORM2D: ["origin", "x", "y"],
	TYPE_TRANSFORM3D: ["origin", "basis"],
}

static var has_failed := false

var _phase := ""  # The member that names the present phase, if there is one.
var _members: Dictionary[String, String] = {}  # Of that phase, by entity; "" is the whole tick.
var _finished: Array[String] = []  # The members of each row of earlier phases.


# Fails the run, and ends the game.
static func fail(message: String) -> void:
	printerr("ticktape: error: " + message)
	has_failed = true
	if Engine.get_main_loop():  # There is none yet while the launcher starts.
		(Engine.get_main_loop() as SceneTree).quit(1)


func add(column: String, value: Variant, entity: String) -> void:
	_members[entity] = _members.get(entity, "") + _members_of(_escaped(column), value, 0)


func start_phase(title: String) -> void:
	if _phase != "" and _members.is_empty():
		_finished.append(_phase)
	for entity in _members:
		_finished.append(_phase + (',"entity":"%s"' % _escaped(entity) if entity != "" else "") + _members[entity])
	_members.clear()
	_phase = ',"tick_phase":"%s"' % _escaped(title) if title != "" else ""


func end_phases() -> void:
	if _phase != "":
		start_phase("")


# Hands over the tick's text, and starts on the next tick.
func take(tick: int) -> String:
	_finished.append(_members.get("", ""))
	_members.erase("")
	start_phase("")
	var start := '{"tick":%d' % tick
	var text := start + ("}\n" + start).join(_finished) + "}\n"
	_finished.clear()
	return text


static func _members_of(column: String, value: Variant, depth: int) -> String:
	var type := typeof(value)
	match type:
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4, TYPE_QUATERNION:
			return _members_of_vector(column, value)
		TYPE_FLOAT:
			return ',"%s":%s' % [column, _number(value, String.num_scientific(value))]
		TYPE_INT, TYPE_BOOL:
			return ',"%s":%d' % [column, int(value)]
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return ',"%s":"%s"' % [column, _escaped(str(value))]
		TYPE_NIL:
			return ""
		TYPE_OBJECT:
			return _members_of(column, _name_of(value), depth) if is_instance_valid(value) else ""
	if depth > MOST_DEPTH or not (PARTS.has(type) or type >= TYPE_DICTIONARY):
		fail("the column '%s' has a %s that cannot be traced" % [column, type_string(type)])
		return ""
	var members := ""
	var keys: Array = PARTS[type] if PARTS.has(type) else value.keys() if value is Dictionary else range(value.size())
	for key: Variant in keys:
		var label := _name_of(key) if key is Object else str(key)
		members += _members_of(column + "." + _escaped(label), value[key], depth + 1)
	return members


# Only `var_to_str` gives the few digits that tell one binary32 from the next.
static func _members_of_vector(column: String, vector: Variant) -> String:
	var parts := var_to_str(vector).get_slice("(", 1).left(-1).split(", ")
	var members := ""
	for index in parts.size():
		var part: float = vector[index]
		var digits := parts[index] if part != 0 else String.num_scientific(part)  # For -0.
		members += ',"' + column + "." + VECTOR_PARTS[index] + '":' + _number(part, digits)
	return members


static func _number(value: float, digits: String) -> String:
	if is_finite(value):
		return digits
	return "NaN" if is_nan(value) else "Infinity" if value > 0 else "-Infinity"


# The names that Godot makes up, such as @Node2D@12, differ from run to run.
static func _name_of(object: Object) -> String:
	if object is Node and not object.name.begins_with("@"):
		return object.name
	return object.resource_path if object is Resource and object.resource_path != "" else object.get_class()


static func _escaped(text: String) -> String:
	if text.replace(".", "_").is_valid_ascii_identifier():
		return text
	var escaped := ""
	for character in text:
		var is_special := character < " " or character in ['"', "\\"]
		escaped += "\\u%04x" % character.unicode_at(0) if is_special else character
	return escaped
