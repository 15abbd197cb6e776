#include "circuit/goal.hpp"

#include <fmt/format.h>

#include "base/cycle_finder.hpp"
#include "base/text.hpp"
#include "wireworld/engines/cycle.hpp"

namespace ticktape {
namespace {

class ProbeFires final : public Goal {
public:
    ProbeFires(Probe probe, const Grid& grid, bool autonomous)
        : probe_(std::move(probe)), grid_(grid), autonomous_(autonomous) {}

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override { return tick + 1; }

    void see(std::uint64_t tick) override {
        constexpr std::uint64_t ticks_between_digests = 60;
        fired_ = tick > 0 && grid_.at(probe_.position) == Cell::head;
        if (fired_ || (endless_ && tick % ticks_between_digests == 0 &&
                       finder_.observe(grid_.digest(), tick))) {
            last_tick_ = tick;
        }
    }

    void input_ended(std::uint64_t tick, std::uint64_t limit) override {
        endless_ = limit == forever && autonomous_;
        if (limit == forever && !autonomous_) {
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
    Probe probe_;
    const Grid& grid_;
    bool autonomous_;
    bool endless_ = false;  ///< Whether only a cycle could end a wait in vain.
    bool fired_ = false;
    std::uint64_t last_tick_ = forever;
    CycleFinder<GridDigest> finder_;
};

/// Searches ahead on copies of the grid. So the run ends at the first state that it has had before,
/// which does not depend on how soon the search notices.
class CycleCloses final : public Goal {
public:
    CycleCloses(const Grid& grid, EngineOptions options)
        : grid_(grid), options_(std::move(options)) {}

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t /*tick*/) const override { return forever; }
    void see(std::uint64_t tick) override { closed_ = tick == last_tick_; }

    void input_ended(std::uint64_t tick, std::uint64_t limit) override {
        if (const std::optional<Cycle> cycle = find_cycle(grid_, limit - tick, options_)) {
            first_generation_ = grid_.generation + cycle->lead_in;
            period_ = cycle->period;
            last_tick_ = tick + cycle->lead_in + cycle->period;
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
        return {{"cycle.start", "the first generation that recurs",
                 [this] { return closed_ ? first_generation_ : 0; }, false, forever},
                {"cycle.period", "generations", [this] { return closed_ ? period_ : 0; }, false,
                 forever}};
    }

private:
    const Grid& grid_;
    EngineOptions options_;
    std::uint64_t first_generation_ = 0;
    std::uint64_t period_ = 0;
    std::uint64_t last_tick_ = forever;
    bool closed_ = false;
};

}  // namespace

std::unique_ptr<Goal> make_goal(std::string_view name, std::span<const Probe> probes,
                                const Grid& grid, bool autonomous, const EngineOptions& options) {
    if (equal_ignoring_case(name, "cycle")) {
        if (!autonomous) {
            throw Error("this model does not step its grid once a tick, so it has no cycle to find",
                        "use the model wireworld");
        }
        return std::make_unique<CycleCloses>(grid, options);
    }
    constexpr std::string_view prefix = "probe.";
    name.remove_prefix(starts_with_ignoring_case(name, prefix) ? prefix.size() : 0);
    if (const Probe* probe = find_named(probes, name)) {
        return std::make_unique<ProbeFires>(*probe, grid, autonomous);
    }
    std::vector<std::string_view> known = names_of(probes);
    known.emplace_back("cycle");
    throw Error("there is no probe named " + quote(name), suggest(name, known));
}

}  // namespace ticktape
