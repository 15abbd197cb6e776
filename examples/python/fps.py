#!/usr/bin/env python3
"""The model `fps` on a flat floor, in Python's doubles: input CSV on stdin, a trace on stdout.

With --unsigned-char it keeps each direction in an unsigned byte, as raylib's example does on Arm.
"""

import csv
import functools
import math
import os
import struct
import sys
from dataclasses import dataclass, field

Vector = list[float]


@functools.cache
def param(name: str) -> float:
    return float(os.environ["TICKTAPE_PARAM_" + name.upper()])


def single(value: float) -> float:
    """A jump lands exactly on the floor, so only binary32 gives the same tick for it."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


DT = single(1 / float(os.environ["TICKTAPE_RATE"]))


def ease(value: float, goal: float, rate: str) -> float:
    return value + (goal - value) * param(rate) * DT


def direction(keys: list[str], positive: str, negative: str) -> int:
    value = (positive in keys) - (negative in keys)
    return value % 256 if "--unsigned-char" in sys.argv else value


@dataclass
class Player:
    position: Vector = field(default_factory=lambda: [0.0, 0.0, 0.0])
    velocity: Vector = field(default_factory=lambda: [0.0, 0.0, 0.0])
    wish: Vector = field(default_factory=lambda: [0.0, 0.0])
    grounded: bool = param("start_grounded") != 0
    jump_held: bool = False
    yaw: float = 0
    pitch: float = 0
    fov: float = param("fov")

    def step(self, keys: list[str], mouse_dx: float, mouse_dy: float) -> None:
        limit = math.pi / 2 - param("pitch_margin")
        self.yaw -= mouse_dx * param("sensitivity")
        self.pitch = min(max(self.pitch + mouse_dy * param("sensitivity"), -limit), limit)
        if not self.grounded:
            self.velocity[1] = single(self.velocity[1] - single(param("gravity") * DT))
        elif "space" in keys and not self.jump_held:
            self.velocity[1], self.grounded = param("jump_speed"), False
        self.jump_held = "space" in keys

        side, forward = direction(keys, "d", "a"), direction(keys, "w", "s")
        self.accelerate(side, forward, "left_control" in keys)
        self.position = [single(p + single(v * DT)) for p, v in zip(self.position, self.velocity)]
        if self.position[1] <= 0:
            self.position[1], self.velocity[1], self.grounded = 0, 0, True
        walking = self.grounded and (side != 0 or forward != 0)
        self.fov = ease(self.fov, param("walk_fov" if walking else "fov"), "fov_rate")

    def accelerate(self, side: int, forward: int, crouching: bool) -> None:
        scale = param("diagonal_scale") if side and forward else 1
        sin, cos = math.sin(self.yaw) * scale, math.cos(self.yaw) * scale
        goal = [side * cos - forward * sin, -side * sin - forward * cos]
        self.wish = [ease(old, new, "steering_rate") for old, new in zip(self.wish, goal)]

        level = [v * param("friction" if self.grounded else "air_drag") for v in self.velocity[::2]]
        if math.hypot(*level) < param("stop_speed"):
            level = [0, 0]
        along = sum(v * w for v, w in zip(level, self.wish))
        lacking = param("crouch_speed" if crouching else "walk_speed") - along
        gain = min(max(lacking, 0), param("max_acceleration") * DT)
        self.velocity[::2] = [v + w * gain for v, w in zip(level, self.wish)]

    def row(self, tick: str) -> str:
        cells = [*self.position, *self.velocity, int(self.grounded), self.yaw, self.pitch, self.fov]
        return ",".join([tick, *map(repr, cells)])


def main() -> None:
    player = Player()
    print("tick,body.pos.x,body.pos.y,body.pos.z,body.vel.x,body.vel.y,body.vel.z,body.grounded,"
          "look.yaw,look.pitch,cam.fovy")
    print(player.row("0"))
    for row in csv.DictReader(sys.stdin):
        player.step(row["keys"].split(), float(row["mouse_dx"]), float(row["mouse_dy"]))
        print(player.row(row["tick"]))


if __name__ == "__main__":
    main()
