"""What the benchmarks share: their arguments, and timing whole processes against each other."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mebibytes:.0f} MiB"


def read_arguments(description: str | None) -> tuple[str, str]:
    """The absolute path of ticktape, and the text that a benchmark's name must have to be run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--ticktape", type=Path, default=Path("build/release/ticktape"))
    parser.add_argument("--only", default="", help="run only what has this text in its name")
    arguments = parser.parse_args()
    return str(arguments.ticktape.resolve()), arguments.only


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def spawn(command: list[str]) -> float:
    """Runs a program with the least overhead, and returns the seconds of processor time it took."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    process = os.posix_spawn(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return float(usage.ru_utime + usage.ru_stime)


def measure_once(command: list[str], scratch: Path, exit_code: int = 0) -> Cost:
    start = time.perf_counter()
    ended = subprocess.run(["time", "-q", "-f", "%M", "-o", str(scratch / "size"), *command],
                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if ended.returncode != exit_code:
        sys.exit(f"{ended.stderr}{command[0]} ended with {ended.returncode} and not {exit_code}")
    return Cost(seconds, int((scratch / "size").read_text()) / 1024)


def measure(commands: list[list[str]], repeats: int, scratch: Path,
            exit_code: int = 0) -> list[Cost]:
    """The median wall time and the largest resident size of each command.

    They take turns, so that all suffer the same noise. Quick ones get more repeats.
    """
    runs: list[list[Cost]] = [[] for _ in commands]
    begin = time.perf_counter()
    while len(runs[0]) < repeats or time.perf_counter() - begin < 5:
        for command, costs in zip(commands, runs):
            costs.append(measure_once(command, scratch, exit_code))
    return [Cost(statistics.median(cost.seconds for cost in costs),
                 max(cost.mebibytes for cost in costs)) for costs in runs]
