// Whatever is not decoration is compared, in every layout of a log.

#include <array>
#include <regex>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "table/reading.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

/// What is logged for one tick. In `text`, T is the tick and H the same in hexadecimal, N an
/// integer, R a real, W a word, B some Base64, X a hexadecimal word, and S a time stamp; each after
/// a `$`.
struct LogLayout {
    std::string_view text;
    std::string_view header{};
    bool by_row = false;

    [[nodiscard]] bool is_hexadecimal() const { return text.starts_with("tick=$H"); }
};

constexpr auto log_layouts = std::to_array<LogLayout>({
    {"$T,$R,$W,$B\n", "tick,x,state,hash\n"},
    {"$T\t7\t$R\n$T\t9\t$N\n", "tick\tentity\tx\n"},
    {"$T $R $W\n", "tick x state\n"},
    {"tick=$T x=$R state=$W hash=$B facing=> pc=$X\n"},
    {"$S [sim] tick=$T checksum $X hp=$N pos=($R, $R) name=\"$W $W\" tag=\n"},
    {"tick=$T $W hp: $N, x=$R; mood=:)\n$W saved in slot $N\n"},
    {"Tick:$T Hash:$N Calls:$N\n  at Game.$W (unit.cs:$N)\n  at Game.Step ()\n"},
    {"tick=$T seed=$N\n  id=7 hp=$N\n  id=9 hp=$N state=$W\n"},
    {"tick: $T, seed: $N\n\tunits: 2\n\t\tunit: 5 (name: $W)\n\t\t\tpos: <$R, $R>\n\t\tunit: "
     "9\n\t\t\thp: $N\n\tWorld:\n\t\twind: $R\n"},
    {"=== Tick $T ===\nplayer x=$R y=$R\nUnit 7:\nhp: $N\nUnit 9:\nhp: $N\n"},
    {"tick: $T\nentities:\n- id: 4\n  Health:\n    points: $N\n- id: 6\n  owner: $W\n"},
    {"Sync for net tick $T ----\nShared Random: $N (#$N)\n 12 tank Mobile ($N)\n   Facing: $N\n"},
    {"===== BEGIN tick=$T, $N entries, CRC 0x$X =====\n[update] droid5 = "
     "p0;pos($N,$N),act$N\n[update] droid5 = $W\n"},
    {"[$S] tick $T\n[$S] $W hits $W for $N\n"},
    {"tick=$H seed=$X\n"},
    {"{\"tick\":$T,\"x\":$R,\"code\":\"0$N\",\"s\":{\"$W\":{}},\"none\":[],\"e\":\"\",\"u\":[{"
     "\"id\":7,\"hp\":$N}]}\n"},
    {"$S INFO:root:{\"tick\": $T, \"at\": [$R, $R]} took $N ms\n{\"event\": \"$W\"}\n$W joined\n"},
    {"$X  $X  LDA $$X = $X  A:$X X:$X PPU: $N, $N CYC:$N\n", "", true},
    {"A:$X F:$X PC:$X PCMEM:$X,$X,$X\n", "", true},
    {"$W $W the $W\n", "", true},
    {"$X: push $N\n", "", true},
});

constexpr std::int64_t first_tick = 152;
constexpr std::int64_t tick_count = 6;

struct Log {
    std::string text;
    std::vector<std::int64_t> ticks;  ///< For each byte; 0 for decoration.
};

std::string random_field(char kind, std::int64_t tick, Random& random) {
    constexpr std::array words = {"idle", "walk", "orc", "Elf", "e", "fall"};
    // Compilers differ in the order in which they work out arguments, so these are drawn first.
    const std::int64_t first = random.between(0, 999);
    const std::int64_t second = random.between(0, 999);
    switch (kind) {
        case 'T': return std::to_string(tick);
        case 'H': return fmt::format("{:x}", tick);
        case 'N': return std::to_string(first);
        case 'R': return fmt::format("{}.{:03}5", first / 5 - 99, second);
        case 'W': return words[random.next() % words.size()];
        case 'B': return fmt::format("q{}+E/w{}", first % 100, second % 2 == 0 ? "=" : "==");
        case 'X': return fmt::format("{:X}E{:02}", first % 3, second % 4);
        case 'S': return fmt::format("2026-01-15 12:{:02}:{:02}.250", first % 60, second % 60);
        default: return {kind};
    }
}

Log write_log(const LogLayout& layout, Random& random) {
    Log log{fmt::format("# A comment\n{}", layout.header), {}};
    log.ticks.resize(log.text.size());
    for (std::int64_t tick = first_tick; tick < first_tick + tick_count; ++tick) {
        for (std::size_t at = 0; at < layout.text.size(); ++at) {
            const bool is_field = layout.text[at] == '$';
            const bool ends_stamp = layout.text.substr(0, at).ends_with("$S");
            const char kind = layout.text[at += is_field ? 1U : 0U];
            log.text += is_field ? random_field(kind, tick, random) : std::string(1, kind);
            const bool is_in_stamp = ends_stamp || (is_field && kind == 'S');
            log.ticks.resize(log.text.size(), is_in_stamp ? 0 : tick);
        }
    }
    return log;
}

/// Blanks, separators, quotes and signs only say where cells are. One of them in place of another
/// may mean the same, and so may a letter in the other case; `#` makes a comment.
char other_byte(char byte, Random& random) {
    constexpr std::string_view content = "0123456789abexz";
    constexpr std::string_view syntax = " ,:=()[]{}\"\n-.";
    const std::string_view choice =
        (is_letter(byte) || is_digit(byte)) && random.one_in(4) ? syntax : content;
    const char chosen = choice[random.next() % choice.size()];
    return chosen != to_lower(byte) ? chosen : 'q';
}

/// The ticks that a report or a doubt starts from, by their keys as they are written.
std::vector<std::int64_t> ticks_named(const Difference& difference, const LogLayout& layout) {
    std::vector<std::string> keys = {
        difference.reservation.substr(difference.reservation.rfind(' ') + 1)};
    if (!difference.first_differences.empty()) {
        keys.push_back(difference.first_differences.front().key.moment.text());
    }
    for (const Surplus& surplus : difference.only_in) {
        keys.push_back(surplus.rows > 0 ? surplus.first.moment.text() : "");
    }
    std::vector<std::int64_t> ticks;
    for (const std::string& key : keys) {
        const std::optional<Moment> moment =
            layout.is_hexadecimal() ? Moment::of_hexadecimal(key) : Moment::of(key);
        if (moment && moment->tick) {
            ticks.push_back(*moment->tick + (layout.by_row ? first_tick - 1 : 0));
        }
    }
    return ticks;
}

Difference compare(const std::string& a, const std::string& b, bool by_row) {
    Both<TraceSource> sources = {text_file(a, "a"), text_file(b, "b")};
    sources[0].keep();
    sources[1].keep();
    return diff_traces(sources[0], sources[1], {.table = {.by_row = by_row}});
}

/// Whether a number only gains or loses padding, as with 5 for 05 or 1.50 for 1.5.
bool only_respells_a_number(const std::string& text, const std::string& changed, std::size_t at) {
    const auto numbers_in = [](const std::string& log) {
        static const std::regex number("-?[0-9]*[.]?[0-9]+(E-?[0-9]+)?");
        return std::vector<std::string>(std::sregex_token_iterator(log.begin(), log.end(), number),
                                        std::sregex_token_iterator());
    };
    const auto value_of = [](const std::string& number) { return read_cell_text(number).value; };
    const std::vector<std::string> before = numbers_in(text);
    const std::vector<std::string> after = numbers_in(changed);
    return !(is_digit(text[at]) && is_digit(changed[at])) && before != after &&
           std::ranges::equal(before, after, {}, value_of, value_of);
}

TEST_CASE("No changed byte of a log goes unseen, and its tick is named") {
    Random random(27);
    for (const LogLayout& layout : log_layouts) {
        std::size_t refusals = 0;
        constexpr std::size_t trials = 250;
        for (std::size_t trial = 0; trial < trials; ++trial) {
            const Log log = write_log(layout, random);
            const auto at = static_cast<std::size_t>(random.next() % log.text.size());
            std::string changed = log.text;
            changed[at] = other_byte(log.text[at], random);
            if (log.ticks[at] == 0 || only_respells_a_number(log.text, changed, at)) {
                continue;
            }
            CAPTURE(log.text.substr(at - std::min<std::size_t>(at, 60), 90),
                    changed.substr(at - std::min<std::size_t>(at, 60), 90), trial);
            const std::int64_t tick = log.ticks[at];
            try {
                const Difference difference = compare(log.text, changed, layout.by_row);
                CAPTURE(describe(difference));
                REQUIRE((!difference.equal() || !difference.reservation.empty()));
                REQUIRE_THAT(describe(difference), !has("Same"));
                // A line that has lost its start goes to the tick before, and a line end joins two.
                const auto is_near = [&](std::int64_t named) {
                    return std::abs(named - tick) <= 1;
                };
                const std::vector<std::int64_t> named = ticks_named(difference, layout);
                CHECK(std::ranges::any_of(named, is_near));
            } catch (const Error& error) {
                ++refusals;
                CHECK_THAT(error.what(), Catch::Matchers::Matches("b:([0-9]+:| no header) .*"));
            }
        }
        CAPTURE(layout.text);
        CHECK(3 * refusals < 2 * trials);
    }
}

TEST_CASE("A changed value is found in its own tick, and decoration changes nothing") {
    Random random(28);
    for (const LogLayout& layout : log_layouts) {
        const Log log = write_log(layout, random);
        std::string restamped =
            std::regex_replace(log.text, std::regex("2026-01-15 12"), "2027-11-05 09");
        restamped =
            "# Another comment\n\n" + std::regex_replace(restamped, std::regex("\n"), "\r\n\r\n");
        CAPTURE(layout.text, log.text);
        CHECK_THAT(describe(compare(log.text, restamped, layout.by_row)), has("Same"));
        for (std::size_t at = 0; at < log.text.size(); ++at) {
            const bool is_in_key = log.text.substr(at - std::min<std::size_t>(at, 2), 5)
                                       .find(std::to_string(log.ticks[at])) != std::string::npos;
            if (log.ticks[at] == 0 || !is_digit(log.text[at]) || is_in_key ||
                layout.is_hexadecimal()) {
                continue;
            }
            std::string changed = log.text;
            changed[at] = changed[at] == '3' ? '8' : '3';
            CAPTURE(changed);
            const std::int64_t tick = log.ticks[at];
            REQUIRE(std::ranges::count(
                        ticks_named(compare(log.text, changed, layout.by_row), layout), tick) > 0);
        }
    }
}

TEST_CASE("Other text that differs is a doubt, which shows its line and tick") {
    const Workspace here;
    here.write("a", "Monday\n[sim] tick=1 x=1\nAutosave done\n[sim] tick=2 grounded x=2\n");
    here.write("b", "Friday\n[sim] tick=1 x=1\n[sim] tick=2 grounded x=2\n");
    CHECK_THAT(here.refusal("ticktape diff b a"),
               has("a:3: other text differs at tick 1: this has 'Autosave done', and b does not") &&
                   has("--allow other-lines"));
    CHECK_THAT(
        here.refusal("sed s/grounded/airborne/ b | ticktape diff b -"),
        has("b:3: other text differs at tick 2: this has 'grounded', and stdin has 'airborne'"));
    CHECK(here.run("ticktape diff a b --allow other-lines") == "Same: 2 rows and 2 columns.\n");
    CHECK_THAT(here.shell("ticktape diff a b b --json --report r.html").out,
               has(R"("equal": false)"));
    CHECK_THAT(here.read("r.html"), has("In doubt") && !has("The traces agree"));

    // A table has no such text, and loses nothing by a tag that never changes.
    here.write("table", "tick,x\n1,1\n2,2\n");
    CHECK_THAT(here.refusal("ticktape diff b table"), has("b:3: 'grounded' is in no column"));
    here.run("sed s/grounded// b | ticktape diff - table");
    CHECK_THAT(here.warnings("ticktape convert a a.csv"),
               has("a:3: 'Autosave done' is in no column"));

    // The text of a row stays with its entity.
    here.write("c", "tick=1 up entity=7 x=1\ntick=1 entity=9 x=1\n");
    here.run("sort c | ticktape diff c -");
    CHECK_THAT(here.refusal("sed 's/7/8/; s/9/7/; s/8/9/' c | ticktape diff c -"), has("'7: up'"));
}

TEST_CASE("Text that moves, or only looks like decoration, is seen") {
    for (const auto& [a, b] : std::vector<std::pair<const char*, const char*>>{
             {"tick=1 x=1\nUnit 1:\n  hp: 3\n  stunned\nUnit 2:\n  hp: 3\n",
              "tick=1 x=1\nUnit 1:\n  hp: 3\nUnit 2:\n  hp: 3\n  stunned\n"},
             {"tick=1 entity=1 x=1\n  slow\ntick=1 entity=2 x=1\n",
              "tick=1 entity=1 x=1\ntick=1 entity=2 x=1\n  slow\n"},
             {"boom tick=1 tick_phase=a\ntick=1 tick_phase=a\n",
              "tick=1 tick_phase=a\nboom tick=1 tick_phase=a\n"},
             {"seed=1\ntick=1 x=1\n", "seed=2\ntick=1 x=1\n"},
             {"{\"seed\":1}\n{\"tick\":1,\"x\":1}\n", "{\"seed\":2}\n{\"tick\":1,\"x\":1}\n"},
             {"tick=1 x=1\n  #1 hp=3\n", "tick=1 x=1\n  #1 hp=4\n"},
             {"tick=1 x=1\n### tick=2 x=1\n", "tick=1 x=1\n### tick=2 x=5\n"},
             {"tick=1 x=1\n00:80:12 LDA\n", "tick=1 x=1\n00:80:13 LDA\n"},
             {"tick=1 x=1\n00:10:22:33:44 up\n", "tick=1 x=1\n09:11:23:33:44 up\n"},
             {"tick=1 x=1\nLap time 00:01:23\n", "tick=1 x=1\nLap time 00:01:24\n"}}) {
        CAPTURE(a, b);
        CHECK_THAT(describe(compare(a, a, false)), has("Same"));
        CHECK_THAT(describe(compare(a, b, false)), !has("Same"));
    }
    CHECK_THAT(
        describe(compare("C000 A:00\nC5F5 A:00\nC5F7 A:00\n", "C000 A:00\nC5F6 A:00\nC5F7 A:01\n",
                         true)),
        has("Before any cell does, other text differs at row 2.\nFirst difference at row 3"));
}

TEST_CASE("The time stamps of well-known loggers are decoration") {
    for (const auto& [a, b] : std::vector<std::pair<std::string, std::string>>{
             {"[2024.01.02-12.00.01:123][  5]LogTemp: ", "[2025.11.12-09.41.17:007][731]LogTemp: "},
             {"2024-01-02 12:00:01.123 +01:00 [INF] ", "2024-01-03 17:41:09.003 -05:00 [INF] "},
             {"2024-01-02T12:00:01Z ", "2024-01-03T17:41:09.5+01:00 "},
             {"[12:00:01 INF] ", "[17:41:09 INF] "},
             {"Jan  2 12:00:01 game: ", "Nov 12 17:41:09 game: "},
             {"I0102 12:00:01.123456 ", "I0103 17:41:09.000001 "},
             {"info    |12:00:01: ", "info    |17:41:09: "},
             {"[t=00:01:02.123456] ", "[t=00:07:44.000001] "},
             {"  12.345 Info ", "1034.007 Info "},
             {"[   12.345678] ", "[ 1034.000001] "},
             {"\x1b[32m[INFO]\x1b[0m 12:00:01 ", "[INFO] 17:41:09 "}}) {
        CAPTURE(a, b);
        const auto log_of = [](const std::string& stamp) {
            return fmt::format("{0}tick=1 x=1\n{0}Saved the game\n{0}tick=2 x=2\n", stamp);
        };
        CHECK(describe(compare(log_of(a), log_of(b), false)) == "Same: 2 rows and 2 columns.\n");
    }
    CHECK_THAT(describe(compare(R"({"tick":1,"at":"2024-01-02T12:00:01Z"})",
                                R"({"tick":1,"at":"2024-01-02T12:07:41Z"})", false)),
               has("--ignore 'at'"));
}

TEST_CASE("A golden keeps a program's other text") {
    const Workspace here;
    here.write("log", "tick=0 x=1\ntick=1 checksum 9f3a x=1\nAutosave done\ntick=2 x=1\n");
    here.write("a.replay.toml", "tape = '2 end'\n");
    here.write("thin.replay.toml", "tape = '2 end'\n[trace]\nevery = 2\n");
    for (const std::string name : {"a", "thin"}) {
        const std::string check = fmt::format("ticktape check {}.replay.toml --exec ", name);
        here.run(fmt::format("{0}'cat log' --update && {0}'cat log'", check));
        CHECK_THAT(here.read(name + ".trace.csv"),
                   has("other_lines") && has(",checksum 9f3a | Autosave done"));
        const std::string changed = check + "'sed s/9f3a/0b0b/ log'";
        CHECK_THAT(here.shell(changed).out, has("DOUBT") && has("0b0b"));
        here.run(fmt::format("{0} --allow other-lines && {0} --update && {0}", changed));
    }

    // A golden without that column ignores words, but not what looks like values.
    here.write("a.trace.csv", "tick,x\n0,1\n1,1\n2,1\n");
    here.run("ticktape check a.replay.toml --exec 'sed s/9f3a// log'");
    CHECK_THAT(here.shell("ticktape check a.replay.toml --exec 'cat log'").out,
               has("DOUBT") && has("9f3a"));

    here.write("codes",
               "{\"tick\":0,\"c\":\"007\"}\n{\"tick\":1,\"c\":\"1\"}\n{\"tick\":2,\"c\":\"2\"}\n");
    here.run("ticktape check a.replay.toml --exec 'cat codes' --update");
    CHECK_THAT(here.failure("ticktape check a.replay.toml --exec 'sed s/007/7/ codes'"),
               has("First difference at tick 0") && !has("Likely cause"));
}

TEST_CASE("A row that a crash has cut off hides no desync before it") {
    const Workspace here;
    here.write("a", "tick,x,y\n1,1,1\n2,2,2\n3,3,3\n");
    here.write("cut", "tick,x,y\n1,1,1\n2,2,2\n3,3");
    CHECK_THAT(here.refusal("ticktape diff a cut --overlap"),
               has("cut:4: the file is cut in mid-row"));
    CHECK_THAT(here.failure("sed s/2,2,2/2,2,7/ cut | ticktape diff a -"),
               has("First difference at tick 2"));
    here.write("json",
               "{\"tick\":1,\"x\":1,\"y\":1}\n{\"tick\":2,\"x\":7,\"y\":2}\n{\"tick\":3,\"x");
    CHECK_THAT(here.failure("ticktape diff a json"), has("First difference at tick 2"));
}

}  // namespace
}  // namespace ticktape::testing
