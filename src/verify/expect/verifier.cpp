#include "verify/expect/verifier.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// A vector in one cell of a file has a column, and a hidden one for each part. Its name means the
/// parts where numbers are wanted, and otherwise its text.
void choose_whole_or_parts(std::vector<Column>& columns, std::string_view name,
                           const Expectation& expectation) {
    const auto is_part = [](const Column& column) { return column.hidden && column.read_verbatim; };
    const Column* const whole = find_named(columns, name);
    if (whole != nullptr && !is_part(*whole) && std::ranges::any_of(columns, is_part)) {
        std::erase_if(columns, [&](const Column& column) {
            return expectation.needs_number() ? equal_ignoring_case(column.name, name)
                                              : is_part(column);
        });
    }
}

}  // namespace

Verifier::Verifier(std::span<const Expectation> expectations, ColumnSource& source)
    : source_(source) {
    for (const Expectation& expectation : expectations) {
        validate(expectation);
        blame(expectation.where, [&] { add_rule(expectation); });
    }
}

std::uint64_t Verifier::next_tick(std::uint64_t tick) const {
    std::uint64_t next = waiting_.empty() ? forever : std::max(waiting_.begin()->first, tick + 1);
    for (auto check = active_.begin(); check != active_.end() && next > tick + 1; ++check) {
        next = std::min(next, (*check)->demand.next_tick(tick));
    }
    return next;
}

void Verifier::see(std::uint64_t tick) {
    if (rules_.empty()) {
        return;
    }
    take_new_columns();
    for (; !waiting_.empty() && waiting_.begin()->first <= tick; waiting_.erase(waiting_.begin())) {
        active_.push_back(waiting_.begin()->second);
    }
    due_.clear();
    std::ranges::copy_if(active_, std::back_inserter(due_),
                         [tick](const Check* check) { return check->demand.covers(tick); });
    judge(due_, tick);
    std::erase_if(active_, [tick](const Check* check) {
        return check->pattern.rule.broken || check->demand.next_tick(tick) == forever;
    });
}

void Verifier::finish(std::uint64_t tick) {
    for (Check& check : checks_) {
        if (const std::uint64_t needed = check.demand.needed_tick(); needed > tick) {
            record(check.pattern.rule, ViolationKind::unreached, check.demand.column().name, tick,
                   {fmt::format("the run to reach tick {}", needed), ""});
        } else if (check.demand.first_tick() == forever) {
            judge(std::array{&check}, tick);
        }
        check.pattern.was_tested = check.pattern.was_tested || check.demand.was_tested();
    }
    for (Pattern& pattern : patterns_) {
        if (!pattern.was_tested) {
            record(pattern.rule, ViolationKind::untested, pattern.text, tick,
                   {"a number to judge", ""}, pattern.entity);
        }
    }
}

bool Verifier::needs_start() const {
    return waiting_.contains(0);
}

void Verifier::add_rule(const Expectation& expectation) {
    Rule& rule = rules_.emplace_back(Rule{in_terms_of_columns(expectation)});
    if (!expectation.entities.empty() && !source_.has_entities()) {
        throw Error("the expectation names an entity, but the trace has none",
                    "name the column of their ids with --entity");
    }
    const std::size_t checks_before = checks_.size();
    for (const std::string_view text : split(rule.expectation.columns, ',')) {
        if (const std::vector<Column> columns = source_.select(text); !columns.empty()) {
            for (const std::string_view entity : split(rule.expectation.entities, ',')) {
                add_pattern({rule, text, entity}, columns);
            }
        }
    }
    if (checks_.size() == checks_before) {
        throw Error("the tick is no column to expect anything of",
                    "expect something at a 'tick', which the run must then reach");
    }
}

void Verifier::add_pattern(const Pattern& wanted, std::vector<Column> columns) {
    const Rule& rule = wanted.rule;
    std::erase_if(columns, std::mem_fn(&Column::needs_scene));
    if (columns.empty()) {
        throw Error("without solids, nothing could break that invariant", "give a scene");
    }
    choose_whole_or_parts(columns, wanted.text, rule.expectation);
    // If no column suits, the first says why.
    const auto suits = [&](const Column& column) {
        return Demand::suits_glob(rule.expectation, column);
    };
    if (std::ranges::any_of(columns, suits)) {
        std::erase_if(columns, std::not_fn(suits));
    }
    Pattern& pattern = patterns_.emplace_back(wanted);
    for (Column& column : columns) {
        source_.will_read(column);
        add_check(pattern, std::move(column));
    }
}

void Verifier::add_check(Pattern& pattern, Column column) {
    const Chosen chosen =
        equal_ignoring_case(pattern.text, column.name) ? Chosen::by_name : Chosen::by_glob;
    Check& check = checks_.emplace_back(Check{
        pattern, {pattern.rule.expectation, std::move(column), chosen, pattern.entity, source_}});
    waiting_.emplace(check.demand.first_tick(), &check);
}

void Verifier::take_new_columns() {
    for (const Column& column : source_.new_columns()) {
        for (Pattern& pattern : patterns_) {
            if (selects(pattern.text, column.name)) {
                add_check(pattern, column);
            }
        }
    }
}

void Verifier::judge(std::span<Check* const> checks, std::uint64_t tick) {
    const auto note = [&](const Check& check, std::optional<Shortfall> shortfall,
                          std::string_view entity) {
        if (shortfall) {
            record(check.pattern.rule, ViolationKind::wrong_value, check.demand.column().name, tick,
                   std::move(*shortfall), entity);
        }
    };
    const std::size_t rows = checks.empty() ? 0 : source_.count_rows();
    for (std::size_t row = 0; row < rows; ++row) {
        const std::string_view entity = source_.show_row(row);
        for (Check* check : checks) {
            if (!check->pattern.rule.broken) {
                note(*check, check->demand.judge(entity), entity);
            }
        }
    }
    for (Check* check : checks) {
        note(*check, check->demand.end_tick(), check->pattern.entity);
    }
}

/// Only a rule's first violation counts.
void Verifier::record(Rule& rule, ViolationKind kind, std::string_view column, std::uint64_t tick,
                      Shortfall shortfall, std::string_view entity) {
    if (!std::exchange(rule.broken, true)) {
        violations_.push_back({kind, rule.expectation.where, rule.expectation.name,
                               std::string(column), tick, std::move(shortfall.wanted),
                               std::move(shortfall.actual), std::string(entity)});
    }
}

}  // namespace ticktape
