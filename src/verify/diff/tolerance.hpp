// How far apart two numbers may be.
#pragma once

#include <optional>

#include <ticktape/error.hpp>

namespace ticktape {

/// Meeting any one of the limits is enough. With none, numbers must be the same.
struct Tolerance {
    double absolute = 0;
    double relative = 0;  ///< To the larger magnitude.
    std::uint64_t ulps = 0;

    [[nodiscard]] bool exact() const { return absolute == 0 && relative == 0 && ulps == 0; }
};

struct ColumnTolerance {
    std::string columns;  ///< A name or a glob.
    Tolerance tolerance;
    Location where;
};

/// A finite number that is not negative. Throws Error.
double read_margin(std::string_view text);

/// `GLOB=1e-4`, `GLOB=2ulp`, `GLOB=1e-6rel`, or several of those limits with commas. Throws Error.
ColumnTolerance read_column_tolerance(std::string_view assignment, const Location& where);

}  // namespace ticktape
