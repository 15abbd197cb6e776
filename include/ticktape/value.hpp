// One cell of a trace.
#pragma once

#include <cstdint>
#include <variant>

namespace ticktape {

/// A 64-bit hash, written as 16 hexadecimal digits.
enum class Digest : std::uint64_t {};

/// Flags and enums are integers.
using Value = std::variant<std::int64_t, std::uint64_t, float, double, Digest>;

}  // namespace ticktape
