#include "table/reading.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/parse.hpp"
#include "base/platform/compiler.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::int32_t largest_exact_power = 22;

constexpr auto exact_powers = [] {
    std::array<double, largest_exact_power + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = powers[i - 1] * 10;
    }
    return powers;
}();

/// Reads the exponent that `text` is, sign and all. One beyond any number's is clamped.
std::optional<std::int32_t> read_exponent(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    std::int32_t exponent = 0;
    for (const char c : text) {
        if (!is_digit(c)) {
            return std::nullopt;
        }
        exponent = std::min(exponent * 10 + (c - '0'), 100'000'000);
    }
    if (text.empty()) {
        return std::nullopt;
    }
    return negative ? -exponent : exponent;
}

/// Such as `0x1.8p+1`, if a binary64 has just that value. Not every standard library reads these.
Reading read_binary_real(std::string_view text) {
    const bool negative = text.starts_with('-');
    const std::string lower = to_lower(text.substr(negative || text.starts_with('+') ? 3 : 2));
    const std::size_t mark = std::min(lower.find('p'), lower.size());
    std::string digits = lower.substr(0, mark);
    const std::size_t point = std::min(digits.find('.'), digits.size());
    digits.erase(point, 1);
    const std::optional<std::int32_t> exponent =
        read_exponent(std::string_view(lower).substr(std::min(mark + 1, lower.size())));
    std::uint64_t whole = 0;
    if (!exponent || !is_hexadecimal(digits) || digits.size() > 16) {
        return {text};
    }
    std::from_chars(digits.data(), digits.data() + digits.size(), whole, 16);
    const std::int32_t power = *exponent - 4 * static_cast<std::int32_t>(digits.size() - point);
    const double size = std::ldexp(static_cast<double>(whole), power);
    const bool fits = whole == 0 || std::bit_width(whole >> std::countr_zero(whole)) <=
                                        std::numeric_limits<double>::digits;
    if (!fits || std::ldexp(size, -power) != static_cast<double>(whole)) {
        return {text};
    }
    constexpr std::int32_t finest_place = -330;
    return {text, CellKind::real, negative ? -size : size, whole == 0 ? 0 : Reading::binary_digits,
            finest_place};
}

/// NaN and infinity, as C libraries, scripting languages, .NET and Godot print them.
Reading read_special(std::string_view text) {
    const bool negative = text.starts_with('-');
    const std::string word = to_lower(text.substr(negative || text.starts_with('+') ? 1 : 0, 20));
    if (word == "nan" || (word.starts_with("nan(") && word.ends_with(')')) ||
        word.starts_with("1.#ind") || word.starts_with("1.#qnan") || word.starts_with("1.#snan")) {
        return {text, CellKind::nan, std::numeric_limits<double>::quiet_NaN()};
    }
    if (word == "inf" || word == "infinity" || word == "∞" || word.starts_with("1.#inf") ||
        word == "1e99999") {
        return {text, CellKind::infinity,
                (negative ? -1 : 1) * std::numeric_limits<double>::infinity()};
    }
    return word.starts_with("0x") ? read_binary_real(text) : Reading{text};
}

template <class Real>
bool prints_as(Real value, const Reading& number) {
    if (number.is_binary()) {
        return static_cast<double>(value) == number.value;
    }
    std::array<char, 800> buffer{};  // Enough for the exact value of any double.
    const Decimal written = parse_decimal(number.text).value_or(Decimal{});
    const auto prints = [&](auto... precision) {
        const auto [end, error] = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                                std::chars_format::scientific, precision...);
        return error == std::errc{} && parse_decimal({buffer.data(), end}) == written;
    };
    // Zeros before the point may be mere padding, as in JavaScript's 123456790.
    const bool padded = number.kind == CellKind::integer || number.text.ends_with(".0");
    return prints(std::max(number.digits - 1, 0)) ||
           (prints() &&
            (padded || static_cast<std::size_t>(number.digits) == written.digits.size()));
}

/// Clinger's case: both operands are exact, so the one operation rounds correctly.
constexpr std::int32_t most_exact_digits = 15;

/// Any number, and any other text.
TICKTAPE_OUT_OF_LINE Reading read_any_cell(std::string_view text) {
    Reading number{text, CellKind::integer};
    const char* at = text.data();
    const char* const end = at + text.size();
    const bool negative = text.starts_with('-');
    at += negative || text.starts_with('+') ? 1 : 0;

    std::uint64_t significand = 0;  // Wraps if there are many digits, and is then not used.
    const auto take_digits = [&] {
        const char* const first = at;
        while (number.digits == 0 && at != end && *at == '0') {
            ++at;
        }
        const char* const first_significant = at;
        for (; at != end && is_digit(*at); ++at) {
            significand = significand * 10 + static_cast<std::uint64_t>(*at - '0');
        }
        number.digits += static_cast<std::int32_t>(at - first_significant);
        return static_cast<std::int32_t>(at - first);
    };
    const std::int32_t whole_digits = take_digits();
    if (at != end && *at == '.') {
        ++at;
        number.kind = CellKind::real;
        number.last_place = -take_digits();
    }
    if (whole_digits == 0 && number.last_place == 0) {
        return read_special(text);
    }
    if (at != end) {
        const auto exponent = to_lower(*at) == 'e' ? read_exponent({at + 1, end}) : std::nullopt;
        if (!exponent) {
            return read_special(text);
        }
        number.kind = CellKind::real;
        number.last_place += *exponent;
    }

    if (number.digits <= most_exact_digits && std::abs(number.last_place) <= largest_exact_power) {
        const auto exact = static_cast<double>(static_cast<std::int64_t>(significand));
        const double power = exact_powers[static_cast<std::size_t>(std::abs(number.last_place))];
        const double size = number.last_place < 0 ? exact / power : exact * power;
        number.value = negative ? -size : size;
        return number;
    }
    const std::optional<double> value = parse_finite<double>(text);
    number.value = value.value_or(0);
    return value ? number : read_special(text);
}

}  // namespace

/// Nearly every cell is digits with at most a minus and a point, so that has a short way.
Reading read_cell_text(std::string_view text) {
    const char* at = text.data();
    const char* const end = at + text.size();
    const bool negative = at != end && *at == '-';
    at += negative ? 1 : 0;
    const char* const body = at;
    std::uint64_t significand = 0;  // Wraps if there are many digits, and is then not used.
    const auto take_digits = [&] {
        for (; at != end && is_digit(*at); ++at) {
            significand = significand * 10 + static_cast<std::uint8_t>(*at - '0');
        }
    };
    take_digits();
    const char* const point = at;
    const bool has_point = at != end && *at == '.';
    at += has_point ? 1 : 0;
    take_digits();
    const std::ptrdiff_t decimals = has_point ? at - point - 1 : 0;
    if (at != end || point == body || decimals > largest_exact_power) {
        return read_any_cell(text);
    }
    const char* first = body;
    while (first != end && *first <= '0') {
        ++first;
    }
    const auto digits =
        static_cast<std::int32_t>(end - first - (has_point && first < point ? 1 : 0));
    const std::optional<double> size =
        digits > most_exact_digits ? parse_finite<double>({body, end})
                                   : static_cast<double>(static_cast<std::int64_t>(significand)) /
                                         exact_powers[static_cast<std::size_t>(decimals)];
    if (!size) {
        return {text};
    }
    return {text, has_point ? CellKind::real : CellKind::integer, negative ? -*size : *size, digits,
            -static_cast<std::int32_t>(decimals)};
}

float nearest_binary32(const Reading& number) {
    // Rounding twice goes wrong only if the first rounding lands halfway between two floats.
    constexpr std::uint64_t half = std::uint64_t{1} << 28;
    const double size = std::abs(number.value);
    if (size == 0 ||
        (size > 0x1p-126 && size < 0x1p127 &&
         (std::bit_cast<std::uint64_t>(size) & (2 * half - 1)) != half) ||
        (number.is_binary() && size <= std::numeric_limits<float>::max())) {
        return static_cast<float>(number.value);
    }
    return parse_finite<float>(number.text)
        .value_or((number.value < 0 ? -1.0F : 1.0F) * std::numeric_limits<float>::infinity());
}

template <>
bool is_faithful<float>(const Reading& number) {
    const float value = nearest_binary32(number);
    if (number.digits == 0 || !std::isfinite(value)) {
        return number.digits == 0;
    }
    // Most cases are far from the edge, where double arithmetic decides.
    if (number.digits <= 12 && number.last_place > -100) {
        const double error = std::abs(number.value - value) / power_of_ten(number.last_place);
        if (error < 0.49 || error > 1.01) {
            return error < 0.49;
        }
    }
    return prints_as(value, number);
}

template <>
bool is_faithful<double>(const Reading& number) {
    return prints_as(number.value, number);
}

bool need_binary64(const Reading& a, const Reading& b) {
    return a.kind == CellKind::real && b.kind == CellKind::real && a.digits > binary32_digits &&
           b.digits > binary32_digits && !is_faithful<float>(a) && !is_faithful<float>(b);
}

bool is_digest(const Reading& cell, ColumnKind kind) {
    const std::string_view text = cell.text;
    const bool whole_words = text.size() % digest_word_digits == 0;
    const bool may_be_count = cell.kind == CellKind::integer;
    // Of eight characters, 12345e10 is a likelier number than digest, and 0e123456 is not.
    const bool unlike_a_real =
        cell.kind == CellKind::text || text.size() > digest_word_digits || text.starts_with('0');
    const bool has_shape = kind == ColumnKind::digest
                               ? whole_words || !may_be_count
                               : whole_words && !may_be_count && unlike_a_real;
    return has_shape && is_hexadecimal(text);
}

std::optional<Value> value_of(const Reading& cell) {
    if (cell.kind == CellKind::text) {
        if (cell.text.empty()) {
            return Absent{};
        }
        const bool is_true = equal_ignoring_case(cell.text, "true");
        if (is_true || equal_ignoring_case(cell.text, "false")) {
            return std::int64_t{is_true ? 1 : 0};
        }
        return std::nullopt;
    }
    if (cell.kind == CellKind::integer) {
        if (const std::optional<std::int64_t> whole = parse_integer(cell.text)) {
            return *whole;
        }
        if (const std::optional<std::uint64_t> large = parse_word(cell.text)) {
            return *large;
        }
    } else if (cell.finite() && is_faithful<float>(cell)) {
        return nearest_binary32(cell);
    }
    return cell.value;
}

double power_of_ten(std::int32_t exponent) {
    double power = 1;
    std::int32_t left = std::min(std::abs(exponent), 400);
    for (; left > largest_exact_power; left -= largest_exact_power) {
        power *= exact_powers.back();
    }
    power *= exact_powers[static_cast<std::size_t>(left)];
    return exponent < 0 ? 1 / power : power;
}

}  // namespace ticktape
