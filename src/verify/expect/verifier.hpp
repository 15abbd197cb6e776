// Holding a run to its expectations.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "table/column_source.hpp"
#include "verify/expect/demand.hpp"
#include "verify/expect/violation.hpp"

namespace ticktape {

/// Sees every tick that an expectation covers, whether or not the trace has a row for it. A tick
/// costs in proportion to the columns that are judged in it.
class Verifier final : public Watcher {
public:
    /// `source` must outlive the verifier. Throws Error if an expectation makes no sense for its
    /// columns.
    Verifier(std::span<const Expectation> expectations, ColumnSource& source);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// Ticks that never came break their expectations, and so does having had nothing to judge.
    void finish(std::uint64_t tick) override;

    [[nodiscard]] bool needs_start() const override;

    /// In the order in which they happened.
    [[nodiscard]] const std::vector<Violation>& violations() const { return violations_; }

private:
    struct Rule {
        Expectation expectation;  ///< In terms of columns.
        bool broken = false;
    };

    /// One name or glob of a rule's list.
    struct Pattern {
        Rule& rule;
        std::string_view text;
        std::string_view entity;  ///< One id or glob of its list of those; empty for all.
        bool was_tested = false;  ///< Known at the end.
    };

    struct Check {
        Pattern& pattern;
        Demand demand;
    };

    void add_rule(const Expectation& expectation);
    void add_pattern(const Pattern& wanted, std::vector<Column> columns);
    void add_check(Pattern& pattern, Column column);
    void take_new_columns();
    void judge(std::span<Check* const> checks, std::uint64_t tick);
    void record(Rule& rule, ViolationKind kind, std::string_view column, std::uint64_t tick,
                Shortfall shortfall, std::string_view entity = {});

    ColumnSource& source_;
    std::deque<Rule> rules_;
    std::deque<Pattern> patterns_;
    std::deque<Check> checks_;
    std::multimap<std::uint64_t, Check*> waiting_;  ///< By their first ticks, which have not come.
    std::vector<Check*> active_;
    std::vector<Check*> due_;  ///< Kept for its memory.
    std::vector<Violation> violations_;
};

}  // namespace ticktape
