#!/usr/bin/env python3
"""Times each command on a job and on ten times that job, and prints a Markdown table."""

import os
import random
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import measure, read_arguments, run
from workflows import busy_tape

HOUR_TICKS = 216_000
SUITE_REPLAYS = 1000
NEW_COLUMNS = 9000
GRID_ROWS = 400
GRID_WIDTH = 4096


@dataclass(frozen=True)
class Job:
    title: str
    arguments: str  # {} stands for the size, 1 or 10, which is also the folder of its files.
    exit_code: int = 0


JOBS = [
    Job("`run`, an hour of `fps`", "run {}/hour.csv --model fps"),
    Job("`convert` it to a tape", "convert {}/hour.csv {}/out.tape"),
    Job("`diff` its trace, differing throughout", "diff {}/a.csv {}/b.csv", 1),
    Job("`plot` its trace", "plot {}/a.csv -o {}/out.svg"),
    Job("`diff`, an hour of ticks whose first and last are swapped",
        "diff {}/swapped.csv {}/swapped.csv"),
    Job("`diff`, a log of 9000 ticks that each name a new column",
        "diff {}/shots.log {}/shots.log"),
    Job("`synctest`, 10,000 ticks", "synctest {}/hour.csv --model fps --ticks {}0000"),
    Job("`shrink` the hour",
        "shrink {}/pop.tape --model fps --expect 'column=look.yaw max_change=1'"),
    Job("`fuzz`, 1000 runs", "fuzz --model fps --runs {}000"),
    Job("`check`, 1000 replays", "check {}/suite"),
    Job("`run`, 4096 × 400 cells for 1000 ticks", "run {}/grid.rle --ticks 1000"),
    Job("`bench`, the same", "bench {}/grid.rle --repeats 1"),
    Job("`convert` them to macrocell", "convert {}/grid.rle {}/out.mc"),
    Job("`plot` them", "plot {}/grid.rle --scale 1 -o {}/out.png"),
]


def write_files(ticktape: str, size: int) -> None:
    suite = Path(str(size), "suite")
    suite.mkdir(parents=True)
    tape = busy_tape(HOUR_TICKS * size, seed=1)
    Path(f"{size}/hour.tape").write_text(tape)
    Path(f"{size}/pop.tape").write_text(f"{tape}{HOUR_TICKS * size} move 700 0\n")
    play = [ticktape, "run", f"{size}/hour.tape", "--model", "fps"]
    run([*play, "-o", f"{size}/a.csv"])
    run([*play, "-o", f"{size}/b.csv", "--set", "friction=0.85"])
    run([ticktape, "convert", f"{size}/hour.tape", f"{size}/hour.csv"])

    ticks = list(range(HOUR_TICKS * size))
    ticks[0], ticks[-1] = ticks[-1], ticks[0]
    Path(f"{size}/swapped.csv").write_text("tick,x\n" + "".join(f"{tick},1\n" for tick in ticks))
    Path(f"{size}/shots.log").write_text(
        "".join(f"tick={tick} shot{tick}=1\n" for tick in range(NEW_COLUMNS * size)))

    for number in range(SUITE_REPLAYS * size):
        (suite / f"{number}.replay.toml").write_text(
            f'model = "fps"\ntape = """\n{busy_tape(120, number)}"""\n[trace]\nevery = 10\n')
    run([ticktape, "check", "--update", str(suite)])

    generator = random.Random(1)
    rows = ("".join(generator.choices(".ABC", weights=[10, 1, 1, 8], k=GRID_WIDTH))
            for _ in range(GRID_ROWS * size))
    Path(f"{size}/grid.rle").write_text("x = 0, y = 0, rule = WireWorld\n" + "$\n".join(rows) + "!")


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    jobs = [job for job in JOBS if only in job.arguments]
    if not jobs:
        return
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for size in (1, 10):
            write_files(ticktape, size)
        print("| Job | Cost | At ten times the size | Times the time |\n|---|---|---|---|")
        for job in jobs:
            commands = [[ticktape, *shlex.split(job.arguments.replace("{}", size))]
                        for size in ("1", "10")]
            usual, large = measure(commands, 1, Path(folder), job.exit_code)
            print(f"| {job.title} | {usual} | {large} | {large.seconds / usual.seconds:.2g} |",
                  flush=True)


if __name__ == "__main__":
    main()
