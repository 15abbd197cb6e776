"""ticktape's kit for Python 3.10 and later. MIT licence.

It replays ticktape's input, traces what the game does with it, and stays alive for many runs.
Outside ticktape each function hands back its live value and does nothing else, unless the variable
TICKTAPE_RECORD names a tape to record to. Call it from one thread.

    while ticktape.next_run(60):
        game = Game()
        while is_open() and ticktape.next_tick():
            game.step(ticktape.held("action.jump", is_down(K_SPACE)))
            ticktape.trace("pos.y", game.y)
"""

import atexit
import csv
import itertools
import json
import math
import numbers
import os
import re
import struct
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar, cast
from urllib.parse import unquote

__all__ = ["next_run", "next_tick", "end_run", "is_replaying", "held", "value", "parameter",
           "trace", "entity", "phase", "fail", "offer_control", "offer_rollback", "run_gymnasium"]

_Parameter = TypeVar("_Parameter", str, int, float)

_JOBS = os.environ.get("TICKTAPE_JOBS", "")
_INPUT = os.environ.get("TICKTAPE_INPUT", "")
_TRACE = os.environ.get("TICKTAPE_TRACE", "")
_RECORD = "" if _INPUT else os.environ.get("TICKTAPE_RECORD", "")


@dataclass
class _Process:
    """What lasts from one run to the next."""
    runs: int = 0
    offers: list[str] = field(default_factory=list)  # Lines of the greeting.
    save: Callable[[], object] = lambda: None
    load: Callable[[], object] = lambda: None
    parameters: dict[str, str] = field(default_factory=dict)  # By the word in their variables.
    read_parameters: set[str] = field(default_factory=set)  # Since they got their values.
    unrecorded: str = ""  # Lines for the tape.


@dataclass
class _Run:
    rate: float = 0
    tick: int = 0
    input: TextIO | None = None
    rows: Iterator[dict[str, str]] = iter(())
    trace: BinaryIO | None = None
    tape: BinaryIO | None = None
    is_ahead: bool = False  # In a tick that will be rolled back.
    is_last_tick: bool = False  # The game has said so.
    values: dict[str, float] = field(default_factory=dict)  # Of the controls, in this tick.
    played: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)

    # Members of JSON objects, each after a comma.
    whole_tick: str = ""
    entity: str = ""
    phase: str = ""
    phase_has_row: bool = False
    finished_rows: list[str] = field(default_factory=list)

    def is_tracing(self) -> bool:
        return bool(self.trace or self.tape) and not self.is_ahead


_process = _Process(parameters={
    name.removeprefix("TICKTAPE_PARAM_"): text
    for name, text in os.environ.items() if name.startswith("TICKTAPE_PARAM_")})
_run = _Run()


def next_run(rate: float) -> bool:
    """Ends a run and waits for the next, for which the game resets all of its state.

    In live play it is true once. `rate` is the game's ticks a second.
    """
    global _run
    # A player who quits leaves a tick that the game never stepped, unlike its replay.
    if _run.input or _run.whole_tick or _run.entity or _run.finished_rows:
        _end_tick()
    _close_run()
    _run = _Run(rate=float(os.environ.get("TICKTAPE_RATE") or rate))
    _process.runs += 1
    if _JOBS:
        return _next_job(rate)
    if _process.runs == 1 and _INPUT:
        _start_replay(_INPUT, _TRACE)
    elif _process.runs == 1 and _RECORD:
        _start_recording()
    return _process.runs == 1


def next_tick() -> bool:
    """Ends a tick and starts the next. False when the run is over; never in live play."""
    _end_tick()
    if not _run.input:
        if _run.is_last_tick:
            _close_run()
        _run.tick += 1
        _record("")
        return not _INPUT
    row = next(_run.rows, None) if _run.is_ahead or not _run.is_last_tick else None
    while row and _run.is_last_tick and row["sync"] == "ahead":
        row = next(_run.rows, None)
    _run.is_last_tick = False
    if not row:
        _close_run()  # The game may exit without asking for another run.
        return False
    for column, cell in row.items():
        _play_cell(column, cell)
    return True


def end_run() -> None:
    """Makes this tick the run's last, as at game over. In live play it only ends the recording."""
    _run.is_last_tick = True
    if _JOBS and _run.input and not _run.is_ahead:
        _job_file(".over").write_text(f"{_run.tick}\n")


def is_replaying() -> bool:
    """Whether the input is ticktape's, so that the game need not wait for the screen."""
    return bool(_INPUT)


def held(control: str, live: bool = False) -> bool:
    """An action, key or button, such as "action.jump", "w", "mouse_left" or "p2.action.fire"."""
    return value(control, float(bool(live))) != 0


def value(control: str, live: float = 0) -> float:
    """"axis.NAME", "mouse_dx", "mouse_dy" or "wheel", also after "p2."; or "dt", in seconds.

    While it records, a control is rounded to binary32 and keeps its first value for the tick, as it
    will in the replay.
    """
    if not _run.input and not _run.tape:
        return live
    name = control.encode().lower().decode().removeprefix("p1.")  # Only ASCII has cases.
    _run.read.add(name)
    if name not in _run.values:
        at_rest = _binary32(1 / _binary32(_run.rate)) if name == "dt" else 0.0
        _run.values[name] = at_rest
        if _run.tape and _run.tick > 0 and _binary32(live) != at_rest:
            _run.values[name] = _binary32(live)
            _record(f"{_run.tick} {_tape_action(name, _run.values[name])}\n")
    return _run.values[name]


def parameter(name: str, otherwise: _Parameter) -> _Parameter:
    """What `--set NAME=X` or the replay's [params] gives: text if `otherwise` is, or a number.

    Read it anew in each run. A recording keeps it, and for a name with "seed" in it also
    `otherwise`.
    """
    word = re.sub(b"[^A-Za-z0-9]", b"_", name.encode()).decode().upper()
    if _RECORD and word not in _process.read_parameters:
        if "SEED" in word:
            _process.parameters.setdefault(word, str(otherwise))
        if word in _process.parameters:
            _record(f"0 param {_as_word(name)} {_as_word(_process.parameters[word])}\n")
    _process.read_parameters.add(word)
    text = _process.parameters.get(word)
    if text is None:
        return otherwise
    if isinstance(otherwise, str):
        return text
    digits = {"true": "1", "false": "0"}.get(text, text)
    is_whole = isinstance(otherwise, int) and re.fullmatch("[-+]?[0-9]+", digits)
    number: object = int(digits) if is_whole else float(digits)
    return cast(_Parameter, number)


def trace(column: str, what: object) -> None:
    """Gives this tick's value of a column, once. Before the first tick it is tick 0's.

    A vector, list, array or dict makes several columns, and None leaves the cell empty.
    """
    if _run.is_tracing() and _run.entity:
        _run.entity += _members(column, what)
    elif _run.is_tracing():
        _run.whole_tick += _members(column, what)


def entity(name: str | int | None) -> None:
    """The columns that follow are of that entity. With None, they are of the whole tick again."""
    if _run.entity:
        _end_row(_run.entity)
    has_name = name not in (None, "")
    _run.entity = _members("entity", str(name)) if has_name and _run.is_tracing() else ""


def phase(name: str | None) -> None:
    """Starts a phase of the tick, such as a system or one random draw, and ends any entity.

    The columns and entities that follow are of that phase. With None, they are of the whole tick.
    """
    if not _run.is_tracing():
        return
    entity(None)
    if _run.whole_tick or (_run.phase and not _run.phase_has_row):
        _end_row(_run.whole_tick)
    _run.whole_tick = ""
    _run.phase = _members("tick_phase", name or None)
    _run.phase_has_row = False


def fail(message: str) -> None:
    """Fails the present run. In live play it does nothing."""
    if _INPUT:
        _say(f"error: {message}")


def offer_control(control: str, least: float | None = None, most: float | None = None) -> None:
    """Lists a control for `fuzz` to play, and its range if it has one. Call it before any run."""
    limits = [repr(float(limit)) for limit in (least, most) if limit is not None]
    _process.offers.append(" ".join(["control", _as_word(control), *limits]))


def offer_rollback(save: Callable[[], object], load: Callable[[], object]) -> None:
    """Lets `synctest` roll the game back, to the state that it saved last. Call it first."""
    _process.save, _process.load = save, load
    _process.offers.append("rollback")


def run_gymnasium(env: Any, clone: Callable[[Any], Any] | None = None, rate: float = 60) -> None:
    """Plays an episode of a Gymnasium environment in each run, from the parameter `seed`.

    It traces `obs`, `reward`, `terminated` and `truncated`. With `clone`, such as copy.deepcopy,
    `synctest` tests that a clone goes on as the original does.
    """
    if not _INPUT:
        sys.exit("Start this with ticktape's --exec, which gives it its actions.")
    read_action = _offer_space(env.action_space, "")
    saved = env

    def save() -> None:
        nonlocal saved
        saved = clone and clone(env)

    def load() -> None:
        nonlocal env
        env = saved

    if clone:
        offer_rollback(save, load)
    while next_run(rate):
        trace("obs", env.reset(seed=parameter("seed", 1))[0])
        while next_tick():
            observation, reward, terminated, truncated, _ = env.step(read_action())
            for column, what in (("obs", observation), ("reward", reward),
                                 ("terminated", terminated), ("truncated", truncated)):
                trace(column, what)
            if terminated or truncated:
                end_run()
    env.close()


# Gymnasium's spaces are told by the names of their classes, so that the kit needs no import of it.


def _offer_space(space: Any, prefix: str) -> Callable[[], Any]:
    """Lists the controls of an action space. Returns what makes an action of them."""
    kinds = {kind.__name__ for kind in type(space).__mro__}
    if "Dict" in kinds:
        named = {key: _offer_space(part, f"{prefix}{key}_") for key, part in space.spaces.items()}
        return lambda: {key: read() for key, read in named.items()}
    if "Tuple" in kinds:
        parts = [_offer_space(part, f"{prefix}{i}_") for i, part in enumerate(space.spaces)]
        return lambda: tuple(read() for read in parts)
    if "Discrete" in kinds:
        return _offer_choice(prefix, int(space.start), int(space.n))
    readers: list[Callable[[], float]]
    if "MultiDiscrete" in kinds:
        readers = [_offer_choice(f"{prefix}{i}_", int(start), int(count))
                   for i, (start, count) in enumerate(zip(space.start.flat, space.nvec.flat))]
    elif "Box" in kinds:
        readers = [_offer_axis(f"axis.{prefix}{i}", float(least), float(most))
                   for i, (least, most) in enumerate(zip(space.low.flat, space.high.flat))]
    elif "MultiBinary" in kinds:
        readers = [_offer_choice(f"{prefix}{i}_", 0, 2) for i in range(math.prod(space.shape))]
    else:
        raise TypeError(f"ticktape has no controls for the action space {space}")
    blank = space.sample()

    def read_array() -> Any:
        action = blank.copy()
        action.flat = [read() for read in readers]
        return action

    return read_array


def _offer_choice(prefix: str, first: int, count: int) -> Callable[[], int]:
    """With nothing held, it is the first choice. Otherwise it is the last that is held."""
    names = {choice: f"action.{prefix}{choice}" for choice in range(first, first + count)}
    for name in names.values():
        offer_control(name)
    return lambda: max([choice for choice, name in names.items() if held(name)], default=first)


def _offer_axis(name: str, least: float, most: float) -> Callable[[], float]:
    if least < most:
        offer_control(name, least if least > -math.inf else min(-1, most - 1),
                      most if most < math.inf else max(1, least + 1))

    def read() -> float:
        given = value(name)
        if given != 0 and not _binary32(least) <= given <= _binary32(most):
            _say(f"warning: '{name}' is cut to its range, from {least:g} to {most:g}")
        return min(max(given, least), most)

    return read


# Runs.


def _job_file(extension: str, back: int = 0) -> Path:
    return Path(_JOBS, f"{_process.runs - back}{extension}")


def _next_job(rate: float) -> bool:
    sys.stdout.flush()
    sys.stderr.flush()
    if _process.runs == 1:
        # A parameter that was read before the first run cannot change.
        changes = [] if _process.read_parameters else ["parameters"]
        lines = ["ticktape 1", f"rate {rate}", *changes, *_process.offers, ""]
        Path(_JOBS, "hello").write_text("\n".join(lines), "utf-8")
    else:
        _job_file(".done", back=1).touch()
    while not _job_file(".csv").exists():
        if Path(_JOBS, "stop").exists():
            return False
        time.sleep(0.0005)
    if _job_file(".params").exists():
        for line in _job_file(".params").read_text("utf-8").split("\n")[:-1]:
            word, text = map(unquote, line.split(" "))
            if _process.parameters.get(word) != text:
                _process.parameters[word] = text
                _process.read_parameters.discard(word)
    _start_replay(str(_job_file(".csv")), str(_job_file(".trace")))
    return True


def _start_replay(input_path: str, trace_path: str) -> None:
    _run.input = open(input_path, encoding="utf-8", newline="")
    _run.rows = csv.DictReader(line for line in _run.input if not line.startswith("#"))
    _run.trace = open(trace_path or sys.stdout.fileno(), "wb", closefd=bool(trace_path))


def _close_run() -> None:
    if _run.input:
        for word in os.environ.get("TICKTAPE_PARAMS", "").split():
            if word not in _process.read_parameters:
                _say(f"warning: the parameter {word} is set, but the game never read it")
        for name in _run.played - _run.read:
            _say(f"warning: the input has '{name}', which the game never read")
    for file in (_run.input, _run.trace, _run.tape):
        if file:
            file.close()
    _run.input = _run.trace = _run.tape = None


@atexit.register
def _finish_last_tick() -> None:
    """A game may exit right after it has ended its run."""
    if _run.is_last_tick:
        _end_tick()
        _close_run()


def _say(message: str) -> None:
    """The game may have pointed sys.stderr elsewhere."""
    os.write(2, f"ticktape: {message}\n".encode())


# Input.


def _binary32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def _split_player(name: str) -> tuple[str, str]:
    """Such as "p2." and the rest."""
    own = re.sub(r"^p[0-9]+\.", "", name)
    return name.removesuffix(own), own


def _play(name: str, number: float) -> None:
    _run.values[name] = number
    if number != 0:
        _run.played.add(name)


def _play_cell(column: str, cell: str) -> None:
    player, own = _split_player(column)
    if own in ("keys", "buttons"):
        for word in cell.split():
            _play(player + ("mouse_" if own == "buttons" else "") + word, 1.0)
    elif column == "sync":
        _run.is_ahead = cell != "load"
        if cell != "ahead":
            (_process.save if _run.is_ahead else _process.load)()
    elif column == "tick":
        _run.tick = int(cell)
    elif column != "edits" and not re.match(r"axis\.p[0-9]+\.", column):
        _play(column, _binary32(float(cell)))


# Recording.


def _start_recording() -> None:
    """No session replaces another: the next after NAME.tape is NAME.2.tape."""
    stem = _RECORD.removesuffix(".tape")
    further = (f"{stem}.{number}{_RECORD[len(stem):]}" for number in itertools.count(2))
    path = next(name for name in itertools.chain([_RECORD], further) if not os.path.lexists(name))
    _run.tape = open(path, "xb")
    _run.tape.write(f"# rate={_run.rate:.15g}\n".encode())
    _record("")
    _run.trace = open(_TRACE, "wb", buffering=0) if _TRACE else None


def _as_word(name: str) -> str:
    return re.sub("[\x00-\x20#%,]", lambda match: f"%{ord(match[0]):02X}", name)


def _tape_action(name: str, number: float) -> str:
    player, own = _split_player(_as_word(name))
    who, digits = player.replace(".", " "), f"{number:.9g}"
    if own.startswith("axis."):
        return f"axis {player}{own.removeprefix('axis.')} {digits}"
    motions = {"mouse_dx": f"move {who}{digits} 0", "mouse_dy": f"move {who}0 {digits}",
               "wheel": f"wheel {who}{digits}", "dt": f"dt {digits}"}
    return motions.get(own, f"hold {player}{own}")


def _record(lines: str) -> None:
    """The tape is whole after each line, since a crash is what one wants to replay most."""
    _process.unrecorded += lines
    if _run.tape:
        end = f"{_run.tick} end\n" if _run.tick > 0 else ""
        _run.tape.write((_process.unrecorded + end).encode())
        _run.tape.flush()
        _run.tape.seek(-len(end), os.SEEK_CUR)
        _process.unrecorded = ""


# Tracing.


def _members(column: str, what: Any) -> str:
    if hasattr(what, "tolist"):  # NumPy's arrays and numbers.
        what = what.tolist()
    if isinstance(what, numbers.Real):
        what = int(what) if isinstance(what, numbers.Integral) else float(what)
    if isinstance(what, (str, int, float)):
        return "," + json.dumps({column: what}, ensure_ascii=False, separators=(",", ":"))[1:-1]
    if what is None:
        return ""
    parts: Iterable[tuple[object, object]]
    if isinstance(what, Mapping):
        parts = what.items()
    elif not hasattr(what, "__getitem__"):  # A set has no order that repeats.
        raise TypeError(f"the column '{column}' is no number, text, vector, list or dict")
    elif hasattr(what, "x") and hasattr(what, "y") and len(what) <= 3:
        parts = zip("xyz", what)
    else:
        parts = enumerate(what)
    return "".join(_members(f"{column}.{key}", part) for key, part in parts)


def _end_row(members: str) -> None:
    _run.finished_rows.append(f'{{"tick":{_run.tick}{_run.phase}{members}}}\n')
    _run.phase_has_row = True


def _end_tick() -> None:
    _run.values.clear()
    if not _run.is_tracing():
        return
    entity(None)
    if _run.phase:
        phase(None)
    _end_row(_run.whole_tick)
    rows = "".join(_run.finished_rows).encode()
    _run.whole_tick = ""
    _run.finished_rows.clear()
    if _run.trace:
        _run.trace.write(rows)
    if _run.tape:
        digest = 2166136261  # FNV-1a.
        for byte in rows:
            digest = (digest ^ byte) * 16777619 & 0xFFFFFFFF
        _record(f"{_run.tick} traced {digest:08x}\n")
