#include "verify/expect/expectation.hpp"

#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/keyed.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "table/column_set.hpp"

namespace ticktape {
namespace {

Number read_distance(std::string_view text, std::string_view what) {
    const Number distance = read_number(text, what);
    if (distance.nearest < 0) {
        throw Error(fmt::format("{} is {}", what, quote(text)), "write 0 or more");
    }
    return distance;
}

void set_tick(Expectation& expectation, std::string_view text) {
    expectation.at_last_tick = equal_ignoring_case(text, "last");
    if (expectation.at_last_tick) {
        expectation.tick.reset();
        return;
    }
    if (parse_integer(text).value_or(-1) < 0) {
        throw Error("the tick is " + quote(text),
                    "write one tick or \"last\"; a range has 'from' and 'to'");
    }
    expectation.tick = read_count(text, "the tick");
}

Deadline read_deadline(std::string_view text) {
    std::string number = to_lower(text);
    if (!number.ends_with('s')) {
        if (parse_integer(text).value_or(-1) < 0) {
            throw Error("the deadline is " + quote(text), "write ticks, or seconds as in \"1.5s\"");
        }
        const std::uint64_t ticks = read_count(text, "the deadline");
        return {count_of(ticks, "tick"), static_cast<double>(ticks), false};
    }
    if (number.ends_with("ms")) {
        number.replace(number.size() - 2, 2, "e-3");
    }
    return {printable(text), read_seconds(number), true};
}

void validate_rule(const Expectation& e) {
    const bool has_others = !e.columns.empty() || !e.invariants.empty() || e.equals ||
                            e.needs_number() ||
                            (e.always && (e.after || e.eventually || e.deadline));
    if (has_others) {
        throw Error(e.where, "the expectation has a rule and something else", "make two of it");
    }
    if (!e.always && !(e.after && e.eventually && e.deadline)) {
        throw Error(e.where, "the rule is not whole",
                    "give it all of 'after', 'eventually' and 'deadline'");
    }
}

using Text = std::string_view;

constexpr auto expectation_keys = std::to_array<ItemKey<Expectation>>({
    {"column", [](Expectation& e, Text text) { e.columns = text; }},
    {"invariant", [](Expectation& e, Text text) { e.invariants = text; }},
    {"entity", [](Expectation& e, Text text) { e.entities = text; }},
    {"phase", [](Expectation& e, Text text) { e.phases = text; }},
    {"tick", set_tick},
    {"from", [](Expectation& e, Text text) { e.from = read_count(text, "the first tick"); }},
    {"to", [](Expectation& e, Text text) { e.to = read_count(text, "the last tick"); }},
    {"every", [](Expectation& e, Text text) { e.every = read_count(text, "the interval", 1); }},
    {"equals", [](Expectation& e, Text text) { e.equals = text; }},
    {"within", [](Expectation& e, Text text) { e.within = read_distance(text, "'within'"); }},
    {"min", [](Expectation& e, Text text) { e.min = text; }},
    {"max", [](Expectation& e, Text text) { e.max = text; }},
    {"max_change",
     [](Expectation& e, Text text) { e.max_change = read_distance(text, "'max_change'"); }},
    {"finite", [](Expectation& e, Text text) { e.finite = read_flag(text, "'finite'"); }},
    {"always", [](Expectation& e, Text text) { e.always.emplace(text, e.where); }},
    {"after", [](Expectation& e, Text text) { e.after.emplace(text, e.where); }},
    {"eventually", [](Expectation& e, Text text) { e.eventually.emplace(text, e.where); }},
    {"deadline", [](Expectation& e, Text text) { e.deadline = read_deadline(text); }},
});

/// Such as "phase wind, entity 7, ".
std::string row_of(const Violation& violation) {
    return (violation.phase.empty() ? "" : "phase " + printable(violation.phase) + ", ") +
           (violation.entity.empty() ? "" : "entity " + printable(violation.entity) + ", ");
}

std::string describe_rule(const Violation& violation) {
    if (violation.kind == ViolationKind::untested) {
        return fmt::format("{}: the rule was never tested, since {}", violation.column,
                           violation.actual);
    }
    const std::string place = fmt::format("tick {}, {}", violation.tick, row_of(violation));
    return fmt::format("{}: wanted {}, but {}", place.substr(0, place.size() - 2), violation.wanted,
                       violation.actual);
}

std::string without_place(const Violation& violation) {
    if (violation.is_of_rule && violation.kind != ViolationKind::unreached) {
        return describe_rule(violation);
    }
    const std::string column = row_of(violation) + printable(violation.column);
    if (violation.kind == ViolationKind::unreached) {
        return fmt::format("{}: wanted {}, but it ends at tick {}", column, violation.wanted,
                           violation.tick);
    }
    if (violation.kind == ViolationKind::untested) {
        return fmt::format("{}: wanted {}, but the ticks that are covered have none", column,
                           violation.wanted);
    }
    return fmt::format("tick {}, {}: wanted {}, actual {}", violation.tick, column,
                       violation.wanted, violation.actual);
}

}  // namespace

void set_expectation(NamedItems<Expectation>& expectations, std::string_view assignment,
                     const Location& where) {
    assign_key(expectations, expectation_keys, assignment, where);
}

bool is_expression_key(std::string_view key) {
    const std::string name = to_lower(key);
    return name == "always" || name == "after" || name == "eventually";
}

void validate(const Expectation& expectation) {
    const Expectation& e = expectation;
    if (e.is_rule()) {
        validate_rule(e);
    }
    const auto refuse_if = [&](bool condition, std::string_view cause, std::string_view remedy) {
        if (condition) {
            throw Error(e.where, fmt::format("the expectation {}", cause), remedy);
        }
    };
    const bool has_values = e.equals || e.min || e.max || e.max_change || e.finite;
    const bool has_invariants = !e.invariants.empty();
    const bool has_one_tick = e.tick || e.at_last_tick;
    refuse_if(e.columns.empty() && !has_invariants && !e.is_rule(), "names no column",
              "add a 'column', an 'invariant', or a rule under 'always'");
    refuse_if(has_invariants && (!e.columns.empty() || has_values),
              "has both an invariant and a column or value", "make two of it");
    refuse_if(!has_invariants && !has_values && !e.is_rule(), "asks for nothing",
              "add 'equals', 'min', 'max', 'max_change' or 'finite'");
    refuse_if(e.within && !e.equals, "has 'within' without 'equals'", "add the value");
    refuse_if(has_one_tick && (e.from || e.to || e.every != 1), "has both one tick and a range",
              "remove 'tick', or 'from', 'to' and 'every'");
    refuse_if(e.to && *e.to < e.from.value_or(0), "ends before it starts", "swap 'from' and 'to'");
    refuse_if(e.max_change && (has_one_tick || (e.to && *e.to - e.from.value_or(0) < e.every)),
              "has only one tick, so nothing can change", "give it a range");
}

Expectation in_terms_of_columns(Expectation expectation) {
    if (!expectation.invariants.empty()) {
        std::vector<std::string> columns;
        for (const std::string_view invariant : split(expectation.invariants, ',')) {
            columns.push_back(invariant_column_name(invariant));
        }
        expectation.columns = fmt::format("{}", fmt::join(columns, ","));
        expectation.equals = "1";
    }
    return expectation;
}

Violation violation_of(const Expectation& expectation, ViolationKind kind, std::string_view column,
                       std::uint64_t tick) {
    return {.kind = kind,
            .where = expectation.where,
            .expectation = expectation.name,
            .column = std::string(column),
            .tick = tick,
            .wanted = "",
            .actual = "",
            .is_of_rule = expectation.is_rule()};
}

std::string describe(const Violation& violation) {
    return located_message(violation.where, without_place(violation));
}

}  // namespace ticktape
