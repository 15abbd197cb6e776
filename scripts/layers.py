#!/usr/bin/env python3
"""Fails if a folder of src includes one that docs/architecture.md lists below it."""

import re
import sys
from pathlib import Path


def main() -> None:
    order = re.findall(r"^\| `([a-z]+)` \|", Path("docs/architecture.md").read_text(), re.MULTILINE)
    for file in sorted(Path("src").glob("*/*.[ch]pp")):
        if file.parent.name not in order:
            sys.exit(f"docs/architecture.md does not list {file.parent}")
        allowed = order[:order.index(file.parent.name) + 1]
        for folder in re.findall(r'^#include "(\w+)/', file.read_text(), re.MULTILINE):
            if folder not in allowed:
                sys.exit(f"{file} includes from {folder}, which comes after it")


if __name__ == "__main__":
    main()
