#!/usr/bin/env python3
"""A tick of `fps` among 10,000 triangles, against one of Jolt's CharacterVirtual.

Jolt is its author's WebAssembly build, and only its ticks are timed. ticktape is timed as a whole
process, with the loading of the level. Prints a Markdown table.
"""

import itertools
import json
import math
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from levels import castle
from timing import read_arguments, run

TICKS_PER_HEADING = 40
HEADINGS = 5400  # An hour.
RADIANS_PER_PIXEL = 0.004
SPEED = 6
STEP_HEIGHT = 0.4
REPEATS = 5


def race(ticktape: str, level: Path, start: list[float], turns: list[int]) -> list[float]:
    """The median seconds of ticktape and of Jolt. Both hold `w`, and turn by so many pixels."""
    tape, plan = level.with_name("walk.tape"), level.with_name("plan.json")
    ticks = len(turns) * TICKS_PER_HEADING
    tape.write_text(f"1-{ticks} hold w\n" + "".join(
        f"{index * TICKS_PER_HEADING + 1} move {pixels} 0\n" for index, pixels in enumerate(turns)))
    plan.write_text(json.dumps({
        "start": start, "speed": SPEED, "stepHeight": STEP_HEIGHT,
        "ticksPerHeading": TICKS_PER_HEADING,
        "headings": [-pixels * RADIANS_PER_PIXEL for pixels in itertools.accumulate(turns)]}))
    ours, theirs = [], []
    for _ in range(REPEATS):
        begin = time.perf_counter()
        trace = run([ticktape, "run", str(tape), "--model", "fps", "--scene", str(level),
                     "--set", f"walk_speed={SPEED}", "--set", f"body.step_height={STEP_HEIGHT}",
                     "--set", "start.pos=" + ",".join(map(str, start)),
                     "--columns", "body.pos.y", "--from", str(ticks)])
        ours.append(time.perf_counter() - begin)
        jolt = json.loads(run(["node", str(Path(__file__).with_name("jolt.mjs")), str(level),
                               str(plan)]))
        theirs.append(jolt["seconds"])
        if min(float(trace.split(",")[-1]), jolt["end"][1]) < -1:
            sys.exit("a body has fallen out of the level, where ticks cost next to nothing")
    return [statistics.median(seconds) / ticks for seconds in (ours, theirs)]


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    if only not in "bodies":
        return
    chance = random.Random(1)
    widest_turn = round(2 / RADIANS_PER_PIXEL)
    to_corner = round(-math.pi / 4 / RADIANS_PER_PIXEL)
    walks = {"Wandering": [chance.randint(-widest_turn, widest_turn) for _ in range(HEADINGS)],
             "Pressed into a corner": [to_corner] + [0] * (HEADINGS - 1)}
    print("| Work | ticktape | Jolt | Times Jolt's rate |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder, "castle.obj")
        level.write_text(castle().obj())
        for name, turns in walks.items():
            ours, theirs = race(ticktape, level, [25.5, 0, 25.5], turns)
            print(f"| {name} | {ours * 1e6:.1f} µs | {theirs * 1e6:.1f} µs | {theirs / ours:.1f} |",
                  flush=True)


if __name__ == "__main__":
    main()
