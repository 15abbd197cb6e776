#include "verify/expect/demand.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

/// A file's column may turn from words to numbers, but a model's is what it is.
bool has_only_words(const Column& column) {
    return !column.read_verbatim &&
           (column.kind == ColumnKind::text || column.kind == ColumnKind::digest);
}

std::string shown_cell(std::string_view text) {
    return text.empty() ? "(empty)" : printable(text);
}

/// Blanks and underscores only group the digits of a digest or a bit string.
std::string ungrouped(std::string text) {
    std::erase_if(text, [](char c) { return is_space(c) || c == '_'; });
    return text;
}

}  // namespace

Demand::Demand(const Expectation& expectation, Column column, Chosen chosen,
               std::string_view entity, const ColumnSource& source)
    : expectation_(expectation),
      column_(std::move(column)),
      chosen_(chosen),
      ticks_(expectation, column_.settled),
      has_entities_(source.has_entities()),
      entity_(entity) {
    const bool is_named_text = chosen == Chosen::by_name && column_.kind == ColumnKind::text;
    if (expectation.needs_number() && (has_only_words(column_) || is_named_text)) {
        throw Error(fmt::format("the column {} is no number", quote(column_.name)),
                    "expect only 'equals' of it");
    }
    if (!has_only_words(column_)) {
        read_bounds();
    }
    if (column_.read_verbatim) {
        may_be_empty_ = source.omits_cells() || column_.read_verbatim().empty();
    }
    if (chosen == Chosen::by_name) {
        require_narrow_margins();
    }
}

bool Demand::suits_glob(const Expectation& expectation, const Column& column) {
    return !has_only_words(column) || !expectation.needs_number();
}

std::uint64_t Demand::needed_tick() const {
    if (ticks_.first == forever) {
        return column_.settled == forever ? 0 : column_.settled;
    }
    // It takes two ticks to see a change.
    return ticks_.last.value_or(ticks_.first + (expectation_.max_change ? expectation_.every : 0));
}

std::optional<Shortfall> Demand::judge(std::string_view entity) {
    if (!has_entities_) {
        return judge_cell();
    }
    if (!covers_entity(entity) || is_empty()) {
        return std::nullopt;
    }
    has_cell_in_tick_ = true;
    if (!expectation_.max_change) {
        return judge_cell();
    }
    const auto before = values_before_.find(entity);
    previous_ = before != values_before_.end() ? std::optional(before->second) : std::nullopt;
    std::optional<Shortfall> shortfall = judge_cell();
    if (previous_) {
        values_now_.emplace(entity, *previous_);
    }
    return shortfall;
}

std::optional<Shortfall> Demand::end_tick() {
    if (!has_entities_) {
        return std::nullopt;
    }
    values_before_ = std::exchange(values_now_, {});
    const bool had_cell = std::exchange(has_cell_in_tick_, false);
    const bool is_owed =
        !column_.is_per_entity || (!entity_.empty() && (chosen_ == Chosen::by_name || was_tested_));
    return !had_cell && is_owed && expectation_.equals ? judge_word("") : std::nullopt;
}

double Demand::margin() const {
    const Value value = column_.read();
    double margin = std::numeric_limits<double>::infinity();
    if (min_) {
        margin = std::min(margin, to_double(value) - to_double(min_->against(value)));
    }
    if (max_) {
        margin = std::min(margin, to_double(max_->against(value)) - to_double(value));
    }
    return margin;
}

bool Demand::covers_entity(std::string_view entity) const {
    return entity_.empty() || (!entity.empty() && matches_glob(entity_, entity));
}

bool Demand::is_empty() const {
    return column_.read_verbatim ? column_.read_verbatim().empty()
                                 : std::holds_alternative<Absent>(column_.read());
}

std::optional<Shortfall> Demand::judge_cell() {
    if (column_.read_verbatim) {
        return judge_file_cell(column_.read_verbatim());
    }
    if (has_only_words(column_)) {
        return judge_word(spelled(column_.read()));
    }
    return judge_value(column_.read());
}

void Demand::read_bounds() {
    const Expectation& wanted = expectation_;
    if (wanted.equals) {
        const bool may_be_word = column_.read_verbatim && !wanted.needs_number();
        equals_ =
            may_be_word ? Bound::parse(*wanted.equals, column_) : Bound(*wanted.equals, column_);
    }
    if (wanted.min) {
        min_.emplace(*wanted.min, column_);
    }
    if (wanted.max) {
        max_.emplace(*wanted.max, column_);
    }
}

/// Refuses what both 0 and 1 would meet, of a column that is never anything else.
void Demand::require_narrow_margins() const {
    const ColumnKind kind = column_.kind;
    if (kind != ColumnKind::flag && kind != ColumnKind::pulse && kind != ColumnKind::invariant) {
        return;
    }
    const Expectation& wanted = expectation_;
    const bool any_change_will_do = wanted.max_change.value_or(1) >= 1;
    if (any_change_will_do && !unmet_wish(std::uint64_t{0}) && !unmet_wish(std::uint64_t{1})) {
        throw Error(fmt::format("the column {} is 0 or 1, and both would do", quote(column_.name)),
                    wanted.within ? "leave out 'within', which is a distance and no number of ticks"
                                  : "expect it to equal one of them");
    }
}

std::optional<Shortfall> Demand::judge_file_cell(std::string_view text) {
    const Reading cell = read_cell_text(text);
    const std::optional<Value> value = value_of(cell);
    const bool digest = is_digest(cell, column_.kind);
    if (expectation_.needs_number() && chosen_ == Chosen::by_glob) {
        // A glob means the numbers, and a column is one of those from its first number on.
        const bool is_of_words = column_.kind != ColumnKind::number && !was_tested_;
        if ((is_of_words && (!value || text.empty())) ||
            (digest && column_.kind != ColumnKind::number)) {
            return std::nullopt;
        }
    }
    if (text.empty() && may_be_empty_) {
        return judge_value(Absent{});
    }
    const bool is_word = !value || text.empty() || (digest && cell.kind != CellKind::integer);
    if (is_word || (expectation_.equals && !equals_)) {
        return judge_word(text);
    }
    // Past 64 bits, integers that differ can round to one value.
    const bool is_huge = cell.kind == CellKind::integer && std::holds_alternative<double>(*value);
    if (is_huge && expectation_.equals && !expectation_.within &&
        parse_decimal(text) != parse_decimal(*expectation_.equals)) {
        return judge_word(text);
    }
    return judge_value(*value);
}

std::optional<Shortfall> Demand::judge_word(std::string_view word) {
    was_tested_ = true;
    if (!expectation_.equals) {
        return Shortfall{unmet_wish(std::numeric_limits<double>::quiet_NaN()).value_or(""),
                         shown_cell(word)};
    }
    const std::string& wanted = *expectation_.equals;
    const bool is_spelled_here = !column_.read_verbatim;
    if (!expectation_.needs_number() &&
        equal_ignoring_case(word, is_spelled_here ? ungrouped(wanted) : wanted)) {
        return std::nullopt;
    }
    return Shortfall{printable(wanted), shown_cell(word)};
}

std::optional<Shortfall> Demand::judge_value(const Value& value) {
    // An element that is not there is within any bounds, but equals nothing.
    if (std::holds_alternative<Absent>(value)) {
        previous_.reset();
        return expectation_.equals ? judge_word("") : std::nullopt;
    }
    const Expectation& wanted = expectation_;
    const bool asks_only_for_change =
        !wanted.equals && !wanted.min && !wanted.max && !wanted.finite;
    was_tested_ = was_tested_ || previous_ || !asks_only_for_change;
    std::optional<std::string> wish = unmet_wish(value);
    previous_ = value;
    if (!wish) {
        return std::nullopt;
    }
    return Shortfall{std::move(*wish), spelled(value)};
}

/// Each test is written so that NaN fails it.
std::optional<std::string> Demand::unmet_wish(const Value& value) const {
    const Expectation& wanted = expectation_;
    if (wanted.finite && !std::isfinite(to_double(value))) {
        return "a finite number";
    }
    if (equals_) {
        const Value target = equals_->against(value);
        const bool is_near = wanted.within && are_within(value, target, *wanted.within);
        if (!is_near && !std::is_eq(compare_numbers(value, target))) {
            return spelled(target) + (wanted.within ? " within " + spelled(*wanted.within) : "");
        }
    }
    if (min_ && !std::is_gteq(compare_numbers(value, min_->against(value)))) {
        return "at least " + spelled(min_->against(value));
    }
    if (max_ && !std::is_lteq(compare_numbers(value, max_->against(value)))) {
        return "at most " + spelled(max_->against(value));
    }
    if (wanted.max_change && std::isnan(to_double(value))) {
        return "a number";
    }
    if (wanted.max_change && previous_ && !are_within(value, *previous_, *wanted.max_change)) {
        return fmt::format("a change of at most {} from {}", spelled(*wanted.max_change),
                           spelled(*previous_));
    }
    return std::nullopt;
}

}  // namespace ticktape
