#!/usr/bin/env python3
"""Usage: godot4.py TICKTAPE

Tests what only the Godot 4 kit does, in small projects that have no edit for it.
"""

import csv
import io
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

KIT = Path(__file__).resolve().parents[2] / "kits/godot4"
TICKTAPE = str(Path(sys.argv[1]).resolve())
LAUNCH = "addons/ticktape/launch ./godot"
LIVE = f"{LAUNCH} --headless --quit-after 12"

ACTIONS = """
[input]
jump={"deadzone":0.2,"events":[Object(InputEventKey,"device":-1,"physical_keycode":32)]}
left={"deadzone":0.2,"events":[]}
right={"deadzone":0.2,"events":[Object(InputEventJoypadMotion,"device":-1,"axis":0,"axis_value":1)]}
"""

BUTTON = """
[node name="Start" type="Button" parent="."]
focus_mode = 0
position = Vector2(900, 500)
size = Vector2(50, 20)
"""
BOSS = '[node name="Boss" type="Node2D" parent="."]\n'
SCORE = '[autoload]\nScore="*res://score.gd"\n'

# Each list is the events of one frame. The game logs all that it can see of them.
BUSY_PLAYER = """
extends Node
var frame := 0
var seen := ""
var polled := []
func _input(event):
    seen = (seen + event.as_text() + str([event.get("position"), event.get("echo")])).md5_text()
func _physics_process(_delta):
    polled = [Input.is_action_pressed("jump"), Input.is_action_just_pressed("jump"),
        Input.get_vector("left", "right", "left", "left"), get_viewport().get_mouse_position()]
func make(event, settings):
    for setting in settings:
        event.set(setting, settings[setting])
    return event
func key(code, down, echo = false):
    return make(InputEventKey.new(), {keycode = code, physical_keycode = code, key_label = code,
        pressed = down, echo = echo})
func move(to, by):
    return make(InputEventMouseMotion.new(), {position = to, global_position = to, relative = by})
func click(at, button, down):
    return make(InputEventMouseButton.new(),
        {position = at, global_position = at, button_index = button, pressed = down})
func stick(value):
    return make(InputEventJoypadMotion.new(), {axis_value = value})
func _process(_delta):
    frame += 1
    var at := Vector2(0, 7.5)
    var frames := [
        [key(KEY_SPACE, true), key(KEY_SPACE, false)],
        [key(KEY_W, true), key(KEY_SPACE, true)],
        [key(KEY_SPACE, false), key(KEY_SPACE, true)],
        [key(KEY_SPACE, true, true)],
        [move(Vector2(9, 9), Vector2(1, 2)), key(KEY_W, false), move(at, Vector2(0.1, 0))],
        [click(at, MOUSE_BUTTON_WHEEL_DOWN, true), click(at, MOUSE_BUTTON_WHEEL_DOWN, false)],
        [stick(0.9), stick(0), stick(0.35)],
        [stick(-0.5), key(KEY_SPACE, false)]]
    if not OS.get_environment("TICKTAPE_INPUT") and frame <= frames.size():
        for event in frames[frame - 1]:
            Input.parse_input_event(event)
"""

Result = subprocess.CompletedProcess[str]


class Godot4(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(KIT, self.folder, dirs_exist_ok=True)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(textwrap.dedent(text))

    def scene(self, name: str, script: str, nodes: str = "", root: str = "Node") -> None:
        self.write(f"{name}.gd", script)
        self.write(f"{name}.tscn", "[gd_scene format=3]\n"
                   f'[ext_resource type="Script" path="res://{name}.gd" id="1"]\n'
                   f'[node name="{name}" type="{root}"]\nscript = ExtResource("1")\n{nodes}')

    def project(self, script: str, watches: str, nodes: str = "", settings: str = "") -> None:
        self.scene("main", script, nodes)
        self.write("ticktape.watches", watches)
        self.write("project.godot", "config_version=5\n[application]\n"
                   f'run/main_scene="res://main.tscn"\n{ACTIONS}{settings}')

    def shell(self, command: str, imports: bool = False) -> Result:
        """An import takes seconds, so Godot leaves it out unless a test needs it."""
        self.write("godot", f'#!/bin/sh\n[ "$4" = --import ] && ! {str(imports).lower()} || '
                            'exec godot4 "$@"\n')
        (self.folder / "godot").chmod(0o755)
        return subprocess.run(command, shell=True, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "TT": TICKTAPE, "GAME": LAUNCH})

    def ticktape(self, verb: str, tape: str, flags: str = "", imports: bool = False) -> Result:
        self.write("a.tape", tape)
        return self.shell(f'"$TT" {verb} a.tape --exec "$GAME" {flags}', imports)

    def rows(self, tape: str, flags: str = "", imports: bool = False) -> list[dict[str, str]]:
        result = self.ticktape("run", tape, flags, imports)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return list(csv.DictReader(io.StringIO(result.stdout)))

    def test_imports_a_fresh_checkout_and_a_changed_asset(self) -> None:
        self.project('extends Node\nvar size = preload("a.svg").get_width() + Rules.BONUS',
                     "size = .:size")
        self.write("rules.gd", "class_name Rules\nconst BONUS = 100")
        self.write("old.trace.csv", "tick,en\n0,1\n")
        for width in (3, 5):
            self.write("a.svg", f'<svg width="{width}" height="1"/>')
            self.assertEqual(self.rows("1 end", imports=True)[1]["size"], str(100 + width))
        self.assertEqual(list(self.folder.glob("*.translation")), [])
        settings = (self.folder / "a.svg.import").read_text()
        self.write("a.svg.import", settings.replace("svg/scale=1.0", "svg/scale=2.0"))
        self.assertEqual(self.rows("1 end", imports=True)[1]["size"], "110")
        (self.folder / "a.svg").unlink()
        self.assertEqual(self.ticktape("run", "1 end", imports=True).returncode, 1)

    def test_fails_if_a_file_is_missing(self) -> None:
        self.project('extends Node\nfunc _ready():\n\tload("res://lost.tscn")', "name = .:name")
        self.assertIn("logged an error", self.ticktape("run", "1 end").stderr)

    def test_traces_nothing_of_a_scene_while_it_changes(self) -> None:
        self.project("""
            extends Node
            var age := 0
            func _physics_process(_delta):
                age += 1
                if age == 2:
                    get_tree().reload_current_scene()
            """, "age = .:age")
        self.assertLessEqual({row["age"] for row in self.rows("6 end")}, {"", "0", "1", "2"})

    def test_gives_an_autoload_each_seed(self) -> None:
        self.write("score.gd", "extends Node\nvar points := randi()")
        self.project("extends Node", "big = /root/Score:points", "", SCORE)
        flags = "--vary seed=1:4 --measure 'm=highest(big)' -j1"
        self.assertEqual(self.ticktape("sweep", "1 end", flags).stdout,
                         self.ticktape("sweep", "1 end", flags + " --fresh").stdout)

    def test_takes_keys_clicks_and_pads(self) -> None:
        self.project("""
            extends Node
            var clicks := 0
            var polled := []
            func _ready():
                $Start.pressed.connect(func(): clicks += 1)
            func _physics_process(_delta):
                polled = [Input.is_key_pressed(KEY_W), Input.is_action_pressed("jump"),
                    Input.is_joy_button_pressed(1, JOY_BUTTON_X), Input.get_joy_axis(0, 0)]
            """, "clicks = .:clicks\npolled = .:polled", BUTTON)
        rows = self.rows("1 hold w\n2 hold space p2.pad_x\n3 axis left_x -0.5\n4 hold mouse_left\n"
                         "6 axis pointer_x 910\n6 axis pointer_y 510\n6 hold mouse_left\n7 end")
        self.assertEqual([[row[f"polled.{i}"] for i in range(4)] for row in rows[1:4]],
                         [["1", "0", "0", "0"], ["0", "1", "1", "0"], ["0", "0", "0", "-0.5"]])
        self.assertEqual([row["clicks"] for row in rows], list("00000001"))

    def test_says_that_a_game_of_actions_reads_no_other_key(self) -> None:
        self.project("extends Node\nvar x := 0", "x = .:x")
        self.assertEqual(self.ticktape("synctest", "1 hold space").returncode, 0)
        self.assertIn("never reads 'f7'", self.ticktape("run", "1 hold space f7").stderr)

    def test_replays_each_event_of_a_busy_frame(self) -> None:
        self.project(BUSY_PLAYER, "seen = .:seen\npolled = .:polled")
        result = self.shell(f'"$TT" record a.replay.toml --exec "$GAME" --live "{LIVE}"')
        self.assertIn("agrees with live play, in 11 ticks", result.stdout, result.stderr)
        with open(self.folder / "a.trace.csv") as golden:
            rows = list(csv.DictReader(golden))
        self.assertEqual(len({row["seen"] for row in rows}), 9)
        self.assertEqual([row["polled.0"] for row in rows[1:5]], list("0011"))

    def test_records_even_frames_without_fixed_fps(self) -> None:
        self.project("""
            extends Node
            var lengths := Vector2()
            func _physics_process(delta):
                lengths.x += delta
            func _process(delta):
                lengths.y += delta
                OS.delay_msec(0 if OS.get_environment("TICKTAPE_INPUT") else randi() % 40)
            """, "lengths = .:lengths")
        live = "godot4 --headless --script res://addons/ticktape/launcher.gd --quit-after 60"
        result = self.shell(f'"$TT" record a.replay.toml --exec "$GAME" --live "{live}"')
        self.assertIn("agrees with live play, in 59 ticks", result.stdout, result.stderr)

    def test_traces_what_games_have(self) -> None:
        self.project("""
            extends Node
            var target
            var bag := {coins = 2, keys = [&"red"]}
            var box := Rect2i(1, 2, 3, 4)
            func _physics_process(_delta):
                target = self
            """, "\ufeff# A title\r\n\r\ntarget = .:target\r\nbag=.:bag\r\nw = .:box.size.x\r\n")
        with open(self.folder / "ticktape.watches", "a") as watches:
            watches.write("first = /root:get_child_count()")
        before, after = self.rows("1 end")
        self.assertEqual(before, {"tick": "0", "target": "", "bag.coins": "2", "bag.keys.0": "red",
                                  "w": "3", "first": "1"})
        self.assertEqual(after["target"], "main")

    def test_names_entities_alike_in_each_run(self) -> None:
        self.project("""
            extends Node
            func _physics_process(_delta):
                var mob := Marker2D.new()
                mob.add_to_group("mobs")
                add_child(mob)
            """, "x = @mobs:position.x\ny = @Node2D:position.y", BOSS)
        self.assertEqual([row["entity"] for row in self.rows("2 end") if row["tick"] == "2"],
                         ["Boss", "Marker2D:1", "Marker2D:2"])
        self.assertEqual(self.ticktape("synctest", "9 end").returncode, 0)

    def test_does_not_pass_with_a_wrong_watch(self) -> None:
        self.project("extends Node\nvar x := Vector2()", "")
        for line, message in (("y = Playr:position", "found nothing at 'Playr'"),
                              ("y = @mbos:position", "found nothing at '@mbos'"),
                              ("y = .:y", "ticktape.watches:2: main has no 'y'"),
                              ("y = .:x.w", "main has no 'x:w'"),
                              ("y = .:jump()", "main has no 'jump'"),
                              ("[mian.tscn]", "there is no scene res://mian.tscn"),
                              ("y Player position", "ticktape.watches:2: this is no watch")):
            self.write("ticktape.watches", f"x = .:x\n{line}")
            result = self.ticktape("run", "1 end")
            self.assertNotEqual(result.returncode, 0, line)
            self.assertIn(message, result.stderr)

    def test_starts_any_scene_and_watches_what_moves_by_default(self) -> None:
        self.project("extends Node", "")
        self.scene("boss", "extends Node2D\nfunc _process(_delta):\n\tposition.x += 2",
                   root="Node2D")
        (self.folder / "ticktape.watches").unlink()
        last = self.rows("3 end", "--set scene=res://boss.tscn")[-1]
        self.assertEqual((last["entity"], last["pos.x"]), ("boss", "6"))

    def test_leaves_nothing_of_one_run_to_the_next(self) -> None:
        self.write("score.gd", """
            extends Node
            var points := 0
            var bag := []
            func add():
                points += 1
                bag.append(points)
            """)
        self.project("""
            extends Node
            var dice := randi()
            func _ready():
                randomize()
                get_tree().create_timer(0.1).timeout.connect(Score.add)
                get_tree().create_timer(0.25).timeout.connect(Score.add)
            func _physics_process(_delta):
                dice = randi()
            """, "dice = .:dice\npoints = /root/Score:points\nbag = /root/Score:bag", "", SCORE)
        self.assertEqual(self.rows("10 end")[-1]["points"], "1")
        result = self.ticktape("fuzz", "10 end", "--runs 12 --ticks 10 -j1 --always 'points < 2'")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_keeps_step_at_a_rate_of_49(self) -> None:
        self.project("extends Node\nvar n := 0\nfunc _physics_process(_delta):\n\tn += 1",
                     "n = .:n", settings="[physics]\ncommon/physics_ticks_per_second=49\n")
        self.assertEqual(self.rows("# rate=49\n500 end")[-1]["n"], "500")
        wrong = self.shell('"$TT" run a.tape --exec "$GAME --fixed-fps 60"')
        self.assertIn("start Godot with --fixed-fps 49", wrong.stderr)

    def test_writes_static_colliders_as_a_scene(self) -> None:
        self.project("""
            extends Node
            func _ready():
                for body in [StaticBody3D.new(), CharacterBody3D.new()]:
                    var shape := CollisionShape3D.new()
                    shape.shape = BoxShape3D.new()
                    shape.shape.size = Vector3(8, 2, 8)
                    body.add_child(shape)
                    body.position.y = 1.5 if body is StaticBody3D else 4
                    add_child(body)
            """, "")
        result = self.shell("addons/ticktape/launch --colliders level.obj ./godot && "
                            'echo 120 end | "$TT" run - --model fps --scene level.obj '
                            "--set start.pos.y=9 --columns body.pos.y --from 120")
        self.assertIn("Wrote 12 triangles", result.stdout, result.stderr)
        self.assertAlmostEqual(float(result.stdout.split(",")[-1]), 2.5, places=2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
