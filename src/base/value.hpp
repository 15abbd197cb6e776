// Reading a cell of a trace, whatever it holds.
#pragma once

#include <cstdint>

#include <ticktape/value.hpp>

namespace ticktape {

/// False for a digest, a bit string and an empty cell.
bool is_number(const Value& value);

/// The nearest double; NaN for what is no number.
double to_double(const Value& value);

/// The same on every processor: all NaNs are one, and a signed integer is in two's complement.
std::uint64_t canonical_bits(const Value& value);

}  // namespace ticktape
