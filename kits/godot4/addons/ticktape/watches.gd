# What is traced after each tick: the lines of the file ticktape.watches, and the game's own calls.
extends RefCounted

const Rows := preload("rows.gd")

const FILE := "res://ticktape.watches"
const MOST_BYTES := 1 << 20
const USUAL := "usual"  # Stands for a class: what has a place, and is a body that moves or has a script.
const GROUP_OF_CLASS := "ticktape "  # Nodes of a watched class join a group, which is quick to list.


class Line:
	var column: String
	var nodes: String  # A path, or @ and a group or class.
	var path: NodePath
	var property: NodePath
	var method: StringName  # In place of the property.
	var scene := ""  # If it is not empty, the line is only for that scene.
	var where := ""  # Empty if the line may find nothing.
	var was_due := false
	var has_found := false


class Call:
	var object: WeakRef
	var property: NodePath


var _lines: Array[Line] = []
var _classes: Array[String] = []
var _calls: Dictionary[Array, Call] = {}  # By column and entity.
var _entities: Dictionary[int, String] = {}  # By the ids of nodes.
var _counts: Dictionary[String, int] = {}  # Of the nodes that have had a name.


func add(column: String, object: Object, property: NodePath, entity: String) -> void:
	if not _has_property(object, property):
		Rows.fail("the watch '%s' names '%s', which its object does not have" % [column, property])
	var watch := Call.new()
	watch.object = weakref(object)
	watch.property = property
	_calls[[column, entity]] = watch


func read_file(has_calls: bool) -> void:
	if not FileAccess.file_exists(FILE):
		if not has_calls:
			_read_line("pos = @%s:global_position" % USUAL, "", "")
			_classes.append(USUAL)
		return
	if FileAccess.get_size(FILE) > MOST_BYTES:
		Rows.fail("%s is past the limit of %d bytes; check that it is the right file" % [FILE, MOST_BYTES])
		return
	var scene := ""
	var texts := _text_of(FileAccess.get_file_as_bytes(FILE)).replace("\r\n", "\n").replace("\r", "\n").split("\n")
	for index in texts.size():
		var text := texts[index].get_slice("#", 0).strip_edges()
		var where := "%s:%d" % [FILE.get_file(), index + 1]
		if text.begins_with("[") and text.ends_with("]"):
			scene = "res://" + text.substr(1).left(-1).strip_edges().trim_prefix("res://")
			if not ResourceLoader.exists(scene):
				Rows.fail("%s: there is no scene %s; write its path from the project's folder" % [where, scene])
		elif text != "":
			_read_line(text, scene, where)


func see_new_node(node: Node) -> void:
	for type in _classes:
		if _is_of_class(node, type):
			node.add_to_group(GROUP_OF_CLASS + type)


func restart() -> void:
	_entities.clear()
	_counts.clear()
	for key: Array in _calls.keys():
		if not _calls[key].object.get_ref():
			_calls.erase(key)
	for line in _lines:
		line.was_due = false
		line.has_found = false


func trace(tree: SceneTree, rows: Rows) -> void:
	var scene := tree.current_scene
	for line in _lines:
		if line.scene != "" and (not scene or scene.scene_file_path != line.scene):
			continue
		line.was_due = true
		if line.nodes.begins_with("@"):
			var group := line.nodes.substr(1)
			var is_class := group in _classes
			for node in tree.get_nodes_in_group(GROUP_OF_CLASS + group if is_class else group):
				rows.add(line.column, _value_of(node, line), _entity_of(node, scene))
			continue
		# There is no scene in the tick in which the game changes it.
		var start: Node = tree.root if line.path.is_absolute() else scene
		var node := start.get_node_or_null(line.path) if start else null
		if node:
			rows.add(line.column, _value_of(node, line), "")
	for key: Array in _calls.keys():
		var object: Object = _calls[key].object.get_ref()
		if object:
			rows.add(key[0], object.get_indexed(_calls[key].property), key[1])
		else:
			_calls.erase(key)


func warnings() -> Array[String]:
	var all: Array[String] = []
	for line in _lines:
		if line.was_due and not line.has_found and line.where != "":
			all.append("the watch '%s' found nothing at '%s' (%s); check the spelling" % [
				line.column, line.nodes, line.where])
	return all


# Windows PowerShell saves text as UTF-16.
static func _text_of(bytes: PackedByteArray) -> String:
	return bytes.get_string_from_utf16() if bytes.has(0) else bytes.get_string_from_utf8()


# COLUMN = NODES:PROPERTY
func _read_line(text: String, scene: String, where: String) -> void:
	var parts := RegEx.create_from_string(r'^([^=]*?[^=\s])\s*=\s*"?([^:"]+?)\s*:\s*([^"]+)"?$').search(text)
	if not parts:
		Rows.fail("%s: this is no watch; write a line like 'player.pos = Player:position'" % where)
		return
	var line := Line.new()
	line.column = parts.get_string(1).trim_prefix('"').trim_suffix('"')
	line.nodes = parts.get_string(2).trim_prefix("$")
	line.path = line.nodes
	if parts.get_string(3).ends_with("()"):
		line.method = parts.get_string(3).left(-2)
	else:
		line.property = parts.get_string(3).replace(".", ":")
	line.scene = scene
	line.where = where
	_lines.append(line)

	var type := line.nodes.substr(1)
	var is_of_script := ProjectSettings.get_global_class_list().any(
		func(entry: Dictionary) -> bool: return entry["class"] == type)
	if line.nodes.begins_with("@") and (ClassDB.class_exists(type) or is_of_script):
		_classes.append(type)


static func _is_of_class(node: Node, type: String) -> bool:
	var script: Script = node.get_script()
	if type == USUAL:
		var is_body := node is CollisionObject2D or node is CollisionObject3D
		var is_static := node.get_class().begins_with("StaticBody")
		return (node is Node2D or node is Node3D) and (script != null or (is_body and not is_static))
	while script and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null or node.is_class(type)


static func _has_property(object: Object, property: NodePath) -> bool:
	var names := str(property).split(":", false)
	if names.is_empty() or not names[0] in object:
		return false
	# A part of a vector is never null, so null means that it is misspelt.
	var whole: Variant = object.get(names[0])
	return names.size() == 1 or typeof(whole) in [TYPE_NIL, TYPE_OBJECT, TYPE_DICTIONARY] or (
		object.get_indexed(property) != null)


func _value_of(node: Node, line: Line) -> Variant:
	line.has_found = true
	if line.method != &"" and node.has_method(line.method):
		return node.call(line.method)
	var value: Variant = node.get_indexed(line.property)
	if typeof(value) == TYPE_NIL and not _has_property(node, line.property):
		Rows.fail("%s: %s has no '%s'; name a property, or a method of its own without arguments" % [
			line.where, node.name, str(line.property) + line.method])
	return value


# A node from the scene's file goes by its path. One that the game has made goes by its own scene or
# class and a count, since the names that Godot makes up differ from run to run.
func _entity_of(node: Node, scene: Node) -> String:
	var id := node.get_instance_id()
	if not _entities.has(id):
		var is_placed := node == scene or _is_placed_in(node, scene)
		var label := node.scene_file_path.get_file().get_basename()
		if is_placed:
			label = str(scene.get_path_to(node)) if node != scene else str(node.name)
		elif label == "":
			label = node.get_class() if node.name.begins_with("@") else str(node.name)
		_counts[label] = _counts.get(label, 0) + 1
		_entities[id] = label if is_placed and _counts[label] == 1 else "%s:%d" % [label, _counts[label]]
	return _entities[id]


static func _is_placed_in(node: Node, scene: Node) -> bool:
	return node.owner != null and (node.owner == scene or _is_placed_in(node.owner, scene))
