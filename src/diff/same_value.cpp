#include "diff/same_value.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/decimal.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_hash(std::string_view text) {
    return text.size() == 16 &&
           text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

bool is_integer(std::string_view text) {
    return text.find_first_of(".eE") == std::string_view::npos;
}

/// `nan`, `inf` or `-inf` for any spelling of those, and otherwise nothing.
std::string_view special_value(std::string_view text) {
    const bool negative = text.starts_with('-');
    const std::string word = to_lower(text.substr(negative || text.starts_with('+') ? 1 : 0));
    if (word == "nan" || (word.starts_with("nan(") && word.ends_with(')'))) {
        return "nan";
    }
    if (word == "inf" || word == "infinity") {
        return negative ? "-inf" : "inf";
    }
    return {};
}

/// The digits from the first that is not 0. Trailing zeros count: they claim precision.
std::int32_t significant_digits(std::string_view text) {
    text = text.substr(0, text.find_first_of("eE"));
    text.remove_prefix(std::min(text.find_first_of("123456789"), text.size()));
    return static_cast<std::int32_t>(std::count_if(text.begin(), text.end(), is_digit));
}

/// Whether `text`, which reads back to `value`, is how `value` prints at some precision.
template <class Real>
bool is_faithful(std::string_view text, Real value) {
    std::array<char, 800> buffer{};  // Enough for the exact value of any double.
    const auto prints_as_text = [&](auto... precision) {
        const auto [end, error] = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                                std::chars_format::scientific, precision...);
        return error == std::errc{} && parse_decimal({buffer.data(), end}) == parse_decimal(text);
    };
    const std::int32_t digits = significant_digits(text);
    // Zeros before the point may be mere padding, as in JavaScript's 123456790.
    const bool padded = is_integer(text) || text.ends_with(".0");
    return prints_as_text(std::max(digits - 1, 0)) ||
           (prints_as_text() &&
            (padded || static_cast<std::size_t>(digits) ==
                           parse_decimal(text).value_or(Decimal{}).digits.size()));
}

template <class Real>
bool spell_one_real(std::string_view a, std::string_view b) {
    const std::optional<Real> x = parse_finite<Real>(a);
    const std::optional<Real> y = parse_finite<Real>(b);
    return x && y && *x == *y && std::signbit(*x) == std::signbit(*y) && is_faithful(a, *x) &&
           is_faithful(b, *y);
}

}  // namespace

bool same_value(std::string_view a, std::string_view b) {
    if (a == b) {
        return true;
    }
    if (is_hash(a) && is_hash(b)) {
        return equal_ignoring_case(a, b);
    }
    const std::optional<Decimal> x = parse_decimal(a);
    const std::optional<Decimal> y = parse_decimal(b);
    if (!x || !y) {
        return !special_value(a).empty() && special_value(a) == special_value(b);
    }
    if (*x == *y || (is_integer(a) && is_integer(b))) {
        return *x == *y;
    }
    return spell_one_real<float>(a, b) || spell_one_real<double>(a, b);
}

}  // namespace ticktape
