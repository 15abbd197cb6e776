#include "wireworld/hashlife/futures.hpp"

#include <algorithm>
#include <utility>

#include "wireworld/grid/kernels.hpp"

namespace ticktape {
namespace {

/// Calls `on_failure(i)` for each i below `count` that fails `test`. The outcomes are gathered as
/// bits first, because a branch on each would often be mispredicted.
template <class Test, class OnFailure>
void sift(std::size_t count, Test test, OnFailure on_failure) {
    for (std::size_t first = 0; first < count; first += 64) {
        std::uint64_t failed = 0;
        for (std::size_t i = std::min(first + 64, count); i-- > first;) {
            failed = 2 * failed + (test(i) ? 0 : 1);
        }
        for (; failed != 0; failed &= failed - 1) {
            on_failure(first + static_cast<std::size_t>(std::countr_zero(failed)));
        }
    }
}

}  // namespace

// Nearly all the time goes to waiting for memory. So misses are not chased one by one, depth first,
// but a batch at a time, with all the fetches of each stage started before any is waited for.
void Futures::find(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures) {
    constexpr std::size_t chunk = 9 * batch;
    work_ += quads.size() * cost::square_look_up;
    for (std::size_t first = 0; first < quads.size(); first += chunk) {
        // Each pass leaves in `askers` the quads whose future is still unknown.
        std::array<std::uint32_t, chunk> askers;
        std::array<const Memo::Bucket*, chunk> buckets;
        std::size_t count = 0;
        sift(
            std::min(chunk, quads.size() - first),
            [&](std::size_t i) {
                return memo_.recall_recent(quads[first + i], futures[first + i]);
            },
            [&](std::size_t i) {
                buckets[count] = memo_.locate(quads[first + i]);
                askers[count++] = static_cast<std::uint32_t>(first + i);
            });
        // Fetching what a miss would need, in case it is one, saves a second wait.
        for (const std::uint32_t asker : std::span(askers).first(count)) {
            pool_.prefetch(quads[asker], level);
        }
        std::size_t open = 0;
        sift(
            count,
            [&](std::size_t i) {
                return memo_.recall(*buckets[i], quads[askers[i]], futures[askers[i]]);
            },
            [&](std::size_t i) { askers[open++] = askers[i]; });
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
    std::array<std::uint8_t, 64> seen{};
    std::uint8_t distinct = 0;
    for (std::size_t i = 0; i < askers.size(); ++i) {
        const Quad& quad = quads[askers[i]];
        std::uint8_t& earlier = seen[quad.hash() >> 58];
        if (earlier >= distinct || missed[earlier] != quad) {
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
        if (level == 0) {
            answers[i] = run_leaves(missed[i]);
        }
        memo_.remember(missed[i], answers[i]);
    }
    misses_[level] += distinct;
    work_ += distinct * (level == 0 ? cost::leaf_square_miss : cost::square_miss);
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
        const Quad north = Quad::across(nw, ne);
        const Quad south = Quad::across(sw, se);
        const Quad centre = Quad::down(north, south);
        results[i] = centre;
        // Where there are no wires there will be none, and without signals nothing changes.
        if (centre != Quad() && quads[i].has_signals()) {
            Quad* const nine = &parts[9 * busy];
            nine[0] = nw;
            nine[1] = north;
            nine[2] = ne;
            nine[3] = Quad::down(nw, sw);
            nine[4] = centre;
            nine[5] = Quad::down(ne, se);
            nine[6] = sw;
            nine[7] = south;
            nine[8] = se;
            busy_results[busy++] = &results[i];
        }
    }

    std::array<Square, 9 * batch> found;
    find(std::span(parts).first(9 * busy), level - 1, found);
    for (std::size_t i = 0; i < busy; ++i) {
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            const Square* const corner = &found[9 * i + quadrant / 2 * 3 + quadrant % 2];
            parts[4 * i + quadrant] = {corner[0], corner[1], corner[3], corner[4]};
        }
    }
    find(std::span(parts).first(4 * busy), level - 1, found);
    for (std::size_t i = 0; i < busy; ++i) {
        *busy_results[i] = {found[4 * i], found[4 * i + 1], found[4 * i + 2], found[4 * i + 3]};
    }
    pool_.join_all(std::span(results).first(quads.size()), futures);
}

/// Four leaves fit in one tile, so the dense engine's kernel runs them.
Square Futures::run_leaves(const Quad& quad) {
    const std::uint32_t side = pool_.leaf_side();
    auto& planes = scratch_[1].planes;
    for (std::uint32_t half = 0; half < 2; ++half) {
        const std::span<const LeafRow> west = pool_.rows(quad[half == 0 ? 0 : 2]);
        const std::span<const LeafRow> east = pool_.rows(quad[half == 0 ? 1 : 3]);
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
    const std::uint32_t generations = quad.has_signals() ? side / 2 : 0;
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

// Part of the budget is left for the squares, which cannot be forgotten one by one.
Memo::Memo(Budget& budget) : budget_(budget), most_bytes_(budget.left() / 2) {
    budget.claim(recent_size * sizeof(Entry) + first_buckets * sizeof(Bucket));
    recent_.resize(recent_size);
    buckets_.resize(first_buckets);
}

void Memo::remember(const Quad& quad, Square future) {
    ++entries_;
    if (entries_ % 256 == 0 && entries_ >= 3 * buckets_.size()) {
        grow();
    }
    bucket_of(quad).push(quad, future);
    recent_[recent_index(quad)] = {quad, future};
}

/// Where the budget has no room, the table stays as it is and forgets more.
void Memo::grow() {
    const std::uint64_t bytes = 2 * buckets_.size() * sizeof(Bucket);
    if (bytes > std::min(most_bytes_, budget_.left()) || buckets_.size() > UINT32_MAX / 2) {
        return;
    }
    budget_.claim(bytes);
    budget_.release(bytes / 2);
    const auto old_buckets = std::exchange(buckets_, LargeVector<Bucket>(2 * buckets_.size()));
    for (const Bucket& old : old_buckets) {
        for (std::size_t i = old.quads.size(); i-- > 0;) {
            if (old.quads[i] != Quad()) {
                bucket_of(old.quads[i]).push(old.quads[i], old.futures[i]);
            }
        }
    }
}

}  // namespace ticktape
