#include "base/spell.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>

#include <fmt/compile.h>
#include <fmt/format.h>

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

char* spell_any_real(char* out, std::floating_point auto value) {
    return std::isnan(value) ? std::copy_n("nan", 3, out)
                             : std::to_chars(out, out + spelling_room, value).ptr;
}

char* spell_one(char* out, double value) {
    return spell_any_real(out, value);
}

/// The floats from one power of two to the next, scaled by a power of ten.
struct Binade {
    std::int64_t scale = 1;
    double half_gap = 0;  ///< From one to the middle between it and the next: from 1/2 up to 5.
};

constexpr std::uint32_t first_binade = 127 - 10;  ///< As the exponent is stored.

constexpr auto binades = [] {
    std::array<Binade, 27> all{};
    double half_gap = 0x1p-34;
    for (Binade& binade : all) {
        for (binade.half_gap = half_gap; binade.half_gap < 0.5; binade.half_gap *= 10) {
            binade.scale *= 10;
        }
        half_gap *= 2;
    }
    return all;
}();

/// Most of a trace is floats of everyday size. Scaled as in `Binade`, those are exact as doubles,
/// and their shortest digits are the multiple of 10 within the half gap if there is one, and
/// otherwise the nearest whole number. That is twice as quick as the general method.
char* spell_one(char* out, float value) {
    constexpr float least_in_full = 1e-3F;
    constexpr float first_with_exponent = 1e5F;
    const float size = std::abs(value);
    if (std::isnan(size) || size < least_in_full || size >= first_with_exponent) {
        return spell_any_real(out, value);
    }
    const auto [scale, half_gap] =
        binades[(std::bit_cast<std::uint32_t>(size) >> 23) - first_binade];
    const double scaled = size * static_cast<double>(scale);
    const std::int64_t tens = static_cast<std::int64_t>(scaled + half_gap) / 10 * 10;
    const std::int64_t digits =
        static_cast<double>(tens) > scaled - half_gap ? tens : std::llrint(scaled);

    *out = '-';
    const auto whole = static_cast<std::int32_t>(size);
    char* const point = std::to_chars(out + (value < 0 ? 1 : 0), out + spelling_room, whole).ptr;
    // A leading 1 keeps the fraction's zeros, and then makes way for the point.
    // NOLINTNEXTLINE(misc-const-correctness): it is returned as a char*.
    char* end = std::to_chars(point, out + spelling_room, scale + digits - whole * scale).ptr;
    *point = '.';
    while (end[-1] == '0') {
        --end;
    }
    return end == point + 1 ? point : end;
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
