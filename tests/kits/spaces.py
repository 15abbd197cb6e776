#!/usr/bin/env python3
"""Usage: spaces.py TICKTAPE

Tests that the Python kit makes a valid action for each kind of Gymnasium's spaces. It starts itself
as the game, which is an environment that observes its own action.
"""

import os
import shlex
import subprocess
import sys
from typing import Any

import gymnasium  # type: ignore
import ticktape

TAPE = ("1 hold action.gear_3 action.parts_0_1_1 action.parts_1_0_2\n"
        "1 axis push_0 -0.25\n1 axis push_1 2.5\n2 end\n")
WANTED = ("tick,obs.gear,obs.parts.0.0,obs.parts.0.1,obs.parts.1.0,obs.parts.1.1,obs.push.0,"
          "obs.push.1\n1,3,0,1,2,0,-0.25,2.5\n2,1,0,0,0,0,0.0,2.0\n")


class Echo:
    spaces = gymnasium.spaces
    action_space = spaces.Dict(
        gear=spaces.Discrete(3, start=1),
        parts=spaces.Tuple([spaces.MultiBinary(2), spaces.MultiDiscrete([3, 2])]),
        push=spaces.Box(spaces.Box(-1, 1, (2,)).low * [1, -2], float("inf")))

    def reset(self, seed: int) -> tuple[None, None]:
        return None, None

    def step(self, action: Any) -> tuple[Any, float, bool, bool, None]:
        assert self.action_space.contains(action), action
        return action, 0, False, False, None

    def close(self) -> None:
        pass


def main() -> None:
    game = ["--exec", shlex.join([sys.executable, "-W", "ignore", __file__])]
    trace = subprocess.run([sys.argv[1], "run", "-", "--columns", "obs.*", "--from", "1", *game],
                           input=TAPE, text=True, stdout=subprocess.PIPE, check=True).stdout
    if trace != WANTED:
        sys.exit(f"The actions were:\n{trace}")
    subprocess.run([sys.argv[1], "fuzz", "--runs", "20", *game], check=True)


if "TICKTAPE_INPUT" in os.environ:
    ticktape.run_gymnasium(Echo())
else:
    main()
