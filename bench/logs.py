#!/usr/bin/env python3
"""Times `diff` on JSON Lines, against the same data as CSV and against a script.

It then times the other layouts of a log against `key=value` lines of the same data.

Prints two Markdown tables. The logs are of 10,000 bodies, in doubles as Python's `json` writes
them. One body is nudged at 70%, and the bodies that are off grow fourfold with each tick after
that.
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import measure, read_arguments, run

LOG_BYTES = 200_000_000
BODIES = 10_000
EQUAL_SHARE = 0.7
NUDGE = 0.001

Body = dict[str, Any]
Layout = Callable[[int, list[Body]], str]


def line_a_tick(tick: int, bodies: list[Body]) -> str:
    return json.dumps({"tick": tick, "bodies": bodies}) + "\n"


def line_a_body(tick: int, bodies: list[Body]) -> str:
    return "".join(json.dumps({"tick": tick, **body}) + "\n" for body in bodies)


def fields_of(body: Body, sign: str) -> list[str]:
    vectors = [f"{name}.{axis}{sign}{part}" for name in ("pos", "vel")
               for axis, part in body[name].items()]
    return [*vectors, f"hp{sign}{body['hp']}"]


def pairs(tick: int, bodies: list[Body]) -> str:
    return "".join(f"tick={tick} id={body['id']} {' '.join(fields_of(body, '='))}\n"
                   for body in bodies)


def colon_pairs(tick: int, bodies: list[Body]) -> str:
    return "".join(f"tick: {tick}, id: {body['id']}, {', '.join(fields_of(body, ': '))}\n"
                   for body in bodies)


def lines_under_heading(tick: int, bodies: list[Body]) -> str:
    return f"=== Tick {tick} ===\n" + "".join(
        f"id={body['id']} {' '.join(fields_of(body, '='))}\n" for body in bodies)


def indented_dump(tick: int, bodies: list[Body]) -> str:
    return f"tick: {tick}\n" + "".join(
        "\n\t\t".join([f"\tbody: {body['id']}", *fields_of(body, ": ")]) + "\n" for body in bodies)


def prefixed_json(tick: int, bodies: list[Body]) -> str:
    return "".join(f"2026-01-15 12:00:01,250 INFO sim: {line}"
                   for line in line_a_body(tick, bodies).splitlines(keepends=True))


def body_at(number: int, start: list[float], tick: int, error: float) -> Body:
    velocity = [part + error for part in start[3:]]
    position = [place + speed * tick / 60 for place, speed in zip(start, velocity)]
    return {"id": number, "pos": dict(zip("xyz", position)), "vel": dict(zip("xyz", velocity)),
            "hp": 100}


def write_logs(paths: list[Path], layout: Layout, sized_as: Layout) -> None:
    """The logs have as many ticks as fill LOG_BYTES in the layout `sized_as`."""
    generator = random.Random(1)
    starts = [[generator.uniform(-99, 99) for _ in range(6)] for _ in range(BODIES)]

    def text_at(tick: int, off: int, form: Layout = layout) -> str:
        return form(tick, [body_at(number, start, tick, NUDGE if number < off else 0)
                           for number, start in enumerate(starts)])

    ticks = round(LOG_BYTES / len(text_at(1, 0, sized_as)))
    first_wrong = round(ticks * EQUAL_SHARE)
    with paths[0].open("w") as first, paths[1].open("w") as second:
        for tick in range(ticks):
            text = text_at(tick, 0)
            first.write(text)
            second.write(text if tick < first_wrong else text_at(tick, 4 ** (tick - first_wrong)))


def table_row(title: str, layout: Layout, ticktape: str, scratch: Path) -> str:
    logs = [scratch / "a.jsonl", scratch / "b.jsonl"]
    write_logs(logs, layout, layout)
    tables = [str(log.with_suffix(".csv")) for log in logs]
    for log, table in zip(logs, tables):
        run([ticktape, "convert", str(log), table, "--entity", "id"])
    diff = [ticktape, "diff", "--entity", "id"]
    names = [str(log) for log in logs]
    script = [sys.executable, str(Path(__file__).with_name("json_diff.py")), *names]
    ours, as_csv, peer = measure([[*diff, *names], [*diff, *tables], script], 3, scratch, 1)
    return (f"| {title} | {ours} | {as_csv} | {ours.seconds / as_csv.seconds:.2g} | {peer} | "
            f"{peer.seconds / ours.seconds:.3g} |")


def print_other_layouts(ticktape: str, scratch: Path) -> None:
    layouts = {"`key=value`": pairs, "`name: value`": colon_pairs,
               "A line for each body, under a heading": lines_under_heading,
               "An indented dump, with a line for each value": indented_dump,
               "JSON after a time stamp and a tag": prefixed_json}
    commands = []
    for layout in layouts.values():
        logs = [scratch / f"{layout.__name__}.{side}.log" for side in "ab"]
        write_logs(logs, layout, pairs)
        entity = [] if layout is indented_dump else ["--entity", "id"]
        commands.append([ticktape, "diff", *entity, *map(str, logs)])
    timings = measure(commands, 3, scratch, 1)
    print("\n| Layout | `diff` | Times `key=value` |\n|---|---|---|")
    for title, timing in zip(layouts, timings):
        print(f"| {title} | {timing} | {timing.seconds / timings[0].seconds:.2g} |")


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    print("| A line has | `diff` | As CSV | Times its time | Python | Times faster |")
    print("|---|---|---|---|---|---|")
    for title, layout in (("a tick", line_a_tick), ("a body", line_a_body)):
        if only in layout.__name__:
            with tempfile.TemporaryDirectory() as folder:
                row = table_row(title, layout, ticktape, Path(folder))
                print(row, flush=True)
    if only in "other_layouts":
        with tempfile.TemporaryDirectory() as folder:
            print_other_layouts(ticktape, Path(folder))


if __name__ == "__main__":
    main()
