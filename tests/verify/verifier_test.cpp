// The verifier over small tables in memory.
#include <array>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/spell.hpp"
#include "support/catch.hpp"
#include "support/memory_table.hpp"
#include "verify/expect/verifier.hpp"

namespace ticktape::testing {
namespace {

using Texts = std::vector<std::string>;

/// `keys` are those of one expectation, with semicolons between. Throws Error.
std::vector<Violation> violations_in(MemoryTable& table, std::string_view keys,
                                     const Definitions& definitions = {}) {
    NamedItems<Expectation> expectations;
    for (const std::string_view key : split(keys, ';')) {
        if (!key.empty()) {
            set_expectation(expectations, fmt::format("1.{}", key), {});
        }
    }
    // A subject lists its derived columns, but the verifier works them out by itself.
    for (const Definition& derived : definitions.columns) {
        table.add(derived.name, {Absent{}});
    }
    Verifier verifier(expectations, definitions, table);
    table.play(verifier);
    return verifier.violations();
}

/// "holds", "inexact", "untested", "unreached", the tick and entity that break it, or an error.
std::string verdict_on(MemoryTable& table, std::string_view keys,
                       const Definitions& definitions = {}) {
    try {
        const std::vector<Violation> violations = violations_in(table, keys, definitions);
        if (violations.empty()) {
            return "holds";
        }
        const Violation& first = violations.front();
        if (first.kind != ViolationKind::wrong_value) {
            return first.kind == ViolationKind::untested ? "untested" : "unreached";
        }
        return fmt::format("tick {}{}", first.tick, first.entity);
    } catch (const Error& error) {
        const std::string message = error.what();
        return message.find("cannot be worked out exactly") != std::string::npos ? "inexact"
                                                                                 : message;
    }
}

/// The verdict on a program that prints `x` and `y`, which are lists with commas between.
std::string printed_verdict(std::string_view x, std::string_view y, std::string_view keys,
                            const Definitions& definitions = {}) {
    const auto cells = [](std::string_view list) {
        const std::vector<std::string_view> pieces = split(list, ',');
        return Texts(pieces.begin(), pieces.end());
    };
    MemoryTable table(cells(x).size() - 1);
    table.add_printed("x", cells(x));
    table.add_printed("y", cells(y));
    return verdict_on(table, keys, definitions);
}

template <class Item>
const Item& one_of(const std::vector<Item>& items, Random& random) {
    return items[random.next() % items.size()];
}

/// Numbers that are so close together that some rounding takes two of them for one.
const std::vector<Texts> neighbours = {
    {"0", "-0", "1", "2", "-1", "0.5"},
    {"2.4", "2.4000001", "2.3999999", "2.40000009536743"},
    {"16777216.0", "16777217", "16777216", "16777218.0", "16777217.0"},
    {"9007199254740991", "9007199254740992", "9007199254740993", "9007199254740993.0"},
    {"9223372036854775807", "9223372036854775808", "9223372036854775806"},
    {"-9223372036854775808", "-9223372036854775807", "-9223372036854775806"},
    {"18446744073709551615", "18446744073709551614", "18446744073709551000"},
    {"1e308", "-1e308", "5e-324", "1e39"}};

/// An expectation of the column `x`, and the rule that says the same.
std::pair<std::string, std::string> twin_expectations(const Texts& numbers, Random& random) {
    const std::string& a = one_of(numbers, random);
    const std::string& b = one_of(numbers, random);
    const std::int64_t distance = random.between(0, 2);
    const std::vector<std::pair<std::string, std::string>> twins = {
        {"min={0}", "x >= {0}"},
        {"max={0}", "x <= {0}"},
        {"min={0};max={1}", "x >= {0} and x <= {1}"},
        {"equals={0}", "x == {0}"},
        {"equals={0};within={2}", "abs(x - {0}) <= {2}"},
        {"finite=true", "x - x == 0"},
        {"min={0};max_change={2}", "x >= {0} and abs(change(x)) <= {2}"}};
    const auto& [keys, rule] = one_of(twins, random);
    const Texts ranges = {"", "", "from=1", "to=2", "every=2", "tick=2", "tick=last", "to=9"};
    // A rule's `change` is from the tick before, and `max_change` from the covered one before.
    const std::string range = keys.ends_with("change={2}") ? "" : one_of(ranges, random);
    return {fmt::format(fmt::runtime("column=x;" + keys + ";" + range), a, b, distance),
            fmt::format(fmt::runtime("always=" + rule + ";" + range), a, b, distance)};
}

Value model_cell(std::string_view text) {
    if (text.empty()) {
        return Absent{};
    }
    if (const std::optional<std::uint64_t> whole = parse_word(text)) {
        return *whole;
    }
    if (const std::optional<std::int64_t> whole = parse_integer(text)) {
        return *whole;
    }
    return parse_finite<double>(text).value_or(std::numeric_limits<double>::quiet_NaN());
}

TEST_CASE("An expectation of a column and the rule that says the same have one verdict") {
    const Texts bad = {"", "", "", "nan", "inf", "-inf", "None", "true", "0e123456", "1e999"};
    std::map<std::string, std::int32_t> seen;
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Random random(seed);
        const Texts& numbers = one_of(neighbours, random);
        const Texts entities = random.one_in(3) ? Texts{"a", "b"} : Texts{};
        const bool is_printed = !random.one_in(3);
        const std::string& usual = one_of(numbers, random);
        Texts cells(entities.empty() ? 4 : 8, usual);
        std::vector<Value> values;
        for (std::string& cell : cells) {
            if (random.one_in(3)) {
                cell = one_of(random.one_in(2) ? bad : numbers, random);
            }
            values.push_back(model_cell(cell));
        }
        const auto verdict = [&](std::string_view keys) {
            MemoryTable table(3, entities);
            if (is_printed) {
                table.add_printed("x", cells);
            } else {
                table.add("x", values);
            }
            return verdict_on(table, keys);
        };
        const auto [of_column, rule] = twin_expectations(numbers, random);
        CAPTURE(seed, cells, is_printed, of_column, rule);
        REQUIRE(verdict(of_column) == verdict(rule));
        REQUIRE_THAT(verdict(rule), !has(";"));  // An error has one before its remedy.
        ++seen[verdict(rule)];
    }
    for (const char* verdict : {"holds", "unreached", "tick 0", "tick 3", "tick 1b"}) {
        CHECK(seen[verdict] > 10);
    }
}

TEST_CASE("Integers of 64 bits are judged exactly, or not at all") {
    struct Case {
        const char* keys;
        const char* verdict;
    };
    Definitions named;
    for (const char* column : {"step=change(x)", "same=x", "half=x / 2", "drift=change(x / 2)"}) {
        define(named.columns, column, {});
    }
    for (const char* measure :
         {"span=highest(x) - lowest(x)", "end=last(x)", "sum=total(x - y)", "usual=mean(x)"}) {
        define(named.measures, measure, {});
    }
    // In binary64, `x` is always `y`. In truth it is one more in tick 1.
    for (const std::string y : {"9007199254740992", "12345678901234567890", "18446744073709551614",
                                "-9223372036854775807"}) {
        const std::string more =
            y.starts_with('-') ? spelled(*parse_integer(y) + 1) : spelled(*parse_word(y) + 1);
        for (const auto& [keys, verdict] : std::to_array<Case>({
                 {"always=change(x) == 0", "tick 1"},
                 {"always=x == y", "tick 1"},
                 {"always=x == {0}", "tick 1"},
                 {"always=x != {1}", "tick 1"},
                 {"always=not rises(x)", "tick 1"},
                 {"always=max(y, x) == min(y, x)", "tick 1"},
                 {"always=abs(x) == abs(y)", "tick 1"},
                 {"always=-x >= -y", "tick 1"},
                 {"always=x * 1 - 1 < y", "tick 1"},
                 {"always=distance(x, y) < 1", "tick 1"},
                 {"always=x - y == tick or tick == 2", "holds"},
                 {"always=abs(x / 1e9) > 1e6", "holds"},
                 {"always=x / 2 == y / 2", "inexact"},
                 {"always=x + 0.5 - y <= 0.5", "inexact"},
                 {"always=x * x == y * y", "inexact"},
                 {"always=sqrt(abs(x)) == sqrt(abs(y))", "inexact"},
                 {"after=x > y;eventually=x > y;deadline=0", "holds"},
                 {"column=x;max={0}", "tick 1"},
                 {"column=x;equals={1};within=1", "holds"},
                 {"column=x;max_change=0", "tick 1"},
                 {"column=step;max=0", "tick 1"},
                 {"column=same;equals={0}", "tick 1"},
                 {"column=half;max_change=0", "inexact"},
                 {"column=drift;equals=0", "inexact"},
                 {"column=span,sum;equals=1", "holds"},
                 {"column=end;equals={0}", "holds"},
                 {"column=end;equals={1}", "tick 2"},
                 {"column=usual;equals={0}", "inexact"},
             })) {
            CAPTURE(y, keys);
            CHECK(printed_verdict(fmt::format("{0},{1},{0}", y, more), y,
                                  fmt::format(fmt::runtime(keys), y, more), named) == verdict);
        }
    }
}

TEST_CASE("A printed number is taken as it is written, and a digest is no number") {
    CHECK(printed_verdict("16777216.0", "0", "column=x;min=16777217") == "tick 0");
    CHECK(printed_verdict("2.4", "0", "column=x;min=2.4000001") == "tick 0");
    CHECK(printed_verdict("2.4", "0", "column=x;min=2.4;max=2.4") == "holds");
    CHECK(printed_verdict("0e123456", "0e654321", "always=x == y") == "tick 0");
    CHECK(printed_verdict("00000000", "0", "column=x;equals=0e123456") == "tick 0");
    CHECK(printed_verdict("0x1f,31", "0", "column=x;equals=0x1f") == "holds");
    CHECK(printed_verdict("head,1,tail", "0", "column=x;equals=head") == "tick 2");

    const std::string huge = "34028236692093846346337460743176821145";
    CHECK(printed_verdict(huge + "5", "0", "column=x;equals=" + huge + "5") == "holds");
    CHECK(printed_verdict(huge + "5", "0", "column=x;equals=" + huge + "4") == "tick 0");
    CHECK(printed_verdict(huge + "5", huge + "4", "always=x == y") == "inexact");
    CHECK(printed_verdict(huge + "5", "0", "column=x;min=1") == "holds");
}

TEST_CASE("Only a model's binary32 has its bounds rounded") {
    Definitions named;
    define(named.columns, "before=prev(x)", {});
    define(named.measures, "top=highest(x)", {});
    const auto verdict = [&](const Value& cell, std::string_view keys) {
        MemoryTable table(1);
        table.add("x", {cell});
        return verdict_on(table, keys, named);
    };
    CHECK(verdict(2.4F, "column=x,before,top;max=2.4") == "holds");
    CHECK(verdict(2.4F, "column=x;max=2.3999999") == "tick 0");
    CHECK(verdict(double{2.4F}, "column=x;max=2.4") == "tick 0");
    CHECK(verdict(std::int64_t{16777216}, "column=x;min=16777217") == "tick 0");
    CHECK_THAT(verdict(2.4F, "always=x"), has("a condition is needed"));
}

TEST_CASE("An expectation starts at the first value, and after that an empty cell breaks it") {
    for (const std::string keys : {"column=x;max=9", "always=x <= 9", "always=not x > 9",
                                   "column=x;equals=5", "always=tick < 0 or x == 5"}) {
        CAPTURE(keys);
        CHECK(printed_verdict(",,5,5", "0", keys) == "holds");
        CHECK(printed_verdict(",,10,5", "0", keys) == "tick 2");
        CHECK(printed_verdict(",5,,5", "0", keys) == "tick 2");
        CHECK(printed_verdict(",,5,5", "0", keys + ";from=0") == "tick 0");
        CHECK(printed_verdict(",,5,5", "0", keys + ";tick=1") == "tick 1");
        CHECK(printed_verdict(",,,", "0", keys) == "untested");
    }
    CHECK(printed_verdict(",5", "0", "always=y <= x") == "tick 0");
    CHECK(printed_verdict(",5,6,8", "0", "always=change(x * 2) <= 2") == "tick 3");
    CHECK(printed_verdict(",,,5", "0", "column=x;max_change=1") == "untested");
    CHECK(printed_verdict(",1,0", ",0,1", "after=x;eventually=y;deadline=1") == "holds");

    Definitions named;
    define(named.measures, "sum=total(x)", {});
    CHECK(printed_verdict(",1,2", "0", "column=sum;equals=3", named) == "holds");
    CHECK(printed_verdict(",1,", "0", "column=sum;max=3", named) == "tick 2");
    CHECK(printed_verdict(",,", "0", "column=sum;max=3", named) == "untested");
}

TEST_CASE("A glob with a bound covers the numbers that are there") {
    CHECK(printed_verdict(",1,,1", "0", "column=*;max=1") == "holds");
    CHECK(printed_verdict(",1,,2", "0", "column=*;max=1") == "tick 3");
    CHECK(printed_verdict(",0,,9", "0", "column=*;max_change=1") == "holds");
    CHECK(printed_verdict("1,1,,1", "0", "column=*;max=1") == "tick 2");
    CHECK(printed_verdict(",0,,0", "0", "column=*;equals=0") == "tick 2");
    CHECK(printed_verdict(",,,", "", "column=*;max=1") == "untested");
}

TEST_CASE("An expectation of columns reads only the ticks that it covers") {
    MemoryTable table(1'000'000'000'000);
    table.add("x", {0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 9.0});
    SECTION("A change is from one covered tick to the next") {
        const std::vector<Violation> broken =
            violations_in(table, "column=x;from=1;every=3;max_change=3");
        REQUIRE(broken.size() == 1);
        CHECK(describe(broken[0]) == "tick 7, x: wanted a change of at most 3 from 4, actual 9");
        CHECK(table.ticks_read() == std::vector<std::uint64_t>{1, 4, 7});
    }
    SECTION("The last tick is the only one") {
        CHECK(verdict_on(table, "column=x;tick=last;equals=9") == "holds");
        CHECK(table.ticks_read() == std::vector<std::uint64_t>{1'000'000'000'000});
    }
}

TEST_CASE("The violation of an expectation is the earliest in any of its columns") {
    MemoryTable table(99);
    table.add("a", {0.0, 0.0, 0.0, 7.0});
    table.add("b", {0.0, 7.0});
    table.add_printed("c", {"0", "0", "7"});
    const std::vector<Violation> broken = violations_in(table, "column=*;max=1");
    REQUIRE(broken.size() == 1);
    CHECK(describe(broken[0]) == "tick 1, b: wanted at most 1, actual 7");
}

TEST_CASE("A rule of the last tick waits for a read-out to be whole, as its column does") {
    for (const char* keys : {"column=x;tick=last;equals=1", "always=x == 1;tick=last"}) {
        MemoryTable table(3);
        table.add("x", {1.0}).settled = 5;
        CHECK(verdict_on(table, keys) == "unreached");
    }
}

TEST_CASE("An entity that is named has to be there in a tick that is covered") {
    const auto message = [](std::string_view keys) {
        MemoryTable table(2, {"a", "b"});
        table.add_printed("x", {"1", "", "1", "1", "", "oops"});
        const std::vector<Violation> broken = violations_in(table, keys);
        return broken.empty() ? "" : describe(broken.front());
    };
    CHECK(message("column=x;entity=a;to=1;max=1").empty());
    CHECK(message("column=x;max=1") == "tick 2, entity a, x: wanted at most 1, actual (empty)");
    CHECK(message("column=x;entity=b;max=1") ==
          "tick 2, entity b, x: wanted at most 1, actual oops");
    CHECK(message("column=x;entity=a;equals=1") == "tick 2, entity a, x: wanted 1, actual (empty)");
    CHECK(message("column=x;entity=a,b;tick=0;max=1") ==
          "tick 0, entity b, x: wanted at most 1, actual (empty)");
    CHECK_THAT(message("column=x;entity=a,c;tick=0;max=1"), has("entity c, x: wanted a number"));
    CHECK_THAT(printed_verdict("1", "1", "always=x < 2;entity=a"), has("is of the whole tick"));
    CHECK_THAT(message("always=x <= 1;entity=a,c;tick=0"), has("no entity c"));
}

}  // namespace
}  // namespace ticktape::testing
