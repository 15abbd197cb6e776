"""For Blender: imports a GLB file, and writes the pose of its camera in each frame as JSON."""

import importlib
import json
import sys
from pathlib import Path

import bpy  # type: ignore[import]

# Blender 3.4's importer uses a name that NumPy 1.24 has dropped, and Debian 12 has both.
setattr(importlib.import_module("numpy"), "bool", bool)

glb, frames, output = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 60
bpy.ops.import_scene.gltf(filepath=glb)
camera, = (thing for thing in bpy.data.objects if thing.type == "CAMERA")
poses = []
for frame in range(int(frames)):
    bpy.context.scene.frame_set(frame)
    columns = camera.matrix_world.col
    poses.append({"position": list(columns[3].xyz), "forward": list(-columns[2].xyz)})
Path(output).write_text(json.dumps(poses))
