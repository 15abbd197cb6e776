"""Levels for the benchmarks of bodies and of searches. A seed gives the same level everywhere."""

import math
import random

Point = tuple[float, float, float]
Cell = tuple[int, int]


def maze_passages(size: int, seed: int) -> tuple[set[frozenset[Cell]], list[Cell]]:
    """The open walls of a maze without loops, and its cells by their distance from (0, 0)."""
    chance = random.Random(seed)
    passages: set[frozenset[Cell]] = set()
    distances = {(0, 0): 0}
    trail = [(0, 0)]
    while trail:
        x, z = here = trail[-1]
        ahead = [cell for cell in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1))
                 if cell not in distances and min(cell) >= 0 and max(cell) < size]
        if ahead:
            trail.append(chance.choice(ahead))
            distances[trail[-1]] = len(trail)
            passages.add(frozenset((here, trail[-1])))
        else:
            trail.pop()
    return passages, sorted(distances, key=lambda cell: distances[cell])


def maze(size: int, seed: int) -> str:
    """A scene of corridors 3 units wide. The cell that is furthest from the start has no floor."""
    passages, cells = maze_passages(size, seed)
    lines = []
    for x in range(-1, size):
        for z in range(-1, size):
            left, near = 3 * x - 1.5, 3 * z - 1.5
            if min(x, z) >= 0 and (x, z) != cells[-1]:
                lines.append(f"box {left} -1 {near} {left + 3} 0 {near + 3}")
            if z >= 0 and frozenset(((x, z), (x + 1, z))) not in passages:
                lines.append(f"box {left + 2.85} 0 {near - 0.15} {left + 3.15} 6 {near + 3.15}")
            if x >= 0 and frozenset(((x, z), (x, z + 1))) not in passages:
                lines.append(f"box {left - 0.15} 0 {near + 2.85} {left + 3.15} 6 {near + 3.15}")
    return "\n".join(lines) + "\n"


def hills(width: int, boxes: int, seed: int) -> str:
    """A scene of rolling ground with boxes on it, inside four walls. The origin is its middle."""
    def height(x: float, z: float) -> float:
        return 6 * math.sin(x / 41) * math.sin(z / 53) + 2 * math.sin(x / 17 + z / 23)

    chance = random.Random(seed)
    half, spacing = width // 2, 10
    points = range(-half, half + 1, spacing)
    lines = [f"heightfield {-half} {-half} {spacing} {len(points)} {len(points)}"]
    lines += [" ".join(f"{height(x, z):.3f}" for x in points) for z in points]
    for _ in range(boxes):
        x, z = chance.uniform(-half, half), chance.uniform(-half, half)
        if max(abs(x), abs(z)) > 6:
            top = height(x, z) + chance.uniform(1, 4)
            lines.append(f"box {x:.2f} -9 {z:.2f} {x + chance.uniform(1, 4):.2f} {top:.2f} "
                         f"{z + chance.uniform(1, 4):.2f}")
    for side in (-half - 1, half):
        lines.append(f"box {side} -9 {-half} {side + 1} 20 {half}")
        lines.append(f"box {-half} -9 {side} {half} 20 {side + 1}")
    return "\n".join(lines) + "\n"


class Mesh:
    """Triangles that face outward, which Jolt needs."""

    def __init__(self) -> None:
        self.triangles: list[tuple[Point, Point, Point]] = []

    def add_quad(self, a: Point, b: Point, c: Point, d: Point) -> None:
        self.triangles += [(a, b, c), (a, c, d)]

    def add_prism(self, outline: list[tuple[float, float]], low: float, high: float) -> None:
        """The outline is convex, and goes from +z round to +x."""
        for (x0, z0), (x1, z1) in zip(outline, outline[1:] + outline[:1]):
            self.add_quad((x0, low, z0), (x1, low, z1), (x1, high, z1), (x0, high, z0))
        top = [(x, high, z) for x, z in outline]
        self.triangles += [(top[0], b, c) for b, c in zip(top[1:], top[2:])]

    def add_box(self, x: float, z: float, width: float, depth: float, high: float) -> None:
        self.add_prism([(x, z), (x, z + depth), (x + width, z + depth), (x + width, z)], 0, high)

    def obj(self) -> str:
        corners = "".join(f"v {x:.4f} {y:.4f} {z:.4f}\n" for triangle in self.triangles
                          for x, y, z in triangle)
        return corners + "".join(f"f {i} {i + 1} {i + 2}\n"
                                 for i in range(1, 3 * len(self.triangles), 3))


def castle() -> Mesh:
    """Five by five rooms, 12 units wide, with doors, round pillars, and stairs up to a dais."""
    mesh = Mesh()
    rooms, width = 5, 12
    for left in range(0, rooms * width, width):
        for near in range(0, rooms * width, width):
            for x in range(left, left + width, 2):
                for z in range(near, near + width, 2):
                    mesh.add_quad((x, 0, z), (x, 0, z + 2), (x + 2, 0, z + 2), (x + 2, 0, z))
            for step in range(6):
                mesh.add_box(left + 4 + 0.5 * step, near + 8, 5 - 0.5 * step, 2, 0.25 * (step + 1))
            for across, along in ((3, 3), (9, 3), (3, 6), (9, 6)):
                turns = [2 * math.pi * side / 12 for side in range(12)]
                mesh.add_prism([(left + across + 0.5 * math.sin(turn),
                                 near + along + 0.5 * math.cos(turn)) for turn in turns], 0, 5)
    for line in range(0, rooms * width + 1, width):
        for start in range(0, rooms * width, 2):
            is_door = start % width == 6 and 0 < line < rooms * width
            if not is_door:
                mesh.add_box(line - 0.25, start, 0.5, 2, 5)
                mesh.add_box(start, line - 0.25, 2, 0.5, 5)
    return mesh
