#!/usr/bin/env python3
"""Times ticktape against Golly's bgolly, whole process against whole process.

Prints a Markdown table. Before timing a row it checks that both programs end with the same cells.
"""

import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from patterns import write_random_rle
from timing import Cost, measure, measure_once, read_arguments, run

GOLLY = Path("/usr/share/golly")
PATTERNS = GOLLY / "Patterns/WireWorld"
PRIMES = PATTERNS / "primes.mc"
LAST_ROW = ["--columns", "heads", "--every", "1e18"]

# Where bgolly takes longer than this, the run that checks its cells is the only one timed.
SECONDS_WORTH_REPEATING = 15


@dataclass(frozen=True)
class Work:
    title: str
    pattern: Path
    generations: int
    ticktape_flags: list[str]
    bgolly_flags: list[str]


def ticktape_command(ticktape: str, pattern: Path, generations: int) -> list[str]:
    return [ticktape, "run", str(pattern), "--ticks", str(generations)]


def bgolly_command(pattern: Path, generations: int) -> list[str]:
    return ["bgolly", "-a", "RuleLoader", "-s", f"{GOLLY}/Rules/", "-r", "WireWorld", "-q", "-q",
            "-M", "8000", "-m", str(generations), str(pattern)]


def unzip_ant(scratch: Path) -> Path:
    with zipfile.ZipFile(PATTERNS / "Langtons-ant.zip") as archive:
        return Path(archive.extract("Langtons-ant.mc", scratch))


def all_work(scratch: Path) -> list[Work]:
    ant = unzip_ant(scratch)
    noise = write_random_rle(scratch / "random.rle", 1024)
    return [
        *(Work(f"`primes.mc` to 10^{power}", PRIMES, 10**power, LAST_ROW, [])
          for power in range(5, 10)),
        Work("`primes.mc` to 10^5, a row for each", PRIMES, 10**5, ["--columns", "heads"],
             ["-i", "1"]),
        Work("`Langtons-ant.mc` to 10^6", ant, 10**6, LAST_ROW, []),
        Work("`unary-multiplier.mcl` to 10^6", PATTERNS / "unary-multiplier.mcl", 10**6, LAST_ROW,
             []),
        Work("Random 1024² to 256", noise, 256, LAST_ROW, []),
    ]


def compare(ticktape: str, work: Work, scratch: Path) -> list[Cost]:
    """The costs of bgolly and of ticktape."""
    *bgolly, pattern = bgolly_command(work.pattern, work.generations)
    theirs = [*bgolly, *work.bgolly_flags]
    ours = [*ticktape_command(ticktape, work.pattern, work.generations), *work.ticktape_flags]

    their_grid, our_grid = str(scratch / "theirs.mc"), str(scratch / "ours.mc")
    their_cost = measure_once([*theirs, "-o", their_grid, pattern], scratch)
    run([*ours, "--save", our_grid])
    rows = [run([ticktape, "run", grid, "--ticks", "0"]) for grid in (their_grid, our_grid)]
    if rows[0] != rows[1]:
        sys.exit(f"{work.title}: the grids differ\n{rows[0]}{rows[1]}")
    if their_cost.seconds > SECONDS_WORTH_REPEATING:
        return [their_cost, *measure([ours], 3, scratch)]
    return measure([[*theirs, pattern], ours], 3, scratch)


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    print("| Work | bgolly | ticktape | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for work in all_work(Path(folder)):
            if only in work.title:
                theirs, ours = compare(ticktape, work, Path(folder))
                print(f"| {work.title} | {theirs} | {ours} | {theirs.seconds / ours.seconds:.3g} |",
                      flush=True)


if __name__ == "__main__":
    main()
