#!/usr/bin/env python3
"""Times `diff --report` against the plain `diff`, and prints a Markdown table."""

import tempfile
from pathlib import Path

from timing import measure, read_arguments, run
from workflows import busy_tape

HOUR_TICKS = 216_000


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    if only not in "report":
        return
    print("| Two traces of `fps` | `diff` | With `--report` | Times the time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        tape, old, new, page = (str(Path(folder, name))
                                for name in ("a.tape", "old.csv", "new.csv", "report.html"))
        for title, hours, equal_share in (("An hour, differing throughout", 1, 0.0),
                                          ("Ten hours, differing throughout", 10, 0.0),
                                          ("An hour, equal for the first 70%", 1, 0.7)):
            ticks = HOUR_TICKS * hours
            Path(tape).write_text(busy_tape(ticks, seed=1))
            run([ticktape, "run", tape, "--model", "fps", "-o", old])
            run([ticktape, "run", tape, "--model", "fps", "-o", new, "--set", "friction=0.85"])
            if equal_lines := round(ticks * equal_share):
                lines = [Path(trace).read_text().splitlines(keepends=True) for trace in (old, new)]
                Path(new).write_text("".join(lines[0][:equal_lines] + lines[1][equal_lines:]))
            diff = [ticktape, "diff", old, new]
            plain, report = measure([diff, [*diff, "--report", page]], 3, Path(folder), 1)
            print(f"| {title} | {plain} | {report} | {report.seconds / plain.seconds:.2g} |",
                  flush=True)


if __name__ == "__main__":
    main()
