// Whatever has to look at a run between the rows of its trace.
#pragma once

#include <cstdint>
#include <limits>

namespace ticktape {

/// Later than every tick.
inline constexpr std::uint64_t forever = std::numeric_limits<std::uint64_t>::max();

/// A watcher says which ticks it needs, so that a grid can leap over the others.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// The first tick after `tick` that must be seen, or `forever`.
    [[nodiscard]] virtual std::uint64_t next_tick(std::uint64_t tick) const = 0;

    /// Called with the state at `tick`: for the first tick, for each one asked for, and for others.
    virtual void see(std::uint64_t tick) = 0;

    /// Called once, with the state at the last tick of a run that has come to its end.
    virtual void finish(std::uint64_t /*tick*/) {}

    /// Whether it has to see tick 0, which an outside program may otherwise leave out.
    [[nodiscard]] virtual bool needs_start() const { return false; }
};

}  // namespace ticktape
