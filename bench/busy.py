#!/usr/bin/env python3
"""Compares the processor time of `auto` and of the best fixed engine, on a busy machine.

Three other processes spin for each core. Prints a Markdown table.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from against_golly import LAST_ROW, PRIMES, ticktape_command, unzip_ant
from engines import FIXED_ENGINES, ends_within
from timing import measure_once, read_arguments, spawn

RUNS = 7
SPINNERS_FOR_A_CORE = 3


@contextmanager
def busy_machine() -> Iterator[None]:
    count = SPINNERS_FOR_A_CORE * len(os.sched_getaffinity(0))
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def row_of(title: str, command: list[str], scratch: Path) -> str:
    # An engine that is far behind is not waited for.
    patience = 4 * measure_once(command, scratch).seconds + 0.1
    engines = [name for name in FIXED_ENGINES
               if ends_within(patience, [*command, "--engine", name])]
    times: dict[str, list[float]] = {name: [] for name in ["auto", *engines]}
    with busy_machine():
        for _ in range(RUNS):
            for name, seconds in times.items():
                seconds.append(spawn([*command, "--engine", name]))
    worst = max(times["auto"])
    best, name = min((statistics.median(times[name]), name) for name in engines)
    return f"| {title} | {worst:.3g} s | `{name}`: {best:.3g} s | {worst / best:.2f} |"


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    print("| Work | `auto`, at worst | The best fixed engine's median | Times its time |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for pattern, power in [(PRIMES, 5), (PRIMES, 6), (PRIMES, 7), (unzip_ant(scratch), 6)]:
            title = f"`{pattern.name}` to 10^{power}"
            if only in title:
                command = [*ticktape_command(ticktape, pattern, 10**power), *LAST_ROW]
                print(row_of(title, command, scratch), flush=True)


if __name__ == "__main__":
    main()
