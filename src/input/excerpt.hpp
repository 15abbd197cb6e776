// What a recording holds around one tick, for people.
#pragma once

#include "input/recording.hpp"

namespace ticktape {

/// A few lines like a tape's, which say what is newly pressed and released. Throws Error.
std::string describe_input_around(Recording& recording, std::uint64_t tick);

}  // namespace ticktape
