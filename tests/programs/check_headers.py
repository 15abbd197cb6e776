#!/usr/bin/env python3
"""Usage: check_headers.py PAGE

Fails unless the page's table of headers has a row for each public header, and that row has just
the names that the header declares outside the namespace `detail`.
"""

import re
import sys
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include/ticktape"

# In formatted code, only a declaration in a namespace starts in the first column.
TYPE = re.compile(r"^(?:struct|class|union|enum class|enum|using|concept) (\w+)\b(?!;)", re.M)
FUNCTION_OR_CONSTANT = re.compile(
    r"^(?!template|static_assert|using|concept|enum)[\w[].*?\b(\w+)(?:\(| =|\{)", re.M)
DETAIL = re.compile(r"^namespace ((?:ticktape::)?detail) \{$.*?^\}  // namespace \1$", re.M | re.S)


def names_in(header: Path) -> set[str]:
    code = re.sub(r"//.*", "", DETAIL.sub("", header.read_text()))
    return {*TYPE.findall(code), *FUNCTION_OR_CONSTANT.findall(code)}


def rows_of(page: Path) -> dict[str, set[str]]:
    """The names in the second cell of each row whose first cell is a header."""
    rows = re.findall(r"^\| \[`([\w/]+\.hpp)`\]\S* \|(.*?)\|", page.read_text(), re.M)
    return {header: set(re.findall(r"`(\w+)`", names)) for header, names in rows}


def main() -> None:
    page = Path(sys.argv[1])
    rows = rows_of(page)
    faults = []
    for path in sorted(HEADERS.rglob("*.hpp")):
        header = path.relative_to(HEADERS).as_posix()
        if header not in rows and not header.startswith("detail/"):
            faults.append(f"{page} has no row for {header}")
        declared, listed = names_in(path), rows.pop(header, set())
        faults += [f"{header} declares {name}; list it in {page}, or move it to src or `detail`"
                   for name in sorted(declared - listed)]
        faults += [f"{page} lists {name}, which {header} does not declare"
                   for name in sorted(listed - declared)]
    faults += [f"{page} lists {header}, which is not there" for header in rows]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
