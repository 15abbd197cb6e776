// What a replay says that its columns must do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ticktape/error.hpp>

#include "base/keyed.hpp"
#include "verify/expression/expression.hpp"

namespace ticktape {

/// How long something may take.
struct Deadline {
    std::string text;
    double amount = 0;
    bool is_in_seconds = false;  ///< Otherwise it is in ticks.
};

/// Values stay text until the column's type is known.
struct Expectation {
    std::string name;  ///< Its number in the replay.
    Location where;
    std::string columns;     ///< Names or globs, with commas between.
    std::string invariants;  ///< Likewise, in place of columns and values.
    std::string entities;    ///< Likewise, for those that it covers; by default all.

    std::optional<std::uint64_t> from;  ///< The first tick of a range.
    std::optional<std::uint64_t> to;    ///< Its last tick.
    std::uint64_t every = 1;            ///< Ticks from one that is judged to the next.
    std::optional<std::uint64_t> tick;  ///< One tick, in place of a range.
    bool at_last_tick = false;          ///< Likewise.

    std::optional<std::string> equals;
    std::optional<double> within;  ///< How far from `equals` will do.
    std::optional<std::string> min;
    std::optional<std::string> max;
    std::optional<double> max_change;  ///< From one tick that is judged to the next.
    bool finite = false;

    // A rule has the first of these, or the other three, in place of columns and values.
    std::optional<Expression> always;
    std::optional<Expression> after;
    std::optional<Expression> eventually;
    std::optional<Deadline> deadline;

    [[nodiscard]] bool is_rule() const { return always || after || eventually || deadline; }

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

}  // namespace ticktape
