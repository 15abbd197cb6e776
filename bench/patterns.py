"""Wireworld patterns that the benchmarks make for themselves."""

import random
import re
from pathlib import Path

from timing import run


def counted(repeats: re.Match[str]) -> str:
    return f"{len(repeats[0])}{repeats[1]}"


def write_random_rle(path: Path, side: int) -> Path:
    """50% empty, 40% conductor, 5% head and 5% tail."""
    generator = random.Random(1)
    rows = ("".join(generator.choices(".CAB", weights=(50, 40, 5, 5), k=side)) for _ in range(side))
    runs = (re.sub(r"(.)\1+", counted, row) for row in rows)
    path.write_text(f"x = {side}, y = {side}, rule = WireWorld\n" + "$\n".join(runs) + "!\n")
    return path


def rows_of(ticktape: str, pattern: Path, text_file: Path) -> list[str]:
    run([ticktape, "convert", str(pattern), str(text_file)])
    rows = text_file.read_text().splitlines()
    width = max(map(len, rows))
    return [row.ljust(width, ".") for row in rows]


def write_rows(ticktape: str, rows: list[str], path: Path) -> Path:
    text_file = path.with_suffix(".txt")
    text_file.write_text("\n".join(rows) + "\n")
    run([ticktape, "convert", str(text_file), str(path)])
    return path


def write_mirrored(ticktape: str, pattern: Path, path: Path) -> Path:
    rows = rows_of(ticktape, pattern, path.with_suffix(".txt"))
    return write_rows(ticktape, [row[::-1] for row in rows], path)


def write_damaged(ticktape: str, pattern: Path, path: Path) -> Path:
    """With 30 stray heads. Ten are in solid blocks of wire, where they start a lasting noise."""
    cells = [list(row) for row in rows_of(ticktape, pattern, path.with_suffix(".txt"))]
    wires = [(x, y) for y, row in enumerate(cells) for x, cell in enumerate(row) if cell == "#"]
    solid = [(x, y) for x, y in wires
             if [row[x:x + 3] for row in cells[y:y + 3]] == [["#"] * 3] * 3]
    generator = random.Random(1)
    for x, y in generator.sample(wires, 20) + generator.sample(solid, 10):
        cells[y][x] = "H"
    return write_rows(ticktape, ["".join(row) for row in cells], path)
