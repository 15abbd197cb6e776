#!/usr/bin/env python3
"""Times searches in the Godot 4 example: in processes that stay alive, and in one for each run.

Prints Markdown tables.
"""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from timing import measure_once, read_arguments

SOURCE = Path(__file__).resolve().parents[1]
GODOT = f"addons/ticktape/launch {shlex.quote(str(SOURCE / 'build/tools/godot4'))}"
SLOW_START_SECONDS = 5
PROCESSES: list[list[str]] = [[], ["--fresh"]]


def compare(title: str, command: list[str], exit_code: int) -> None:
    staying, fresh = (measure_once([*command, "--exec", GODOT, *flags], Path.cwd(), exit_code)
                      for flags in PROCESSES)
    print(f"| {title} | {staying.seconds:.3g} s | {fresh.seconds:.3g} s | "
          f"{fresh.seconds / staying.seconds:.2g} |", flush=True)


def count_starts(command: list[str]) -> int:
    slow = f"echo >>starts; sleep {SLOW_START_SECONDS}; exec {GODOT}"
    Path("starts").write_text("")
    subprocess.run([*command, "--exec", slow], capture_output=True)
    return len(Path("starts").read_text())


def main() -> None:
    ticktape, only = read_arguments(__doc__)
    if only not in "programs":
        return
    subprocess.run([SOURCE / "scripts/get-godot4"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        for part in ("examples/godot4", "kits/godot4"):
            shutil.copytree(SOURCE / part, folder, dirs_exist_ok=True)
        os.chdir(folder)
        # With no effort, the finding is written as it was found.
        subprocess.run([ticktape, "fuzz", "replays/moves.replay.toml", "--exec", GODOT,
                        "--effort", "0", "-o", "found.replay.toml"], capture_output=True)
        shrink = [ticktape, "shrink", "found.replay.toml"]
        fuzz = [ticktape, "fuzz", "--runs", "200", "--vary", "seed=1:200"]
        print("| Work | Staying alive | `--fresh` | Times faster |\n|---|---|---|---|")
        compare("`shrink` what `fuzz` found", shrink, 0)
        compare("`fuzz`, 200 runs of 600 ticks, each with its own seed", fuzz, 0)
        print(f"\nStarts that take {SLOW_START_SECONDS} s: {count_starts(fuzz)} for those runs, "
              f"and {count_starts(shrink)} for the shrink.")


if __name__ == "__main__":
    main()
