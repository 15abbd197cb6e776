#!/usr/bin/env python3
"""Draws the time to reach a generation of `primes.mc`, for bgolly and for each engine."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from against_golly import LAST_ROW, PRIMES, bgolly_command, ticktape_command
from engines import FIXED_ENGINES
from timing import measure_once

POWERS = range(3, 10)

# A line ends with the first run that takes longer.
LONGEST_SECONDS = 15

SETTINGS = """\
set terminal svg size 640,400 font "sans-serif,13" background "white"
set logscale xy
set format x "10^{%T}"
set autoscale xfix
set linetype 5 linecolor "dark-violet"
set grid ytics
set xlabel "Generations of the prime computer"
set ylabel "Seconds, for the whole process"
set key top left reverse Left
"""


def points(command_for: Callable[[int], list[str]], scratch: Path) -> str:
    lines = []
    for power in POWERS:
        command = command_for(10**power)
        seconds = measure_once(command, scratch).seconds
        if seconds < 1:
            seconds = min(measure_once(command, scratch).seconds for _ in range(5))
        lines.append(f"{10**power} {seconds}\n")
        if seconds > LONGEST_SECONDS:
            break
    return "".join(lines) + "e\n"


def on_engine(ticktape: str, engine: str) -> Callable[[int], list[str]]:
    return lambda generations: [*ticktape_command(ticktape, PRIMES, generations), *LAST_ROW,
                                "--engine", engine]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ticktape")
    parser.add_argument("output", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    lines: dict[str, Callable[[int], list[str]]] = {
        'lc "black" dt 2 title "bgolly"': lambda generations: bgolly_command(PRIMES, generations),
        **{f'title "{name}"': on_engine(arguments.ticktape, name) for name in FIXED_ENGINES},
        'lc "red" title "auto"': on_engine(arguments.ticktape, "auto"),
    }
    plots = ", ".join(f'"-" with linespoints lw 2 pt 7 ps 0.5 {style}' for style in lines)
    with tempfile.TemporaryDirectory() as folder:
        data = "".join(points(command_for, Path(folder)) for command_for in lines.values())
    arguments.output.write_text(subprocess.run(
        ["gnuplot"], input=f"{SETTINGS}plot {plots}\n{data}", check=True, capture_output=True,
        text=True).stdout)


if __name__ == "__main__":
    main()
