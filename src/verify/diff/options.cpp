#include "verify/diff/options.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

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

void doubt_if_boundless(const Tolerance& tolerance, const Location& where, const Warn& warn) {
    if (tolerance.relative >= 1) {
        warn.doubt(
            Doubt::wide_tolerance, where,
            "a relative tolerance of 1 or more accepts any two numbers of one sign; 5% is 0.05");
    }
}

bool Wrap::applies(const Reading& a, const Reading& b) const {
    // There, one rounding of a binary32 is a thousandth of a turn.
    constexpr double most_turns = 10'000;
    return std::max(std::abs(a.value), std::abs(b.value)) <= most_turns * turn &&
           turns_between(a, b) > 0;
}

double Wrap::turns_between(const Reading& a, const Reading& b) const {
    return std::round(std::abs(a.value - b.value) / turn);
}

double Wrap::rest_between(const Reading& a, const Reading& b) const {
    return std::abs(std::abs(a.value - b.value) - turns_between(a, b) * turn);
}

Likeness Wrap::judge(const Reading& a, const Reading& b, Precision precision,
                     const Tolerance& tolerance) const {
    const bool is_binary32 =
        precision == Precision::binary32 ||
        (precision == Precision::inferred && is_faithful<float>(a) && is_faithful<float>(b));
    const double epsilon = is_binary32 ? double{std::numeric_limits<float>::epsilon()}
                                       : std::numeric_limits<double>::epsilon();
    const double size = std::max({std::abs(a.value), std::abs(b.value), turn});
    const bool are_integers = a.kind == CellKind::integer && b.kind == CellKind::integer;
    const double rounding = are_integers ? 0 : size * epsilon;
    const double rest = rest_between(a, b) - rounding - turns_between(a, b) * slack;
    if (rest <= 0) {
        return Likeness::same;
    }
    const double allowed = std::max({tolerance.absolute, tolerance.relative * size,
                                     static_cast<double>(tolerance.ulps) * rounding});
    return rest <= allowed ? Likeness::close : Likeness::different;
}

Wrap read_wrap(std::string_view assignment, const Location& where) {
    const auto [columns, turn] = read_pair(assignment, '=', "GLOB=360, or GLOB=2pi");
    if (equal_ignoring_case(turn, "2pi") || equal_ignoring_case(turn, "tau")) {
        return {std::string(columns), 2 * std::numbers::pi, 0, where};
    }
    const Reading number = read_cell_text(turn);
    if (!number.finite() || number.value <= 0) {
        throw Error("a turn is " + quote(turn), "write a number above 0, such as 360, or 2pi");
    }
    // So many digits can only be those of a number that has more, such as 6.2832.
    constexpr std::int32_t digits_of_rounded = 5;
    const bool is_rounded =
        number.kind == CellKind::real && number.digits >= digits_of_rounded && !turn.ends_with('0');
    return {std::string(columns), number.value, is_rounded ? power_of_ten(number.last_place) : 0,
            where};
}

std::vector<Quadruple> find_quadruples(std::span<const std::string_view> names) {
    std::map<std::string_view, std::vector<std::size_t>> stems;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (!names[index].empty()) {
            stems[names[index].substr(0, names[index].size() - 1)].push_back(index);
        }
    }
    std::vector<Quadruple> found;
    for (const auto& [stem, parts] : stems) {
        if (parts.size() == 4) {
            found.push_back({parts[0], parts[1], parts[2], parts[3]});
        }
    }
    return found;
}

}  // namespace ticktape
