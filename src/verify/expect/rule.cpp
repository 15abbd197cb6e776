#include "verify/expect/rule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// Seconds. Lengths of ticks are rounded, and sixty of 1/60 must still make one second.
constexpr double deadline_slack = 1e-6;

/// A condition that explains itself by the value of each of its parts.
Condition compile_condition(const Expression& expression, RowCompiler& compiler) {
    const Slot truth = compiler.condition(whole_of(expression));
    std::vector<ShownPart> parts = compiler.take_parts();
    // The last part is the whole, which is known not to be true.
    if (parts.size() > 1) {
        parts.pop_back();
    }
    return {truth, [&expression, &block = compiler.block(), parts = std::move(parts)](
                       std::size_t row, Violation& violation) {
                violation.wanted = expression.text();
                violation.parts = values_of_parts(parts, block, row);
                for (const auto& [text, value] : violation.parts) {
                    const std::string_view separator = violation.actual.empty() ? "" : "; ";
                    violation.actual += fmt::format("{}{} is {}", separator, text, value);
                }
            }};
}

/// Each condition that `and` joins has its own unit, so the least of their margins would say
/// little.
void add_margins(const Phrase& phrase, RowCompiler& compiler, CompiledRule& rule) {
    if (phrase.term.calls("and")) {
        add_margins(phrase.argument(0), compiler, rule);
        add_margins(phrase.argument(1), compiler, rule);
        return;
    }
    rule.margins.emplace_back(phrase.text(), compiler.margin(phrase));
}

}  // namespace

CompiledRule compile_rule(const Expectation& expectation, RowCompiler& compiler,
                          bool keeps_closeness) {
    compiler.take_parts();
    compiler.take_footprint();
    const Expression& wanted = expectation.always ? *expectation.always : *expectation.eventually;
    if (!expectation.is_goal) {
        compiler.trust_words_in(whole_of(wanted));
    }
    CompiledRule rule{.text = wanted.text(),
                      .holds = compile_condition(wanted, compiler),
                      .waits_for_value = !expectation.has_start()};
    if (expectation.after) {
        rule.after = compile_condition(*expectation.after, compiler);
    }
    if (expectation.deadline && expectation.deadline->is_in_seconds) {
        rule.seconds = compiler.seconds();
    }
    if (expectation.is_goal) {
        const Slot margin = compiler.margin(whole_of(wanted));
        rule.margins.emplace_back(rule.text,
                                  compiler.block().calculation().apply(Operation::negate, margin));
    } else if (keeps_closeness && rule.after) {
        rule.margins.emplace_back("the deadline of " + rule.text, rule.holds.truth);
    } else if (keeps_closeness) {
        add_margins(whole_of(wanted), compiler, rule);
    }
    rule.footprint = compiler.take_footprint();
    if (!rule.footprint.reads_anything) {
        throw Error("the rule reads nothing of the run", "name a column in it");
    }
    if (!expectation.entities.empty()) {
        rule.entities = split(expectation.entities, ',');
    }
    return rule;
}

CoveredTicks CoveredTicks::of(const Expectation& expectation, std::uint64_t settled) {
    if (expectation.at_last_tick) {
        return {.first = forever};
    }
    if (expectation.tick) {
        return {*expectation.tick, *expectation.tick};
    }
    return {expectation.from.value_or(expectation.to ? 0 : settled),
            expectation.to.value_or(forever), expectation.every};
}

std::uint64_t CoveredTicks::after(std::uint64_t tick) const {
    std::uint64_t next = first;
    if (tick >= first) {
        next = every == 1 ? tick + 1 : tick + every - (tick - first) % every;
    }
    return next <= last ? next : forever;
}

Rule::Rule(const Expectation& expectation, CompiledRule compiled,
           std::optional<Violation>& violation)
    : expectation_(expectation),
      rule_(std::move(compiled)),
      ticks_(CoveredTicks::of(expectation, rule_.footprint.settled)),
      violation_(violation),
      unseen_entities_(rule_.entities),
      has_begun_(!rule_.waits_for_value) {
    if (!expectation.phases.empty()) {
        unseen_phases_ = phases_ = split(expectation.phases, ',');
    }
    if ((!rule_.entities.empty() || !phases_.empty()) && rule_.footprint.entity_columns.empty()) {
        throw Error(fmt::format("the expectation names {}, but {} is of the whole tick",
                                phases_.empty() ? "an entity" : "a phase", quote(rule_.text)),
                    phases_.empty()
                        ? "leave out 'entity', or name a column that entities have"
                        : "leave out 'phase', or name the column of the phases with --phase");
    }
    for (const auto& [text, slot] : rule_.margins) {
        closeness_.push_back({text});
    }
}

void Rule::see(const RowBlock& block, std::optional<std::uint64_t> last_tick) {
    if (is_broken_by(block.tick(0)) || holds_throughout(block)) {
        return;
    }
    const auto covers = [&](std::uint64_t tick) {
        return ticks_.is_only_the_last() ? tick == last_tick : ticks_.has(tick);
    };
    bool has_row = false;
    for (std::size_t row = 0; row < block.rows() && !is_broken_by(block.tick(row)); ++row) {
        const bool is_covered = covers(block.tick(row));
        if ((!is_covered && !rule_.after) || (block.is_one_tick() && !is_about(block, row))) {
            continue;
        }
        has_row = true;
        if (rule_.after) {
            follow(block, row, is_covered);
        } else {
            judge(block, row);
        }
    }

    const std::uint64_t tick = block.tick(block.rows() - 1);
    // A glob cannot know which columns an entity has until it has shown them.
    const bool is_owed = rule_.needs_entity && (was_tested_ || !rule_.skips_absent_cells);
    if (is_owed && !has_row && covers(tick) && !is_broken_by(tick)) {
        Violation& missing = record(ViolationKind::wrong_value, tick);
        missing.entity = rule_.entities.front();
        rule_.holds.explain(BlockShape::no_row, missing);
    }
    for (const auto& [entity, wait] : waits_) {
        if (wait.seen < tick && !violation_) {
            Violation& gone = record(ViolationKind::wrong_value, tick);
            gone.wanted = wanted_after(wait.since);
            gone.actual = "the entity is gone";
            gone.entity = entity;
        }
    }
}

/// The usual case, in which there is nothing to note.
bool Rule::holds_throughout(const RowBlock& block) const {
    const double* const holds = block[rule_.holds.truth];
    return was_tested_ && !rule_.after && rule_.margins.empty() && rule_.entities.empty() &&
           unseen_phases_.empty() &&
           std::all_of(holds, holds + block.rows(), [](double truth) { return truth == 1; });
}

bool Rule::is_about(const RowBlock& block, std::size_t row) {
    const auto has_entity = [&](std::string_view glob) {
        return !block.entity(row).empty() && matches_glob(glob, block.entity(row));
    };
    const auto has_phase = [&](std::string_view glob) {
        return !block.phase(row).empty() && matches_glob(glob, block.phase(row));
    };
    if (!phases_.empty() && std::ranges::none_of(phases_, has_phase)) {
        return false;
    }
    // An entity that is named in full owes its columns from the expectation's own start on.
    const bool owes_cells = !rule_.waits_for_value && !rule_.skips_absent_cells &&
                            std::ranges::count(rule_.entities, block.entity(row)) > 0;
    if (!rule_.footprint.covers(block, row) && !owes_cells) {
        return false;
    }
    std::erase_if(unseen_entities_, has_entity);
    std::erase_if(unseen_phases_, has_phase);
    return rule_.entities.empty() || std::ranges::any_of(rule_.entities, has_entity);
}

/// From the first value of any of its columns on, an empty cell breaks a rule as NaN does.
bool Rule::has_begun(const RowBlock& block, std::size_t row) {
    has_begun_ = has_begun_ || rule_.footprint.has_value(block, row);
    return has_begun_;
}

void Rule::judge(const RowBlock& block, std::size_t row) {
    if (!has_begun(block, row) ||
        (rule_.skips_absent_cells && rule_.footprint.is_absent(block, row))) {
        return;
    }
    was_tested_ = was_tested_ || !rule_.could_break || block[*rule_.could_break][row] == 1;
    for (std::size_t index = 0; index < rule_.margins.size(); ++index) {
        note_margin(index, block[rule_.margins[index].second][row], block.tick(row));
    }
    if ((block[rule_.holds.truth][row] == 1) == expectation_.is_goal) {
        record_row(rule_.holds, block, row);
    }
}

/// Only the earliest wait of an entity matters, since one answer ends them all.
void Rule::follow(const RowBlock& block, std::size_t row, bool may_start) {
    const double starts = may_start ? block[rule_.after->truth][row] : 0;
    const bool is_too_early = !has_begun(block, row) && std::isnan(starts);
    if ((starts == 0 || is_too_early) && waits_.empty()) {
        return;
    }
    if (std::isnan(starts)) {
        record_row(*rule_.after, block, row).wanted += " to be true or false";
        return;
    }
    const std::uint64_t tick = block.tick(row);
    now_ = rule_.seconds ? block[*rule_.seconds][row] : static_cast<double>(tick);
    const std::string_view entity = rule_.footprint.entity_columns.empty() ? "" : block.entity(row);
    if (starts == 1) {
        const double due = now_ + expectation_.deadline->amount;
        earliest_due_ = std::min(earliest_due_, due);
        waits_.try_emplace(std::string(entity), Wait{tick, due});
    }
    const auto wait = waits_.find(entity);
    if (wait == waits_.end()) {
        return;
    }
    wait->second.seen = tick;
    const double left = wait->second.due - now_;
    const double holds = block[rule_.holds.truth][row];
    if (!closeness_.empty()) {
        note_margin(0, left, tick);
    }
    if (holds == 1 && left > -deadline_slack) {
        was_tested_ = true;
        waits_.erase(wait);
    } else if (std::isnan(holds) || left < deadline_slack) {
        Violation& late = record_row(rule_.holds, block, row);
        late.wanted = wanted_after(wait->second.since);
        late.actual += holds == 1 ? " only now" : "";
    }
}

void Rule::note_margin(std::size_t index, double margin, std::uint64_t tick) {
    if (Closeness& closeness = closeness_[index]; margin < closeness.margin) {
        closeness.margin = margin;
        closeness.tick = tick;
    }
}

void Rule::require_reached(std::uint64_t tick) {
    std::uint64_t needed = ticks_.last;
    if (ticks_.is_only_the_last()) {
        needed = rule_.footprint.settled == forever ? 0 : rule_.footprint.settled;
    } else if (needed == forever) {
        // It takes two ticks to see a change.
        needed = ticks_.first + (expectation_.max_change ? ticks_.every : 0);
    }
    if (needed > tick && !violation_) {
        record(ViolationKind::unreached, tick).wanted =
            fmt::format("the run to reach tick {}", needed);
    }
}

std::string Rule::why_untested() const {
    if (!unseen_entities_.empty()) {
        return fmt::format("no entity {} had its columns", printable(unseen_entities_.front()));
    }
    if (!unseen_phases_.empty()) {
        return fmt::format("no phase {} had its columns", printable(unseen_phases_.front()));
    }
    // With every deadline past the end, nothing could have broken the rule.
    if (!waits_.empty() && (!was_tested_ || earliest_due_ > now_ + deadline_slack)) {
        return "the run ended before its deadline";
    }
    if (was_tested_) {
        return "";
    }
    return rule_.after ? expectation_.after->text() + " never held" : "no row had its columns";
}

std::string Rule::wanted_after(std::uint64_t tick) const {
    return fmt::format("{} within {} of {} in tick {}", rule_.text, expectation_.deadline->text,
                       expectation_.after->text(), tick);
}

Violation& Rule::record(ViolationKind kind, std::uint64_t tick) {
    return violation_.emplace(violation_of(expectation_, kind, rule_.text, tick));
}

Violation& Rule::record_row(const Condition& condition, const RowBlock& block, std::size_t row) {
    if (block.at(condition.truth, row).is_unknown()) {
        throw unknown_result(expectation_.where,
                             fmt::format("in tick {}, {}", block.tick(row), quote(rule_.text)));
    }
    Violation& violation = record(ViolationKind::wrong_value, block.tick(row));
    if (!rule_.footprint.entity_columns.empty()) {
        violation.entity = block.entity(row);
        violation.phase = block.phase(row);
    }
    condition.explain(row, violation);
    return violation;
}

}  // namespace ticktape
