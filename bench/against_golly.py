#!/usr/bin/env python3
"""Times ticktape against Golly's bgolly, whole process against whole process.

Prints a Markdown table. Before timing a row it checks that both programs end with the same cells.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from timing import measure, run


@dataclass(frozen=True)
class Work:
    title: str
    pattern: Path
    generations: int
    ticktape_flags: list[str]
    bgolly_flags: list[str]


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
        run(self.bgolly_command(work, "-r", "WireWorld", "-o", str(theirs)))
        rows = [run([str(self.ticktape), "run", str(grid), "--ticks", "0"])
                for grid in (ours, theirs)]
        if rows[0] != rows[1]:
            sys.exit(f"{work.title}: the grids differ\n{rows[0]}{rows[1]}")


def counted(repeats: re.Match[str]) -> str:
    return f"{len(repeats[0])}{repeats[1]}"


def write_random_rle(path: Path, side: int) -> Path:
    """50% empty, 40% conductor, 5% head and 5% tail."""
    generator = random.Random(1)
    rows = ("".join(generator.choices(".CAB", weights=(50, 40, 5, 5), k=side)) for _ in range(side))
    runs = (re.sub(r"(.)\1+", counted, row) for row in rows)
    path.write_text(f"x = {side}, y = {side}, rule = WireWorld\n" + "$\n".join(runs) + "!\n")
    return path


def all_work(programs: Programs) -> list[Work]:
    folder = programs.golly / "Patterns/WireWorld"
    primes = folder / "primes.mc"
    with zipfile.ZipFile(folder / "Langtons-ant.zip") as archive:
        ant = Path(archive.extract("Langtons-ant.mc", programs.scratch))
    noise = write_random_rle(programs.scratch / "random.rle", 1024)
    heads = ["--columns", "heads"]
    leap = [*heads, "--every", "1e18"]
    return [
        Work("`primes.mc`, 10^5 generations, `dense` on one thread", primes, 10**5,
             ["--every", "1e5", "--engine", "dense", "--threads", "1"], ["-i", "1"]),
        Work("`primes.mc`, 10^5 generations, a row for each", primes, 10**5, heads, ["-i", "1"]),
        Work("`primes.mc`, leap to 10^7", primes, 10**7, leap, []),
        Work("`primes.mc`, leap to 10^8", primes, 10**8, leap, []),
        Work("Random 1024², 256 generations", noise, 256, leap, []),
        Work("`Langtons-ant.mc`, leap to 10^6", ant, 10**6, leap, []),
        Work("`unary-multiplier.mcl`, leap to 10^6", folder / "unary-multiplier.mcl", 10**6, leap,
             ["-r", "WireWorld"]),
    ]


def compare(programs: Programs, work: Work, repeats: int) -> str:
    """One row of the table."""
    ours = programs.ticktape_command(work)
    theirs, auto = measure([programs.bgolly_command(work, *work.bgolly_flags), ours], repeats,
                           programs.scratch)
    row = f"| {work.title} | {theirs} | {auto} | {theirs.seconds / auto.seconds:.1f} |"
    if "--engine" in ours:
        return row + " |"
    # An engine that is far behind `auto` is not waited for.
    limit = ["timeout", f"{3 * auto.seconds + 0.1:.2f}"]
    engines = [engine for engine in ("dense", "sparse", "leap") if subprocess.run(
        [*limit, *ours, "--engine", engine], stdout=subprocess.DEVNULL).returncode == 0]
    if not engines:
        return row + " |"
    again, *fixed = measure([ours, *([*ours, "--engine", engine] for engine in engines)], repeats,
                            programs.scratch)
    best, engine = min(zip((cost.seconds for cost in fixed), engines))
    return row + f" {again.seconds / best:.2f} (`{engine}`) |"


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

    print("| Work | bgolly | ticktape | Times faster | `auto` over the best engine |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(arguments.ticktape, arguments.golly, Path(folder))
        for work in all_work(programs):
            if arguments.only in work.title:
                programs.check_agreement(work)
                print(compare(programs, work, arguments.repeats), flush=True)


if __name__ == "__main__":
    main()
