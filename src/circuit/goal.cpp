#include "circuit/goal.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/cycle_finder.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

class ProbeFires final : public Goal {
public:
    ProbeFires(Probe probe, GoalSubject subject)
        : probe_(std::move(probe)), subject_(std::move(subject)) {}

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override { return tick + 1; }

    void see(std::uint64_t tick) override {
        fired_ = tick > 0 && subject_.grid.at(probe_.position) == Cell::head;
        if (fired_ || (endless_ && repeats(tick))) {
            last_tick_ = tick;
        }
    }

    void input_ended(std::uint64_t tick, std::uint64_t limit) override {
        endless_ = limit == forever && subject_.is_autonomous;
        if (limit == forever && !subject_.is_autonomous) {
            last_tick_ = tick;
        }
    }

    [[nodiscard]] std::uint64_t last_tick() const override { return last_tick_; }
    [[nodiscard]] bool reached() const override { return fired_; }

    [[nodiscard]] std::string outcome(std::uint64_t tick) const override {
        if (!fired_ && endless_) {
            return fmt::format("probe {} never fires: by tick {} the circuit repeats",
                               quote(probe_.name), tick);
        }
        return fmt::format("probe {} {} tick {}", quote(probe_.name),
                           fired_ ? "fires at" : "has not fired by", tick);
    }

private:
    /// The digests of the grid and of the whole state at one tick. Only the grids are compared.
    struct Sighting {
        GridDigest grid;
        Digest state;

        bool operator==(const Sighting& other) const { return grid == other.grid; }
    };

    bool repeats(std::uint64_t tick) {
        constexpr std::uint64_t ticks_between_digests = 60;
        if (tick % ticks_between_digests != 0) {
            return false;
        }
        const Sighting now{subject_.grid.digest(), subject_.state_hash()};
        const Digest state_then = finder_.landmark().state;
        if (!finder_.observe(now, tick)) {
            return false;
        }
        if (now.state != state_then) {
            throw Error(probe_.where,
                        fmt::format("by tick {} the grid repeats but the rest of the model does "
                                    "not, so the probe may or may not fire",
                                    tick),
                        "pass --ticks, to say how long to wait");
        }
        return true;
    }

    Probe probe_;
    GoalSubject subject_;
    bool endless_ = false;  ///< Whether only a cycle could end a wait in vain.
    bool fired_ = false;
    std::uint64_t last_tick_ = forever;
    CycleFinder<Sighting> finder_;
};

/// Searches ahead on copies of the grid. So the run ends at the first state that it has had before,
/// which does not depend on how soon the search notices. The run then checks that the whole model
/// repeats too.
class CycleCloses final : public Goal {
public:
    CycleCloses(GoalSubject subject, EngineOptions options)
        : subject_(std::move(subject)), options_(std::move(options)) {}

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override {
        return tick < first_tick_ ? first_tick_ : forever;
    }

    void see(std::uint64_t tick) override {
        if (tick == first_tick_) {
            first_state_ = subject_.state_hash();
        }
        closed_ = tick == last_tick_;
        const bool keeps_step =
            !generations_ahead_ || subject_.grid.generation - tick == generations_ahead_;
        if (!keeps_step || (closed_ && subject_.state_hash() != first_state_)) {
            throw Error({"--until"},
                        "this model is more than a grid that steps once a tick, so the grid's "
                        "cycle is not its own",
                        "use the model wireworld, or pass --ticks in place of `cycle`");
        }
    }

    void input_ended(std::uint64_t tick, std::uint64_t limit) override {
        const Grid& grid = subject_.grid;
        generations_ahead_ = grid.generation - tick;
        if (const std::optional<Cycle> cycle = find_cycle(grid, limit - tick, options_)) {
            first_generation_ = grid.generation + cycle->lead_in;
            period_ = cycle->period;
            first_tick_ = tick + cycle->lead_in;
            last_tick_ = first_tick_ + period_;
            see(tick);
        }
    }

    [[nodiscard]] std::uint64_t last_tick() const override { return last_tick_; }
    [[nodiscard]] bool reached() const override { return closed_; }
    [[nodiscard]] bool can_resume() const override { return false; }

    [[nodiscard]] std::string outcome(std::uint64_t tick) const override {
        return closed_ ? fmt::format("the circuit repeats with period {} from generation {}",
                                     period_, first_generation_)
                       : fmt::format("the circuit has not repeated by tick {}", tick);
    }

    [[nodiscard]] std::vector<Column> columns() const override {
        return {{.name = "cycle.start",
                 .meaning = "the first generation that recurs",
                 .read = [this] { return closed_ ? first_generation_ : 0; },
                 .hidden = false,
                 .settled = forever},
                {.name = "cycle.period",
                 .meaning = "generations",
                 .read = [this] { return closed_ ? period_ : 0; },
                 .hidden = false,
                 .settled = forever}};
    }

private:
    GoalSubject subject_;
    EngineOptions options_;
    /// The grid's generation less the tick, once the input has ended.
    std::optional<std::uint64_t> generations_ahead_;
    std::uint64_t first_generation_ = 0;
    std::uint64_t period_ = 0;
    std::uint64_t first_tick_ = forever;  ///< The first tick of the cycle.
    Digest first_state_{};
    std::uint64_t last_tick_ = forever;
    bool closed_ = false;
};

}  // namespace

std::unique_ptr<Goal> make_goal(std::string_view name, std::span<const Probe> probes,
                                const GoalSubject& subject, const EngineOptions& options) {
    if (equal_ignoring_case(name, "cycle")) {
        if (!subject.is_autonomous) {
            throw Error("this model does not step its grid once a tick, so it has no cycle to find",
                        "use the model wireworld");
        }
        return std::make_unique<CycleCloses>(subject, options);
    }
    constexpr std::string_view prefix = "probe.";
    name.remove_prefix(starts_with_ignoring_case(name, prefix) ? prefix.size() : 0);
    if (const Probe* probe = find_named(probes, name)) {
        return std::make_unique<ProbeFires>(*probe, subject);
    }
    std::vector<std::string_view> known = names_of(probes);
    known.emplace_back("cycle");
    throw Error("there is no probe named " + quote(name), suggest(name, known));
}

namespace {

/// The period, if the grid is in its cycle by generation `limit` and the period is no longer than
/// `limit`. Also moves `limit` down to a generation that is in the cycle.
std::optional<std::uint64_t> find_period(Grid grid, std::uint64_t& limit, Engine& engine) {
    CycleFinder<GridDigest> finder;
    for (std::uint64_t generation = 0; generation < limit; ++generation) {
        if (const std::optional<std::uint64_t> period = finder.observe(grid.digest(), generation)) {
            limit = generation - *period;
            return period;
        }
        engine.advance(grid, 1);
    }
    // The finder lags behind. If any state has recurred by now, the present state will recur too.
    const GridDigest landmark = grid.digest();
    for (std::uint64_t period = 1; period <= limit; ++period) {
        engine.advance(grid, 1);
        if (grid.digest() == landmark) {
            return period;
        }
    }
    return std::nullopt;
}

/// The first generation that recurs a period later, found by halving. Generation `latest` is known
/// to recur.
std::uint64_t find_lead_in(Grid grid, std::uint64_t period, std::uint64_t latest, Engine& engine) {
    std::uint64_t earliest = 0;  // The generation that `grid` is at.
    while (earliest < latest) {
        const std::uint64_t middle = earliest + (latest - earliest) / 2;
        Grid candidate = grid;
        engine.advance(candidate, middle - earliest);
        Grid later = candidate;
        engine.advance(later, period);
        if (later.digest() == candidate.digest()) {
            latest = middle;
        } else {
            grid = std::move(candidate);
            engine.advance(grid, 1);
            earliest = middle + 1;
        }
    }
    return latest;
}

}  // namespace

std::optional<Cycle> find_cycle(const Grid& grid, std::uint64_t limit,
                                const EngineOptions& options) {
    const std::unique_ptr<Engine> engine = make_engine(options);
    std::uint64_t in_cycle = limit;
    const std::optional<std::uint64_t> period = find_period(grid, in_cycle, *engine);
    if (!period) {
        return std::nullopt;
    }
    const Cycle cycle{find_lead_in(grid, *period, in_cycle, *engine), *period};
    return cycle.lead_in + cycle.period <= limit ? std::optional(cycle) : std::nullopt;
}

}  // namespace ticktape
