// Choosing how many generations a window has.
#pragma once

#include <cstdint>

#include <ticktape/wireworld/engine.hpp>

namespace ticktape::streams {

inline constexpr std::uint32_t longest_window = 256;

/// The length after which the circuit most nearly repeats. One that is out of step with its clocks
/// can cost thirty times as much. `stepping` runs the copy for some hundreds of generations.
std::uint32_t choose_window_length(Grid grid, Engine& stepping);

}  // namespace ticktape::streams
