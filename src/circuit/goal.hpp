// Ending a run when its circuit has done something.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include <ticktape/model/model.hpp>
#include <ticktape/wireworld/engine.hpp>

#include "circuit/harness.hpp"
#include "table/watcher.hpp"

namespace ticktape {

class Goal : public Watcher {
public:
    /// Called when no more input will come after `tick`. The run ends at `limit` if not before.
    virtual void input_ended(std::uint64_t tick, std::uint64_t limit) = 0;

    /// The tick at which to stop, or `forever` while that is unknown.
    [[nodiscard]] virtual std::uint64_t last_tick() const = 0;

    [[nodiscard]] virtual bool reached() const = 0;

    /// Whether a run that starts from a snapshot would come to the same end.
    [[nodiscard]] virtual bool can_resume() const { return true; }

    /// The outcome in words, once the run has ended at `tick`.
    [[nodiscard]] virtual std::string outcome(std::uint64_t tick) const = 0;

    /// The goal's columns, which read from this object.
    [[nodiscard]] virtual std::vector<Column> columns() const { return {}; }
};

/// What a goal watches.
struct GoalSubject {
    const Grid& grid;  ///< The grid must outlive the goal.
    /// Whether the model can leap. It then claims that its grid steps once a tick, and that only
    /// edits disturb it.
    bool is_autonomous = false;
    std::function<Digest()> state_hash;  ///< The hash of the whole state, to check that claim.
};

/// The goal of `--until NAME`, where the name is `cycle` or a probe's. Throws Error.
std::unique_ptr<Goal> make_goal(std::string_view name, std::span<const Probe> probes,
                                const GoalSubject& subject, const EngineOptions& options);

struct Cycle {
    std::uint64_t lead_in = 0;  ///< Generations before the first state that recurs.
    std::uint64_t period = 0;   ///< The shortest period, in generations.

    bool operator==(const Cycle&) const = default;
};

/// The cycle of `grid`, if a state recurs within `limit` generations. It takes the memory of three
/// more grids, however long the search. States are told apart by their 192-bit digests.
std::optional<Cycle> find_cycle(const Grid& grid, std::uint64_t limit,
                                const EngineOptions& options);

}  // namespace ticktape
