// Each fast path of `diff` against the plain way, on seeded traces with faults planted in them.

#include <algorithm>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "support/bodies.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "table/files/file_table.hpp"
#include "table/table_writer.hpp"
#include "verify/diff/diff.hpp"
#include "verify/diff/equal_ticks.hpp"

namespace ticktape::testing {
namespace {

using Lines = std::vector<std::string>;

/// A comparison that is observed skips nothing.
class Onlooker final : public DiffObserver {
    void start() override {}
    void see(const RowPair& /*row*/, bool /*is_missing*/) override {}
};

TraceSource kept(std::string_view text, const char* name) {
    TraceSource source(text_file(text, name));
    source.keep();
    return source;
}

/// The whole report with its counts, or the message of the refusal.
template <class Compare>
std::string outcome_of(Compare compare) {
    try {
        const Difference difference = compare();
        return fmt::format("{}{} rows in {} ticks", describe(difference, SIZE_MAX),
                           difference.shared_rows, difference.shared_ticks);
    } catch (const Error& error) {
        return error.what();
    }
}

std::size_t pick(Random& random, std::size_t count) {
    return static_cast<std::size_t>(random.next() % count);
}

/// Up to 400 rows, with no entities or with a few whose ids are numbers or words.
Lines random_rows(Random& random, bool has_entities) {
    const std::vector<Lines> crowds = {{"1"}, {"", "2", "10"}, {"orc", "7", "elf", "0"}};
    const Lines ids = has_entities ? crowds[pick(random, crowds.size())] : Lines{""};
    Lines rows;
    for (std::size_t tick = 0; rows.size() < 400; tick += 1 + pick(random, 2)) {
        for (const std::string& id : ids) {
            rows.push_back(fmt::format("{},{}{}{},0.1,idle", tick, id, has_entities ? "," : "",
                                       static_cast<double>(pick(random, 99)) / 4));
        }
    }
    return rows;
}

void plant_fault(Random& random, Lines& rows) {
    const std::size_t at = 1 + pick(random, rows.size() - 2);
    const auto place = rows.begin() + static_cast<std::ptrdiff_t>(at);
    std::string& row = rows[at];
    const auto replace = [&](std::string_view from, std::string_view to) {
        if (const std::size_t found = row.find(from); found != std::string::npos) {
            row.replace(found, from.size(), to);
        }
    };
    const auto insert_changed = [&](std::string_view from, std::string_view to) {
        const std::string original = row;
        replace(from, to);
        rows.insert(place, original);
    };
    constexpr std::string_view odd_bytes = "07.-,\"# \r\ne";
    const std::vector<std::function<void()>> faults = {
        [&] { rows.erase(place); },
        [&] { std::swap(row, rows[pick(random, rows.size())]); },
        [&] { insert_changed("", ""); },
        [&] { insert_changed(",", ",0"); },
        [&] { insert_changed(",", ", "); },
        [&] { insert_changed(",7,", ",7.0,"); },
        [&] { insert_changed("orc", "orc "); },
        [&] { row.insert(0, "0"); },
        [&] { row.insert(0, "99999999999999999"); },
        [&] { replace(",0.1,", ",0.100000001,"); },
        [&] { replace(",0.1,", ",0.30000000000000004,"); },
        [&] {
            row.insert(pick(random, row.size() + 1), 1, odd_bytes[pick(random, odd_bytes.size())]);
        },
        [&] { row.erase(pick(random, row.size() + 1), 1); },
    };
    faults[pick(random, faults.size())]();
}

std::string csv_of(const Lines& rows, bool has_entities, std::string_view line_end) {
    std::string text = fmt::format("tick,{}x,y,state{}", has_entities ? "entity," : "", line_end);
    for (const std::string& row : rows) {
        text.append(row).append(line_end);
    }
    return text;
}

TEST_CASE("Skipping equal ticks changes no report and no refusal") {
    Random random(25);
    std::map<std::string, int> kinds;
    for (int round = 0; round < 1500; ++round) {
        const bool has_entities = round % 3 != 0;
        Lines a = random_rows(random, has_entities);
        for (std::size_t faults = pick(random, 3); faults > 0; --faults) {
            plant_fault(random, a);
        }
        Lines b = a;
        for (std::size_t faults = pick(random, 3); faults > 0; --faults) {
            plant_fault(random, b);
        }
        const std::string_view line_end = round % 5 == 0 ? "\r\n" : "\n";
        const auto outcome = [&](DiffObserver* observer) {
            return outcome_of([&] {
                return diff_traces(kept(csv_of(a, has_entities, line_end), "a"),
                                   kept(csv_of(b, has_entities, line_end), "b"), {}, {}, observer);
            });
        };
        Onlooker onlooker;
        const std::string plain = outcome(&onlooker);
        CAPTURE(round);
        REQUIRE(outcome(nullptr) == plain);
        ++kinds[plain.substr(0, 2)];
    }
    // Passes, differences and refusals were all among them.
    CHECK(std::min({kinds["Sa"], kinds["Fi"], kinds["a:"]}) > 100);
}

TEST_CASE("Equal ticks are skipped up to the last three, also if they are large") {
    for (const std::int32_t bodies : {1, 20, 5000}) {
        const std::string log = BodyLog{.ticks = 40, .bodies = bodies}.text();
        Both<TickReader> traces = {TickReader(text_file(log), {}), TickReader(text_file(log), {})};
        const EqualTicks skipped = skip_equal_ticks(traces, std::nullopt);
        // The last 64 bytes or less are not scanned, and may hold several small ticks.
        CHECK(skipped.ticks >= (bodies == 1 ? 33U : 37U));
        CHECK(skipped.rows == skipped.ticks * static_cast<std::uint64_t>(bodies));
        TickRows next;
        REQUIRE(traces[1].read(next));
        CHECK(next.moment().tick == skipped.last + 1);
        CHECK(next.line(0) == skipped.rows + 2);
    }
}

TEST_CASE("Reading ahead on threads changes no report and no refusal") {
    Random random(26);
    for (int round = 0; round < 24; ++round) {
        const auto form = static_cast<LogForm>(round % 4);
        const std::int32_t bodies = round % 8 < 4 ? 3 : 500;
        const std::int32_t ticks = 40'000 / bodies;
        const auto start = static_cast<std::int32_t>(pick(random, static_cast<std::size_t>(ticks)));
        const BodyLog first{.form = form, .ticks = ticks, .bodies = bodies};
        BodyLog second = first;
        second.change = [=](std::int32_t tick, LoggedBody& body) {
            body.y += tick >= start && tick < start + ticks / 3 ? body.id : 0;
            body.is_there = tick != ticks - 5 || body.id != bodies - 1;
        };
        Both<std::string> texts = {first.text(), second.text()};
        for (std::string& text : texts) {
            if (round >= 8) {
                text[text.size() - pick(random, text.size() / 2) - 1] = ",\"7\n"[pick(random, 4)];
            }
        }
        const auto outcome = [&](bool may_use_thread) {
            return outcome_of([&] {
                return diff_traces(kept(texts[0], "a"), kept(texts[1], "b"),
                                   {.may_use_thread = may_use_thread});
            });
        };
        CAPTURE(round);
        CHECK(outcome(true) == outcome(false));
    }
}

TEST_CASE("A malformed JSON line is refused wherever it is, also if both logs have it") {
    std::string log;
    for (int tick = 0; tick < 40'000; ++tick) {
        log += fmt::format(R"({{"tick": {}, "x": {}, "state": "walking along"}})", tick,
                           tick == 39'000 ? "oops" : "1.5") +
               '\n';
    }
    CHECK_THROWS_WITH(diff_traces(kept(log, "a"), kept(log, "b")), has("a:39001: this is no JSON"));
}

TEST_CASE("Files and pipes agree on which columns are binary64") {
    for (const int wide_tick : {0, 500, 999}) {
        Both<std::string> texts = {"tick,x\n", "tick,x\n"};
        for (int tick = 0; tick < 1000; ++tick) {
            const char* const both = tick == wide_tick ? "0.30000000000000004" : "0.5";
            texts[0] += fmt::format("{},{}\n", tick, tick == 700 ? "0.1" : both);
            texts[1] += fmt::format("{},{}\n", tick, tick == 700 ? "0.100000001" : both);
        }
        for (int files = 0; files < 4; ++files) {
            const auto open = [&](std::size_t side) {
                return (files >> side) % 2 == 1 ? kept(texts[side], "file")
                                                : text_file(texts[side]);
            };
            CAPTURE(wide_tick, files);
            CHECK(diff_traces(open(0), open(1)).first_differences.at(0).key.moment.tick == 700);
        }
    }
}

TEST_CASE("A table is the same as its own CSV, whatever its cells hold") {
    const Lines cells = {R"(" padded ")", R"("a,\"b\"")", R"("a\r\nb\r")", R"("#1")",
                         R"x("(1, 2)")x", R"("\u22121")", R"("1,5")",      R"("")",
                         "null",          "1e-7"};
    Random random(27);
    for (int round = 0; round < 200; ++round) {
        std::string log;
        for (int tick = 0; tick < 5; ++tick) {
            log +=
                fmt::format("{{\"tick\":{},\"k\":1,\" a\":{},\"b,\":{}}}\n", tick,
                            cells[pick(random, cells.size())], cells[pick(random, cells.size())]);
        }
        FileTable written(text_file(log));
        StringSink csv;
        write_table(written, csv_format, csv);
        FileTable table(text_file(log));
        CAPTURE(log);
        REQUIRE(diff_traces(text_file(csv.text), {table, "table"}).equal());
    }
}

}  // namespace
}  // namespace ticktape::testing
