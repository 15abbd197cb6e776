#include "verify/diff/tolerance.hpp"

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {

double read_margin(std::string_view text) {
    const double margin = parse_finite<double>(trim(text)).value_or(-1);
    if (margin < 0) {
        throw Error("the tolerance is " + quote(text),
                    "write a finite number from 0 up, such as 1e-4");
    }
    return margin;
}

ColumnTolerance read_column_tolerance(std::string_view assignment, const Location& where) {
    const auto [columns, limits] =
        read_pair(assignment, '=', "GLOB=1e-4, GLOB=2ulp or GLOB=1e-6rel");
    const std::string lower = to_lower(limits);
    // A decimal comma would otherwise turn 0,5 into a limit of 5.
    if (const std::size_t comma = lower.find(',');
        comma > 0 && comma != std::string::npos && parse_integer(lower.substr(0, comma))) {
        throw Error("the tolerance is " + quote(limits), "write it with a decimal point");
    }
    Tolerance tolerance;
    for (std::string_view limit : split(lower, ',')) {
        const auto take_unit = [&limit](std::string_view unit) {
            const bool found = limit.ends_with(unit);
            limit = trim(limit.substr(0, limit.size() - (found ? unit.size() : 0)));
            return found;
        };
        if (take_unit("ulp") || take_unit("ulps")) {
            tolerance.ulps = read_count(limit, "the number of ULPs");
        } else if (take_unit("rel")) {
            tolerance.relative = read_margin(limit);
        } else {
            tolerance.absolute = read_margin(limit);
        }
    }
    return {std::string(columns), tolerance, where};
}

void warn_if_boundless(const Tolerance& tolerance, const Location& where, const Warn& warn) {
    if (tolerance.relative >= 1) {
        warn(where,
             "a relative tolerance of 1 or more accepts any two numbers of one sign; 5% is 0.05");
    }
}

}  // namespace ticktape
