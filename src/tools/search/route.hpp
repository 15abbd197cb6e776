// The routes of a search. They form a tree, since each run goes on from somewhere on an earlier
// one.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "run/scenario/run_plan.hpp"

namespace ticktape {

struct Leg;

/// A tick on a route. Without a leg it is the start, at tick 0.
struct Spot {
    std::shared_ptr<const Leg> leg{};
    std::uint64_t tick = 0;

    /// The same route at an earlier tick.
    [[nodiscard]] Spot back_at(std::uint64_t earlier) const;

    /// The route's input after tick `from`, up to this spot.
    [[nodiscard]] Clip input_since(std::uint64_t from) const;

    /// The last saved state up to this spot, or null. It lasts as long as the spot.
    [[nodiscard]] const Checkpoint* checkpoint() const;
};

/// The part of a route that one run has added.
struct Leg {
    Leg() = default;
    Leg(const Leg&) = delete;
    Leg& operator=(const Leg&) = delete;
    ~Leg();

    /// Adds the leg's memory to `total`, until it is destroyed. `input_bytes` are held by `input`.
    void count_in(std::atomic<std::size_t>& total, std::size_t input_bytes);

    mutable Spot origin;  ///< Only the destructor of a later leg changes it.
    std::uint64_t last_tick = 0;
    std::uint64_t combination = 0;  ///< Which combination of the `--vary` values it has.
    std::uint64_t style = 0;        ///< As `InputGenerator::wander` takes it.

    /// The input after the origin. Most legs make it again from a seed, which takes less memory.
    std::function<std::shared_ptr<const Clip>()> input;

    std::vector<Checkpoint> checkpoints;  ///< After the origin, in order.

private:
    std::atomic<std::size_t>* total_ = nullptr;
    std::size_t bytes_ = 0;
};

}  // namespace ticktape
