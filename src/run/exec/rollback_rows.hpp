// Input that has a program go ahead and roll back before each tick.
#pragma once

#include <cstdint>
#include <memory>

#include "base/io/stream.hpp"

namespace ticktape {

/// Takes per-tick CSV that starts with its header, and adds the column `sync`. For a `depth` of 3,
/// the row of tick 5 becomes four rows:
///
///     5,...,save     6,...,ahead     7,...,ahead     5,...,load
///
/// `sink` must outlive the result, which finishes it.
std::unique_ptr<Sink> with_rollbacks(Sink& sink, std::uint64_t depth);

}  // namespace ticktape
