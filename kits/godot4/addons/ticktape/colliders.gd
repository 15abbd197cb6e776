# Writes the static colliders of a scene to the OBJ file that TICKTAPE_COLLIDERS names. 2D ones lie at
# z = 0. It asks the physics servers, so it finds those of tile maps, grid maps and CSG too.
extends SceneTree

const FRAMES_TO_SETTLE := 4  # Tile maps and CSG make their bodies late.
const MOST_SHAPES := 1 << 18
const REACH_3D := 2e4
const REACH_2D := 2e6
const CIRCLE_CORNERS := 24
const LINE_WIDTH := 2.0  # Pixels.

var _frames := 0
var _corners := PackedVector3Array()  # Three for each triangle.


func _initialize() -> void:
	var path := OS.get_environment("TICKTAPE_PARAM_SCENE")
	seed(1)
	if change_scene_to_file(path if path != "" else ProjectSettings.get_setting("application/run/main_scene")) != OK:
		quit(2)


func _physics_process(_delta: float) -> bool:
	_frames += 1
	if _frames == FRAMES_TO_SETTLE:
		# A split screen has its level in a viewport of its own.
		var spaces := {}
		for viewport: Viewport in [root] + root.find_children("*", "Viewport", true, false):
			spaces[viewport.find_world_2d().direct_space_state] = _add_bodies_2d
			spaces[viewport.find_world_3d().direct_space_state] = _add_bodies_3d
		for space: Object in spaces:
			spaces[space].call(space)
		quit(0 if _write(OS.get_environment("TICKTAPE_COLLIDERS")) else 2)
	return false


func _add_bodies_3d(space: PhysicsDirectSpaceState3D) -> void:
	var all := BoxShape3D.new()
	all.size = Vector3.ONE * REACH_3D
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = all
	var seen := {}
	for hit in space.intersect_shape(query, MOST_SHAPES):
		var body: RID = hit.rid
		if seen.has([body, hit.shape]) or PhysicsServer3D.body_get_mode(body) != PhysicsServer3D.BODY_MODE_STATIC:
			continue
		seen[[body, hit.shape]] = true
		var place: Transform3D = PhysicsServer3D.body_get_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM)
		place *= PhysicsServer3D.body_get_shape_transform(body, hit.shape)
		_corners.append_array(place * _faces_3d(PhysicsServer3D.body_get_shape(body, hit.shape)))


static func _faces_3d(rid: RID) -> PackedVector3Array:
	var data: Variant = PhysicsServer3D.shape_get_data(rid)
	var shape: Object
	var settings := {}
	match PhysicsServer3D.shape_get_type(rid):
		PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
			return data.faces
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			var plane := PlaneMesh.new()
			plane.size = Vector2.ONE * 200
			return Transform3D(Basis(Quaternion(Vector3.UP, data.normal)), data.get_center()) * plane.get_faces()
		PhysicsServer3D.SHAPE_BOX:
			shape = BoxMesh.new()
			settings = {"size": 2 * data}
		PhysicsServer3D.SHAPE_SPHERE:
			shape = SphereMesh.new()
			settings = {"radius": data, "height": 2 * data, "radial_segments": CIRCLE_CORNERS, "rings": 12}
		PhysicsServer3D.SHAPE_CAPSULE:
			shape = CapsuleMesh.new()
			settings = {"height": data.height, "radius": data.radius, "radial_segments": CIRCLE_CORNERS}
		PhysicsServer3D.SHAPE_CYLINDER:
			shape = CylinderMesh.new()
			settings = {"height": data.height, "top_radius": data.radius, "bottom_radius": data.radius,
				"radial_segments": CIRCLE_CORNERS, "rings": 0}
		PhysicsServer3D.SHAPE_CONVEX_POLYGON:
			shape = ConvexPolygonShape3D.new()
			settings = {"points": data}
		PhysicsServer3D.SHAPE_HEIGHTMAP:
			shape = HeightMapShape3D.new()
			settings = {"map_width": data.width, "map_depth": data.depth, "map_data": data.heights}
		_:
			return []
	for setting: String in settings:
		shape.set(setting, settings[setting])
	return (shape if shape is Mesh else shape.get_debug_mesh()).get_faces()


func _add_bodies_2d(space: PhysicsDirectSpaceState2D) -> void:
	var all := RectangleShape2D.new()
	all.size = Vector2.ONE * REACH_2D
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = all
	for hit in space.intersect_shape(query, MOST_SHAPES):
		var body: RID = hit.rid
		if PhysicsServer2D.body_get_mode(body) != PhysicsServer2D.BODY_MODE_STATIC:
			continue
		var place: Transform2D = PhysicsServer2D.body_get_state(body, PhysicsServer2D.BODY_STATE_TRANSFORM)
		place *= PhysicsServer2D.body_get_shape_transform(body, hit.shape)
		for outline in _outlines_2d(PhysicsServer2D.body_get_shape(body, hit.shape)):
			for index in Geometry2D.triangulate_polygon(outline):
				var corner := place * outline[index]
				_corners.append(Vector3(corner.x, corner.y, 0))


static func _outlines_2d(rid: RID) -> Array[PackedVector2Array]:
	var data: Variant = PhysicsServer2D.shape_get_data(rid)
	var ends := PackedVector2Array()  # Two for each line.
	match PhysicsServer2D.shape_get_type(rid):
		PhysicsServer2D.SHAPE_RECTANGLE:
			return [[-data, Vector2(data.x, -data.y), data, Vector2(-data.x, data.y)]]
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			return [data]
		PhysicsServer2D.SHAPE_CIRCLE:
			return [_capsule(data, 2 * data)]
		PhysicsServer2D.SHAPE_CAPSULE:
			return [_capsule(minf(data.x, data.y), maxf(data.x, data.y))]
		PhysicsServer2D.SHAPE_WORLD_BOUNDARY:
			var along: Vector2 = data[0].orthogonal() * 1e4
			ends = [data[0] * data[1] - along, data[0] * data[1] + along]
		PhysicsServer2D.SHAPE_SEGMENT:
			ends = [data.position, data.size]
		PhysicsServer2D.SHAPE_CONCAVE_POLYGON:
			ends = data
	var outlines: Array[PackedVector2Array] = []
	for index in range(0, ends.size(), 2):
		outlines.append_array(Geometry2D.offset_polyline(ends.slice(index, index + 2), LINE_WIDTH / 2))
	return outlines


static func _capsule(radius: float, height: float) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for index in CIRCLE_CORNERS:
		var way := Vector2.from_angle(TAU * (index + 0.5) / CIRCLE_CORNERS)
		outline.append(way * radius + Vector2(0, signf(way.y) * (height / 2 - radius)))
	return outline


func _write(path: String) -> bool:
	if _corners.is_empty() or path.get_extension() != "obj":
		printerr("ticktape: error: " + (
			"the scene has no static collider; name another" if _corners.is_empty() else "name a file NAME.obj"))
		return false
	var lines := PackedStringArray(["# Static colliders, for ticktape's --scene."])
	if FileAccess.file_exists(path) and FileAccess.open(path, FileAccess.READ).get_line() != lines[0]:
		printerr("ticktape: error: %s is another's file; write to another name" % path)
		return false
	for corner in _corners:
		lines.append("v " + var_to_str(corner).get_slice("(", 1).left(-1).replace(",", ""))
	for first in range(1, _corners.size(), 3):
		lines.append("f %d %d %d" % [first, first + 1, first + 2])
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file or not file.store_line("\n".join(lines)):
		printerr("ticktape: error: cannot write " + path)
		return false
	print("Wrote %d triangles to %s." % [_corners.size() / 3.0, path])
	return true
