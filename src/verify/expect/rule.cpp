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

const Expression& wish_of(const Expectation& expectation) {
    return expectation.always ? *expectation.always : *expectation.eventually;
}

std::optional<Slot> compile_start(const Expectation& expectation, RowCompiler& compiler) {
    if (!expectation.after) {
        return std::nullopt;
    }
    return compiler.condition(whole_of(*expectation.after));
}

}  // namespace

Rule::Rule(const Expectation& expectation, RowCompiler& compiler, bool keeps_closeness)
    : expectation_(expectation),
      holds_(compiler.condition(whole_of(wish_of(expectation)))),
      parts_(compiler.take_parts()),
      starts_(compile_start(expectation, compiler)),
      parts_of_start_(compiler.take_parts()),
      footprint_(compiler.take_footprint()),
      ticks_(expectation, footprint_.settled) {
    if (!footprint_.reads_anything) {
        throw Error("the rule reads nothing of the run", "name a column in it");
    }
    if (!expectation.entities.empty() && footprint_.entity_columns.empty()) {
        throw Error("the rule names an entity, but reads no column of entities", "leave it out");
    }
    if (!expectation.entities.empty()) {
        unseen_entities_ = entities_ = split(expectation.entities, ',');
    }
    if (starts_ && expectation.deadline->is_in_seconds) {
        seconds_ = compiler.seconds();
    }
    if (keeps_closeness && starts_) {
        closeness_.push_back({"the deadline of " + expectation.eventually->text()});
    } else if (keeps_closeness) {
        add_margins(whole_of(*expectation.always), compiler);
        compiler.take_parts();
        compiler.take_footprint();
    }
}

/// Each has its own unit, so the least of them would say little.
void Rule::add_margins(const Phrase& phrase, RowCompiler& compiler) {
    if (phrase.term.calls("and")) {
        add_margins(phrase.argument(0), compiler);
        add_margins(phrase.argument(1), compiler);
        return;
    }
    margins_.push_back(compiler.margin(phrase));
    closeness_.push_back({phrase.text()});
}

bool Rule::needs_every_tick() const {
    const bool covers_all = ticks_.first == 0 && !ticks_.last && ticks_.every == 1;
    return footprint_.needs_every_tick || starts_ || covers_all;
}

std::uint64_t Rule::next_tick(std::uint64_t tick) const {
    return violation_ ? forever : ticks_.after(tick);
}

void Rule::see(const RowBlock& block, std::optional<std::uint64_t> last_tick) {
    if (violation_ || holds_throughout(block)) {
        return;
    }
    for (std::size_t row = 0; row < block.rows() && !violation_; ++row) {
        if (block.is_one_tick() && !is_about(block, row)) {
            continue;
        }
        const std::uint64_t tick = block.tick(row);
        const bool is_covered = ticks_.first == forever ? tick == last_tick : ticks_.has(tick);
        if (starts_) {
            follow(block, row, is_covered);
        } else if (is_covered) {
            judge(block, row);
        }
    }
    const std::uint64_t tick = block.tick(block.rows() - 1);
    for (const auto& [entity, wait] : waits_) {
        if (wait.seen < tick && !violation_) {
            Violation& gone = record(ViolationKind::wrong_value, tick, wish_after(wait.since));
            gone.actual = "the entity is gone";
            gone.entity = entity;
        }
    }
}

/// The usual case, in which there is nothing to note.
bool Rule::holds_throughout(const RowBlock& block) const {
    const double* const holds = block[holds_];
    return was_tested_ && !starts_ && margins_.empty() && unseen_entities_.empty() &&
           std::all_of(holds, holds + block.rows(), [](double truth) { return truth == 1; });
}

bool Rule::is_about(const RowBlock& block, std::size_t row) {
    const auto has_entity = [&](std::string_view glob) {
        return !block.entity(row).empty() && matches_glob(glob, block.entity(row));
    };
    if (!footprint_.covers(block, row)) {
        return false;
    }
    std::erase_if(unseen_entities_, has_entity);
    return entities_.empty() || std::ranges::any_of(entities_, has_entity);
}

void Rule::judge(const RowBlock& block, std::size_t row) {
    was_tested_ = true;
    for (std::size_t index = 0; index < margins_.size(); ++index) {
        note_margin(index, block[margins_[index]][row], block.tick(row));
    }
    if (block[holds_][row] != 1) {
        record_row(block, row, expectation_.always->text(), parts_);
    }
}

/// Only the earliest wait of an entity matters, since one answer ends them all.
void Rule::follow(const RowBlock& block, std::size_t row, bool may_start) {
    const double starts = may_start ? block[*starts_][row] : 0;
    if (starts == 0 && waits_.empty()) {
        return;
    }
    if (std::isnan(starts)) {
        record_row(block, row, expectation_.after->text() + " to be true or false",
                   parts_of_start_);
        return;
    }
    const std::uint64_t tick = block.tick(row);
    const double now = now_ = seconds_ ? block[*seconds_][row] : static_cast<double>(tick);
    const std::string_view entity = footprint_.entity_columns.empty() ? "" : block.entity(row);
    if (starts == 1) {
        earliest_due_ = std::min(earliest_due_, now + expectation_.deadline->amount);
        waits_.try_emplace(std::string(entity), Wait{tick, now + expectation_.deadline->amount});
    }
    const auto wait = waits_.find(entity);
    if (wait == waits_.end()) {
        return;
    }
    wait->second.seen = tick;
    const double left = wait->second.due - now;
    const double holds = block[holds_][row];
    if (!closeness_.empty()) {
        note_margin(0, left, tick);
    }
    if (holds == 1 && left > -deadline_slack) {
        was_tested_ = true;
        waits_.erase(wait);
    } else if (std::isnan(holds) || left < deadline_slack) {
        record_row(block, row, wish_after(wait->second.since), parts_);
        violation_->actual += holds == 1 ? " only now" : "";
    }
}

void Rule::note_margin(std::size_t index, double margin, std::uint64_t tick) {
    if (Closeness& closeness = closeness_[index]; margin < closeness.margin) {
        closeness.margin = margin;
        closeness.tick = tick;
    }
}

void Rule::finish(std::uint64_t tick) {
    const std::uint64_t needed = ticks_.first == forever ? 0 : ticks_.last.value_or(ticks_.first);
    if (violation_) {
        return;
    }
    if (needed > tick) {
        record(ViolationKind::unreached, tick, fmt::format("the run to reach tick {}", needed));
        return;
    }
    if (std::string reason = why_untested(); !reason.empty()) {
        record(ViolationKind::untested, tick, "a tick to judge").actual = std::move(reason);
    }
}

/// Empty if it was tested.
std::string Rule::why_untested() const {
    if (!unseen_entities_.empty()) {
        return fmt::format("no entity {} had its columns", printable(unseen_entities_.front()));
    }
    // With every deadline past the end, nothing could have broken it.
    if (!waits_.empty() && (!was_tested_ || earliest_due_ > now_ + deadline_slack)) {
        return "the run ended before its deadline";
    }
    if (was_tested_) {
        return "";
    }
    return starts_ ? expectation_.after->text() + " never held" : "no row had its columns";
}

std::string Rule::wish_after(std::uint64_t tick) const {
    return fmt::format("{} within {} of {} in tick {}", expectation_.eventually->text(),
                       expectation_.deadline->text, expectation_.after->text(), tick);
}

Violation& Rule::record(ViolationKind kind, std::uint64_t tick, std::string wanted) {
    return violation_.emplace(Violation{.kind = kind,
                                        .where = expectation_.where,
                                        .expectation = expectation_.name,
                                        .column = wish_of(expectation_).text(),
                                        .tick = tick,
                                        .wanted = std::move(wanted),
                                        .actual = "",
                                        .is_of_rule = true});
}

void Rule::record_row(const RowBlock& block, std::size_t row, std::string wanted,
                      std::span<const ShownPart> parts) {
    Violation& violation = record(ViolationKind::wrong_value, block.tick(row), std::move(wanted));
    if (!footprint_.entity_columns.empty()) {
        violation.entity = block.entity(row);
    }
    // The last is the whole, which is known to be false.
    violation.parts =
        values_of_parts(parts.first(std::max<std::size_t>(parts.size() - 1, 1)), block, row);
    std::vector<std::string> values;
    values.reserve(violation.parts.size());
    for (const auto& [text, value] : violation.parts) {
        values.push_back(fmt::format("{} is {}", text, value));
    }
    violation.actual = fmt::format("{}", fmt::join(values, "; "));
}

}  // namespace ticktape
