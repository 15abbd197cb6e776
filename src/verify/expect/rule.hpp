// The one judge of whether a run meets an expectation, be that written as a rule or of columns.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/watcher.hpp"
#include "verify/expect/expectation.hpp"
#include "verify/expression/row_compiler.hpp"

namespace ticktape {

/// The ticks in which an expectation is judged.
struct CoveredTicks {
    /// Without ticks of its own, an expectation waits for what it reads to have `settled`.
    static CoveredTicks of(const Expectation& expectation, std::uint64_t settled);

    [[nodiscard]] bool has(std::uint64_t tick) const {
        return tick >= first && tick <= last && (every == 1 || (tick - first) % every == 0);
    }

    /// The first covered tick after `tick`, or `forever`.
    [[nodiscard]] std::uint64_t after(std::uint64_t tick) const;

    [[nodiscard]] bool is_only_the_last() const { return first == forever; }

    auto operator<=>(const CoveredTicks&) const = default;

    std::uint64_t first = 0;  ///< `forever` for the last tick of the run, whichever that is.
    std::uint64_t last = forever;
    std::uint64_t every = 1;
};

/// How near a run has come to breaking a comparison, a deadline or a measure's bounds.
struct Closeness {
    std::string text;  ///< Names the comparison, the deadline or the bounds.
    double margin = std::numeric_limits<double>::infinity();  ///< Negative if it was broken.
    std::uint64_t tick = 0;                                   ///< Where the margin was least.
};

/// Something that is true or false in each row of a block.
struct Condition {
    Slot truth = 0;

    /// Fills in what was wanted and what was found, for a row in which `truth` is not 1. The row is
    /// `BlockShape::no_row` for an entity that is missing.
    std::function<void(std::size_t row, Violation& violation)> explain{};
};

/// What a rule asks of the slots of a block.
struct CompiledRule {
    std::string text;                  ///< The rule as it is written, or the column's name.
    Condition holds{};                 ///< From `always`, `eventually`, or the values of a column.
    std::optional<Condition> after{};  ///< With this, `holds` has until the deadline.
    std::optional<Slot> seconds{};     ///< The run's time, for a deadline in seconds.
    Footprint footprint{};
    std::vector<std::string_view> entities{};  ///< Ids or globs. With none, the rule is about all.

    /// What to keep the `Closeness` of: for each, its text and the slot of its margin. A
    /// deadline's margin is the time that is left, and its slot is not read.
    std::vector<std::pair<std::string, Slot>> margins{};

    std::optional<Slot> could_break{};  ///< 1 in the rows that put it to the test. Default: all.
    bool waits_for_value = true;        ///< Whether it starts at its columns' first value.
    bool skips_absent_cells = false;    ///< Whether it covers only the cells that are there.
    bool needs_entity = false;          ///< Whether a tick without one of `entities` breaks it.
};

/// Compiles an expectation that has `always` or `after`. It must be valid, and outlive the result.
/// Throws Error.
CompiledRule compile_rule(const Expectation& expectation, RowCompiler& compiler,
                          bool keeps_closeness);

class Rule {
public:
    /// `expectation` and `violation` must outlive the rule. All rules of one expectation share
    /// `violation`, which keeps the earliest that any of them finds. Throws Error.
    Rule(const Expectation& expectation, CompiledRule compiled,
         std::optional<Violation>& violation);

    [[nodiscard]] const std::string& text() const { return rule_.text; }
    [[nodiscard]] const CoveredTicks& ticks() const { return ticks_; }

    /// Whether it also has to see the ticks that it does not cover.
    [[nodiscard]] bool looks_beyond_its_ticks() const {
        return rule_.footprint.needs_every_tick || rule_.after;
    }

    /// Judges the rows of a computed block. `last_tick` is that of the run, if it has ended. Throws
    /// Error where rounded integers leave the verdict open.
    void see(const RowBlock& block, std::optional<std::uint64_t> last_tick);

    /// Breaks the expectation if the run has ended at `tick` before the rule was through.
    void require_reached(std::uint64_t tick);

    /// Why nothing so far could have broken the rule. Empty if something could.
    [[nodiscard]] std::string why_untested() const;

    /// Whether the rule has to be put to the test, even if others of its glob are.
    [[nodiscard]] bool needs_test() const { return !rule_.skips_absent_cells; }

    [[nodiscard]] bool is_broken() const { return violation_.has_value(); }

    /// For each of the conditions that `and` joins, or for the deadline.
    [[nodiscard]] const std::vector<Closeness>& closeness() const { return closeness_; }

private:
    /// `after` has held, and `eventually` has not yet.
    struct Wait {
        std::uint64_t since = 0;  ///< The tick in which `after` held.
        double due = 0;           ///< In the deadline's unit.
        std::uint64_t seen = 0;   ///< The last tick that had the entity.
    };

    [[nodiscard]] bool is_broken_by(std::uint64_t tick) const {
        return violation_ && violation_->tick <= tick;
    }
    [[nodiscard]] bool holds_throughout(const RowBlock& block) const;
    bool is_about(const RowBlock& block, std::size_t row);
    bool has_begun(const RowBlock& block, std::size_t row);
    void judge(const RowBlock& block, std::size_t row);
    void follow(const RowBlock& block, std::size_t row, bool may_start);
    void note_margin(std::size_t index, double margin, std::uint64_t tick);
    [[nodiscard]] std::string wanted_after(std::uint64_t tick) const;
    Violation& record(ViolationKind kind, std::uint64_t tick);
    Violation& record_row(const Condition& condition, const RowBlock& block, std::size_t row);

    const Expectation& expectation_;
    CompiledRule rule_;
    CoveredTicks ticks_;
    std::optional<Violation>& violation_;

    std::vector<std::string_view> unseen_entities_;
    std::vector<std::string_view> phases_;
    std::vector<std::string_view> unseen_phases_;
    std::map<std::string, Wait, std::less<>> waits_;                 ///< By entity.
    double now_ = 0;                                                 ///< In the deadline's unit.
    double earliest_due_ = std::numeric_limits<double>::infinity();  ///< Among all waits so far.
    bool has_begun_;
    bool was_tested_ = false;
    std::vector<Closeness> closeness_;
};

}  // namespace ticktape
