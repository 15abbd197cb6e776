#include "verify/expression/number.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>
#include <compare>
#include <limits>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/value.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr Number unknown_number{.nearest = not_a_number, .error = unbounded};

/// Twice the most that one rounding changes a number by, which also covers the rounding of bounds.
double rounding_of(double nearest) {
    return std::abs(nearest) * 0x1p-52;
}

/// The most by which `number.nearest` is off.
double error_of(const Number& number) {
    return number.magnitude != 0 ? rounding_of(number.nearest) : number.error;
}

Number make_integer(bool is_negative, std::uint64_t magnitude) {
    const auto size = static_cast<double>(magnitude);
    return {.nearest = is_negative ? -size : size,
            .magnitude = size < first_wide_integer ? 0 : magnitude};
}

/// Nothing unless the number is an exact integer.
std::optional<std::uint64_t> integer_magnitude(const Number& number) {
    if (number.magnitude != 0) {
        return number.magnitude;
    }
    const double size = std::abs(number.nearest);
    const bool is_integer = number.form == Number::Form::exact && number.error == 0 &&
                            size < first_wide_integer && size == std::floor(size);
    return is_integer ? std::optional(static_cast<std::uint64_t>(size)) : std::nullopt;
}

/// A result that has rounded an integer. `inherited` is the error that its operands bring in.
Number rounded_result(double nearest, double inherited) {
    return {.nearest = nearest,
            .error = std::isfinite(nearest) ? inherited + rounding_of(nearest) : 0};
}

Number negated(Number number) {
    number.nearest = -number.nearest;
    return number;
}

Number sum_of(const Number& a, const Number& b) {
    const double sum = a.nearest + b.nearest;
    const bool is_wide = a.is_wide() || b.is_wide();
    if (!is_wide && std::abs(sum) < first_wide_integer) {
        return {sum};
    }
    const std::optional<std::uint64_t> x = integer_magnitude(a);
    const std::optional<std::uint64_t> y = integer_magnitude(b);
    const bool is_negative = std::signbit(a.nearest);
    if (x && y && is_negative != std::signbit(b.nearest)) {
        return *x >= *y ? make_integer(is_negative && *x != *y, *x - *y)
                        : make_integer(!is_negative, *y - *x);
    }
    if (x && y && *x <= UINT64_MAX - *y) {
        return make_integer(is_negative, *x + *y);
    }
    return is_wide ? rounded_result(sum, error_of(a) + error_of(b)) : Number{sum};
}

Number product_of(const Number& a, const Number& b) {
    const double product = a.nearest * b.nearest;
    const std::optional<std::uint64_t> x = integer_magnitude(a);
    const std::optional<std::uint64_t> y = integer_magnitude(b);
    if (x && y && (*y == 0 || *x <= UINT64_MAX / *y)) {
        return make_integer(std::signbit(product), *x * *y);
    }
    if (!a.is_wide() && !b.is_wide() && !(x && y)) {
        return {product};
    }
    if (std::isinf(a.error) || std::isinf(b.error)) {
        return rounded_result(product, unbounded);
    }
    return rounded_result(product, error_of(a) * (std::abs(b.nearest) + error_of(b)) +
                                       error_of(b) * std::abs(a.nearest));
}

Number quotient_of(const Number& a, const Number& b) {
    const double quotient = a.nearest / b.nearest;
    if (!a.is_wide() && !b.is_wide()) {
        return {quotient};
    }
    const double least_divisor = std::abs(b.nearest) - error_of(b);
    if (std::isinf(a.error) || (b.is_wide() && least_divisor <= 0)) {
        return unknown_number;
    }
    return rounded_result(quotient,
                          (error_of(a) + std::abs(quotient) * error_of(b)) / least_divisor);
}

Number root_of(const Number& a) {
    const double root = std::sqrt(a.nearest);
    if (!a.is_wide()) {
        return {root};
    }
    return std::abs(a.nearest) > error_of(a) ? rounded_result(root, error_of(a) / root)
                                             : unknown_number;
}

/// Unordered if their errors leave it open. Neither is NaN.
std::partial_ordering order_of(const Number& a, const Number& b) {
    if (a.error != 0 || b.error != 0) {
        const bool are_apart = std::abs(a.nearest - b.nearest) > error_of(a) + error_of(b);
        return are_apart ? a.nearest <=> b.nearest : std::partial_ordering::unordered;
    }
    if (a.nearest != b.nearest || (a.magnitude == 0 && b.magnitude == 0)) {
        return a.nearest <=> b.nearest;
    }
    // The largest integers round up to 2^64, which as a real is past them all. It wraps to 0 here.
    const double size = std::abs(a.nearest);
    const std::uint64_t of_real = size < 0x1p64 ? static_cast<std::uint64_t>(size) : 0;
    const std::uint64_t x = (a.magnitude != 0 ? a.magnitude : of_real) - 1;
    const std::uint64_t y = (b.magnitude != 0 ? b.magnitude : of_real) - 1;
    return a.nearest > 0 ? x <=> y : y <=> x;
}

Number comparison_of(const Number& a, const Number& b, bool (*holds)(std::partial_ordering)) {
    const std::partial_ordering order = order_of(a, b);
    if (order == std::partial_ordering::unordered) {
        return unknown_number;
    }
    return {holds(order) ? 1.0 : 0.0};
}

/// `a`, unless the order of `b` to `a` is `wanted`.
Number extreme_of(const Number& a, const Number& b, std::partial_ordering wanted) {
    const std::partial_ordering order = order_of(b, a);
    if (order != std::partial_ordering::unordered) {
        return order == wanted ? b : a;
    }
    return rounded_result((b.nearest <=> a.nearest) == wanted ? b.nearest : a.nearest,
                          std::max(error_of(a), error_of(b)));
}

/// Neither operand is NaN. The form of the result is left to the caller.
Number result_of(Operation operation, const Number& a, const Number& b) {
    using Order = std::partial_ordering;
    switch (operation) {
        case Operation::add: return sum_of(a, b);
        case Operation::subtract: return sum_of(a, negated(b));
        case Operation::multiply: return product_of(a, b);
        case Operation::divide: return quotient_of(a, b);
        case Operation::least: return extreme_of(a, b, Order::less);
        case Operation::greatest: return extreme_of(a, b, Order::greater);
        case Operation::less: return comparison_of(a, b, [](Order o) { return std::is_lt(o); });
        case Operation::less_or_equal:
            return comparison_of(a, b, [](Order o) { return std::is_lteq(o); });
        case Operation::equal: return comparison_of(a, b, [](Order o) { return std::is_eq(o); });
        case Operation::truth: return comparison_of(a, {}, [](Order o) { return std::is_neq(o); });
        case Operation::both: return {std::min(a.nearest, b.nearest)};
        case Operation::either: return {std::max(a.nearest, b.nearest)};
        case Operation::opposite: return {1 - a.nearest};
        case Operation::negate: return negated(a);
        case Operation::magnitude: return std::signbit(a.nearest) ? negated(a) : a;
        case Operation::root: return root_of(a);
        case Operation::previous:
        case Operation::missing: break;
    }
    assert(false);
    return a;
}

/// Nothing if the digits are past 64 bits.
std::optional<std::uint64_t> parse_digits(std::string_view digits) {
    std::uint64_t value = 0;
    const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec;
    return error == std::errc{} ? std::optional(value) : std::nullopt;
}

Number number_of_reading(const Reading& cell) {
    if (!cell.finite() || std::abs(cell.value) < first_wide_integer) {
        return {cell.value};
    }
    std::optional<std::uint64_t> magnitude;
    if (cell.kind == CellKind::integer) {
        magnitude = parse_digits(cell.text.substr(cell.text.find_first_not_of("+-")));
    } else if (const std::optional<Decimal> real = parse_decimal(cell.text);
               real && real->exponent >= 0) {
        const auto zeros = static_cast<std::size_t>(real->exponent);
        magnitude = parse_digits(real->digits + std::string(zeros, '0'));
    }
    if (magnitude) {
        return make_integer(cell.value < 0, *magnitude);
    }
    return cell.kind == CellKind::integer ? rounded_result(cell.value, 0) : Number{cell.value};
}

}  // namespace

bool Number::is_unknown() const {
    return error != 0 && std::isnan(nearest);
}

Number calculate(Operation operation, const Number& a, const Number& b) {
    Number result{not_a_number};
    if (!std::isunordered(a.nearest, b.nearest)) {
        result = result_of(operation, a, b);
    } else if (a.is_unknown() || b.is_unknown()) {
        result = unknown_number;
    }
    result.form = form_of(operation, a.form, b.form);
    return result;
}

Number number_of(const Value& value) {
    if (const auto* const count = std::get_if<std::uint64_t>(&value)) {
        return make_integer(false, *count);
    }
    if (const auto* const whole = std::get_if<std::int64_t>(&value)) {
        const auto bits = static_cast<std::uint64_t>(*whole);
        return make_integer(*whole < 0, *whole < 0 ? 0 - bits : bits);
    }
    const bool is_float = std::holds_alternative<float>(value);
    return {to_double(value), is_float ? Number::Form::binary32 : Number::Form::binary64};
}

std::optional<Number> parse_printed(std::string_view text, ColumnKind kind) {
    const Reading cell = read_cell_text(text);
    if (cell.kind == CellKind::text) {
        const std::optional<Value> flag = text.empty() ? std::nullopt : value_of(cell);
        return flag ? std::optional(number_of(*flag)) : std::nullopt;
    }
    const bool has_point = cell.last_place < 0;
    if (cell.kind == CellKind::real && !has_point && is_digest(cell, kind)) {
        return std::nullopt;
    }
    return number_of_reading(cell);
}

Number read_number(std::string_view text, std::string_view what) {
    if (const Reading decimal = read_cell_text(text); decimal.finite()) {
        return number_of_reading(decimal);
    }
    if (const std::optional<std::uint64_t> count = parse_word(text)) {
        return number_of(*count);
    }
    if (const std::optional<std::int64_t> whole = parse_integer(text)) {
        return number_of(*whole);
    }
    return {read_finite<double>(text, what)};
}

Error unknown_result(const Location& where, std::string_view what) {
    return {
        where,
        fmt::format("{} cannot be worked out exactly, since it rounds an integer past 2^53", what),
        "compare such integers directly, or subtract them before any other arithmetic"};
}

Value cell_of(const Number& number) {
    constexpr std::uint64_t most_negative = std::uint64_t{1} << 63;
    if (number.magnitude != 0 && number.nearest > 0) {
        return number.magnitude;
    }
    if (number.magnitude != 0 && number.magnitude <= most_negative) {
        return static_cast<std::int64_t>(0 - number.magnitude);
    }
    if (number.form == Number::Form::binary32) {
        return static_cast<float>(number.nearest);
    }
    return number.nearest;
}

std::string describe(const Number& number) {
    if (const std::optional<std::uint64_t> magnitude = integer_magnitude(number)) {
        return fmt::format("{}{}", std::signbit(number.nearest) ? "-" : "", *magnitude);
    }
    return spelled(cell_of(number));
}

}  // namespace ticktape
