// What conformance.py asks of each kit's mirror, in C#.

using System;
using System.Globalization;

static class Mirror {
    static int jumps;
    static int savedJumps;

    static void Main() {
        Console.WriteLine("A half is {0:F1}", 0.5);
        Ticktape.OfferRollback(() => savedJumps = jumps, () => jumps = savedJumps);
        Ticktape.OfferControl("action.Jump");
        Ticktape.OfferControl("axis.stick", 0, 0.75f);
        double gain = 0;
        while (Ticktape.NextRun(60)) {
            jumps = 0;
            if (gain == 0 || !IsSet("MIRROR_KEEPS")) {
                gain = Ticktape.Parameter("look.gain", 1);
            }
            double usualSeed = Ticktape.IsReplaying ? 1 : Environment.TickCount;
            Ticktape.Trace("dice", Ticktape.Parameter("seed", usualSeed));
            Ticktape.Trace("level", Ticktape.Parameter("level", "first"));
            TraceNumbers();
            Ticktape.Trace("text", "\"\\\t\u00e9");
            Ticktape.Trace("gain", gain);
            for (int tick = 1; (Ticktape.IsReplaying || tick <= 6) && Ticktape.NextTick(); ++tick) {
                Step(tick);
            }
        }
    }

    static bool IsSet(string name) => Environment.GetEnvironmentVariable(name) != null;

    static void TraceNumbers() {
        string text = Environment.GetEnvironmentVariable("MIRROR_BITS") ?? "";
        string[] words = text.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries);
        for (int index = 0; index < words.Length; ++index) {
            long bits = long.Parse(words[index], CultureInfo.InvariantCulture);
            Ticktape.Entity(index);
            Ticktape.Trace("double", BitConverter.Int64BitsToDouble(bits));
            Ticktape.Trace("single.x", BitConverter.ToSingle(BitConverter.GetBytes((int)bits), 0));
            Ticktape.Trace("bits", bits);
        }
        Ticktape.Entity("");
    }

    static void Step(int tick) {
        bool jump = Ticktape.Held("action.Jump", tick == 2 || tick == 3);
        jumps += jump ? 1 : 0;
        Ticktape.Trace("jump", jump);
        Ticktape.Trace("jumps", jumps);
        Ticktape.Trace("fire", Ticktape.Held("p2.action.fire", false));
        Ticktape.Trace("odd", Ticktape.Held("action.a #b,\"c", tick == 1));
        Ticktape.Trace("stick", Ticktape.Value("p1.axis.stick", tick == 4 ? 0.625f : 0));
        Ticktape.Trace("dx", Ticktape.Value("mouse_dx", tick == 4 ? -1.5f : 0));
        Ticktape.Trace("dt", Ticktape.Value("dt", 1 / 60f));
        Ticktape.Trace("key", (Ticktape.Held("w", false) ? 1 : 0) +
                                  (Ticktape.Held("p2.mouse_left", false) ? 2 : 0));
        Ticktape.Trace("drift", IsSet("MIRROR_DRIFTS") && Ticktape.IsReplaying && tick >= 4);
        if (jumps == Ticktape.Parameter("last_jump", -1)) {
            Ticktape.EndRun();
            if (IsSet("MIRROR_EXITS")) {
                Environment.Exit(0);
            }
        }
        if (Ticktape.Parameter("phases", 0) != 0) {
            Ticktape.Phase("wind");
            Ticktape.Trace("v", 1L);
            Ticktape.Phase("draw");
            Ticktape.Phase("draw");
            Ticktape.Phase("collide");
            Ticktape.Entity("a");
            Ticktape.Trace("v", 2L);
        }
    }
}
