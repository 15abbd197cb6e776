#!/usr/bin/env python3
"""Runs clang-tidy on every source in a build folder, several files at a time.

Much of clang-tidy's time goes to parsing the libraries' headers, so the files of one subject are
included into one batch that pays for those once. A batch that does not compile as one, because two
of its files use the same private name, is split in two. It takes clang-tidy 22, which does not
spend time on checking those headers.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Batch:
    files: list[Path]
    flags: tuple[str, ...]


def sources_in(file: Path) -> list[Path]:
    """The file itself, or those that it includes if CMake made it to compile a folder."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]


def subject_of(file: Path) -> tuple[str, ...]:
    """The first two folders of the file's path within the project, such as src and run."""
    return file.resolve().parent.relative_to(Path.cwd().resolve()).parts[:2]


def read_batches(build: Path) -> list[Batch]:
    groups: dict[tuple[tuple[str, ...], tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = tuple(word for before, word in zip(words, words[1:])
                      if word.startswith(("-D", "-I", "-std=", "-isystem")) or before == "-isystem")
        for file in sources_in(Path(entry["file"])):
            if file.is_relative_to(build.resolve()):
                continue  # The build wrote it.
            # A file that defines macros may change the meaning of the files after it.
            group = file.parts if "#define" in file.read_text() else subject_of(file)
            groups[group, flags].append(file)
    batches = [Batch(sorted(files), flags) for (_, flags), files in groups.items()]
    return sorted(batches, key=lambda batch: -len(batch.files))


def lint(batch: Batch) -> str:
    """Returns the findings; empty if there are none."""
    folders = batch.files[0].parents
    config = next(path for folder in folders if (path := folder / ".clang-tidy").exists())
    # Inside the folder of the configuration, so that clang-tidy finds it. The static analyser only
    # looks into included sources if the name of the including file has "UnifiedSource" in it.
    with tempfile.NamedTemporaryFile("w", dir=config.parent, prefix=".UnifiedSource",
                                     suffix=".cpp") as unified:
        unified.writelines(f'#include "{file}"  // NOLINT\n' for file in batch.files)
        unified.flush()
        source = unified.name if len(batch.files) > 1 else str(batch.files[0])
        result = subprocess.run(["clang-tidy-22", "--quiet", source, "--", *batch.flags],
                                capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    if len(batch.files) == 1 or "[clang-diagnostic-error]" not in result.stdout:
        return result.stdout + result.stderr
    middle = len(batch.files) // 2
    return "".join(lint(Batch(half, batch.flags))
                   for half in (batch.files[:middle], batch.files[middle:]))


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = "".join(pool.map(lint, read_batches(Path(sys.argv[1]))))
    if findings:
        sys.exit(findings)


if __name__ == "__main__":
    main()
