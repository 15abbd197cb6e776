#!/usr/bin/env python3
"""Usage: check_links.py TICKTAPE

Fails if a link in the docs leads nowhere, if no link leads to a page, or if the page of flags is
not what the program generates.
"""

import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FLAGS = SOURCE / "docs/reference/flags.md"


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> list[str]:
    """Those within the project. Code is left out, since a C++ lambda looks like a link."""
    prose = re.sub(r"(`+).*?\1", "", page.read_text(), flags=re.DOTALL)
    return re.findall(r"\]\((?!https:)([^)]+)\)", prose)


def main() -> None:
    pages = sorted((SOURCE / "docs").rglob("*.md"))
    unlinked = set(pages)
    faults = []
    for page in [SOURCE / "README.md", *pages]:
        for link in links_of(page):
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                faults.append(f"{page}: {link} leads nowhere")
            unlinked -= {target} - {page}
    faults += [f"No link leads to {page}" for page in sorted(unlinked)]
    generated = subprocess.run([sys.argv[1], "generate", "markdown"], check=True,
                               capture_output=True, text=True).stdout
    if FLAGS.read_text() != generated:
        faults.append(f"Write `ticktape generate markdown` to {FLAGS}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
