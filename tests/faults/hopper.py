"""The game of plant_faults.py, in Python."""

import math
import os
import sys

import ticktape


def play() -> None:
    speed = ticktape.parameter("speed", 1.0)
    x, y, rise, tick = 0.0, 0, 0, 0
    traces_x = True
    while ticktape.next_tick():
        tick += 1
        # FAULT is a name and a tick, as in "glitch 7".
        fault = os.environ.get("FAULT", "").removesuffix(f" {tick}")
        if fault == "quit":
            sys.exit()
        x += speed * ticktape.held("action.run")
        if ticktape.held("action.jump") and y == 0:
            rise = 2
        y += rise
        rise = rise - 1 if y > 0 else 0

        traces_x = traces_x and fault != "column"
        if traces_x:
            ticktape.trace("x", math.nan if fault == "nan" else x)
        ticktape.trace("y", y + (fault == "glitch"))
        ticktape.trace("state", "lost" if fault == "word" else "alive")
        if fault != "entity":
            ticktape.entity("crate")
            ticktape.trace("size", 1)


while ticktape.next_run(60):
    play()
