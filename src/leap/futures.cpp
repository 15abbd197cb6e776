#include "leap/futures.hpp"

#include <algorithm>

#include "wireworld/kernels.hpp"

namespace ticktape {
namespace {

bool any_signals(const Quad& quad) {
    return has_signals(quad[0]) || has_signals(quad[1]) || has_signals(quad[2]) ||
           has_signals(quad[3]);
}

/// Puts into `kept` those of `item(0)` to `item(count - 1)` that fail `test`, and returns how many.
/// The outcomes are gathered as bits first. A branch on each would often be mispredicted, and a
/// store to an address that depends on it would hold up the loads of the next test.
template <class Item, class Test>
std::size_t keep_unless(std::size_t count, std::span<std::uint32_t> kept, Item item, Test test) {
    std::size_t size = 0;
    for (std::size_t first = 0; first < count; first += 64) {
        std::uint64_t failed = 0;
        for (std::size_t i = 0; i < std::min<std::size_t>(64, count - first); ++i) {
            failed |= std::uint64_t{!test(item(first + i))} << i;
        }
        for (; failed != 0; failed &= failed - 1) {
            kept[size++] = static_cast<std::uint32_t>(
                item(first + static_cast<std::size_t>(std::countr_zero(failed))));
        }
    }
    return size;
}

}  // namespace

// Nearly all the time goes to waiting for memory. So misses are not chased one by one, depth first,
// but a batch at a time, with all the fetches of each stage started before any is waited for.
void Futures::find(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures) {
    constexpr std::size_t chunk = 9 * batch;
    for (std::size_t first = 0; first < quads.size(); first += chunk) {
        std::array<std::uint32_t, chunk> askers;
        const std::size_t size = std::min(chunk, quads.size() - first);
        const std::size_t count = keep_unless(
            size, askers, [&](std::size_t i) { return first + i; },
            [&](std::size_t asker) { return memo_.recall_recent(quads[asker], futures[asker]); });
        for (const std::uint32_t asker : std::span(askers).first(count)) {
            memo_.prefetch(quads[asker]);
            // Fetching what a miss would need, in case it is one, saves a second wait.
            pool_.prefetch(quads[asker], level);
        }
        const std::size_t open = keep_unless(
            count, askers, [&](std::size_t i) { return askers[i]; },
            [&](std::size_t asker) { return memo_.recall(quads[asker], futures[asker]); });
        for (std::size_t i = 0; i < open; i += batch) {
            answer(quads, std::span(askers).subspan(i, std::min(batch, open - i)), level, futures);
        }
    }
}

void Futures::answer(std::span<const Quad> quads, std::span<const std::uint32_t> askers,
                     std::uint32_t level, std::span<Square> futures) {
    // In a repetitive circuit many misses are the same, and working out each would multiply at
    // every level.
    std::array<Quad, batch> missed;
    std::array<std::uint8_t, batch> answer_of;
    std::array<std::uint8_t, 256> seen{};
    std::uint8_t distinct = 0;
    for (std::size_t i = 0; i < askers.size(); ++i) {
        const Quad& quad = quads[askers[i]];
        std::uint8_t& earlier = seen[hash_of(quad) >> 56];
        if (earlier >= distinct || !same(missed[earlier], quad)) {
            earlier = distinct;
            missed[distinct++] = quad;
        }
        answer_of[i] = earlier;
    }

    std::array<Square, batch> answers;
    if (level > 0) {
        recurse(std::span(missed).first(distinct), level, answers);
    }
    for (std::size_t i = 0; i < distinct; ++i) {
        answers[i] = level > 0 ? answers[i] : run_leaves(missed[i]);
        memo_.remember(missed[i], answers[i]);
    }
    misses_[level] += distinct;
    for (std::size_t i = 0; i < askers.size(); ++i) {
        futures[askers[i]] = answers[answer_of[i]];
    }
}

/// Nine overlapping quads of the level below take a quad halfway, and four quads of their futures
/// take it the rest of the way.
void Futures::recurse(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures) {
    std::array<Quad, batch> results;
    std::array<Quad*, batch> busy_results;
    std::array<Quad, 9 * batch> parts;
    std::size_t busy = 0;
    for (std::size_t i = 0; i < quads.size(); ++i) {
        const Quad& nw = pool_.quarters(quads[i][0]);
        const Quad& ne = pool_.quarters(quads[i][1]);
        const Quad& sw = pool_.quarters(quads[i][2]);
        const Quad& se = pool_.quarters(quads[i][3]);
        const Quad& centre = results[i] = {nw[3], ne[2], sw[1], se[0]};
        // Where there are no wires there will be none, and without signals nothing changes.
        if (!same(centre, {}) && any_signals(quads[i])) {
            // clang-format off
            const std::array<Quad, 9> nine = {
                nw,                           {nw[1], ne[0], nw[3], ne[2]}, ne,
                {nw[2], nw[3], sw[0], sw[1]}, centre,                       {ne[2], ne[3], se[0], se[1]},
                sw,                           {sw[1], se[0], sw[3], se[2]}, se};
            // clang-format on
            std::copy(nine.begin(), nine.end(), &parts[9 * busy]);
            busy_results[busy++] = &results[i];
        }
    }

    std::array<Square, 9 * batch> found;
    find(std::span(parts).first(9 * busy), level - 1, found);
    for (std::size_t i = 0; i < 4 * busy; ++i) {
        const Square* const corner = &found[i / 4 * 9 + i % 4 / 2 * 3 + i % 2];
        parts[i] = {corner[0], corner[1], corner[3], corner[4]};
    }
    find(std::span(parts).first(4 * busy), level - 1, found);
    for (std::size_t i = 0; i < busy; ++i) {
        std::copy_n(&found[4 * i], 4, busy_results[i]->begin());
    }
    pool_.join_all(std::span(results).first(quads.size()), futures);
}

/// Four leaves fit in one tile, so the dense engine's kernel runs them.
Square Futures::run_leaves(const Quad& quad) {
    const std::uint32_t side = pool_.leaf_side();
    auto& planes = scratch_[1].planes;
    for (std::uint32_t half = 0; half < 2; ++half) {
        const std::span<const LeafRow> west = pool_.rows(quad[2 * half]);
        const std::span<const LeafRow> east = pool_.rows(quad[2 * half + 1]);
        for (std::uint32_t y = 0; y < side; ++y) {
            const std::uint64_t low = (west[y] & UINT32_MAX) | (east[y] & UINT32_MAX) << side;
            const std::uint64_t high = west[y] >> 32 | (east[y] >> 32) << side;
            planes[0].row(half * side + y) = low & ~high;
            planes[1].row(half * side + y) = high & ~low;
            planes[Tile::wire_plane].row(half * side + y) = low | high;
        }
    }

    static constexpr std::array<Neighbours, 2> alone{};
    static constexpr std::array<TileId, 1> the_tile{1};
    const std::uint32_t generations = any_signals(quad) ? side / 2 : 0;
    for (std::uint32_t generation = 0; generation < generations; ++generation) {
        step_tiles({scratch_.data(), alone.data()}, the_tile, generation % 2);
    }

    std::array<LeafRow, largest_leaf_side> rows;
    const std::uint64_t mask = (std::uint64_t{1} << side) - 1;
    for (std::uint32_t y = 0; y < side; ++y) {
        const auto centre = [&](std::uint32_t plane) {
            return planes[plane].row(side / 2 + y) >> (side / 2) & mask;
        };
        const std::uint64_t wires = centre(Tile::wire_plane);
        rows[y] = (wires & ~centre(1 - generations % 2)) | (wires & ~centre(generations % 2)) << 32;
    }
    return pool_.add_leaf(std::span(rows).first(side));
}

}  // namespace ticktape
