// Values to text, the same on every platform and in every locale.
#pragma once

#include <cstddef>
#include <string>

#include <ticktape/value.hpp>

namespace ticktape {

/// The bytes that `spell` needs at `out`. It may overwrite all of them.
inline constexpr std::size_t spelling_room = BitString::most;

/// Writes `value` at `out` and returns the end. Reals get the shortest text that reads back to the
/// same bits, exactly as the C++ standard defines it for std::to_chars, but every NaN is `nan`.
char* spell(char* out, const Value& value);

std::string spelled(const Value& value);

}  // namespace ticktape
