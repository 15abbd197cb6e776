#!/usr/bin/env python3
"""The highest level speed that `fuzz` gets out of `fps` in 600 ticks, steered and blind.

Prints a Markdown table over ten seeds. Walking gives 20 units a second, and strafe-jumping more.
"""

import argparse
import json
import statistics
from pathlib import Path

from timing import run

UNREACHABLE_SPEED = 100
SEEDS = range(1, 11)
SEARCHES: list[list[str]] = [[], ["--blind"]]


def highest_speed(ticktape: Path, seed: int, flags: list[str]) -> float:
    report = json.loads(run([str(ticktape), "fuzz", "--model", "fps", "--ticks", "600",
                             "--seed", str(seed), "--json",
                             "--always", f"length(body.vel.x, body.vel.z) < {UNREACHABLE_SPEED}",
                             *flags]))
    return UNREACHABLE_SPEED - float(report["closest"][0]["margin"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticktape", type=Path, default=Path("build/release/ticktape"))
    parser.add_argument("--only", default="", help="run if 'steering' has this text")
    arguments = parser.parse_args()
    if arguments.only not in "steering":
        return
    print("| Runs | Steered: median | Range | Blind: median | Range |\n|---|---|---|---|---|")
    for runs in ("1000", "5000"):
        cells = [runs]
        for flags in SEARCHES:
            speeds = [highest_speed(arguments.ticktape, seed, ["--runs", runs, *flags])
                      for seed in SEEDS]
            cells += [f"{statistics.median(speeds):.1f}", f"{min(speeds):.1f} to {max(speeds):.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
