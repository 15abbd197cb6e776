// What a replay says that a run must do, and how a run breaks that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>

#include "base/keyed.hpp"
#include "verify/expression/expression.hpp"

namespace ticktape {

/// How long something may take.
struct Deadline {
    std::string text;   ///< For messages.
    double amount = 0;  ///< Seconds or ticks.
    bool is_in_seconds = false;
};

/// Values stay text until the column's type is known.
struct Expectation {
    std::string name;  ///< The expectation's number in the replay.
    Location where;
    std::string columns;     ///< Names or globs, with commas between.
    std::string invariants;  ///< Names or globs of invariants, in place of columns and values.
    std::string entities;    ///< Ids or globs of the entities that it covers. Default: all.
    std::string phases;      ///< Names or globs of the phases that it covers. Default: all.

    std::optional<std::uint64_t> from;  ///< The first tick of a range.
    std::optional<std::uint64_t> to;    ///< The last tick of a range.
    std::uint64_t every = 1;            ///< Ticks from one that is judged to the next.
    std::optional<std::uint64_t> tick;  ///< One tick, in place of a range.
    bool at_last_tick = false;          ///< The run's last tick, in place of a range.

    std::optional<std::string> equals;
    std::optional<Number> within;  ///< How far from `equals` will do.
    std::optional<std::string> min;
    std::optional<std::string> max;
    std::optional<Number> max_change;  ///< From one tick that is judged to the next.
    bool finite = false;

    // In place of columns and values, a rule has `always`, or `after`, `eventually` and `deadline`.
    std::optional<Expression> always;
    std::optional<Expression> after;
    std::optional<Expression> eventually;
    std::optional<Deadline> deadline;

    /// For a search: the rule is broken where `always` is true, and nowhere else.
    bool is_goal = false;

    [[nodiscard]] bool is_rule() const { return always || after || eventually || deadline; }

    /// Whether it says at which tick to start.
    [[nodiscard]] bool has_start() const { return from || tick || at_last_tick; }

    /// Whether only a number could meet it.
    [[nodiscard]] bool needs_number() const { return within || min || max || max_change || finite; }
};

/// Takes `NAME.KEY=VALUE`. Throws Error.
void set_expectation(NamedItems<Expectation>& expectations, std::string_view assignment,
                     const Location& where);

/// Whether the value of that key is an expression, and so may have blanks.
bool is_expression_key(std::string_view key);

/// Throws Error if the keys contradict each other, or if nothing could break the expectation.
void validate(const Expectation& expectation);

/// A valid expectation, with any invariants as the columns that show them.
Expectation in_terms_of_columns(Expectation expectation);

enum class ViolationKind : std::uint8_t {
    wrong_value,
    unreached,  ///< The run ended too soon.
    untested,   ///< No tick that the expectation covers had a value to judge.
};

/// The first tick at which one expectation is broken.
struct Violation {
    ViolationKind kind = ViolationKind::wrong_value;
    Location where;
    std::string
        expectation;     ///< The expectation's number, or the key of a replay that asks for it.
    std::string column;  ///< The column's name, or the rule's text.
    std::uint64_t tick = 0;
    std::string wanted;
    std::string actual;    ///< The wrong value, or why a rule is untested.
    std::string entity{};  ///< Empty unless the violation is about one entity.
    std::string phase{};
    bool is_of_rule = false;
    std::vector<std::pair<std::string, std::string>> parts{};  ///< A rule's parts and their values.
    std::optional<Error> error{};  ///< What kept an untested expectation from being compiled.
};

/// A violation of `expectation` that does not yet say what was wanted.
Violation violation_of(const Expectation& expectation, ViolationKind kind, std::string_view column,
                       std::uint64_t tick);

/// The violation in one line, without a line end.
std::string describe(const Violation& violation);

}  // namespace ticktape
