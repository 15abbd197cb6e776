// Numbers exactly as they were written, before any rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ticktape {

/// The number `digits` * 10^`exponent`. All spellings of one number give the same Decimal.
struct Decimal {
    bool negative = false;      ///< True for `-0` too.
    std::string digits;         ///< No leading or trailing zeros; empty for zero.
    std::int64_t exponent = 0;  ///< 0 for zero.

    bool operator==(const Decimal&) const = default;
};

/// Reads an optional sign, digits with an optional point, and an optional exponent.
std::optional<Decimal> parse_decimal(std::string_view text);

/// The number as an integer, if it is whole and its magnitude is below 2^63.
std::optional<std::int64_t> to_integer(const Decimal& number);

}  // namespace ticktape
