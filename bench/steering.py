#!/usr/bin/env python3
"""The highest level speed that `fuzz` gets out of `fps` in 600 ticks, steered and blind.

Prints a Markdown table over ten seeds. Walking gives 20 units a second, and strafe-jumping more.
"""

import json
import statistics

from timing import read_arguments, run

UNREACHABLE_SPEED = 100
SEEDS = range(1, 11)
SEARCHES: list[list[str]] = [[], ["--blind"]]


def highest_speed(ticktape: str, seed: int, flags: list[str]) -> float:
    report = json.loads(run([ticktape, "fuzz", "--model", "fps", "--ticks", "600",
                             "--seed", str(seed), "--json",
                             "--always", f"length(body.vel.x, body.vel.z) < {UNREACHABLE_SPEED}",
                             *flags]))
    return UNREACHABLE_SPEED - float(report["closest"][0]["margin"])


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    if only not in "steering":
        return
    print("| Runs | Steered: median | Range | Blind: median | Range |\n|---|---|---|---|---|")
    for runs in ("1000", "5000"):
        cells = [runs]
        for flags in SEARCHES:
            speeds = [highest_speed(ticktape, seed, ["--runs", runs, *flags])
                      for seed in SEEDS]
            cells += [f"{statistics.median(speeds):.1f}", f"{min(speeds):.1f} to {max(speeds):.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
