#!/usr/bin/env python3
"""Fails if a file includes one that its folder may not. docs/architecture.md gives the reasons."""

import re
import sys
from pathlib import Path

# The folder of src that each public header belongs to.
PUBLIC = {
    "cell.hpp": "base", "error.hpp": "base", "geometry.hpp": "base", "value.hpp": "base",
    "appearance.hpp": "base", "math": "base", "input": "input", "scene": "scene",
    "table": "table", "wireworld": "wireworld", "model": "sim", "trace": "sim",
    "detail": "sim", "cli.hpp": "cli",
}

# What each folder may include besides itself: whole folders, or headers by how their names start.
# A name in angle brackets is that of a public header.
LIBRARY = [
    "base", "wireworld", "input", "scene", "table", "sim", "circuit", "verify", "view", "run",
]
ALLOWED: dict[str, list[str]] = {
    "base": [],
    "wireworld": ["base"],
    "input": ["base"],
    "scene": ["base"],
    "table": ["base"],
    "sim": ["base", "input", "table", "<wireworld/", "wireworld/grid/tile_store.hpp"],
    "models": ["<"],
    "circuit": ["base", "input", "wireworld", "table", "sim"],
    "verify": ["base", "table"],
    "view": ["base", "table", "scene", "verify"],
    "run": ["base", "input", "scene", "table", "sim", "verify", "circuit/circuit.hpp"],
    "playback": LIBRARY,
    "review": LIBRARY + ["playback"],
    "tools": LIBRARY + ["playback", "review"],
    "cli": LIBRARY + ["playback", "review", "tools"],
}

# A system's own headers and macros, and what only some compilers have.
PLATFORM_CODE = re.compile(r"#include <(unistd|fcntl|io|windows|malloc|sched|sys/\w+)\.h>"
                           r"|_WIN32|__linux__|__APPLE__|__GLIBC__|__int128|__builtin_|\[\[gnu::")


def folder_of(name: str) -> str:
    first = name.split("/")[0]
    return PUBLIC[first[1:]] if first.startswith("<") else first


def is_allowed(file: str, included: str) -> bool:
    if file.startswith("<") and not included.startswith("<"):
        return False
    own, other = folder_of(file), folder_of(included)
    if own == other:
        return own != "tools" or file.split("/")[1] == included.split("/")[1]
    return any(rule == other or included.startswith(rule) for rule in ALLOWED[own])


def includes_of(path: Path) -> list[str]:
    found = re.findall(r'^#include (?:"(.*)"|<ticktape/(.*)>)', path.read_text(), re.MULTILINE)
    return [private or "<" + public for private, public in found]


def has_platform_code(path: Path) -> bool:
    return path.parent.name != "platform" and PLATFORM_CODE.search(path.read_text()) is not None


def main() -> None:
    faults = []
    for root, mark in (Path("src"), ""), (Path("include/ticktape"), "<"):
        for path in sorted(root.rglob("*.[ch]pp")):
            file = mark + path.relative_to(root).as_posix()
            if has_platform_code(path):
                faults.append(f"{path} has code for one platform, which belongs in base/platform")
            if file != "main.cpp":
                faults += [f"{path} may not include {name.lstrip('<')}"
                           for name in includes_of(path) if not is_allowed(file, name)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
