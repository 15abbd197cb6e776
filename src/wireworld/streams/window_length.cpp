#include "wireworld/streams/window_length.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "wireworld/streams/row_table.hpp"
#include "wireworld/streams/wire_graph.hpp"

namespace ticktape::streams {
namespace {

constexpr std::uint32_t shortest_window = 64;

/// Each length is judged by that many pairs of generations.
constexpr std::uint32_t pairs_compared = 128;

/// Some hundreds at most, spread evenly over the heads that there are.
std::vector<TileSpot> sample_heads(const TileStore& tiles) {
    constexpr std::uint64_t wanted = 512;
    const std::uint64_t stride = tiles.count(Layer::heads) / wanted + 1;
    std::vector<TileSpot> sample;
    std::uint64_t seen = 0;
    for (const TileId id : tiles.awake()) {
        for (std::uint8_t y = 0; y < tile_size; ++y) {
            for (Word rest = tiles.row(id, y).heads; rest != 0; rest &= rest - 1) {
                if (seen++ % stride == 0) {
                    sample.push_back({id, static_cast<std::uint8_t>(std::countr_zero(rest)), y});
                }
            }
        }
    }
    return sample;
}

/// For each generation, a bit for each sampled cell that is a head.
std::vector<std::vector<Word>> watch_heads(Grid& grid, Engine& stepping) {
    const std::vector<TileSpot> sample = sample_heads(grid.tiles());
    std::vector<std::vector<Word>> history(pairs_compared + longest_window);
    for (std::vector<Word>& heads : history) {
        heads.resize(words_for(sample.size()));
        const TileStore& tiles = grid.tiles();
        for (std::size_t i = 0; i < sample.size(); ++i) {
            const auto [tile, x, y] = sample[i];
            heads[i / word_bits] |= ((tiles.row(tile, y).heads >> x) & 1) << (i % word_bits);
        }
        stepping.advance(grid, 1);
    }
    return history;
}

}  // namespace

std::uint32_t choose_window_length(Grid grid, Engine& stepping) {
    const std::vector<std::vector<Word>> history = watch_heads(grid, stepping);
    std::vector<std::uint64_t> changes;
    for (std::uint32_t length = shortest_window; length <= longest_window; ++length) {
        std::uint64_t changed = 0;
        for (std::uint32_t start = 0; start < pairs_compared; ++start) {
            for (std::size_t i = 0; i < history[start].size(); ++i) {
                changed += static_cast<std::uint64_t>(
                    std::popcount(history[start][i] ^ history[start + length][i]));
            }
        }
        changes.push_back(changed);
    }

    // A shorter window meets fewer combinations of pulses, so a longer one must be clearly better.
    const std::uint64_t least = std::ranges::min(changes);
    const auto chosen = std::ranges::find_if(
        changes, [&](std::uint64_t changed) { return changed <= least + least / 4; });
    return shortest_window + static_cast<std::uint32_t>(chosen - changes.begin());
}

}  // namespace ticktape::streams
