"""How long the program takes to start and run one tick, against a program that does nothing."""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from timing import spawn

ROUNDS = 500


def milliseconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    spawn(command)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="builds of ticktape")
    programs = parser.parse_args().programs
    with tempfile.TemporaryDirectory() as folder:
        tape = Path(folder) / "one.tape"
        tape.write_text("1 hold w\n")
        commands = [[str(shutil.which("true"))],
                    *([program, "run", str(tape), "--model", "fps"] for program in programs)]
        rounds = [[milliseconds_of(command) for command in commands] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    print("| Program | Milliseconds | Times `true` |\n|---|---|---|")
    for command, median in zip(commands, medians):
        print(f"| {command[0]} | {median:.2f} | {median / medians[0]:.1f} |")


if __name__ == "__main__":
    main()
