#!/usr/bin/env python3
"""Usage: plant_faults.py TICKTAPE fps|wireworld|KIT [SEED [SUITES]]

Draws suites that pass `check`, and plants one fault at a time in a copy of each: in the game, the
tape, the replay's names, the golden or the folder. With no flag but the game's command, `check`
has to end with 1 or 2 for each fault, and with 0 for the untouched suite.

Each suite has the same three replays:

    saved   a golden with few rows, and no expectation
    ruled   expectations, and no golden
    both    an expectation, and a golden that `--update` wrote when the replay was named
"""

import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
KITS = HERE.parents[1] / "kits"
TICKTAPE, SUBJECT = str(Path(sys.argv[1]).resolve()), sys.argv[2]

SAVED, RULED, BOTH = "saved.replay.toml", "ruled.replay.toml", "both.replay.toml"
TAPE, GOLDEN, OTHER_GOLDEN = "saved.tape", "saved.trace.csv", "both.trace.csv"

ERROR_LINES = [
    "SCRIPT ERROR: Invalid get index 'hp' (on base: 'Nil')",
    "NullReferenceException: Object reference not set to an instance of an object",
    "TypeError: Cannot read properties of undefined",
    "Traceback (most recent call last):",
    "game.c:12:5: runtime error: signed integer overflow",
    "==7==ERROR: AddressSanitizer: heap-use-after-free",
    "thread 'audio' panicked at src/mix.rs:4:9",
]

Change = Callable[[Path], object]


@dataclass
class Fault:
    name: str
    change: Change = lambda folder: None
    command: str = "{game}"
    flags: list[str] = field(default_factory=list)
    # Whether `check --update` has to refuse it too. A new golden is no remedy for a misspelt name.
    outlasts_update: bool = False


@dataclass
class Suite:
    files: dict[str, str]
    faults: list[Fault]


def rewrite(name: str, how: Callable[[str], str]) -> Change:
    def change(folder: Path) -> None:
        before = (folder / name).read_text()
        after = how(before)
        assert after != before, f"{name} is unchanged:\n{before}"
        (folder / name).write_text(after)
    return change


def replace(name: str, old: str, new: str) -> Change:
    return rewrite(name, lambda text: text.replace(old, new, 1))


def rewrite_lines(name: str, how: Callable[[list[str]], list[str]]) -> Change:
    return rewrite(name, lambda text: "".join(how(text.splitlines(keepends=True))))


def rename(name: str, new: str) -> Change:
    return lambda folder: (folder / name).rename(folder / new)


def remove(name: str) -> Change:
    return lambda folder: (folder / name).unlink()


def misspelt(name: str, before: str, word: str, dice: random.Random) -> Fault:
    """Adds a letter to the `word` that follows the text `before`."""
    place = dice.randrange(len(word) - 1, len(word) + 1)
    wrong = word[:place] + "zq" + word[place:]
    return Fault(f"{name} has {before}{wrong}", replace(name, before + word, before + wrong),
                 outlasts_update=True)


def golden_faults(dice: random.Random) -> list[Fault]:
    share = dice.random()

    def change_digit(text: str) -> str:
        # The last digit of a real may be only another spelling of it, so this takes the first.
        digits = list(re.finditer(r"(?<=,)-?(\d)", text))
        place = digits[int(share * len(digits))].start(1)
        return text[:place] + str(int(text[place]) % 9 + 1) + text[place + 1:]

    def drop_row(lines: list[str]) -> list[str]:
        row = 1 + int(share * (len(lines) - 1))
        return lines[:row] + lines[row + 1:]

    def keep_ticks(lines: list[str]) -> list[str]:
        return [line.split(",")[0] + "\n" for line in lines]

    return [
        Fault("a digit of the golden is changed", rewrite(GOLDEN, change_digit)),
        Fault("the golden has lost a row", rewrite_lines(GOLDEN, drop_row)),
        Fault("the golden has lost its end", rewrite_lines(GOLDEN, lambda lines: lines[:-1])),
        Fault("the golden has only its header", rewrite_lines(GOLDEN, lambda lines: lines[:1])),
        Fault("the golden has only its ticks", rewrite_lines(GOLDEN, keep_ticks)),
        Fault("the golden is empty", rewrite(GOLDEN, lambda text: "")),
        Fault("the golden is another's", rename(OTHER_GOLDEN, GOLDEN)),
        Fault("the golden has a merge conflict",
              rewrite(GOLDEN, lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n")),
        Fault("the golden is a pointer of Git LFS",
              rewrite(GOLDEN, lambda text: "version 1\noid sha256:4d7a\nsize 12345\n")),
    ]


def folder_faults() -> list[Fault]:
    return [
        Fault("a golden is lost", remove(GOLDEN)),
        Fault("the golden of a replay with expectations is lost", remove(OTHER_GOLDEN)),
        Fault("a replay is lost, and its golden is left", remove(SAVED), outlasts_update=True),
        Fault("a replay is renamed without its golden", rename(BOTH, "new.replay.toml")),
        Fault("a golden is renamed without its replay", rename(OTHER_GOLDEN, "new.trace.csv")),
        *(Fault(f"a replay is saved as {name}", rename(RULED, name), outlasts_update=True)
          for name in ["ruled.replay.toml.txt", "ruled.toml", "ruled.replay", "ruled_replay.toml"]),
    ]


@dataclass
class Walker:
    """What a model or game that runs and jumps calls things."""
    heading: str
    run: str
    jump: str
    parameter: str
    x: str
    y: str


def walker_suite(names: Walker, dice: random.Random, more_rules: str = "") -> Suite:
    # The jump is over before the golden's next row, so no row shows it.
    every = dice.randint(60, 80)
    ticks = 2 * every
    jump = dice.randint(2, 10)
    tape, short_tape = (f"# rate=60\n{jump} hold {names.jump}\n{run} hold {names.run}\n"
                        for run in [f"{every + dice.randint(1, 20)}-{ticks}", "12-20"])
    inline = f"{names.heading}tape = '''\n{short_tape}'''\n"
    floor = f"[[expect]]\ncolumn = '{names.y}'\nmin = 0\n"
    files = {
        TAPE: tape,
        SAVED: f"{names.heading}input = '{TAPE}'\n[trace]\nevery = {every}\n",
        BOTH: inline + floor,
        RULED: (f"{inline}params.{names.parameter} = 30\n{floor}"
                f"[[expect]]\nalways = 'not held({names.jump}) or abs({names.x}) < 1'\n"
                f"{more_rules}"),
    }
    return Suite(files, [
        Fault("the jump comes a tick later", replace(TAPE, f"\n{jump} ", f"\n{jump + 1} ")),
        Fault("the jump is lost", replace(TAPE, f"{jump} hold {names.jump}\n", "")),
        Fault("the tape has lost its end", rewrite_lines(TAPE, lambda lines: lines[:-1])),
        Fault("the tape is empty", rewrite(TAPE, lambda text: ""), outlasts_update=True),
        Fault("the tape is lost", remove(TAPE), outlasts_update=True),
        Fault("the tape has two rates", rewrite(TAPE, lambda text: text + "# rate=30\n"),
              outlasts_update=True),
        Fault("`ticks` cuts the tape", rewrite(RULED, lambda text: f"ticks = 11\n{text}"),
              outlasts_update=True),
        Fault("the tape holds an action that nothing reads",
              replace(RULED, f"hold {names.run}", "hold action.walk"), outlasts_update=True),
        Fault("the tape holds a key that nothing reads",
              replace(RULED, f"hold {names.run}", "hold f7"), outlasts_update=True),
        Fault("a rule is about an action that no input has",
              replace(RULED, f"held({names.jump})", "held(action.leap)"), outlasts_update=True),
        Fault("an expectation starts after the end",
              replace(RULED, "min = 0", f"min = 0\nfrom = {ticks + 1}"), outlasts_update=True),
        Fault("a tolerance accepts anything",
              rewrite(SAVED, lambda text: text + "[tolerance]\n'*' = '5rel'\n")),
        Fault("a column of the golden does not exist",
              rewrite(SAVED, lambda text: text + f"columns = ['{names.x}', 'health']\n"),
              outlasts_update=True),
        misspelt(RULED, "params.", names.parameter, dice),
        misspelt(RULED, "column = '", names.y, dice),
        misspelt(RULED, "abs(", names.x, dice),
        misspelt(RULED, "[[", "expect", dice),
        misspelt(SAVED, "[trace]\n", "every", dice),
    ])


def fps_suite(dice: random.Random) -> Suite:
    names = Walker("model = 'fps'\n", "w", "space", "walk_speed", "body.pos.z", "body.pos.y")
    suite = walker_suite(names, dice)
    # With no jump here, only the ticks between the other golden's rows show a lower one.
    suite.files[BOTH] = suite.files[BOTH].replace("hold space", "hold left_control")
    suite.faults += [
        misspelt(SAVED, "model = '", "fps", dice),
        *(Fault(f"the model has {setting}", flags=["--set", setting])
          for setting in [f"jump_speed={dice.randint(3, 11)}", "gravity=32.01", "friction=0.8"]),
    ]
    return suite


def game_suite(dice: random.Random) -> Suite:
    names = Walker("", "action.run", "action.jump", "speed", "x", "y")
    suite = walker_suite(names, dice, "[[expect]]\nalways = 'not (state != \"alive\")'\n"
                                      "[[expect]]\nentity = 'crate'\ncolumn = 'size'\nmin = 1\n")
    line = shlex.quote(dice.choice(ERROR_LINES))
    suite.faults += [
        misspelt(RULED, '"', "alive", dice),
        misspelt(RULED, "entity = '", "crate", dice),
        Fault("a replay is of another rate", replace(RULED, "rate=60", "rate=30"),
              outlasts_update=True),
        # These ticks are past the short tapes, and between two rows of the golden.
        *(Fault(f"the game has the fault '{kind} {tick}'",
                command=f"FAULT='{kind} {tick}' {{game}}")
          for kind in ["glitch", "nan", "word", "column", "entity", "quit"]
          for tick in [dice.randint(21, 59)]),
        Fault("the game has another glitch in each run", outlasts_update=True,
              command='echo >>runs; FAULT="glitch $(($(wc -l <runs) % 11 + 1))" {game}'),
        Fault(f"the game logs {line}", command=f"echo {line} >&2; {{game}}", outlasts_update=True),
        Fault(f"the game prints {line} as it ends", command=f"{{game}}; echo {line}",
              outlasts_update=True),
        Fault("the game crashes as it ends", command="{game}; kill -SEGV $$", outlasts_update=True),
        Fault("the game does nothing", command="true", outlasts_update=True),
    ]
    return suite


def circuit_suite(dice: random.Random) -> Suite:
    # The electron has left the wire before the golden's second row.
    length = dice.randint(8, 20)
    probe = dice.randint(3, length - 3)
    wire = (f"pattern = '{'#' * length}'\nticks = 60\nprobes.out = [{probe}, 0]\n"
            "ports.a = { at = [0, 0], bits = '1', period = 6 }\n")
    rule = "[[expect]]\nalways = 'probe.out != \"head\" or tick < 30'\n"
    files = {SAVED: wire + "[trace]\nevery = 30\n", RULED: wire + rule, BOTH: wire + rule}
    return Suite(files, [
        Fault("the wire is cut", replace(SAVED, "##'", ".#'")),
        Fault("the pulse is lost", replace(SAVED, "bits = '1'", "bits = '0'")),
        Fault("the pulse comes later", replace(SAVED, "period", "start = 2, period")),
        Fault("the probe has moved", replace(SAVED, f"[{probe}, 0]", f"[{probe + 1}, 0]")),
        Fault("the probe is beside the wire", replace(RULED, f"[{probe}, 0]", f"[{probe}, 1]"),
              outlasts_update=True),
        Fault("the port is beside the wire", replace(RULED, "[0, 0]", "[0, 3]"),
              outlasts_update=True),
        Fault("`ticks` ends the run before the port's bits",
              replace(RULED, "period", "start = 70, period"), outlasts_update=True),
        misspelt(RULED, "probe.", "out", dice),
        misspelt(RULED, '"', "head", dice),
    ])


def build_game(folder: Path) -> str:
    """Returns its command; nothing for a model."""
    program = str(folder / "hopper")
    if SUBJECT == "c":
        subprocess.run(["cc", "-I", KITS / "c", HERE / "hopper.c", "-o", program], check=True)
        return shlex.quote(program)
    if SUBJECT == "csharp":
        subprocess.run(["mcs", f"-out:{program}", HERE / "Hopper.cs", KITS / "csharp/Ticktape.cs"],
                       check=True)
        return shlex.join(["mono", program])
    if SUBJECT == "godot":
        shutil.copytree(HERE / "godot", program)
        shutil.copytree(KITS / "godot", program, dirs_exist_ok=True)
        return shlex.join(["godot3-server", "--fixed-fps", "60", "--path", program])
    if SUBJECT == "godot4":
        # The script is valid in both versions.
        for part in (HERE / "godot", HERE / "godot4", KITS / "godot4"):
            shutil.copytree(part, program, dirs_exist_ok=True)
        return shlex.join([f"{program}/addons/ticktape/launch", "godot4"])
    return {"python": shlex.join(["env", f"PYTHONPATH={KITS}/python", "python3", "-B",
                                  str(HERE / "hopper.py")]),
            "javascript": shlex.join(["node", str(HERE / "hopper.mjs")]),
            "fps": "", "wireworld": ""}[SUBJECT]


def check(folder: Path, command: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    game = ["--exec", command] if command else []
    return subprocess.run([TICKTAPE, "check", *game, *arguments], cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def write_passing_suite(suite: Suite, folder: Path, game: str) -> None:
    folder.mkdir()
    for name, text in suite.files.items():
        (folder / name).write_text(text)
    for arguments in (["--update", SAVED, BOTH], ["."]):
        result = check(folder, game, *arguments)
        if result.returncode != 0:
            sys.exit(f"The untouched suite fails `check {shlex.join(arguments)}`:\n{result.stdout}")


def try_fault(fault: Fault, original: Path, game: str) -> str:
    """Says how the fault was missed; empty if it was not."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(original, Path(scratch) / "suite"))
        fault.change(folder)
        command = fault.command.replace("{game}", game)
        for flags in [fault.flags, ["--update"]] if fault.outlasts_update else [fault.flags]:
            result = check(folder, command, ".", *flags)
            if result.returncode not in (1, 2):
                verb = shlex.join(["check", *flags])
                return f"`{verb}` ends with {result.returncode}, though {fault.name}"
    return ""


def main() -> None:
    first_seed = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    count = int(sys.argv[4]) if len(sys.argv) > 4 else 1
    draw = {"fps": fps_suite, "wireworld": circuit_suite}.get(SUBJECT, game_suite)
    planted = 0
    missed: list[str] = []
    # Much of a game's time goes by in waiting for the clock's next second.
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(4) as pool:
        game = build_game(Path(scratch))
        for seed in range(first_seed, first_seed + count):
            dice = random.Random(seed)
            suite = draw(dice)
            faults = suite.faults + golden_faults(dice) + folder_faults()
            folder = Path(scratch) / str(seed)
            write_passing_suite(suite, folder, game)
            planted += len(faults)
            outcomes = pool.map(lambda fault: try_fault(fault, folder, game), faults)
            missed += [f"Seed {seed}: {outcome}" for outcome in outcomes if outcome]
    print(*missed, f"{len(missed)} of {planted} faults were missed.", sep="\n")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
