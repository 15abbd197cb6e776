// Tolerances as flags and replays give them.
#pragma once

#include <optional>

#include <ticktape/error.hpp>

#include "table/judge.hpp"

namespace ticktape {

struct ColumnTolerance {
    std::string columns;  ///< A name or a glob.
    Tolerance tolerance;
    Location where;
};

/// A finite number that is not negative. Throws Error.
double read_margin(std::string_view text);

/// `GLOB=1e-4`, `GLOB=2ulp`, `GLOB=1e-6rel`, or several of those limits with commas. Throws Error.
ColumnTolerance read_column_tolerance(std::string_view assignment, const Location& where);

/// A relative limit of 1 or more lets nearly any two numbers pass. It is probably a percentage.
void warn_if_boundless(const Tolerance& tolerance, const Location& where, const Warn& warn);

}  // namespace ticktape
