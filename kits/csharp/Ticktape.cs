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
//
// Nothing here is ever null, so that it compiles alike as C# 6 and with nullable types on.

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
    static readonly string TracePath = Setting("TICKTAPE_TRACE");
    static readonly string TapePath = InputPath == "" ? Setting("TICKTAPE_RECORD") : "";

    static readonly Dictionary<string, float> Values = new Dictionary<string, float>();
    static readonly HashSet<string> Played = new HashSet<string>();
    static readonly HashSet<string> Read = new HashSet<string>();
    static readonly List<string> Header = new List<string>();

    // By the word in their variables. A parameter is unread again when it gets another value.
    static readonly Dictionary<string, string> Parameters = new Dictionary<string, string>();
    static readonly HashSet<string> ReadParameters = new HashSet<string>();

    // Members of a JSON object, each after a comma.
    static readonly StringBuilder WholeTick = new StringBuilder();
    static readonly StringBuilder EntityRow = new StringBuilder();
    static readonly StringBuilder FinishedRows = new StringBuilder();
    static string phaseMember = "";
    static bool phaseHasRow;

    static long runs;
    static long tick;
    static double ticksPerSecond;
    static bool isAhead;            // In a tick that will be rolled back.
    static bool isLastTick;         // The game has said so.
    static string offers = "";      // Lines of the greeting.
    static string unrecorded = "";  // Lines for the tape.
    static TextReader input = TextReader.Null;
    static Stream trace = Stream.Null;
    static Stream tape = Stream.Null;
    static Action saveGame = delegate {};
    static Action loadGame = delegate {};

    static bool HasInput => input != TextReader.Null;
    static bool HasTape => tape != Stream.Null;

    /// Whether the input is ticktape's, so that the game need not wait for the screen.
    public static bool IsReplaying => InputPath != "";

    /// Lists a control for `fuzz` to play. Call it before any run.
    public static void OfferControl(string control) {
        offers += "control " + AsWord(control) + "\n";
    }
    public static void OfferControl(string control, float least, float most) {
        string range = Spell(least, "G9") + " " + Spell(most, "G9");
        offers += "control " + AsWord(control) + " " + range + "\n";
    }

    /// Lets `synctest` roll the game back, to the state that it saved last. Call it before any run.
    public static void OfferRollback(Action save, Action load) {
        saveGame = save;
        loadGame = load;
        offers += "rollback\n";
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
        // A player who quits leaves a tick that the game never stepped, unlike its replay.
        if (HasInput || WholeTick.Length + EntityRow.Length + FinishedRows.Length > 0) {
            EndTick();
        }
        CloseRun();
        Values.Clear();
        Played.Clear();
        Read.Clear();
        tick = 0;
        isAhead = isLastTick = false;

        string givenRate = Setting("TICKTAPE_RATE");
        ticksPerSecond = givenRate != "" ? ReadNumber(givenRate) : rate;
        bool isFirst = ++runs == 1;
        if (isFirst) {
            AppDomain.CurrentDomain.ProcessExit += delegate {
                FinishLastTick();
            };
        }
        if (Jobs != "") {
            return NextJob(isFirst, rate);
        }
        if (isFirst && IsReplaying) {
            StartReplay(InputPath, TracePath);
        } else if (isFirst && TapePath != "") {
            StartRecording();
        }
        return isFirst;
    }

    /// Ends a tick and starts the next. False when the run is over; never in live play.
    public static bool NextTick() {
        EndTick();
        if (!HasInput) {
            if (isLastTick) {
                CloseRun();
            }
            ++tick;
            Record("");
            return !IsReplaying;
        }
        string line = isAhead || !isLastTick ? ReadLine() : "";
        while (isLastTick && line.EndsWith(",ahead", StringComparison.Ordinal)) {
            line = ReadLine();
        }
        isLastTick = false;
        if (line == "") {
            CloseRun();  // The game may exit without asking for another run.
            return false;
        }
        string[] cells = line.Split(',');
        for (int i = 0; i < Header.Count; ++i) {
            PlayCell(Header[i], cells[i]);
        }
        return true;
    }

    /// Makes this tick the run's last, as at game over. In live play it only ends the recording.
    public static void EndRun() {
        isLastTick = true;
        if (Jobs != "" && HasInput && !isAhead) {
            File.WriteAllText(JobPath(runs, ".over"), Spell(tick) + "\n");
        }
    }

    /// An action, key or button, such as "action.jump", "w", "mouse_left" or "p2.action.fire".
    public static bool Held(string control, bool live) => Value(control, live? 1: 0) != 0;

    /// "axis.NAME", "mouse_dx", "mouse_dy" or "wheel", also after "p2."; or "dt", in seconds. While
    /// it records, a control keeps its first value for the tick, as it will in the replay.
    public static float Value(string control, float live) {
        if (!HasInput && !HasTape) {
            return live;
        }
        string name = NameOf(control);
        Read.Add(name);
        if (!Values.ContainsKey(name)) {
            float atRest = name == "dt" ? (float)(1 / (float)ticksPerSecond) : 0;
            bool isNews = HasTape && tick > 0 && live != atRest;
            Values[name] = isNews ? live : atRest;
            if (isNews) {
                Record(Spell(tick) + " " + TapeAction(name, Spell(live, "G9")) + "\n");
            }
        }
        return Values[name];
    }

    /// What `--set NAME=X` or the replay's [params] gives. Read it anew in each run. A recording
    /// keeps it, and for a name with "seed" in it also `otherwise`.
    public static double Parameter(string name, double otherwise) {
        string usual = Spell(otherwise, "G17");
        string text = Parameter(name, usual);
        return text == usual ? otherwise : ReadNumber(text);
    }
    public static string Parameter(string name, string otherwise) {
        string oneCharacterPerByte = Encoding.ASCII.GetString(Utf8.GetBytes(name));
        string word = Regex.Replace(oneCharacterPerByte, "[^A-Za-z0-9]", "_").ToUpperInvariant();
        if (!ReadParameters.Add(word)) {
            return Parameters.ContainsKey(word) ? Parameters[word] : otherwise;
        }
        if (!Parameters.ContainsKey(word)) {
            var given = Environment.GetEnvironmentVariable("TICKTAPE_PARAM_" + word);
            if (given == null && !(TapePath != "" && word.Contains("SEED"))) {
                return otherwise;
            }
            Parameters[word] = given ?? otherwise;
        }
        if (TapePath != "") {
            Record("0 param " + AsWord(name) + " " + AsWord(Parameters[word]) + "\n");
        }
        return Parameters[word];
    }

    // These give this tick's value of a column, once each. Before the first tick it is tick 0's.
    public static void Trace(string column, float value) {
        AddMember(column, IsTracing ? Spell(value, "G9") : "");
    }
    public static void Trace(string column, double value) {
        AddMember(column, IsTracing ? Spell(value, "G17") : "");
    }
    public static void Trace(string column, long value) {
        AddMember(column, IsTracing ? Spell(value) : "");
    }
    public static void Trace(string column, ulong value) {
        AddMember(column, IsTracing ? value.ToString(Invariant) : "");
    }
    public static void Trace(string column, string value) {
        AddMember(column, IsTracing ? JsonString(value ?? "") : "");
    }
    public static void Trace(string column, bool value) => Trace(column, value? 1L: 0L);

    /// The columns that follow are of that entity. With "", they are of the whole tick again.
    public static void Entity(string id) {
        if (EntityRow.Length > 0) {
            WriteRow(EntityRow);
        }
        if (IsTracing && !string.IsNullOrEmpty(id)) {
            EntityRow.Append(",\"entity\":").Append(JsonString(id));
        }
    }
    public static void Entity(long id) => Entity(Spell(id));

    /// Starts a phase of the tick, such as a system or one random draw, and ends any entity. The
    /// columns and entities that follow are of that phase. With "", they are of the whole tick.
    public static void Phase(string name) {
        if (!IsTracing) {
            return;
        }
        Entity("");
        if (WholeTick.Length > 0 || (phaseMember != "" && !phaseHasRow)) {
            WriteRow(WholeTick);
        }
        phaseMember = string.IsNullOrEmpty(name) ? "" : ",\"tick_phase\":" + JsonString(name);
        phaseHasRow = false;
    }

    // Runs.

    static string JobPath(long run, string extension) => Path.Combine(Jobs, Spell(run) + extension);

    static bool NextJob(bool isFirst, double rate) {
        Console.Out.Flush();
        if (isFirst) {
            // A parameter that was read before the first run cannot change.
            string changes = ReadParameters.Count == 0 ? "parameters\n" : "";
            File.WriteAllText(Path.Combine(Jobs, "hello"),
                              "ticktape 1\nrate " + Spell(rate, "G15") + "\n" + changes + offers);
        } else {
            File.WriteAllText(JobPath(runs - 1, ".done"), "");
        }
        while (!File.Exists(JobPath(runs, ".csv"))) {
            if (File.Exists(Path.Combine(Jobs, "stop"))) {
                return false;
            }
            Thread.Sleep(1);
        }
        if (File.Exists(JobPath(runs, ".params"))) {
            Array.ForEach(File.ReadAllLines(JobPath(runs, ".params"), Utf8), TakeParameter);
        }
        StartReplay(JobPath(runs, ".csv"), JobPath(runs, ".trace"));
        return true;
    }

    static void TakeParameter(string line) {
        string[] words = line.Split(' ');
        string text = Uri.UnescapeDataString(words[1]);
        if (runs > 1 && !(Parameters.ContainsKey(words[0]) && Parameters[words[0]] == text)) {
            ReadParameters.Remove(words[0]);
        }
        Parameters[words[0]] = text;
    }

    // Empty at the end of the input.
    static string ReadLine() => input.ReadLine() ?? "";

    static void StartReplay(string inputPath, string tracePath) {
        input = new StreamReader(inputPath, Utf8);
        trace = tracePath != "" ? File.Create(tracePath) : Console.OpenStandardOutput();
        string line = ReadLine();
        while (line[0] == '#') {
            line = ReadLine();
        }
        Header.Clear();
        for (Match match = CsvCell.Match(line); match.Success; match = match.NextMatch()) {
            string cell = match.Value;
            Header.Add(cell[0] == '"' ? cell.Substring(1, cell.Length - 2).Replace("\"\"", "\"")
                                      : cell);
        }
    }

    static void WarnOfUnread() {
        foreach (string word in Setting("TICKTAPE_PARAMS").Split(' ')) {
            if (word != "" && !ReadParameters.Contains(word)) {
                Say("warning: the parameter " + word + " is set, but the game never read it");
            }
        }
        Played.ExceptWith(Read);
        foreach (string name in Played) {
            Say("warning: the input has '" + name + "', which the game never read");
        }
    }

    static void EndTick() {
        Values.Clear();
        if (!IsTracing) {
            return;
        }
        Entity("");
        if (phaseMember != "") {
            Phase("");
        }
        WriteRow(WholeTick);
        byte[] rows = Utf8.GetBytes(FinishedRows.ToString());
        FinishedRows.Clear();
        trace.Write(rows, 0, rows.Length);
        if (HasTape) {
            trace.Flush();
            uint digest = 2166136261;  // FNV-1a.
            foreach (byte next in rows) {
                digest = unchecked((digest ^ next) * 16777619);
            }
            Record(Spell(tick) + " traced " + digest.ToString("x8") + "\n");
        }
    }

    static void CloseRun() {
        if (HasInput) {
            WarnOfUnread();
        }
        input.Dispose();
        trace.Dispose();
        tape.Dispose();
        input = TextReader.Null;
        trace = tape = Stream.Null;
    }

    // A game may exit right after it has ended its run.
    static void FinishLastTick() {
        if (isLastTick) {
            EndTick();
            CloseRun();
        }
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

    static string Setting(string name) => Environment.GetEnvironmentVariable(name) ?? "";

    static double ReadNumber(string text) {
        string digits = text.Replace("true", "1").Replace("false", "0");
        return double.Parse(digits, NumberStyles.Float, Invariant);
    }

    // Recording.

    // No session replaces another: the next after NAME.tape is NAME.2.tape.
    static void StartRecording() {
        string stem = Regex.Replace(TapePath, @"\.tape$", "");
        string path = TapePath;
        for (long number = 2; File.Exists(path); ++number) {
            path = stem + "." + Spell(number) + TapePath.Substring(stem.Length);
        }
        tape = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read);
        unrecorded = "# rate=" + Spell(ticksPerSecond, "G15") + "\n" + unrecorded;
        Record("");
        trace = TracePath != "" ? File.Create(TracePath) : Stream.Null;
    }

    static string AsWord(string name) {
        return Regex.Replace(name, "[\\x00-\\x20#%,]",
                             match => "%" + ((int)match.Value[0]).ToString("X2"));
    }

    static string TapeAction(string name, string number) {
        string player = PlayerPrefix.Match(name).Value;
        string own = AsWord(name.Substring(player.Length));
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
        unrecorded += line;
        if (HasTape) {
            string end = tick > 0 ? Spell(tick) + " end\n" : "";
            byte[] bytes = Utf8.GetBytes(unrecorded + end);
            tape.Write(bytes, 0, bytes.Length);
            tape.Flush();
            tape.Position -= end.Length;
            unrecorded = "";
        }
    }

    // Tracing.

    static bool IsTracing => (trace != Stream.Null || HasTape) && !isAhead;

    static void AddMember(string column, string json) {
        if (IsTracing) {
            StringBuilder members = EntityRow.Length > 0 ? EntityRow : WholeTick;
            members.Append(',').Append(JsonString(column)).Append(':').Append(json);
        }
    }

    static void WriteRow(StringBuilder members) {
        FinishedRows.Append("{\"tick\":" + Spell(tick) + phaseMember + members + "}\n");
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
