// The game of plant_faults.py, in C#. It exits without asking for a second run.

using System;

static class Hopper {
    // FAULT is a name and a tick, as in "glitch 7".
    static bool HasFault(string name, int tick) {
        return Environment.GetEnvironmentVariable("FAULT") == name + " " + tick;
    }

    static void Main() {
        Ticktape.NextRun(60);
        double speed = Ticktape.Parameter("speed", 1);
        double x = 0;
        int y = 0;
        int rise = 0;
        bool tracesX = true;
        for (int tick = 1; Ticktape.NextTick(); ++tick) {
            if (HasFault("quit", tick)) {
                return;
            }
            x += Ticktape.Held("action.run", false) ? speed : 0;
            if (Ticktape.Held("action.jump", false) && y == 0) {
                rise = 2;
            }
            y += rise;
            rise = y > 0 ? rise - 1 : 0;

            tracesX = tracesX && !HasFault("column", tick);
            if (tracesX) {
                Ticktape.Trace("x", HasFault("nan", tick) ? double.NaN : x);
            }
            Ticktape.Trace("y", HasFault("glitch", tick) ? y + 1 : y);
            Ticktape.Trace("state", HasFault("word", tick) ? "lost" : "alive");
            if (!HasFault("entity", tick)) {
                Ticktape.Entity("crate");
                Ticktape.Trace("size", 1);
            }
        }
    }
}
