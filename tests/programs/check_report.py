#!/usr/bin/env python3
"""Opens the report of a million-row diff in headless Chromium, and looks at what it shows."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = 1_000_000
SPIKE_TICK = 700_003
COLUMN = "</text></svg></pre><script>document.title=1</script>"
FILE = "<img src=x onerror=alert(1)>.csv"


def write_trace(path: Path, spike: float) -> None:
    with path.open("w") as file:
        file.write(f"tick,pos.x,pos.z,{COLUMN}\n")
        for tick in range(ROWS):
            odd = spike if tick == SPIKE_TICK else 0
            file.write(f"{tick},{tick * 37 % 1009 / 8},{tick / 4096},{odd}\n")


def chromium(folder: Path, *flags: str) -> str:
    # The resolver rule keeps the browser, and the page, off the network.
    command = ["chromium", "--headless", "--disable-gpu", "--hide-scrollbars",
               "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking",
               "--disable-quic", "--no-first-run", "--disable-component-update", "--disable-sync",
               f"--user-data-dir={folder}/profile", "--window-size=1000,1400", *flags,
               (folder / "report.html").as_uri()]
    if os.geteuid() == 0:
        command.insert(1, "--no-sandbox")  # Chromium does not start as root otherwise.
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout


def tallest_stroke(screenshot: Path, left: int, right: int) -> int:
    """The longest upright run of pixels that lean to blue, in the top half of the page."""
    image = subprocess.run(["pngtopnm", screenshot], check=True, capture_output=True).stdout
    _, width, height, _ = image.split(maxsplit=3)
    pixels = image[-3 * int(width) * int(height):]
    tallest = 0
    for x in range(left, right):
        run = 0
        for y in range(int(height) // 2):
            start = 3 * (y * int(width) + x)
            red, _, blue = pixels[start:start + 3]
            run = run + 1 if blue - red > 50 else 0
            tallest = max(tallest, run)
    return tallest


def require(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"The report fails this: {what}")


def main(ticktape: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_trace(folder / "a.csv", 0)
        write_trace(folder / FILE, 0.5)
        result = subprocess.run([Path(ticktape).resolve(), "diff", "a.csv", FILE, "--report",
                                 "report.html"], cwd=folder, stdout=subprocess.DEVNULL)
        require(result.returncode == 1, "the traces differ")
        require((folder / "report.html").stat().st_size < 2_000_000, "it is under 2 MB")

        page = chromium(folder, "--dump-dom")
        require(re.search(r"<title>The traces differ", page) is not None, "it gives the verdict")
        require(f"first difference: tick {SPIKE_TICK}" in page, "it marks the first difference")
        require(re.search(r"<(script|img|link|iframe)", page) is None, "names stay text")

        chromium(folder, f"--screenshot={folder}/page.png")
        require(tallest_stroke(folder / "page.png", 690, 706) > 50, "the spike shows")
        require(tallest_stroke(folder / "page.png", 400, 416) < 10, "nothing else looks like it")
    print("The report shows what it should.")


if __name__ == "__main__":
    main(sys.argv[1])
