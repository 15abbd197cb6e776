#!/usr/bin/env python3
"""Usage: check_docs.py TICKTAPE GOLLY_PATTERNS PAGE...

Runs the `console` blocks of each page in a scratch folder, and compares what they print. A line of
`...` stands for any lines. A block marked `file=NAME` is saved under that name first.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
SEPARATOR = "=== next command ==="


def commands_in(block: str) -> list[tuple[str, str]]:
    """Each command, with the lines that continue it, and the output under it."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)


def matches(wanted: str, actual: str) -> bool:
    lines = (r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n"
             for line in wanted.splitlines())
    return re.fullmatch("".join(lines), actual) is not None


def check(page: Path, folder: Path, environment: dict[str, str]) -> int:
    """Returns how many commands the page has, or exits if one goes wrong."""
    for name in ("replays", "examples", "kits", "tests/diverge"):
        shutil.copytree(SOURCE / name, folder / name)
    steps: list[tuple[str, str]] = []
    for label, block in re.findall(r"^```(.*)\n((?:.*\n)*?)```$", page.read_text(), re.MULTILINE):
        if saved := re.search(r"file=(\S+)", label):
            (folder / saved[1]).write_text(block)
        elif label == "console":
            steps += commands_in(block)
    script = "".join(f"{command}\necho '{SEPARATOR}' $?\n" for command, _ in steps)
    printed = subprocess.run(["sh", "-c", script], cwd=folder, env=environment, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    outcomes = re.findall(rf"(.*?){SEPARATOR} (\d+)\n", printed, re.DOTALL)
    for (command, wanted), (actual, code) in zip(steps, outcomes, strict=True):
        if code != "0" or not matches(wanted, actual):
            sys.exit(f"{page}: `{command}` ended with {code} and printed:\n{actual}")
    return len(steps)


def main() -> None:
    ticktape, golly, *pages = sys.argv[1:]
    environment = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"}
    environment.update(PATH=f"{Path(ticktape).resolve().parent}:{os.environ['PATH']}", GOLLY=golly)
    count = 0
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            count += check(Path(page), Path(folder), environment)
    if count == 0:
        sys.exit("The pages have no commands.")
    print(f"{count} commands do as the pages say.")


if __name__ == "__main__":
    main()
