#!/usr/bin/env python3
"""Times ticktape against Golly's bgolly, whole process against whole process.

Prints a Markdown table. Before timing a row it checks that both programs end with the same cells.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Work:
    title: str
    pattern: Path
    generations: int
    ticktape_flags: list[str]
    bgolly_flags: list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mebibytes:.0f} MiB"


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(command: list[str], repeats: int, scratch: Path) -> Cost:
    """The median wall time and the largest resident size."""
    seconds = []
    kibibytes = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(["time", "-f", "%M", "-o", str(scratch / "size"), *command],
                       check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - start)
        kibibytes.append(int((scratch / "size").read_text()))
    return Cost(statistics.median(seconds), max(kibibytes) / 1024)


@dataclass(frozen=True)
class Programs:
    ticktape: Path
    golly: Path
    scratch: Path

    def ticktape_command(self, work: Work) -> list[str]:
        return [str(self.ticktape), "run", str(work.pattern), "--ticks", str(work.generations),
                *work.ticktape_flags]

    def bgolly_command(self, work: Work, *flags: str) -> list[str]:
        return ["bgolly", "-a", "RuleLoader", "-s", f"{self.golly}/Rules/", "-q", "-q",
                "-M", "8000", "-m", str(work.generations), *flags, str(work.pattern)]

    def check_agreement(self, work: Work) -> None:
        ours = self.scratch / "ours.mc"
        theirs = self.scratch / "theirs.mc"
        run([*self.ticktape_command(work), "--save", str(ours)])
        run(self.bgolly_command(work, "-o", str(theirs)))
        rows = [run([str(self.ticktape), "run", str(grid), "--ticks", "0"])
                for grid in (ours, theirs)]
        if rows[0] != rows[1]:
            sys.exit(f"{work.title}: the grids differ\n{rows[0]}{rows[1]}")


def all_work(programs: Programs) -> list[Work]:
    primes = programs.golly / "Patterns/WireWorld/primes.mc"
    return [
        Work("`primes.mc`, 10^5 generations, `dense`, one thread", primes, 10**5,
             ["--every", "1e5", "--engine", "dense", "--threads", "1"], ["-i", "1"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticktape", type=Path, default=Path("build/release/ticktape"))
    parser.add_argument("--golly", type=Path, default=Path("/usr/share/golly"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="run the rows whose title has this text")
    arguments = parser.parse_args()
    for program in ("bgolly", "time", str(arguments.ticktape)):
        if shutil.which(program) is None:
            sys.exit(f"{program} is missing; scripts/bench installs and builds what is needed")

    print("| Work | bgolly | ticktape | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(arguments.ticktape, arguments.golly, Path(folder))
        for work in all_work(programs):
            if arguments.only not in work.title:
                continue
            programs.check_agreement(work)
            theirs, ours = (measure(command, arguments.repeats, programs.scratch) for command in
                            (programs.bgolly_command(work, *work.bgolly_flags),
                             programs.ticktape_command(work)))
            print(f"| {work.title} | {theirs} | {ours} | {theirs.seconds / ours.seconds:.1f} |",
                  flush=True)


if __name__ == "__main__":
    main()
