# Starts a project under the kit, with no edit to it: godot --script res://addons/ticktape/launcher.gd
extends SceneTree

const Kit := preload("ticktape.gd")

var _kit: Node


# Godot makes the autoloads after this, so they already draw from the kit's seed.
func _init() -> void:
	if not ProjectSettings.has_setting("autoload/Ticktape"):
		_kit = Kit.new()
		_kit.name = "Ticktape"


# As an internal child, the kit is unseen by a game that takes `root.get_child(0)` for its scene.
func _initialize() -> void:
	var is_autoload := _kit == null
	if is_autoload:
		_kit = root.get_node("Ticktape")
		root.remove_child(_kit)
	root.add_child(_kit, false, Node.INTERNAL_MODE_BACK)
	_kit.has_calls = is_autoload
	if not _kit.is_active():
		change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
