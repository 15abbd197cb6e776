#!/usr/bin/env python3
"""Writes the logs of a small rollback game on three peers, one of which has a bug.

A player walks along a row of crates while d is held, and kicks the nearest with space. Bob joins
late. Carol's build forgets that a crate which is sliding already takes only half a kick.
"""

import copy
import json
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass

FRAMES = 240
INPUT = {"d": range(1, 121), "space": (130, 140)}
ROLLBACK_FRAMES = 3


@dataclass
class Body:
    net_id: int
    x: float
    speed: float = 0


def step(bodies: list[Body], held: set[str], has_bug: bool) -> Iterator[str]:
    """Runs the systems of one frame, and gives the name of each when it is done."""
    player, *crates = bodies
    player.speed = 0.125 if "d" in held else 0
    if "space" in held:
        crate = min(crates, key=lambda crate: abs(crate.x - player.x))
        crate.speed += 0.0625 if crate.speed == 0 or has_bug else 0.03125
    yield "kick"
    for crate, ahead in zip(crates, crates[1:]):
        if ahead.x - crate.x < 1 and crate.speed > ahead.speed:
            crate.speed, ahead.speed = ahead.speed, crate.speed
    yield "collide"
    for body in bodies:
        body.x += body.speed
    yield "move"


def write_log(name: str, first_frame: int, has_bug: bool) -> None:
    chance = random.Random(name)
    bodies = [Body(0, 0)] + [Body(number, 3.0 * number - 5) for number in range(1, 13)]
    with open(f"{name}.log", "w", encoding="utf-8") as log:

        def play(frame: int, state: list[Body], held: set[str]) -> None:
            for system in step(state, held, has_bug):
                # A peer keeps its bodies in whatever order its hash table has them.
                rows = [asdict(body) for body in chance.sample(state, len(state))]
                line = json.dumps({"frame": frame, "system": system, "bodies": rows})
                if first_frame <= frame <= FRAMES:
                    print(f"12:00:{frame / 60 + chance.random():06.3f} INFO {line}", file=log)

        for frame in range(1, FRAMES + 1):
            if chance.random() < 0.1:
                # The input is late, so the peer guesses that there is none, and then rolls back.
                guess = copy.deepcopy(bodies)
                for ahead in range(ROLLBACK_FRAMES):
                    play(frame + ahead, guess, set())
            play(frame, bodies, {key for key, frames in INPUT.items() if frame in frames})


def main() -> None:
    write_log("alice", 1, has_bug=False)
    write_log("bob", 40, has_bug=False)
    write_log("carol", 1, has_bug=True)
    with open("session.tape", "w", encoding="utf-8") as tape:
        for key, frames in INPUT.items():
            tape.writelines(f"{frame} hold {key}\n" for frame in frames)


if __name__ == "__main__":
    main()
