#include "base/decimal.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace ticktape {
namespace {

bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    return negative;
}

std::string_view take_digits(std::string_view& text) {
    const auto count = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    const std::string_view digits = text.substr(0, static_cast<std::size_t>(count));
    text.remove_prefix(digits.size());
    return digits;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
    Decimal number;
    number.negative = take_sign(text);
    number.digits = take_digits(text);
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        const std::string_view fraction = take_digits(text);
        number.digits += fraction;
        number.exponent = -static_cast<std::int64_t>(fraction.size());
    }
    if (number.digits.empty()) {
        return std::nullopt;
    }
    if (text.starts_with('e') || text.starts_with('E')) {
        text.remove_prefix(1);
        const bool negative = take_sign(text);
        const std::string_view digits = take_digits(text);
        std::int32_t power = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), power).ec !=
            std::errc{}) {
            return std::nullopt;
        }
        number.exponent += negative ? -power : power;
    }
    if (!text.empty()) {
        return std::nullopt;
    }

    const std::size_t kept = number.digits.find_last_not_of('0') + 1;
    number.exponent += static_cast<std::int64_t>(number.digits.size() - kept);
    number.digits.resize(kept);
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    if (number.digits.empty()) {
        number.exponent = 0;
    }
    return number;
}

std::optional<std::int64_t> to_integer(const Decimal& number) {
    if (number.exponent < 0 || number.exponent > 19) {
        return std::nullopt;
    }
    const std::string digits =
        "0" + number.digits + std::string(static_cast<std::size_t>(number.exponent), '0');
    std::int64_t value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
        return std::nullopt;
    }
    return number.negative ? -value : value;
}

}  // namespace ticktape
