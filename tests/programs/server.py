#!/usr/bin/env python3
"""A game that follows docs/reference/protocol.md by itself.

x counts the ticks in which `action.go` is held.

It adds a line to the file `starts` when it starts. Its arguments name what it does wrong.
"""

import csv
import os
import sys
import time
from pathlib import Path

JOBS = Path(os.environ["TICKTAPE_JOBS"])
FAULTS = sys.argv[1:]


def misbehave(x: int) -> None:
    if x == 3 and "crash" in FAULTS:
        os.abort()
    while x == 3 and "hang" in FAULTS:
        time.sleep(1)
    if x == 3 and "complain" in FAULTS:
        print("BAD THING", flush=True)


def play(run: int) -> None:
    x = saved = 0
    if "leak" in FAULTS and run > 1:
        x = 1
    with (JOBS / f"{run}.csv").open() as rows, (JOBS / f"{run}.trace").open("w") as trace:
        print("tick,x,y\n0,0,0", file=trace)
        for row in csv.DictReader(rows):
            sync = row.get("sync", "load")
            if sync == "save":
                saved = x
            elif "sync" in row and sync == "load" and "forget" not in FAULTS:
                x = saved
            x += int(row.get("action.go", 0))
            misbehave(x)
            y = time.time_ns() if "clock" in FAULTS else 0
            if sync == "load":
                print(row["tick"], x, y, sep=",", file=trace)
    (JOBS / f"{run}.done").touch()


def main() -> None:
    with open("starts", "a") as starts:
        print(file=starts)
    version = 2 if "future" in FAULTS else 1
    (JOBS / "hello").write_text(f"ticktape {version}\nrollback\nfail-on ^BAD\n")
    run = 1
    while not (run > 3 and "tire" in FAULTS):
        if (JOBS / f"{run}.csv").exists():
            play(run)
            run += 1
        elif (JOBS / "stop").exists():
            sys.exit(3 if "sulk" in FAULTS else 0)
        else:
            time.sleep(0.0005)


if __name__ == "__main__":
    main()
