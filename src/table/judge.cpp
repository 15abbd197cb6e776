#include "table/judge.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

template <class Word>
std::uint64_t steps_between(Word a, Word b) {
    const auto rank = [](Word bits) {
        constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
        return (bits & sign) != 0 ? ~bits : bits | sign;
    };
    return std::max(rank(a), rank(b)) - std::min(rank(a), rank(b));
}

bool both_integers(const Reading& a, const Reading& b) {
    return a.kind == CellKind::integer && b.kind == CellKind::integer;
}

bool is_declared(Precision precision) {
    return precision == Precision::binary32 || precision == Precision::binary64;
}

bool may_be_binary32(Precision precision) {
    return precision == Precision::inferred || precision == Precision::binary32;
}

bool both_binary32(const Reading& a, const Reading& b) {
    return is_faithful<float>(a) && is_faithful<float>(b);
}

bool same_non_number(const Reading& a, const Reading& b) {
    if (a.kind != b.kind) {
        return false;
    }
    if (a.kind != CellKind::text) {
        return a.kind == CellKind::nan || a.value == b.value;
    }
    // Spreadsheets change the letter case of these two.
    const bool is_flag =
        equal_ignoring_case(a.text, "true") || equal_ignoring_case(a.text, "false");
    return is_flag ? equal_ignoring_case(a.text, b.text) : a.text == b.text;
}

/// Whether two readings of one binary64 are also one number as they are written.
bool same_in_writing(const Reading& a, const Reading& b) {
    // Short decimals in the normal range each have a binary64 of their own.
    const auto is_short = [](const Reading& number) {
        return number.digits == 0 || (number.digits <= 15 && std::isnormal(number.value));
    };
    return (is_short(a) && is_short(b)) || parse_decimal(a.text) == parse_decimal(b.text) ||
           (!both_integers(a, b) && is_faithful<double>(a) && is_faithful<double>(b));
}

Judgement apply_tolerance(const Reading& a, const Reading& b, Precision precision,
                          const Tolerance& tolerance) {
    const double size = std::max(std::abs(a.value), std::abs(b.value));
    // Reading 1.1 and 1.0 must not put them further apart than 0.1.
    const double slack = std::max(a.digits, b.digits) <= 14 ? size * 0x1p-52 : 0;
    const double apart = distance(a, b) - slack;
    if ((tolerance.absolute > 0 && apart <= tolerance.absolute) ||
        (tolerance.relative > 0 && apart <= tolerance.relative * size)) {
        return {Likeness::close};
    }
    if (tolerance.ulps == 0 || (both_integers(a, b) && size > 0)) {
        return {};
    }
    if (precision != Precision::binary32 && ulps_between(a.value, b.value) <= tolerance.ulps) {
        return {Likeness::close};
    }
    const float x = nearest_binary32(a);
    const float y = nearest_binary32(b);
    if (!may_be_binary32(precision) || !std::isfinite(x) || !std::isfinite(y) ||
        ulps_between(x, y) > tolerance.ulps ||
        (precision == Precision::inferred && !both_binary32(a, b))) {
        return {};
    }
    return {Likeness::close, precision == Precision::inferred};
}

}  // namespace

Judgement judge(const Reading& a, const Reading& b, Precision precision, const Tolerance& tolerance,
                ColumnKind kind) {
    if (are_digests(a, b, kind)) {
        return {equal_ignoring_case(a.text, b.text) ? Likeness::same : Likeness::different};
    }
    if (!a.finite() || !b.finite()) {
        return {same_non_number(a, b) ? Likeness::same : Likeness::different};
    }
    if (are_hexadecimal_words(a, b)) {
        return {equal_ignoring_case(a.text, b.text) ? Likeness::same : Likeness::different};
    }
    const bool may_round = !both_integers(a, b);
    if (ulps_between(a.value, b.value) == 0 &&
        ((may_round && is_declared(precision)) || same_in_writing(a, b))) {
        return {Likeness::same};
    }
    if (may_round && may_be_binary32(precision)) {
        const float x = nearest_binary32(a);
        if (ulps_between(x, nearest_binary32(b)) == 0 && std::isfinite(x) &&
            (precision == Precision::binary32 || both_binary32(a, b))) {
            const Judgement otherwise = tolerance.exact()
                                            ? Judgement{}
                                            : apply_tolerance(a, b, Precision::binary64, tolerance);
            return {Likeness::same,
                    precision == Precision::inferred && otherwise.likeness == Likeness::different};
        }
    }
    return tolerance.exact() ? Judgement{} : apply_tolerance(a, b, precision, tolerance);
}

bool are_digests(const Reading& a, const Reading& b, ColumnKind kind) {
    // A digest that is all digits looks like a count, so its neighbour has to speak for it.
    const auto may_be_digest = [](const Reading& cell) {
        return is_digest(cell, ColumnKind::digest);
    };
    const bool may_have_shape =
        kind == ColumnKind::digest || a.text.size() % digest_word_digits == 0;
    return may_have_shape && a.text.size() == b.text.size() &&
           (is_digest(a, kind) || is_digest(b, kind)) && may_be_digest(a) && may_be_digest(b);
}

bool are_hexadecimal_words(const Reading& a, const Reading& b) {
    if (a.text.size() != b.text.size() || both_integers(a, b) || a.last_place < 0 ||
        b.last_place < 0) {
        return false;
    }
    const bool is_padded = a.text.starts_with('0') || b.text.starts_with('0');
    return (is_padded || (a.text.size() > 3 && a.value == b.value)) && is_hexadecimal(a.text) &&
           is_hexadecimal(b.text);
}

double distance(const Reading& a, const Reading& b) {
    if (!a.finite() || !b.finite()) {
        return std::numeric_limits<double>::infinity();
    }
    const double apart = std::abs(a.value - b.value);
    if (!both_integers(a, b) || std::max(a.digits, b.digits) <= 15 ||
        std::signbit(a.value) != std::signbit(b.value)) {
        return apart;
    }
    const auto magnitude = [](std::string_view text) {
        return parse_word(text.substr(is_digit(text.front()) ? 0 : 1));
    };
    const std::optional<std::uint64_t> x = magnitude(a.text);
    const std::optional<std::uint64_t> y = magnitude(b.text);
    // Beyond 64 bits, allow for what reading them may have rounded away.
    return x && y ? static_cast<double>(std::max(*x, *y) - std::min(*x, *y))
                  : apart + std::abs(a.value) * 0x1p-52;
}

std::uint64_t ulps_between(float a, float b) {
    return steps_between(std::bit_cast<std::uint32_t>(a), std::bit_cast<std::uint32_t>(b));
}

std::uint64_t ulps_between(double a, double b) {
    return steps_between(std::bit_cast<std::uint64_t>(a), std::bit_cast<std::uint64_t>(b));
}

}  // namespace ticktape
