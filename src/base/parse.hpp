// Text to values. The `read_` functions throw an Error that names `what` was being read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ticktape {

/// A whole number of magnitude below 2^63, also when spelled `1e6`, `1_000_000` or `12.0`.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A whole number from 0 to 2^64 - 1, also when spelled `0x1f` or `0b101`.
std::optional<std::uint64_t> parse_word(std::string_view text);

/// The nearest `Real` (float or double), if `text` is a number that does not overflow it.
template <class Real>
std::optional<Real> parse_finite(std::string_view text);

std::int64_t read_integer(std::string_view text, std::string_view what);

std::uint64_t read_word(std::string_view text, std::string_view what);

/// A whole number that is at least `least`.
std::uint64_t read_count(std::string_view text, std::string_view what, std::uint64_t least = 0);

/// A time in seconds that is more than 0, such as `30` or `0.5s`.
double read_seconds(std::string_view text);

/// A number of threads, from 1 up. A number above 1024 counts as 1024.
std::uint32_t read_thread_count(std::string_view text);

template <class Real>
Real read_finite(std::string_view text, std::string_view what);

/// `true`, `yes`, `on` or `1`, and their opposites.
bool read_flag(std::string_view text, std::string_view what);

/// A size in bytes, such as `32M` or `4G`. The units are powers of 1024.
std::uint64_t read_size(std::string_view text, std::string_view what);

/// The two trimmed, non-empty halves around the first `separator`. `form` is the remedy's example.
std::pair<std::string_view, std::string_view> read_pair(std::string_view text, char separator,
                                                        std::string_view form);

/// A number exactly as it was written, before any rounding: `digits` * 10^`exponent`. All spellings
/// of one number give the same Decimal.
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
