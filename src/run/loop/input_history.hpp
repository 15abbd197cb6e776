// A digest of all the input so far, by which a snapshot knows what led to it.
#pragma once

#include <cstdint>

#include <ticktape/input/input.hpp>

#include "sim/snapshot/header.hpp"

namespace ticktape {

/// Takes in that `input` holds from `tick` on. Only changes count, so neither the format of a
/// recording matters, nor how it is cut into stretches. Snapshots store the result.
void add_to_history(InputHistory& history, const Input& input, std::uint64_t tick);

}  // namespace ticktape
