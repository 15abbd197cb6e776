# ticktape's kit for Godot 4.5 and later. MIT licence.
#
# Start the game with the script `launch` beside this one. To call the kit from the game's code, also
# make this script the first autoload, named Ticktape.
#
# Under ticktape it plays the input, traces what is watched, and makes the scene anew for each run.
# Outside ticktape it does nothing, unless the variable TICKTAPE_RECORD names a tape to record to.
#
# A tick is one frame, which has one step of physics. The kit acts last in each frame: it traces that
# tick, and hands Godot the events of the next. Only then is a press new in `_input`, in
# `_physics_process` and in `_process` alike.
extends Node

## Before the scene of each run is made. Reset static variables on it.
signal restarted

enum Stage { WAITING, PLAYING, CLEARING, DONE }

const Controls := preload("controls.gd")
const Parameters := preload("parameters.gd")
const Playback := preload("playback.gd")
const Recorder := preload("recorder.gd")
const Rows := preload("rows.gd")
const Watches := preload("watches.gd")

const LAST_OF_ALL := 1 << 30
const ERRORS := (
	"SCRIPT ERROR|ERROR: .*(Failed loading|Failed to load script|Attempt to open script|Cannot open file|Resource file not found)")
const FRAMES_OF_CLOCK_MEMORY := 12
const TIME_SCALE_THAT_ENDS_TIMERS := 1e7

## Whether the game can call the kit. If not, and it has no file of watches, what may move is watched.
var has_calls := true

var _jobs := OS.get_environment("TICKTAPE_JOBS")
var _stage := Stage.WAITING
var _runs := 0
var _tick := 0
var _steps: Array[float] = []  # The lengths of this frame's steps of physics.
var _is_last_tick := false
var _scene_path: String = ProjectSettings.get_setting("application/run/main_scene")
var _scene: PackedScene  # Kept, so that each run need not load it again.
var _autoloads: Dictionary[Node, Dictionary] = {}  # With their variables as the first run found them.
var _first_number := 0  # Of the random ones that the autoloads start from.
var _has_drawn_early := false
var _dice := RandomNumberGenerator.new()
var _controls := Controls.new()
var _parameters := Parameters.new()
var _rows := Rows.new()
var _watches := Watches.new()
var _playback: Playback
var _recorder: Recorder
var _trace_file: FileAccess


## Whether the input is ticktape's.
func is_replaying() -> bool:
	return OS.get_environment("TICKTAPE_INPUT") != ""


## Whether the game is being replayed or recorded.
func is_active() -> bool:
	return is_replaying() or OS.get_environment("TICKTAPE_RECORD") != ""


## Traces a property at the end of each tick, for as long as the object is there.
func watch(column: String, object: Object, property: NodePath, entity: Variant = "") -> void:
	if is_active():
		_watches.add(column, object, property, str(entity))


## Gives this tick's value of a column, once. A vector or a list makes several columns.
func trace(column: String, value: Variant, entity: Variant = "") -> void:
	if _stage == Stage.PLAYING:
		_rows.add(column, value, str(entity))


## Starts a phase of the tick, such as a system or one random draw. What `trace` gives from now on is
## of that phase, and with "" of the whole tick again. Watches are always of the whole tick.
func phase(title: String) -> void:
	if _stage == Stage.PLAYING:
		_rows.start_phase(title)


## What `--set NAME=X` or the replay's [params] gives: text if `otherwise` is, or a number. Read it
## anew in each run. A recording keeps it, and for a name with "seed" in it also `otherwise`.
func parameter(setting: String, otherwise: Variant) -> Variant:
	return _parameters.read(setting, otherwise, true)


## Makes this tick the run's last, as at game over. In live play it only ends the recording.
func end_run() -> void:
	_is_last_tick = true


## Lists a further control for `fuzz` to play, such as "w". Call it in `_ready` at the latest.
func offer_control(control: String, least := 0.0, most := 0.0) -> void:
	_controls.offer(control, least, most)


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = LAST_OF_ALL
	if is_active():
		seed(_seed_of_run())
		_first_number = randi()
		seed(_seed_of_run())


func _ready() -> void:
	set_process(is_active())
	set_physics_process(is_active())
	if not is_active():
		return
	if String.num_scientific(0.1 + 0.2) != "0.30000000000000004":
		_fail("the kit needs Godot 4.5 or later, which can write every bit of a number")
	if is_replaying():
		OS.low_processor_usage_mode = false
		OS.low_processor_usage_mode_sleep_usec = 0
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	else:
		_recorder = Recorder.new(get_window(), _controls)
	get_tree().node_added.connect(_watches.see_new_node)
	_watches.read_file(has_calls)

	# The scene that Godot has made is in another state than those of later runs, so it never plays.
	var first := get_tree().current_scene
	if first:
		_scene_path = first.scene_file_path
		first.process_mode = PROCESS_MODE_DISABLED


func _physics_process(delta: float) -> void:
	_steps.append(delta)
	if _recorder and _stage == Stage.PLAYING:
		_recorder.write_input(_tick, _parameters.take_lines())


func _process(delta: float) -> void:
	var is_in_step := _steps.size() == 1 and is_equal_approx(_steps[0], delta)
	if _stage == Stage.WAITING and _is_clock_steady():
		_start_run()
	elif _stage == Stage.CLEARING:
		_end_clearing()
	elif _stage == Stage.PLAYING and is_replaying() and not is_in_step:
		_fail("start Godot with --fixed-fps %d" % Engine.physics_ticks_per_second)
	elif _stage == Stage.PLAYING and not _steps.is_empty():
		_end_tick()
	_steps.clear()
	if _recorder:
		_recorder.wait_for_clock()


# At a rate such as 49, a rounding error makes Godot skip one step of physics in its first frames.
static func _is_clock_steady() -> bool:
	var rate := Engine.physics_ticks_per_second
	return 1.0 / rate * rate == 1 or Engine.get_process_frames() > FRAMES_OF_CLOCK_MEMORY


func _exit_tree() -> void:
	if _stage == Stage.PLAYING and is_replaying() and not Rows.has_failed:
		printerr("ticktape: error: the game quit before its input was over")


func _start_run() -> void:
	_runs += 1
	var input_path := OS.get_environment("TICKTAPE_INPUT")
	var trace_path := OS.get_environment("TICKTAPE_TRACE")
	if _jobs != "" and _await_job():
		_parameters.take_file(_job_file(".params"))
		input_path = _job_file(".csv")
		trace_path = _job_file(".trace")
	elif _jobs != "" or _runs > 1:
		_stage = Stage.DONE
		get_tree().quit()
		return

	_reset_game()
	_playback = Playback.new(_open(input_path, FileAccess.READ), _controls) if is_replaying() else null
	_tick = 0
	_is_last_tick = false
	_stage = Stage.PLAYING
	_make_scene()
	if _jobs != "" and _runs == 1:
		# An autoload that has drawn a random number would keep it, whatever a later run's seed is.
		_write_file(_jobs.path_join("hello"), "ticktape 1\nfail-on %s\nrate %d\n%s%s" % [ERRORS,
			Engine.physics_ticks_per_second, "" if _has_drawn_early else "parameters\n", _controls.greeting()])
	if trace_path != "" or is_replaying():
		_trace_file = _open(trace_path if trace_path != "" else "user://trace.jsonl", FileAccess.WRITE)
	if _stage == Stage.PLAYING:
		_end_tick()


func _await_job() -> bool:
	if _runs > 1:
		_write_file(_jobs.path_join("%d.done" % (_runs - 1)), "")
	while not FileAccess.file_exists(_job_file(".csv")):
		if FileAccess.file_exists(_jobs.path_join("stop")):
			return false
		OS.delay_usec(100)
	return true


func _reset_game() -> void:
	var root := get_window()
	if _runs == 1:
		_has_drawn_early = randi() != _first_number
		for node in root.get_children():
			if node != self and ProjectSettings.has_setting("autoload/" + node.name):
				_autoloads[node] = _variables_of(node)
	_free_scene()
	for autoload in _autoloads:
		var variables: Dictionary = _autoloads[autoload].duplicate(true) if _runs > 1 else {}
		for variable: String in variables:
			if is_instance_valid(autoload) and not is_same(autoload.get(variable), variables[variable]):
				autoload.set(variable, variables[variable])

	# The physics engines remember the bodies that a world has had. Godot logs an error unless the old
	# world outlives the assignment.
	var old_world := root.world_3d
	root.world_3d = World3D.new()
	root.world_3d.fallback_environment = old_world.fallback_environment
	root.world_2d = World2D.new()

	get_tree().paused = false
	_rows = Rows.new()
	_watches.restart()
	_set_window_size()
	_dice.seed = _seed_of_run()
	seed(_dice.randi())
	restarted.emit()


# Only plain data is kept, since an object cannot be put back as it was.
static func _variables_of(node: Node) -> Dictionary:
	var variables := {}
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and typeof(node.get(property.name)) != TYPE_OBJECT:
			variables[property.name] = node.get(property.name)
	return variables.duplicate(true)


func _seed_of_run() -> int:
	var given: Variant = _parameters.read("seed", 1 if is_replaying() else randi(), false)
	return given if given is int else hash(given)


# Without a screen, Godot would make the window 64 pixels wide.
func _set_window_size() -> void:
	var usual := Vector2i()
	for axis in 2:
		var side: String = ["width", "height"][axis]
		usual[axis] = ProjectSettings.get_setting("display/window/size/window_%s_override" % side)
		if usual[axis] <= 0:
			usual[axis] = ProjectSettings.get_setting("display/window/size/viewport_" + side)
	var window := get_window()
	if _recorder and DisplayServer.get_name() != "headless" and window.size != usual:
		_parameters.set_live("window", "%dx%d" % [window.size.x, window.size.y])
	var size: String = _parameters.read("window", "%dx%d" % [usual.x, usual.y], false)
	if not RegEx.create_from_string("^[1-9][0-9]*x[1-9][0-9]*$").search(size):
		_fail("the parameter window is '%s'; write a size such as 1280x720" % size)
	window.size = Vector2i(int(size.get_slice("x", 0)), int(size.get_slice("x", 1)))
	window.unresizable = true


func _make_scene() -> void:
	if _recorder and _scene_path != ResourceUID.ensure_path(ProjectSettings.get_setting("application/run/main_scene")):
		_parameters.set_live("scene", _scene_path)
	var path: String = _parameters.read("scene", _scene_path, false)
	_scene = load(path) if ResourceLoader.exists(path, "PackedScene") else null
	if not _scene:
		_fail("there is no scene '%s'; name one with --set scene=res://NAME.tscn" % path)
		return
	var scene := _scene.instantiate()
	# A game expects `current_scene` to be set by the time of its `_ready`.
	scene.tree_entered.connect(get_tree().set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	get_window().add_child(scene)


func _free_scene() -> void:
	for node in get_window().get_children():
		if is_instance_valid(node) and node != self and not _autoloads.has(node):
			node.free()
	for tween in get_tree().get_processed_tweens():
		tween.kill()


func _end_tick() -> void:
	_rows.end_phases()
	_watches.trace(get_tree(), _rows)
	var rows := _rows.take(_tick)
	if _trace_file:
		_trace_file.store_string(rows)
	if _recorder:
		_recorder.write_digest(_tick, rows, _trace_file, _parameters.take_lines())
	if _is_last_tick or (_playback and not _playback.play_tick()):
		_end_run()
		return
	_tick += 1
	# With a new seed in each tick, a game's own `randomize()` lasts only until then.
	seed(_dice.randi())


func _end_run() -> void:
	_trace_file = null
	if _recorder:
		_recorder.stop()
		_stage = Stage.DONE
		return
	if _is_last_tick and _jobs != "":
		_write_file(_job_file(".over"), "%d\n" % _tick)
	for warning: String in _playback.release_all() + _watches.warnings() + _parameters.warnings():
		printerr("ticktape: warning: " + warning)
	_playback = null

	# One long frame follows, so that no timer of this run fires in the next.
	_stage = Stage.CLEARING
	_free_scene()
	get_tree().paused = false
	get_window().process_mode = PROCESS_MODE_DISABLED
	Engine.time_scale = TIME_SCALE_THAT_ENDS_TIMERS


func _end_clearing() -> void:
	get_window().process_mode = PROCESS_MODE_PAUSABLE
	Engine.time_scale = 1
	_stage = Stage.WAITING


func _job_file(extension: String) -> String:
	return _jobs.path_join(str(_runs) + extension)


func _open(path: String, mode: FileAccess.ModeFlags) -> FileAccess:
	var file := FileAccess.open(path, mode)
	if not file:
		_fail("cannot open " + path)
	return file


func _write_file(path: String, text: String) -> void:
	_open(path, FileAccess.WRITE).store_string(text)


func _fail(message: String) -> void:
	_stage = Stage.DONE
	Rows.fail(message)
