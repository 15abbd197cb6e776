// The processor's limit for a kernel that reads three bit planes and writes one.
#pragma once

#include <cstdint>
#include <span>

namespace ticktape::bench {

/// `target ^= first ^ second`, on the same instruction set as the engines. The planes must be
/// aligned to cache lines and be a whole number of tiles long.
void stream_planes(const std::uint64_t* first, const std::uint64_t* second,
                   std::span<std::uint64_t> target);

}  // namespace ticktape::bench
