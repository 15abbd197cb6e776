"""How long the program takes to start and run one tick, against a program that does nothing."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

ROUNDS = 500


def milliseconds_of(command: list[str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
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
        print(f"| {Path(command[0]).name} | {median:.2f} | {median / medians[0]:.1f} |")


if __name__ == "__main__":
    main()
