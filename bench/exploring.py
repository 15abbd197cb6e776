#!/usr/bin/env python3
"""How soon a search solves a level, with no hints, and how much of a large one it covers.

Prints a Markdown table. Every search uses two threads.
"""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from levels import hills, maze
from timing import read_arguments

SEEDS = range(1, 11)
HILLS_WIDTH = 1500
HILLS_BOXES = 5000
HILLS_SECONDS = 170  # With the loading and the summing up, that is under 3 minutes.
GROUND_CELL = 2


def search(command: list[str]) -> tuple[dict[str, Any], float]:
    """The report of a search, and its seconds. What it finds is not shortened."""
    begin = time.perf_counter()
    done = subprocess.run([*command, "--json", "-j", "2", "--effort", "0"], capture_output=True,
                          text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return json.loads(done.stdout), time.perf_counter() - begin


def walking_in(ticktape: str, level: Path) -> list[str]:
    return [ticktape, "fuzz", "--model", "fps", "--scene", str(level), "--set", "walk_speed=6"]


def print_solving(name: str, runs: int, command: list[str]) -> None:
    """A row for a level that is solved when the search has a failure or a route to show."""
    searches = [search([*command, "--runs", str(runs), "--seed", str(seed)]) for seed in SEEDS]
    used = [report["runs"] for report, _ in searches if "replay" in report]
    seconds = statistics.median(seconds for _, seconds in searches)
    cost = f"{min(used)} to {max(used)} runs" if used else "never"
    print(f"| {name} | {runs} runs | {len(used)} of {len(SEEDS)} seeds, in {cost} "
          f"| {seconds:.1f} s |", flush=True)


def print_covering(ticktape: str, level: Path) -> None:
    """A cell counts if the body has stood in it. Those inside boxes count against the search."""
    level.write_text(hills(HILLS_WIDTH, HILLS_BOXES, 1))
    report, seconds = search([*walking_in(ticktape, level), "--seconds", str(HILLS_SECONDS)])
    if report["findings"]:
        sys.exit(f"the search ended early, at {report['findings'][0]}")
    cells = next(scale["cells"] for scale in report["coverage"] if scale["width"] == GROUND_CELL)
    share = cells / (HILLS_WIDTH / GROUND_CELL) ** 2
    print(f"| Hills and boxes, {HILLS_WIDTH} by {HILLS_WIDTH} | {HILLS_SECONDS} s "
          f"| {share:.1%} of the ground's cells of {GROUND_CELL} units | {seconds:.0f} s |")


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    if only not in "exploring":
        return
    print("| Level | Budget | Solved | Median time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder) / "level.txt"
        for size, runs in ((10, 1000), (30, 5000)):
            level.write_text(maze(size, 1))
            print_solving(f"A maze of {size} by {size} with one pit", runs,
                          walking_in(ticktape, level))
        game = shlex.join([sys.executable, str(Path(__file__).with_name("key_and_door.py"))])
        print_solving("A Python game with a maze, a key and a door", 2000,
                      [ticktape, "reach", "--exec", game, "--goal", "is_out",
                       "--controls", "up down left right"])
        print_covering(ticktape, level)


if __name__ == "__main__":
    main()
