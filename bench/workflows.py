#!/usr/bin/env python3
"""Times `diff`, `check` and `shrink` against the tools that people use in their place.

Prints a Markdown table. The traces are those of a first-person player who never rests.
"""

import json
import random
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Cost, measure, read_arguments, run

TRACE_BYTES = 200_000_000
DIFFERING_TICK = 700_000


def busy_tape(ticks: int, seed: int) -> str:
    generator = random.Random(seed)
    lines = []
    for first in range(1, ticks + 1, 20):
        span = f"{first}-{min(first + 19, ticks)}"
        keys = generator.choice(["w", "w d", "w a", "s", "w space", "w left_control", "d space"])
        lines.append(f"{span} hold {keys}")
        lines.append(f"{span} move {generator.randint(-9, 9)} {generator.randint(-2, 2)}")
    return "\n".join(lines) + "\n"


def row(title: str, peer_name: str, peer: Cost, ours: Cost) -> str:
    return f"| {title} | {peer_name}: {peer} | {ours} | {peer.seconds / ours.seconds:.3g} |"


def write_trace(ticktape: str, path: Path, extra_line: str = "") -> str:
    tape = path.with_suffix(".tape")
    tape.write_text(busy_tape(TRACE_BYTES // 190, seed=1) + extra_line)
    run([ticktape, "run", str(tape), "--model", "fps", "-o", str(path)])
    return str(path)


def diff_equal(ticktape: str, scratch: Path) -> str:
    a, b = (write_trace(ticktape, scratch / name) for name in ("a.csv", "b.csv"))
    peer, ours = measure([["cmp", a, b], [ticktape, "diff", a, b]], 5, scratch)
    megabytes = Path(a).stat().st_size / 1e6
    return row(f"`diff`, equal traces of {megabytes:.0f} MB", "`cmp`", peer, ours)


def diff_differing(ticktape: str, scratch: Path) -> str:
    a = write_trace(ticktape, scratch / "a.csv")
    b = write_trace(ticktape, scratch / "b.csv", f"{DIFFERING_TICK} move 0.001 0\n")
    peer, ours = measure([["numdiff", "-s", ",\\n", a, b], [ticktape, "diff", a, b]], 1, scratch,
                         exit_code=1)
    title = f"`diff`, the same traces, differing from tick {DIFFERING_TICK:,}"
    return row(title, "`numdiff`", peer, ours)


def check_many(ticktape: str, scratch: Path) -> str:
    suite = scratch / "suite"
    suite.mkdir()
    for number in range(10_000):
        (suite / f"{number}.replay.toml").write_text(
            f'model = "fps"\ntape = """\n{busy_tape(120, number)}"""\n'
            '[trace]\nevery = 10\ncolumns = ["body.pos", "chain"]\n')
    run([ticktape, "check", "--update", str(suite)])
    one = 'for r; do "$0" run "$r" | cmp - "${r%.replay.toml}.trace.csv" || exit 255; done'
    script = (f"find {shlex.quote(str(suite))} -name '*.toml' -print0 | "
              f"xargs -0 -n 100 -P $(nproc) sh -c {shlex.quote(one)} {shlex.quote(ticktape)}")
    peer, ours = measure([["sh", "-c", script], [ticktape, "check", str(suite)]], 1, scratch)
    return row("`check`, 10,000 replays of 120 ticks", "`run` into `cmp`, by `xargs`", peer, ours)


def shrink_long(ticktape: str, scratch: Path, expectation: str, ending: str) -> str:
    """The peer is the one run that it takes to see the failure."""
    tape = scratch / "long.tape"
    tape.write_text(busy_tape(36_000, seed=1) + ending)
    replay = [str(tape), "--model", "fps"]
    shrink = [ticktape, "shrink", *replay, "--expect", expectation]
    found = json.loads(run([*shrink, "--json"]))
    peer, ours = measure([[ticktape, "run", *replay], [*shrink, "--json"]], 3, scratch)
    title = f"`shrink`, 36,000 ticks to {found['ticks']}, for `{expectation}`"
    return row(title, "one `run`", peer, ours)


def shrink_pop(ticktape: str, scratch: Path) -> str:
    return shrink_long(ticktape, scratch, "column=look.yaw max_change=0.2", "35990 move 70 0\n")


def shrink_far(ticktape: str, scratch: Path) -> str:
    return shrink_long(ticktape, scratch, "column=body.pos.x max=425", "")


BENCHMARKS: list[Callable[[str, Path], str]] = [diff_equal, diff_differing, check_many, shrink_pop,
                                                shrink_far]


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    print("| Work | Peer | ticktape | Times faster |\n|---|---|---|---|")
    for benchmark in BENCHMARKS:
        if only in benchmark.__name__:
            with tempfile.TemporaryDirectory() as folder:
                print(benchmark(ticktape, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
