#include "base/spell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstring>

#include <fmt/compile.h>

namespace ticktape {
namespace {

char* spell_one(char* out, std::integral auto value) {
    return std::to_chars(out, out + spelling_room, value).ptr;
}

char* spell_one(char* out, Absent /*value*/) {
    return out;
}

char* spell_one(char* out, BitString bits) {
    for (std::uint32_t i = 0; i < bits.length; ++i) {
        *out++ = ((bits.word >> i) & 1) != 0 ? '1' : '0';
    }
    return out;
}

char* spell_one(char* out, Digest digest) {
    return fmt::format_to(out, FMT_COMPILE("{:016x}"), static_cast<std::uint64_t>(digest));
}

template <std::floating_point Real>
char* spell_slowly(char* out, Real value) {
    return std::isnan(value) ? std::copy_n("nan", 3, out)
                             : std::to_chars(out, out + spelling_room, value).ptr;
}

char* spell_one(char* out, double value) {
    return spell_slowly(out, value);
}

/// Traces are mostly floats, so they get a path that is twice as fast as std::to_chars. fmt finds
/// the shortest digits; the layout is ours, because fmt's own differs between its versions.
char* spell_one(char* out, float value) {
    // From 2^24 on, the standard asks for the exact integer and not for the shortest digits.
    if (!(std::abs(value) < 0x1p24F)) {
        return spell_slowly(out, value);
    }
    *out = '-';
    out += std::signbit(value) ? 1 : 0;
    const auto [significand, exponent] = fmt::detail::dragonbox::to_decimal(std::abs(value));

    // Copies of a fixed size are single instructions; what they write past the end does no harm.
    constexpr std::size_t chunk = 16;
    std::array<char, 2 * chunk> digits{};
    const auto count = static_cast<std::int32_t>(
        std::to_chars(digits.data(), digits.data() + chunk, significand).ptr - digits.data());
    const std::int32_t point = count + exponent;
    const std::int32_t scientific_length = count + (count > 1 ? 5 : 4);

    if (exponent >= 0 && point <= scientific_length) {
        std::memcpy(out, digits.data(), chunk);
        std::memset(out + count, '0', chunk);
        return out + point;
    }
    if (exponent < 0 && point > 0) {
        std::memcpy(out, digits.data(), chunk);
        std::memcpy(out + point + 1, digits.data() + point, chunk);
        out[point] = '.';
        return out + count + 1;
    }
    if (exponent < 0 && 2 - exponent <= scientific_length) {
        std::memset(out, '0', chunk);
        std::memcpy(out + 2 - point, digits.data(), chunk);
        out[1] = '.';
        return out + 2 - exponent;
    }
    out[0] = digits[0];
    out[1] = '.';
    std::memcpy(out + 2, digits.data() + 1, chunk);
    out += scientific_length - 4;
    const std::int32_t power = std::abs(point - 1);
    *out++ = 'e';
    *out++ = point > 0 ? '+' : '-';
    *out++ = static_cast<char>('0' + power / 10);
    *out++ = static_cast<char>('0' + power % 10);
    return out;
}

}  // namespace

char* spell(char* out, const Value& value) {
    return std::visit([out](auto alternative) { return spell_one(out, alternative); }, value);
}

std::string spelled(const Value& value) {
    std::array<char, spelling_room> text{};
    return {text.data(), spell(text.data(), value)};
}

}  // namespace ticktape
