// Checking a run against its expectations, and taking its measures.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "table/column_source.hpp"
#include "verify/expect/column_rule.hpp"
#include "verify/expression/measures.hpp"

namespace ticktape {

class RuleBook;

struct VerifierOptions {
    bool measures = false;   ///< Whether to work out the measures that nothing expects.
    bool closeness = false;  ///< Whether to keep the closeness of rules and of expected measures.

    /// A log has only the columns that its run came to print. With this, an expectation of another
    /// column is untested and no Error, since other input may test it.
    bool spares_missing_columns = false;
};

/// Sees every tick that an expectation covers, whether or not the trace has a row for it. An
/// expectation of columns reads them in no other tick. `see`, `finish` and `violations` throw Error
/// where rounded integers leave a verdict open.
class Verifier final : public Watcher {
public:
    /// `expectations`, `definitions` and `source` must outlive the verifier. Throws Error if an
    /// expectation makes no sense for its columns.
    Verifier(std::span<const Expectation> expectations, const Definitions& definitions,
             ColumnSource& source, VerifierOptions wanted = {});
    ~Verifier() override;

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// Ticks that never came break their expectations, and so does having had nothing to judge.
    void finish(std::uint64_t tick) override;

    [[nodiscard]] bool needs_start() const override { return needs_start_; }

    /// A violation may be known some ticks late.
    [[nodiscard]] bool has_violation() const { return has_violation_; }

    // Call the rest only once the run goes no further.

    /// The first violation of each expectation, in the order of their ticks.
    [[nodiscard]] std::vector<Violation> violations();
    [[nodiscard]] std::vector<Measure> measures() const;
    [[nodiscard]] std::vector<Closeness> closeness() const;

    /// Raises a doubt for each word that an expression names, and that its column has never had.
    void doubt_unseen_words(const Warn& warn) const;

private:
    /// The rules of one `ColumnPattern`, or a written rule. At least one has to be put to the test.
    struct RuleGroup {
        ColumnPattern pattern;
        std::optional<Violation>& violation;  ///< Shared by all groups of the expectation.
        std::vector<const Rule*> rules{};
    };

    void add_written_rule(const Expectation& expectation, std::optional<Violation>& violation);
    void add_column_rules(const Expectation& expectation, std::optional<Violation>& violation);
    void add_measure_rule(RuleGroup& group, const Definition& measure);
    void add_column_rule(RuleGroup& group, const Column& column);
    void add_rule(RuleGroup& group, RuleBook& book, CompiledRule rule);
    RuleBook& shared_book();
    RuleBook& book_for(const CoveredTicks& ticks, std::size_t ticks_in_block);
    RuleBook& new_book(std::size_t ticks_in_block);
    void schedule_new_books();
    void see_columns(std::uint64_t tick);
    static void require_tested(const RuleGroup& group, std::uint64_t tick);

    ColumnSource& source_;
    const Definitions& definitions_;
    VerifierOptions wanted_;
    std::deque<Expectation> of_columns_;               ///< With invariants put as columns.
    std::deque<std::optional<Violation>> violations_;  ///< One for each expectation.
    std::deque<RuleGroup> groups_;

    std::unique_ptr<RuleBook> shared_book_;         ///< For most written rules, and the measures.
    std::vector<std::unique_ptr<RuleBook>> books_;  ///< For rules that have ticks of their own.
    std::size_t scheduled_books_ = 0;               ///< How many of `books_` take no more rules.
    std::map<std::pair<CoveredTicks, std::size_t>, RuleBook*> open_books_;
    std::multimap<std::uint64_t, RuleBook*> waiting_;  ///< By their first ticks, which are to come.
    std::vector<RuleBook*> active_;

    bool needs_start_ = false;
    bool has_violation_ = false;
};

}  // namespace ticktape
