#!/usr/bin/env python3
"""Fails on a C++ conditional expression that is inside another, or that stands for an `if`."""

import re
import sys
from pathlib import Path

NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"|(?<!\w)\'(?:\\.|[^\'\\])*\'',
    re.DOTALL)
# `x = test ? y : x;` and `x = test ? x : y;`
KEEPS_ITS_VALUE = re.compile(
    r"(?<=[;{}])\s*(?P<name>[\w.\[\]>*-]+)\s+=\s[^;{}?]*(?P<mark>\?)"
    r"(?:\s*(?P=name)\s+:\s|[^;]*\s:\s+(?P=name);)")


def code_of(text: str) -> str:
    """The text with its comments and literals blanked out."""
    return NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match.group()), text)


def nested_marks(code: str) -> list[int]:
    """The offsets of the question marks that are in a branch of another conditional."""
    found = []
    in_branch = [False]  # For each bracket that is open.
    for offset, character in enumerate(code):
        if character in "([{":
            in_branch.append(False)
        elif character in ")]}":
            in_branch.pop()
        elif character in ",;":
            in_branch[-1] = False
        elif character == "?":
            if any(in_branch):
                found.append(offset)
            in_branch[-1] = True
    return found


def faults_in(file: Path) -> list[str]:
    code = code_of(file.read_text())
    marks = [(offset, "is inside another") for offset in nested_marks(code)]
    marks += [(match.start("mark"), "stands for an `if`")
              for match in KEEPS_ITS_VALUE.finditer(code)]
    return [f"{file}:{code.count(chr(10), 0, offset) + 1}: this conditional {fault}"
            for offset, fault in sorted(marks)]


def main() -> None:
    faults = [fault for name in sys.argv[1:] for fault in faults_in(Path(name))]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
