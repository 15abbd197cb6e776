#!/usr/bin/env python3
"""Usage: conformance.py TICKTAPE c|c++|csharp|godot|godot4|python|javascript

Holds a kit to docs/reference/protocol.md, under a German locale. Each kit has a mirror: a program
that traces the input that it gets, and in tick 0 the numbers whose bits are in MIRROR_BITS. In live
play it presses a few things for six ticks. With MIRROR_KEEPS it reads a parameter only in its first
run, and with MIRROR_DRIFTS its replay differs from live play from tick 4 on. With MIRROR_EXITS
it exits as soon as it has ended its run.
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
import tomllib
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
KITS = HERE.parents[1] / "kits"
TICKTAPE, KIT = str(Path(sys.argv[1]).resolve()), sys.argv[2]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-O2"]
PATIENCE_SECONDS = 60
IS_GODOT = KIT.startswith("godot")
ODD_TEXT = 'a+b %41 #"é=\nc'

Row = dict[str, Any]


def build_mirror(folder: Path) -> list[str]:
    """Returns its command."""
    program = str(folder / "mirror")
    if IS_GODOT:
        for part in (HERE / "godot", HERE / KIT, KITS / KIT):
            shutil.copytree(part, program, dirs_exist_ok=True)
    if KIT == "godot":
        return ["godot3-server", "--fixed-fps", "60", "--path", program]
    if KIT == "godot4":
        return [f"{program}/addons/ticktape/launch", "godot4", "--headless"]
    if KIT == "python":
        return ["env", f"PYTHONPATH={KITS}/python", "python3", "-B", str(HERE / "mirror.py")]
    if KIT == "javascript":
        return ["node", str(HERE / "mirror.mjs")]
    if KIT == "csharp":
        subprocess.run(["mcs", "-langversion:6", "-warn:4", "-warnaserror", f"-out:{program}",
                        HERE / "Mirror.cs", KITS / "csharp/Ticktape.cs"], check=True)
        return ["mono", program]
    # -ffinite-math-only is the part of -ffast-math that hides NaN. The whole would also turn the
    # smallest numbers into 0 before the kit sees them.
    compiler = (["cc", "-std=c99"] if KIT == "c" else
                ["c++", "-std=c++11", "-xc++", "-ffinite-math-only"])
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
        if IS_GODOT:
            columns = self.columns("2-3 hold action.jump\n4 end\n", "--set", "news=1")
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
        columns = self.columns("1-2 hold action.jump\n", "--set", "phases=true")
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
            for name, code in (("double", "<d"), ("single.x", "<f")):
                wanted = struct.unpack_from(code, raw)[0]
                traced = struct.unpack(code, struct.pack(code, float(row[name])))[0]
                self.assertEqual(repr(traced), repr(wanted), row)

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
        self.assertEqual(json.loads(result.stdout)["rollbacks"], 0 if IS_GODOT else 30)

    def test_records_only_when_it_is_asked_to(self) -> None:
        result = self.run_here(self.mirror)
        self.assertEqual((result.returncode, list(self.folder.iterdir())), (0, []))
        self.assertNotIn("tick", result.stdout + result.stderr)
        if not IS_GODOT:
            self.assertEqual(result.stdout, "A half is 0,5\n")

        self.run_here(self.mirror, TICKTAPE_RECORD=str(self.folder / "live.tape"))
        columns = self.columns((self.folder / "live.tape").read_text())
        self.assertEqual(columns["jump"], ["0", "1", "1", "0", "0", "0"])
        self.assertEqual(columns["odd"], ["1", "0", "0", "0", "0", "0"])
        self.assertEqual((columns["stick"][3], columns["dx"][3]), ("0.625", "-1.5"))
        if IS_GODOT:  # A tap between two steps is an event, and polling never sees it.
            self.assertEqual((columns["shots"], columns["fire"]), (list("000011"), list("000000")))

    if IS_GODOT:
        def test_fails_on_a_misspelt_watch(self) -> None:
            result = self.ticktape("run", "1 end\n", "--set", "watch=jmups")
            self.assertIn("names 'jmups', which its object does not have", result.stderr)

    def count_starts(self, *arguments: str, **variables: str) -> tuple[int, list[Row]]:
        """Of a `sweep`, and its rows."""
        (self.folder / "a.tape").write_text("2 end\n")
        command = "echo >>starts; exec " + shlex.join(self.mirror)
        result = self.run_here([TICKTAPE, "sweep", "a.tape", "--ticks", "0", "-j1", "-o", "out.csv",
                                "--exec", command, *arguments], **variables)
        self.assertEqual(result.returncode, 0, result.stderr)
        return (len((self.folder / "starts").read_text()),
                list(csv.DictReader((self.folder / "out.csv").read_text().splitlines())))

    def test_takes_other_parameters_in_the_same_process(self) -> None:
        starts, rows = self.count_starts("--vary", "look.gain=2,3,4,5", "--vary", "seed=7,8",
                                         "--measure", "seen=highest(gain)")
        self.assertEqual([row["seen"] for row in rows], list("22334455"))
        self.assertEqual(starts, 2)  # The second shows that new values take effect.

    def test_gives_a_game_that_keeps_a_parameter_a_new_process(self) -> None:
        starts, rows = self.count_starts("--vary", "look.gain=2,3,4",
                                         "--measure", "seen=highest(gain)", MIRROR_KEEPS="1")
        self.assertEqual([row["seen"] for row in rows], list("234"))
        self.assertEqual(starts, 3)

    def test_takes_text_as_a_parameter(self) -> None:
        self.assertIn("first", self.columns("1 end\n")["0"])
        self.assertIn(ODD_TEXT, self.columns("1 end\n", "--set", f"level={ODD_TEXT}")["0"])

    def test_lets_the_game_end_its_run(self) -> None:
        self.assertEqual(self.columns("2-9 hold action.jump\n", "--set", "last_jump=3")["tick"],
                         ["1", "2", "3", "4"])
        cut = self.ticktape("synctest", "2-9 hold action.jump\n", "--set", "last_jump=3")
        self.assertEqual(cut.returncode, 2)
        self.assertIn("ends its run at tick 4, but there is input in tick 5", cut.stderr)
        self.assertIn("In sync: 4 ticks", cut.stdout)
        whole = self.ticktape("synctest", "2-4 hold action.jump\n9 end\n", "--set", "last_jump=3")
        self.assertEqual(whole.returncode, 0, whole.stderr)

    def test_lists_its_controls_for_fuzz(self) -> None:
        def fuzz(*flags: str) -> "subprocess.CompletedProcess[str]":
            return self.run_here([TICKTAPE, "fuzz", "--exec", shlex.join(self.mirror), "--runs",
                                  "20", "--ticks", "200", "--effort", "0", *flags])

        self.assertEqual(fuzz("--always", "jumps < 1").returncode, 1)
        if not IS_GODOT:  # There, `action.stick` is listed too.
            self.assertEqual(fuzz("--always", "stick >= 0 and stick <= 0.75").returncode, 0)
            self.assertEqual(fuzz("--always", "stick < 0.75").returncode, 1)
        misspelt = fuzz("--controls", "action.jmup")
        self.assertEqual(misspelt.returncode, 2)
        self.assertIn("no control 'action.jmup'; did you mean 'action.jump'?", misspelt.stderr)

    def record(self, *flags: str, **variables: str) -> "subprocess.CompletedProcess[str]":
        return self.run_here([TICKTAPE, "record", "a.replay.toml", "--exec",
                              shlex.join(self.mirror), *flags], **variables)

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def test_record_saves_a_session_with_its_seed_and_parameters(self) -> None:
        result = self.record("--set", f"level={ODD_TEXT}")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(self.names(), ["a.replay.toml", "a.trace.csv"])
        saved = (self.folder / "a.replay.toml").read_text()
        self.assertEqual(tomllib.loads(saved)["params"].keys(), {"seed", "level"})
        with open(self.folder / "a.trace.csv", encoding="utf-8", newline="") as golden:
            rows = list(csv.DictReader(golden))
        self.assertEqual([row["jumps"] for row in rows[1:]], list("012222"))
        self.assertEqual(rows[0]["level"], ODD_TEXT)
        self.assertNotIn(rows[0]["dice"], self.columns("1 end\n")["0"])

        self.assertEqual(self.record().returncode, 2)
        self.assertEqual((self.folder / "a.replay.toml").read_text(), saved)

    def test_record_keeps_a_session_that_does_not_replay(self) -> None:
        for _ in range(2):
            result = self.record(MIRROR_DRIFTS="1")
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stdout, r"difference at tick 4:\n.*\n +drift ")
        self.assertEqual(self.names(), ["a.2.tape", "a.tape"])

    def test_a_session_ends_where_the_game_says(self) -> None:
        result = self.record("--set", "last_jump=2", MIRROR_EXITS="1")
        self.assertIn("in 3 ticks. Saved", result.stdout, result.stderr)

    def test_a_recording_alone_proves_its_first_replay(self) -> None:
        tape = self.folder / "live.tape"
        tape.write_text("An older session")
        self.run_here(self.mirror, TICKTAPE_RECORD=str(tape), TICKTAPE_PARAM_LOOK_GAIN="2.5")
        self.assertEqual(tape.read_text(), "An older session")
        (self.folder / "a.replay.toml").write_text("input = 'live.2.tape'\n")
        update = [TICKTAPE, "check", "--update", "a.replay.toml", "--exec", shlex.join(self.mirror)]

        result = self.run_here(update, MIRROR_DRIFTS="1")
        self.assertEqual(result.returncode, 2)
        self.assertIn("differs from live play at tick 4;", result.stdout)
        self.assertNotIn("a.trace.csv", self.names())
        self.assertEqual(self.run_here(update).returncode, 0)
        self.assertIn("2.5", (self.folder / "a.trace.csv").read_text())
        # With a golden, the game may change on purpose.
        self.assertEqual(self.run_here(update, MIRROR_DRIFTS="1").returncode, 0)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
