// One expectation that is made of expressions.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/expect/covered_ticks.hpp"
#include "verify/expect/violation.hpp"
#include "verify/expression/row_compiler.hpp"

namespace ticktape {

/// How near a run has come to breaking something.
struct Closeness {
    std::string text;  ///< Of that.
    double margin = std::numeric_limits<double>::infinity();
    std::uint64_t tick = 0;
};

class Rule {
public:
    /// `expectation` must be valid, and outlive the rule. Throws Error.
    Rule(const Expectation& expectation, RowCompiler& compiler, bool keeps_closeness);

    [[nodiscard]] bool needs_every_tick() const;

    /// As a `Watcher`'s, unless it needs them all.
    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const;
    [[nodiscard]] bool needs_start() const { return ticks_.first == 0; }

    /// `last_tick` is that of the run, if it has ended.
    void see(const RowBlock& block, std::optional<std::uint64_t> last_tick);
    void finish(std::uint64_t tick);

    /// The first.
    [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

    /// For each of the conditions that `and` joins; or for the deadline.
    [[nodiscard]] const std::vector<Closeness>& closeness() const { return closeness_; }

private:
    /// Something that has happened, and is yet to be answered.
    struct Wait {
        std::uint64_t since = 0;  ///< A tick.
        double due = 0;           ///< In the deadline's unit.
        std::uint64_t seen = 0;   ///< The last tick that had its entity.
    };

    void add_margins(const Phrase& phrase, RowCompiler& compiler);
    bool is_about(const RowBlock& block, std::size_t row);
    [[nodiscard]] std::string why_untested() const;
    [[nodiscard]] bool holds_throughout(const RowBlock& block) const;
    void judge(const RowBlock& block, std::size_t row);
    void follow(const RowBlock& block, std::size_t row, bool may_start);
    void note_margin(std::size_t index, double margin, std::uint64_t tick);
    [[nodiscard]] std::string wish_after(std::uint64_t tick) const;
    Violation& record(ViolationKind kind, std::uint64_t tick, std::string wanted);
    void record_row(const RowBlock& block, std::size_t row, std::string wanted,
                    std::span<const ShownPart> parts);

    // The constructor compiles them in this order.
    const Expectation& expectation_;
    Slot holds_;  ///< `always` or `eventually`.
    std::vector<ShownPart> parts_;
    std::optional<Slot> starts_;  ///< `after`.
    std::vector<ShownPart> parts_of_start_;
    Footprint footprint_;
    CoveredTicks ticks_;
    std::optional<Slot> seconds_;
    std::vector<Slot> margins_;

    std::map<std::string, Wait, std::less<>> waits_;  ///< By entity.
    std::vector<std::string_view> entities_;          ///< Ids or globs; with none, it is about all.
    std::vector<std::string_view> unseen_entities_;
    double now_ = 0;                                                 ///< In the deadline's unit.
    double earliest_due_ = std::numeric_limits<double>::infinity();  ///< Of all waits so far.
    bool was_tested_ = false;
    std::optional<Violation> violation_;
    std::vector<Closeness> closeness_;
};

}  // namespace ticktape
