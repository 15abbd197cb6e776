// One cell of a trace.
#pragma once

#include <cstdint>
#include <variant>

namespace ticktape {

/// A 64-bit hash, written as 16 hexadecimal digits.
enum class Digest : std::uint64_t {};

/// Written as 0s and 1s, from bit 0 of `word` on.
struct BitString {
    static constexpr std::uint8_t most = 64;

    std::uint64_t word = 0;
    std::uint8_t length = 0;  ///< In bits, up to `most`.

    bool operator==(const BitString&) const = default;
};

/// An empty cell: an element that its vector does not have at this tick.
struct Absent {
    bool operator==(const Absent&) const = default;
};

/// What a column reads. Flags and enums are integers.
using Value = std::variant<std::int64_t, std::uint64_t, float, double, Digest, BitString, Absent>;

}  // namespace ticktape
