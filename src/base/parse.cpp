#include "base/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"

#ifndef __cpp_lib_to_chars
#include <fast_float/fast_float.h>
#endif

namespace ticktape {
namespace {

/// std::from_chars for float and double, which libc++ lacks. Both ways give the nearest value.
template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) {
#ifdef __cpp_lib_to_chars
    return std::from_chars(first, last, value);
#else
    const auto [stop, error] = fast_float::from_chars(first, last, value);
    return {stop, error};
#endif
}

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

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && value != std::numeric_limits<std::int64_t>::min()) {
        return value;
    }
    std::string plain(text);
    std::erase(plain, '_');
    const std::optional<Decimal> number = parse_decimal(plain);
    return number ? to_integer(*number) : std::nullopt;
}

std::optional<std::uint64_t> parse_word(std::string_view text) {
    if (const std::optional<std::int64_t> value = parse_integer(text)) {
        return *value >= 0 ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
    }
    std::int32_t base = 10;
    if (text.starts_with("0x") || text.starts_with("0b")) {
        base = text[1] == 'x' ? 16 : 2;
        text.remove_prefix(2);
    }
    std::uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

template <class Real>
std::optional<Real> parse_finite(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Real value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = real_from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && std::isfinite(value)) {
        return value;
    }
    // from_chars has one error code for overflow and underflow, but the latter is just a zero.
    const std::optional<Decimal> number = parse_decimal(text);
    if (number && number->exponent + static_cast<std::int64_t>(number->digits.size()) < 0) {
        return number->negative ? -Real{0} : Real{0};
    }
    return std::nullopt;
}

std::int64_t read_integer(std::string_view text, std::string_view what) {
    if (const auto value = parse_integer(text)) {
        return *value;
    }
    throw Error(fmt::format("{} is {}", what, quote(text)), "write a whole number below 2^63");
}

std::uint64_t read_word(std::string_view text, std::string_view what) {
    if (const auto value = parse_word(text)) {
        return *value;
    }
    throw Error(fmt::format("{} is {}", what, quote(text)),
                "write a whole number from 0 to 2^64 - 1");
}

std::uint64_t read_count(std::string_view text, std::string_view what, std::uint64_t least) {
    const auto value = parse_integer(text);
    if (value && std::cmp_greater_equal(*value, least)) {
        return static_cast<std::uint64_t>(*value);
    }
    throw Error(fmt::format("{} is {}", what, quote(text)),
                fmt::format("write a whole number from {} to 2^63 - 1", least));
}

double read_seconds(std::string_view text) {
    const double seconds =
        parse_finite<double>(trim(text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0))))
            .value_or(0);
    if (seconds <= 0) {
        throw Error("the time is " + quote(text), "write seconds, such as 30 or 0.5");
    }
    return seconds;
}

std::uint32_t read_thread_count(std::string_view text) {
    constexpr std::uint64_t most = 1024;
    return static_cast<std::uint32_t>(std::min(read_count(text, "the thread count", 1), most));
}

template <class Real>
Real read_finite(std::string_view text, std::string_view what) {
    if (const auto value = parse_finite<Real>(text)) {
        return *value;
    }
    throw Error(fmt::format("{} is {}", what, quote(text)), "write a finite number, such as -1.5");
}

bool read_flag(std::string_view text, std::string_view what) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off" || word == "0") {
        return false;
    }
    throw Error(fmt::format("{} is {}", what, quote(text)), "write true or false");
}

std::uint64_t read_size(std::string_view text, std::string_view what) {
    const std::string lower = to_lower(text);
    std::string_view number = lower;
    if (number.ends_with('b')) {
        number.remove_suffix(number.ends_with("ib") ? 2 : 1);
    }
    const std::size_t power = number.empty() ? 0 : std::string_view("kmgt").find(number.back()) + 1;
    number.remove_suffix(power == 0 ? 0 : 1);

    const auto unit = static_cast<double>(std::uint64_t{1} << (10 * power));
    const double bytes = parse_finite<double>(trim(number)).value_or(0) * unit;
    if (bytes < 1 || bytes >= 0x1p63) {
        throw Error(fmt::format("{} is {}", what, quote(text)), "write a size such as 32M or 4G");
    }
    return static_cast<std::uint64_t>(bytes);
}

std::pair<std::string_view, std::string_view> read_pair(std::string_view text, char separator,
                                                        std::string_view form) {
    std::string_view rest = text;
    const std::string_view first = trim(take_until(rest, separator));
    if (first.empty() || trim(rest).empty()) {
        throw Error(fmt::format("cannot read {}", quote(text)), fmt::format("write {}", form));
    }
    return {first, trim(rest)};
}

template std::optional<float> parse_finite(std::string_view);
template std::optional<double> parse_finite(std::string_view);
template float read_finite(std::string_view, std::string_view);
template double read_finite(std::string_view, std::string_view);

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
