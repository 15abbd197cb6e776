#!/usr/bin/env python3
"""A game for `--exec`: a maze with a key at one far end, and a door that it opens at another.

It reads its input as CSV, prints its trace, and has no saved states.
"""

import csv
import math
import sys

from levels import Cell, maze_passages

SIZE = 8
SPEED = 0.05  # Cells a tick.
RADIUS = 0.2


def cell_of(x: float, y: float) -> Cell:
    return math.floor(x), math.floor(y)


def main() -> None:
    passages, cells = maze_passages(SIZE, 3)
    ends = [cell for cell in cells if sum(cell in passage for passage in passages) == 1]
    key, door = ends[-1], ends[-3]
    x, y, has_key = 0.5, 0.5, False

    def is_open(dx: int, dy: int) -> bool:
        ahead = cell_of(x + dx * RADIUS, y + dy * RADIUS)
        is_locked = ahead == door and not has_key
        return ahead == cell_of(x, y) or (frozenset((cell_of(x, y), ahead)) in passages
                                          and not is_locked)

    print("tick,x,y,has_key,is_out\n0,0.5,0.5,0,0")
    for row in csv.DictReader(line for line in sys.stdin if not line.startswith("#")):
        keys = row.get("keys", "").split()
        dx, dy = ("right" in keys) - ("left" in keys), ("up" in keys) - ("down" in keys)
        x += dx * SPEED if is_open(dx, 0) else 0
        y += dy * SPEED if is_open(0, dy) else 0
        has_key = has_key or cell_of(x, y) == key
        print(f"{row['tick']},{x:.2f},{y:.2f},{has_key:d},{cell_of(x, y) == door:d}")


if __name__ == "__main__":
    main()
