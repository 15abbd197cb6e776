// A grid as the words of a snapshot, which are the same for every engine. For ticktape's own use.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include <ticktape/wireworld/grid.hpp>

namespace ticktape::detail {

using PutWords = std::function<void(std::span<const std::uint64_t> words)>;
using TakeWords = std::function<void(std::span<std::uint64_t> words)>;

void write_grid_words(const Grid& grid, const PutWords& put);

/// Nothing if no grid gives those words. Throws Error if it does not fit in `memory` bytes.
std::optional<Grid> read_grid_words(std::uint64_t memory, const TakeWords& take);

}  // namespace ticktape::detail
