// All the rules and measures of a run, which share one calculation.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "verify/expect/rule.hpp"
#include "verify/expression/measures.hpp"

namespace ticktape {

/// It judges ticks a block at a time, so a violation may be known some ticks late.
class RuleBook final : public Watcher {
public:
    /// Both must outlive it.
    RuleBook(ColumnSource& source, const Definitions& definitions);

    // These are for before the first tick, and throw Error.
    void add_rule(const Expectation& expectation, bool keeps_closeness);
    void add_measures();

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    [[nodiscard]] bool needs_every_tick() const override { return needs_every_tick_; }
    void see(std::uint64_t tick) override;
    void finish(std::uint64_t tick) override;
    [[nodiscard]] bool needs_start() const override;

    /// Judges the ticks that it has seen. Call it only once the run goes no further.
    void catch_up() { judge_block(std::nullopt); }

    [[nodiscard]] bool is_broken() const { return is_broken_; }
    [[nodiscard]] const std::deque<Rule>& rules() const { return rules_; }

    /// Empty until the run has finished.
    [[nodiscard]] const std::vector<Measure>& measures() const { return results_; }

private:
    void judge_block(std::optional<std::uint64_t> last_tick);

    const Definitions& definitions_;
    RowBlock block_;
    RowCompiler compiler_;
    std::deque<Rule> rules_;
    Calculation of_measures_;
    std::optional<Measures> measures_;
    std::vector<Measure> results_;
    bool needs_every_tick_ = false;
    bool is_broken_ = false;
    std::optional<std::uint64_t> last_seen_;
};

}  // namespace ticktape
