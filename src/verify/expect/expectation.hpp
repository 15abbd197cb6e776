// What a replay says that its columns must do.
#pragma once

#include <optional>
#include <vector>

#include <ticktape/error.hpp>

namespace ticktape {

/// Values stay text until the column's type is known.
struct Expectation {
    std::string name;  ///< Its number in the replay.
    Location where;
    std::string columns;     ///< Names or globs.
    std::string invariants;  ///< Likewise, in place of columns and values.

    std::optional<std::uint64_t> from;
    std::optional<std::uint64_t> to;
    std::uint64_t every = 1;
    std::optional<std::uint64_t> tick;  ///< `forever` stands for the last.

    std::optional<std::string> equals;
    std::optional<double> within;
    std::optional<std::string> min;
    std::optional<std::string> max;
    std::optional<double> max_change;
    bool finite = false;
};

/// Takes `NAME.KEY=VALUE`. Throws Error.
void set_expectation(std::vector<Expectation>& expectations, std::string_view assignment,
                     const Location& where);

/// Throws Error if the keys contradict each other, or if nothing could break the expectation.
void validate(const Expectation& expectation);

/// A valid expectation, with any invariants as the columns that show them.
Expectation in_terms_of_columns(Expectation expectation);

}  // namespace ticktape
