#!/usr/bin/env python3
"""Times `auto` against the fixed engines, and against itself on easier work.

Prints a Markdown table of whole processes.
"""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from against_golly import LAST_ROW, PRIMES, ticktape_command
from patterns import write_damaged, write_mirrored, write_random_rle
from timing import measure, measure_once, read_arguments

FIXED_ENGINES = ("dense", "sparse", "leap", "stream")
READ_OUT = Path(__file__).parent.parent / "examples/primes.toml"


@dataclass(frozen=True)
class Race:
    title: str
    command: list[str]
    rivals: dict[str, list[str]]  # By name. The quickest counts.


def against_fixed_engines(title: str, command: list[str]) -> Race:
    return Race(title, command, {f"`{name}`": [*command, "--engine", name]
                                 for name in FIXED_ENGINES})


def all_races(ticktape: str, scratch: Path) -> list[Race]:
    def last_row(pattern: Path, power: int) -> list[str]:
        return [*ticktape_command(ticktape, pattern, 10**power), *LAST_ROW]

    mirrored = write_mirrored(ticktape, PRIMES, scratch / "mirrored.mc")
    damaged = write_damaged(ticktape, PRIMES, scratch / "damaged.mc")
    small = write_random_rle(scratch / "small.rle", 256)
    large = write_random_rle(scratch / "large.rle", 1024)
    each_row = [*ticktape_command(ticktape, PRIMES, 2 * 10**6), "--columns", "heads"]
    return [
        Race("`primes.mc` mirrored, to 10^8", last_row(mirrored, 8),
             {"Not mirrored": last_row(PRIMES, 8)}),
        Race("`primes.mc` to 2·10^6, a row for each", each_row,
             {"`dense`": [*each_row, "--engine", "dense"]}),
        Race("`examples/primes.toml` to 2·10^7",
             [ticktape, "run", str(READ_OUT), "--grid", str(PRIMES), "--ticks", "2e7"],
             {"No probes": [*ticktape_command(ticktape, PRIMES, 2 * 10**7), *LAST_ROW]}),
        against_fixed_engines("`primes.mc` to 10^7", last_row(PRIMES, 7)),
        *(against_fixed_engines(f"`primes.mc` with 30 stray heads, to 10^{power}",
                                last_row(damaged, power)) for power in (5, 6)),
        against_fixed_engines("Random 256² to 10^6", last_row(small, 6)),
        *(against_fixed_engines(f"Random 1024² to 10^{power}", last_row(large, power))
          for power in (3, 5)),
    ]


def ends_within(seconds: float, command: list[str]) -> bool:
    limited = ["timeout", f"{seconds:.2f}", *command]
    return subprocess.run(limited, stdout=subprocess.DEVNULL).returncode == 0


def row_of(race: Race, scratch: Path) -> str:
    rivals = race.rivals
    if len(rivals) > 1:
        # An engine that is far behind is not waited for.
        patience = 4 * measure_once(race.command, scratch).seconds + 0.1
        rivals = {name: rival for name, rival in rivals.items() if ends_within(patience, rival)}
    ours, *others = measure([race.command, *rivals.values()], 3, scratch)
    if not others:
        return f"| {race.title} | {ours} | Any fixed engine | Under 0.25 |"
    name, best = min(zip(rivals, others), key=lambda rival: rival[1].seconds)
    return f"| {race.title} | {ours} | {name}: {best} | {ours.seconds / best.seconds:.2f} |"


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    print("| Work | `auto` | Against | Times its time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for race in all_races(ticktape, Path(folder)):
            if only in race.title:
                print(row_of(race, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
