// ticktape's kit for C#. MIT licence.
//
// It replays ticktape's input, traces what the game does with it, and stays alive for many runs.
// Outside ticktape each function hands back its live value and does nothing else, unless the
// variable TICKTAPE_RECORD names a tape to record to. Call it from one thread.
//
//     while (Ticktape.NextRun(60)) {
//         game = new Game();
//         while (IsOpen() && Ticktape.NextTick()) {
//             game.Step(Ticktape.Held("action.jump", IsDown(Key.Space)));
//             Ticktape.Trace("pos.y", game.Y);
//         }
//     }

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

public static class Ticktape {
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly Encoding Utf8 = new UTF8Encoding(false);
    static readonly Regex PlayerPrefix = new Regex(@"^p[0-9]+\.");
    static readonly Regex OtherNameOfAxis = new Regex(@"^axis\.p[0-9]+\.");
    static readonly Regex CsvCell = new Regex("(?<=^|,)(\"([^\"]|\"\")*\"|[^,]*)");
    static readonly string Jobs = Setting("TICKTAPE_JOBS");
    static readonly string InputPath = Setting("TICKTAPE_INPUT");

    static readonly Dictionary<string, float> Values = new Dictionary<string, float>();
    static readonly HashSet<string> Played = new HashSet<string>();
    static readonly HashSet<string> Read = new HashSet<string>();
    static readonly List<string> UnreadParameters =
        new List<string>(Setting("TICKTAPE_PARAMS")?.Split(' ') ?? new string[0]);
    static readonly List<string> Header = new List<string>();

    // Members of a JSON object, each after a comma.
    static readonly StringBuilder WholeTick = new StringBuilder();
    static readonly StringBuilder EntityRow = new StringBuilder();
    static string phaseMember = "";
    static bool phaseHasRow;

    static long runs;
    static long tick;
    static double ticksPerSecond;
    static bool isAhead;  // In a tick that will be rolled back.
    static TextReader input;
    static TextWriter trace;
    static FileStream tape;
    static Action saveGame;
    static Action loadGame;

    /// Whether the input is ticktape's, so that the game needs no window and need not wait.
    public static bool IsReplaying => InputPath != null;

    /// Lets `synctest` roll the game back, to the state that it saved last. Call it before any run.
    public static void OfferRollback(Action save, Action load) {
        saveGame = save;
        loadGame = load;
    }

    /// Fails the present run. In live play it does nothing.
    public static void Fail(string message) {
        if (IsReplaying) {
            Say("error: " + message);
        }
    }

    /// Ends a run and waits for the next, for which the game resets all of its state. In live play
    /// it is true once. `rate` is the game's ticks a second.
    public static bool NextRun(double rate) {
        EndRun();
        ticksPerSecond = Variable("TICKTAPE_RATE", rate);
        bool isFirst = ++runs == 1;
        if (Jobs != null) {
            return NextJob(isFirst, rate);
        }
        string tapePath = Setting("TICKTAPE_RECORD");
        if (isFirst && IsReplaying) {
            StartReplay(InputPath, Setting("TICKTAPE_TRACE"));
        } else if (isFirst && tapePath != null) {
            tape = File.Create(tapePath);
            WriteToTape("# rate=" + ticksPerSecond.ToString("G15", Invariant) + "\n");
        }
        return isFirst;
    }

    /// Ends a tick and starts the next. False when the run's input is over; never in live play.
    public static bool NextTick() {
        EndTick();
        if (input == null) {
            ++tick;
            Record("");
            return !IsReplaying;
        }
        string line = input.ReadLine();
        if (line == null) {
            WarnOfUnread();  // The game may exit without asking for another run.
            CloseFiles();
            return false;
        }
        string[] cells = line.Split(',');
        for (int i = 0; i < Header.Count; ++i) {
            PlayCell(Header[i], cells[i]);
        }
        return true;
    }

    /// An action, key or button, such as "action.jump", "w", "mouse_left" or "p2.action.fire".
    public static bool Held(string control, bool live) => Value(control, live? 1: 0) != 0;

    /// "axis.NAME", "mouse_dx", "mouse_dy" or "wheel", also after "p2."; or "dt", in seconds. While
    /// it records, a control keeps its first value for the tick, as it will in the replay.
    public static float Value(string control, float live) {
        if (input == null && tape == null) {
            return live;
        }
        string name = NameOf(control);
        Read.Add(name);
        if (!Values.ContainsKey(name)) {
            float atRest = name == "dt" ? (float)(1 / (float)ticksPerSecond) : 0;
            bool isNews = tape != null && tick > 0 && live != atRest;
            Values[name] = isNews ? live : atRest;
            if (isNews) {
                Record(Spell(tick) + " " + TapeAction(name, Spell(live, "G9")) + "\n");
            }
        }
        return Values[name];
    }

    /// The number that `--set NAME=X` or the replay's [params] gives.
    public static double Parameter(string name, double otherwise) {
        string word = Regex.Replace(name, "[^A-Za-z0-9]", "_").ToUpperInvariant();
        UnreadParameters.Remove(word);
        return Variable("TICKTAPE_PARAM_" + word, otherwise);
    }

    // These give this tick's value of a column, once each. Before the first tick it is tick 0's.
    public static void Trace(string column, float value) {
        StartMember(column)?.Append(Spell(value, "G9"));
    }
    public static void Trace(string column, double value) {
        StartMember(column)?.Append(Spell(value, "G17"));
    }
    public static void Trace(string column, long value) {
        StartMember(column)?.Append(Spell(value));
    }
    public static void Trace(string column, ulong value) {
        StartMember(column)?.Append(value.ToString(Invariant));
    }
    public static void Trace(string column, string value) {
        StartMember(column)?.Append(JsonString(value ?? ""));
    }
    public static void Trace(string column, bool value) => Trace(column, value? 1L: 0L);

    /// The columns that follow are of that entity. With null, they are of the whole tick again.
    public static void Entity(string id) {
        if (EntityRow.Length > 0) {
            WriteRow(EntityRow);
        }
        if (IsTracing && id != null) {
            EntityRow.Append(",\"entity\":").Append(JsonString(id));
        }
    }
    public static void Entity(long id) => Entity(Spell(id));

    /// Starts a phase of the tick, such as a system or one random draw, and ends any entity. The
    /// columns and entities that follow are of that phase. With null, they are of the whole tick.
    public static void Phase(string name) {
        if (!IsTracing) {
            return;
        }
        Entity(null);
        if (WholeTick.Length > 0 || (phaseMember != "" && !phaseHasRow)) {
            WriteRow(WholeTick);
        }
        phaseMember = name == null ? "" : ",\"tick_phase\":" + JsonString(name);
        phaseHasRow = false;
    }

    // Runs.

    static string JobPath(long run, string extension) => Path.Combine(Jobs, Spell(run) + extension);

    static bool NextJob(bool isFirst, double rate) {
        Console.Out.Flush();
        if (isFirst) {
            File.WriteAllText(Path.Combine(Jobs, "hello"),
                              "ticktape 1\nrate " + Spell(rate, "G15") + "\n" +
                                  (saveGame != null ? "rollback\n" : ""));
        } else {
            File.WriteAllText(JobPath(runs - 1, ".done"), "");
        }
        while (!File.Exists(JobPath(runs, ".csv"))) {
            if (File.Exists(Path.Combine(Jobs, "stop"))) {
                return false;
            }
            Thread.Sleep(1);
        }
        StartReplay(JobPath(runs, ".csv"), JobPath(runs, ".trace"));
        return true;
    }

    static void StartReplay(string inputPath, string tracePath) {
        input = new StreamReader(inputPath, Utf8);
        trace = new StreamWriter(
            tracePath != null ? File.Create(tracePath) : Console.OpenStandardOutput(), Utf8);
        string line = input.ReadLine();
        while (line[0] == '#') {
            line = input.ReadLine();
        }
        Header.Clear();
        foreach (Match match in CsvCell.Matches(line)) {
            string cell = match.Value;
            Header.Add(cell[0] == '"' ? cell.Substring(1, cell.Length - 2).Replace("\"\"", "\"")
                                      : cell);
        }
    }

    static void WarnOfUnread() {
        foreach (string word in UnreadParameters) {
            Say("warning: the parameter " + word + " is set, but the game never read it");
        }
        Played.ExceptWith(Read);
        foreach (string name in Played) {
            Say("warning: the input has '" + name + "', which the game never read");
        }
    }

    static void EndRun() {
        if (input != null) {
            WarnOfUnread();
        }
        EndTick();
        CloseFiles();
        Played.Clear();
        Read.Clear();
        tick = 0;
        isAhead = false;
    }

    static void EndTick() {
        if (IsTracing) {
            Entity(null);
            if (phaseMember != "") {
                Phase(null);
            }
            WriteRow(WholeTick);
        }
        Values.Clear();
    }

    static void CloseFiles() {
        input?.Dispose();
        trace?.Dispose();
        tape?.Dispose();
        input = null;
        trace = null;
        tape = null;
    }

    // An engine may have pointed Console.Error elsewhere.
    static void Say(string message) {
        byte[] bytes = Utf8.GetBytes("ticktape: " + message + "\n");
        Stream stderr = Console.OpenStandardError();
        stderr.Write(bytes, 0, bytes.Length);
        stderr.Flush();
    }

    // Input.

    static string NameOf(string control) {
        var name = new StringBuilder(control.Length);
        foreach (char c in control) {
            name.Append(c >= 'A' && c <= 'Z' ? char.ToLowerInvariant(c) : c);
        }
        string lower = name.ToString();
        return lower.StartsWith("p1.", StringComparison.Ordinal) ? lower.Substring(3) : lower;
    }

    static void Play(string name, float value) {
        Values[name] = value;
        if (value != 0) {
            Played.Add(name);
        }
    }

    static void PlayCell(string column, string cell) {
        string player = PlayerPrefix.Match(column).Value;
        string own = column.Substring(player.Length);
        if (own == "keys" || own == "buttons") {
            foreach (string word in cell.Split(' ')) {
                if (word != "") {
                    Play(player + (own == "buttons" ? "mouse_" : "") + word, 1);
                }
            }
        } else if (column == "sync") {
            isAhead = cell != "load";
            if (cell != "ahead") {
                (isAhead ? saveGame : loadGame)();
            }
        } else if (column == "tick") {
            tick = long.Parse(cell, Invariant);
        } else if (column != "edits" && !OtherNameOfAxis.IsMatch(column)) {
            Play(column, cell == "-0" ? -0f : float.Parse(cell, Invariant));
        }
    }

    // Null if the variable is missing or empty.
    static string Setting(string name) {
        string text = Environment.GetEnvironmentVariable(name);
        return text == "" ? null : text;
    }

    static double Variable(string name, double otherwise) {
        string text = Setting(name);
        return text == null ? otherwise : double.Parse(text, NumberStyles.Float, Invariant);
    }

    // Recording.

    static string TapeAction(string name, string number) {
        string player = PlayerPrefix.Match(name).Value;
        string own = Regex.Replace(name.Substring(player.Length), "[\\x00-\\x20#%,]",
                                   match => "%" + ((int)match.Value[0]).ToString("X2"));
        string who = player.Replace('.', ' ');
        switch (own) {
            case "mouse_dx":
                return "move " + who + number + " 0";
            case "mouse_dy":
                return "move " + who + "0 " + number;
            case "wheel":
                return "wheel " + who + number;
            case "dt":
                return "dt " + number;
        }
        return own.StartsWith("axis.", StringComparison.Ordinal)
                   ? "axis " + player + own.Substring("axis.".Length) + " " + number
                   : "hold " + player + own;
    }

    // The tape is whole after each line, since a crash is what one wants to replay most.
    static void Record(string line) {
        if (tape != null) {
            WriteToTape(line);
            long end = tape.Position;
            WriteToTape(Spell(tick) + " end\n");
            tape.Flush();
            tape.Position = end;
        }
    }

    static void WriteToTape(string text) {
        byte[] bytes = Utf8.GetBytes(text);
        tape.Write(bytes, 0, bytes.Length);
    }

    // Tracing.

    static bool IsTracing => trace != null && !isAhead;

    // Null if nothing is being traced.
    static StringBuilder StartMember(string column) {
        StringBuilder members = EntityRow.Length > 0 ? EntityRow : WholeTick;
        return IsTracing ? members.Append(',').Append(JsonString(column)).Append(':') : null;
    }

    static void WriteRow(StringBuilder members) {
        trace.Write("{\"tick\":" + Spell(tick) + phaseMember + members + "}\n");
        members.Clear();
        phaseHasRow = true;
    }

    static string JsonString(string text) {
        var json = new StringBuilder("\"");
        foreach (char c in text) {
            if (c < ' ' || c == '"' || c == '\\') {
                json.Append("\\u").Append(((int)c).ToString("x4"));
            } else {
                json.Append(c);
            }
        }
        return json.Append('"').ToString();
    }

    static string Spell(long value) => value.ToString(Invariant);

    // Mono and the .NET Framework print no sign for -0.
    static string Spell(double value, string format) => BitConverter.DoubleToInt64Bits(value) ==
                                                                long.MinValue
                                                            ? "-0"
                                                            : value.ToString(format, Invariant);
}
