// Traces of different rates, brought to the same moments.
#pragma once

#include <span>
#include <vector>

#include "verify/diff/vote.hpp"

namespace ticktape {

/// Does nothing unless the key is `time`, and most of the first ticks of two traces differ in
/// length. Then each trace is read at the times of the one with the fewest rows a second, and
/// `options` leave out the tick. Returns a note that says so, and doubts about what is left out.
/// Throws Error.
std::vector<Warning> line_up_by_time(std::span<Peer> peers, DiffOptions& options);

}  // namespace ticktape
