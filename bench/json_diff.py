#!/usr/bin/env python3
"""Compares two JSON Lines logs as one would with a script. It is the peer of `ticktape diff`.

It prints when each body first parts, and each field's largest error, and exits with 1 if any does.
"""

import json
import sys
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

Fields = dict[str, Any]


def ticks_of(path: str) -> Iterator[tuple[int, dict[int, Fields]]]:
    """A line has all the bodies of a tick, or one."""
    with open(path, encoding="utf-8") as lines:
        for tick, rows in groupby(map(json.loads, lines), itemgetter("tick")):
            yield tick, {body["id"]: body for row in rows for body in row.get("bodies", [row])}


def note_errors(a: Fields, b: Fields, prefix: str, largest: dict[str, float]) -> None:
    for name, value in a.items():
        other = b[name]
        if isinstance(value, dict):
            note_errors(value, other, f"{prefix}{name}.", largest)
        elif value != other:
            largest[prefix + name] = max(largest.get(prefix + name, 0), abs(value - other))


def main() -> None:
    parted: dict[int, int] = {}
    largest: dict[str, float] = {}
    for (tick, first), (_, second) in zip(ticks_of(sys.argv[1]), ticks_of(sys.argv[2])):
        if first == second:
            continue
        for body in first.keys() | second.keys():
            if first.get(body) != second.get(body):
                parted.setdefault(body, tick)
                if body in first and body in second:
                    note_errors(first[body], second[body], "", largest)
    print(parted, largest)
    sys.exit(1 if parted else 0)


if __name__ == "__main__":
    main()
