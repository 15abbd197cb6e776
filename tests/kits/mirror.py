"""What conformance.py asks of each kit's mirror, in Python."""

import locale
import os
import struct
import time

import ticktape

state = {"jumps": 0, "saved": 0}


def trace_numbers() -> None:
    for index, word in enumerate(os.environ.get("MIRROR_BITS", "").split()):
        raw = struct.pack("<q", int(word))
        ticktape.entity(index)
        ticktape.trace("double", struct.unpack("<d", raw)[0])
        ticktape.trace("single", {"x": struct.unpack_from("<f", raw)[0]})
        ticktape.trace("bits", int(word))
    ticktape.entity(None)


def step(tick: int) -> None:
    jump = ticktape.held("action.Jump", tick in (2, 3))
    state["jumps"] += jump
    ticktape.trace("jump", jump)
    ticktape.trace("jumps", state["jumps"])
    ticktape.trace("fire", ticktape.held("p2.action.fire"))
    ticktape.trace("odd", ticktape.held('action.a #b,"c', tick == 1))
    ticktape.trace("stick", ticktape.value("p1.axis.stick", 0.625 * (tick == 4)) or 0)
    ticktape.trace("dx", ticktape.value("mouse_dx", -1.5 if tick == 4 else 0) or 0)
    ticktape.trace("dt", ticktape.value("dt", 1 / 60))
    ticktape.trace("key", ticktape.held("w") + 2 * ticktape.held("p2.mouse_left"))
    ticktape.trace("drift", "MIRROR_DRIFTS" in os.environ and ticktape.is_replaying() and tick >= 4)
    if state["jumps"] == ticktape.parameter("last_jump", -1):
        ticktape.end_run()
        if "MIRROR_EXITS" in os.environ:
            raise SystemExit
    if ticktape.parameter("phases", 0):
        ticktape.phase("wind")
        ticktape.trace("v", 1)
        ticktape.phase("draw")
        ticktape.phase("draw")
        ticktape.phase("collide")
        ticktape.entity("a")
        ticktape.trace("v", 2)


locale.setlocale(locale.LC_ALL, "")
print(f"A half is {0.5:n}")
ticktape.offer_rollback(lambda: state.update(saved=state["jumps"]),
                        lambda: state.update(jumps=state["saved"]))
ticktape.offer_control("action.Jump")
ticktape.offer_control("axis.stick", 0, 0.75)
gain = 0
while ticktape.next_run(60):
    state["jumps"] = 0
    if gain == 0 or "MIRROR_KEEPS" not in os.environ:
        gain = ticktape.parameter("look.gain", 1)
    usual_seed = 1 if ticktape.is_replaying() else time.time_ns()
    ticktape.trace("dice", ticktape.parameter("seed", usual_seed))
    ticktape.trace("level", ticktape.parameter("level", "first"))
    trace_numbers()
    ticktape.trace("text", '"\\\té')
    ticktape.trace("gain", gain)
    ticktape.trace("nothing", None)
    ticks = 0
    while (ticktape.is_replaying() or ticks < 6) and ticktape.next_tick():
        ticks += 1
        step(ticks)
