// A console game: land softly. A and D steer, and space burns fuel.

using System;
using System.Threading;

struct Lander {
    const double Gravity = 1.6;
    const double Thrust = 4.5;
    const double SideThrust = 1.5;
    const double SoftSpeed = 3;

    public double X, Height, SpeedX, SpeedY, Fuel;
    public string State;

    public static Lander Start() => new Lander { Height = 20, Fuel = 6, State = "flying" };

    public void Step(bool burns, double steering, double dt) {
        if (State != "flying") {
            return;
        }
        double burnt = burns ? Math.Min(dt, Fuel) : 0;
        Fuel -= burnt;
        SpeedX += steering * SideThrust * dt;
        SpeedY += Thrust * burnt - Gravity * dt;
        X += SpeedX * dt;
        Height += SpeedY * dt;
        if (Height <= 0) {
            Height = 0;
            State = SpeedY < -SoftSpeed ? "crashed" : "landed";
        }
    }
}

static class Game {
    const int Rate = 30;

    static Lander lander;
    static Lander saved;

    static void Main() {
        Ticktape.OfferRollback(() => saved = lander, () => lander = saved);
        while (Ticktape.NextRun(Rate)) {
            lander = Lander.Start();
            Trace();
            while ((Ticktape.IsReplaying || lander.State == "flying") && Ticktape.NextTick()) {
                char key = Ticktape.IsReplaying ? '\0' : ShowAndReadKey();
                lander.Step(
                    Ticktape.Held("action.burn", key == ' '),
                    Ticktape.Value("axis.steer", (key == 'd' ? 1 : 0) - (key == 'a' ? 1 : 0)),
                    Ticktape.Value("dt", 1f / Rate));
                Trace();
            }
            Console.WriteLine("\nYou are {0}, with {1:F1} s of fuel.", lander.State, lander.Fuel);
        }
    }

    static void Trace() {
        Ticktape.Trace("pos.x", lander.X);
        Ticktape.Trace("pos.y", lander.Height);
        Ticktape.Trace("vel.y", lander.SpeedY);
        Ticktape.Trace("fuel", lander.Fuel);
        Ticktape.Trace("state", lander.State);
    }

    static char ShowAndReadKey() {
        Console.Write("\rheight {0,5:F1}  speed {1,5:F1}", lander.Height, lander.SpeedY);
        Thread.Sleep(1000 / Rate);
        return !Console.IsInputRedirected && Console.KeyAvailable ? Console.ReadKey(true).KeyChar
                                                                  : '\0';
    }
}
