#!/usr/bin/env python3
"""Usage: conformance.py TICKTAPE c|c++|csharp|godot

Holds a kit to docs/reference/protocol.md, under a German locale. Each kit has a mirror: a program
that traces the input that it gets, and in tick 0 the numbers whose bits are in MIRROR_BITS. In live
play it presses a few things for six ticks.
"""

import csv
import io
import json
import math
import os
import random
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
KITS = HERE.parents[1] / "kits"
TICKTAPE, KIT = str(Path(sys.argv[1]).resolve()), sys.argv[2]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-O2"]
PATIENCE_SECONDS = 20

Row = dict[str, Any]


def build_mirror(folder: Path) -> list[str]:
    """Returns its command."""
    program = str(folder / "mirror")
    if KIT == "godot":
        shutil.copytree(HERE / "godot", program)
        shutil.copytree(KITS / "godot", program, dirs_exist_ok=True)
        return ["godot3-server", "--fixed-fps", "60", "--path", program]
    if KIT == "csharp":
        subprocess.run(["mcs", "-langversion:6", "-warn:4", "-warnaserror", f"-out:{program}",
                        HERE / "Mirror.cs", KITS / "csharp/Ticktape.cs"], check=True)
        return ["mono", program]
    compiler = ["cc", "-std=c99"] if KIT == "c" else ["c++", "-std=c++11", "-xc++"]
    subprocess.run([*compiler, *STRICT, "-I", KITS / "c", HERE / "mirror.c", "-o", program],
                   check=True)
    return [program]


def bits_of(number: float) -> int:
    return int(struct.unpack("<q", struct.pack("<d", number))[0])


def bits_to_mirror() -> list[int]:
    """Edge cases and random ones, for a binary64 and, in their low half, a binary32."""
    generator = random.Random(1)
    doubles = [0.0, 0.1, -1.5, 1 / 3, 1e15, 1e17, 1e23, 5e-324, 1.7976931348623157e308, 0.00012,
               math.nextafter(1, 0), math.nextafter(1000, 0), math.inf, -math.inf, math.nan,
               *(generator.uniform(-99, 99) for _ in range(300))]
    singles = [-0.0, 0.1, 1e-45, 3.4e38, 1e-5, 1e8, 16777218, 999.99994, math.inf, math.nan,
               *(generator.uniform(-1, 1) * 10 ** generator.randint(-7, 9) for _ in range(300))]
    return [*map(bits_of, doubles), -2 ** 63 + 2 ** 52,
            *(struct.unpack("<I", struct.pack("<f", single))[0] for single in singles),
            *(generator.randint(1 - 2 ** 63, 2 ** 63 - 1) for _ in range(600))]


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


class Conformance(unittest.TestCase):
    mirror: list[str]
    environment: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.mirror = build_mirror(folder)
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"],
                       check=True)
        cls.environment = {**os.environ, "LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8",
                           "LANG": "de_DE.UTF-8", "HOME": str(folder)}

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, command: list[str], **variables: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(command, cwd=self.folder, env={**self.environment, **variables},
                              capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)

    def ticktape(self, verb: str, tape: str, *flags: str) -> "subprocess.CompletedProcess[str]":
        (self.folder / "a.tape").write_text(tape)
        return self.run_here([TICKTAPE, verb, "a.tape", "--exec", shlex.join(self.mirror), *flags])

    def columns(self, tape: str, *flags: str) -> dict[str, list[str]]:
        """From tick 1 on, and with `0` as a key for all of tick 0."""
        result = self.ticktape("run", tape, *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("never read", result.stderr)
        first, *rows = csv.DictReader(io.StringIO(result.stdout))
        return {"0": list(first.values()), **{name: [row[name] for row in rows] for name in first}}

    def test_warns_of_a_parameter_that_the_game_never_reads(self) -> None:
        result = self.ticktape("run", "2 end\n", "--set", "look.gain=2", "--set", "look.gai=3")
        self.assertIn("the parameter LOOK_GAI is set, but the game never read it", result.stderr)
        self.assertNotIn("LOOK_GAIN", result.stderr)

    def test_replays_actions_players_axes_and_motion(self) -> None:
        columns = self.columns('2-3 hold action.jump\n3 hold p2.action.fire action.a%20%23b%2C"c\n'
                               "1 axis stick 0.625\n4 move -1.5 0\n", "--set", "look.gain=2.5e-1")
        self.assertEqual(columns["jump"], ["0", "1", "1", "0"])
        self.assertEqual(columns["fire"], ["0", "0", "1", "0"])
        self.assertEqual(columns["odd"], ["0", "0", "1", "0"])
        self.assertEqual(columns["stick"], ["0.625", "0", "0", "0"])
        self.assertEqual(columns["dx"], ["0", "0", "0", "-1.5"])
        self.assertIn("0.25", columns["0"])
        if KIT == "godot":
            self.assertEqual(columns["new_in_physics"], ["0", "1", "0", "0"])
            self.assertEqual(columns["new_in_process"], ["0", "1", "0", "0"])
        else:
            self.assertEqual(self.columns("1-2 hold w\n2-3 hold p2.mouse_left\n")["key"],
                             ["1", "3", "2"])

    def test_gives_each_tick_its_length(self) -> None:
        for flags, lengths in ((["--timing", "recorded"], [0.25, 1 / 60, 0]),
                               (["--timing", "fixed", "--rate", "8"], [0.125] * 3)):
            columns = self.columns("1 dt 0.25\n3 dt 0\n", *flags)
            for traced, wanted in zip(columns["dt"], lengths, strict=True):
                self.assertAlmostEqual(float(traced), wanted, places=7)

    def test_keeps_the_order_of_phases(self) -> None:
        columns = self.columns("1-2 hold action.jump\n", "--set", "phases=1")
        rows = list(zip(columns["tick_phase"], columns["entity"], columns["v"], columns["jumps"]))
        steps = [("wind", "", "1", ""), ("draw", "", "", ""), ("draw", "", "", ""),
                 ("collide", "a", "2", "")]
        self.assertEqual(rows, [("", "", "", "1"), *steps, ("", "", "", "2"), *steps])

    def test_says_what_the_game_does_not_read(self) -> None:
        self.assertIn("action.jmup", self.ticktape("run", "1 hold action.jmup\n").stderr)

    def test_says_its_own_rate(self) -> None:
        self.assertIn("own rate is 60", self.ticktape("run", "# rate=50\n1 end\n").stderr)

    def test_traces_every_bit_without_a_folder_of_jobs(self) -> None:
        (self.folder / "in.csv").write_text("# rate=60\ntick,action.jump\n1,1\n")
        numbers = bits_to_mirror()
        self.run_here(self.mirror, MIRROR_BITS=" ".join(map(str, numbers)),
                      TICKTAPE_INPUT=str(self.folder / "in.csv"),
                      TICKTAPE_TRACE=str(self.folder / "out"))
        rows: list[Row] = [json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
                           for line in (self.folder / "out").read_text("utf-8").splitlines()]
        self.assertIn('"\\\té', [row.get("text") for row in rows])
        self.assertEqual(rows[-1]["jump"], "1")
        entities = {row["entity"]: row for row in rows if "entity" in row}
        for index, bits in enumerate(numbers):
            row = entities[str(index)]
            raw = struct.pack("<q", bits)
            self.assertEqual(row["bits"], str(bits))
            # These are the digits that C prints, so the nearest number has the same bits.
            for name, code, digits in (("double", "<d", 17), ("single.x", "<f", 9)):
                wanted = struct.unpack_from(code, raw)[0]
                traced = struct.unpack(code, struct.pack(code, float(row[name])))[0]
                self.assertEqual(repr(traced), repr(wanted), row)
                if math.isfinite(wanted):
                    self.assertTrue(math.isclose(float(row[name]), wanted,
                                                 rel_tol=10.0 ** (1 - digits)), row)

    def test_serves_jobs_until_it_is_stopped(self) -> None:
        def give(run: int, text: str) -> None:
            (self.folder / "new").write_text(text)
            (self.folder / "new").rename(self.folder / f"{run}.csv")

        def jumps_in(run: int) -> list[int]:
            wait_until((self.folder / f"{run}.done").exists)
            lines = (self.folder / f"{run}.trace").read_text("utf-8").splitlines()
            return [json.loads(line).get("jumps", 0) for line in lines]

        give(1, "tick,action.jump\n1,1\n2,1\n")
        variables = {"TICKTAPE_JOBS": str(self.folder), "TICKTAPE_INPUT": f"{self.folder}/1.csv"}
        process = subprocess.Popen(self.mirror, env={**self.environment, **variables},
                                   stdout=subprocess.DEVNULL)
        self.addCleanup(process.kill)
        self.assertEqual(jumps_in(1), [0, 1, 2])
        self.assertTrue((self.folder / "hello").read_text().startswith("ticktape 1\n"))
        give(2, "tick,keys\n")
        self.assertEqual(jumps_in(2), [0])
        give(3, "tick,action.jump\n1,0\n2,1\n3,0\n")
        self.assertEqual(jumps_in(3), [0, 0, 1, 1])
        (self.folder / "stop").touch()
        self.assertEqual(process.wait(PATIENCE_SECONDS), 0)

    def test_stays_in_sync(self) -> None:
        result = self.ticktape("synctest", "2-30/3 hold action.jump\n", "--json")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(json.loads(result.stdout)["rollbacks"], 0 if KIT == "godot" else 30)

    def test_records_only_when_it_is_asked_to(self) -> None:
        result = self.run_here(self.mirror)
        self.assertEqual((result.returncode, list(self.folder.iterdir())), (0, []))
        self.assertNotIn("tick", result.stdout + result.stderr)
        if KIT != "godot":
            self.assertEqual(result.stdout, "A half is 0,5\n")

        self.run_here(self.mirror, TICKTAPE_RECORD=str(self.folder / "live.tape"))
        columns = self.columns((self.folder / "live.tape").read_text())
        self.assertEqual(columns["jump"], ["0", "1", "1", "0", "0", "0"])
        self.assertEqual(columns["odd"], ["1", "0", "0", "0", "0", "0"])
        self.assertEqual((columns["stick"][3], columns["dx"][3]), ("0.625", "-1.5"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
