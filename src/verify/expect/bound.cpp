#include "verify/expect/bound.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "base/value.hpp"

namespace ticktape {
namespace {

Value exact_bound(std::string_view text, const Column& column) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "false") {
        return std::int64_t{word == "true" ? 1 : 0};
    }
    if (column.kind == ColumnKind::cell) {
        return static_cast<std::int64_t>(read_cell(text));
    }
    if (const std::optional<std::uint64_t> large = parse_word(text)) {
        return *large;
    }
    if (const std::optional<std::int64_t> whole = parse_integer(text)) {
        return *whole;
    }
    // A file does not say which of its columns are cells.
    if (const std::optional<Cell> cell = parse_cell(text); cell && column.read_verbatim) {
        return static_cast<std::int64_t>(*cell);
    }
    return read_finite<double>(text, "the value");
}

template <std::integral Integer>
std::partial_ordering compare_with_real(Integer whole, double real) {
    const auto rounded = static_cast<double>(whole);
    if (rounded != real) {
        return rounded <=> real;
    }
    // The largest integers round up to a real that is past them all.
    if (real == static_cast<double>(std::numeric_limits<Integer>::max())) {
        return std::partial_ordering::less;
    }
    return whole <=> static_cast<Integer>(real);
}

bool is_integer(const Value& value) {
    return std::holds_alternative<std::int64_t>(value) ||
           std::holds_alternative<std::uint64_t>(value);
}

}  // namespace

Bound::Bound(std::string_view text, const Column& column)
    : exact_(exact_bound(text, column)), narrow_(parse_finite<float>(text)) {}

std::optional<Bound> Bound::parse(std::string_view text, const Column& column) {
    try {
        return Bound(text, column);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::partial_ordering compare_numbers(const Value& a, const Value& b) {
    const auto compare = []<class A, class B>(A x, B y) -> std::partial_ordering {
        if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
            return std::cmp_greater(x, y) <=> std::cmp_less(x, y);
        } else if constexpr (std::is_integral_v<A>) {
            return compare_with_real(x, to_double(y));
        } else if constexpr (std::is_integral_v<B>) {
            // NOLINTNEXTLINE(modernize-use-nullptr): it is the 0 that orderings compare with.
            return 0 <=> compare_with_real(y, to_double(x));
        } else {
            return to_double(x) <=> to_double(y);
        }
    };
    return std::visit(compare, a, b);
}

bool are_within(const Value& a, const Value& b, double distance) {
    const double apart = std::abs(to_double(a) - to_double(b));
    // The difference of two integers can take 65 bits, but not unless it is this large.
    constexpr double may_wrap = 0x1p63;
    if (!is_integer(a) || !is_integer(b) || apart >= may_wrap) {
        return apart <= distance;
    }
    const std::uint64_t difference = canonical_bits(a) - canonical_bits(b);
    const std::uint64_t exact = std::is_lt(compare_numbers(a, b)) ? 0 - difference : difference;
    return std::is_lteq(compare_with_real(exact, distance));
}

}  // namespace ticktape
