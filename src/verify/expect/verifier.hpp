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
#include "verify/expect/rule_book.hpp"

namespace ticktape {

struct VerifierOptions {
    bool measures = false;   ///< Whether to work out those that nothing expects.
    bool closeness = false;  ///< Whether to keep that of rules, and of expected measures.

    /// A log has only the columns that its run came to print. With this, what names another is
    /// untested and no Error, since it may be tested by other input.
    bool spares_missing_columns = false;
};

/// Sees every tick that an expectation covers, whether or not the trace has a row for it. A tick
/// costs in proportion to the columns that are judged in it.
class Verifier final : public Watcher {
public:
    /// The first three must outlive the verifier. Throws Error if an expectation makes no sense for
    /// its columns.
    Verifier(std::span<const Expectation> expectations, const Definitions& definitions,
             ColumnSource& source, VerifierOptions wanted = {});

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    [[nodiscard]] bool needs_every_tick() const override {
        return book_ && book_->needs_every_tick();
    }
    void see(std::uint64_t tick) override;

    /// Ticks that never came break their expectations, and so does having had nothing to judge.
    void finish(std::uint64_t tick) override;

    [[nodiscard]] bool needs_start() const override;

    /// It may be some ticks late.
    [[nodiscard]] bool has_violation() const {
        return !violations_.empty() || (book_ && book_->is_broken());
    }

    // Call these only once the run goes no further.

    /// In the order in which they happened.
    [[nodiscard]] std::vector<Violation> violations();
    [[nodiscard]] std::vector<Measure> measures() const;
    [[nodiscard]] std::vector<Closeness> closeness() const;

private:
    /// An expectation of columns.
    struct Wish {
        Expectation expectation;  ///< Without invariants.
        bool broken = false;
    };

    /// One name or glob of a wish's list.
    struct Pattern {
        Wish& wish;
        std::string_view text;
        std::string_view entity;  ///< One id or glob of its list of those; empty for all.
        bool was_tested = false;  ///< Known at the end.
    };

    struct Check {
        Pattern& pattern;
        Demand demand;
    };

    void add(const Expectation& expectation);
    RuleBook& book();
    void add_wish(const Expectation& expectation);
    std::vector<Column> columns_for(const Expectation& expectation, std::string_view pattern);
    void add_pattern(const Pattern& wanted, std::vector<Column> columns);
    void add_check(Pattern& pattern, Column column);
    void see_columns(std::uint64_t tick);
    void take_new_columns();
    void judge(std::span<Check* const> checks, std::uint64_t tick);
    void record(Wish& wish, ViolationKind kind, std::string_view column, std::uint64_t tick,
                Shortfall shortfall, std::string_view entity = {});

    ColumnSource& source_;
    const Definitions& definitions_;
    VerifierOptions wanted_;
    std::optional<RuleBook> book_;
    std::deque<Wish> wishes_;
    std::deque<Pattern> patterns_;
    std::deque<Check> checks_;
    std::multimap<std::uint64_t, Check*> waiting_;  ///< By their first ticks, which have not come.
    std::vector<Check*> active_;
    std::vector<Check*> due_;  ///< Kept for its memory.
    std::vector<Violation> violations_;
    std::vector<Violation> spared_;
};

}  // namespace ticktape
