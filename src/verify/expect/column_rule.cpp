// With `x` for the column, the keys stand for these conditions, and the rule is all that are given:
//
//     finite = true              abs(x) < infinity
//     equals = a                 x == a,  or  x == "a"  for a word
//     equals = a, within = d     abs(x - a) <= d
//     min = a                    x >= a
//     max = b                    x <= b
//     max_change = d             abs(change(x)) <= d

#include "verify/expect/column_rule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// The condition that one key stands for.
struct KeyCondition {
    Slot truth = 0;
    std::string wanted;            ///< For the message of a failure.
    std::optional<Slot> number{};  ///< A number to show after `wanted`.
    std::string rest{};            ///< What follows that number.
};

using KeyConditions = std::vector<KeyCondition>;

/// A file's column may turn from words to numbers, but a model's is what it is.
bool has_only_words(const Column& column) {
    return !column.read_verbatim &&
           (column.kind == ColumnKind::text || column.kind == ColumnKind::digest);
}

/// A number, `true` or `false`, or for a column that can hold cells the name of a state.
Number read_bound(std::string_view text, const Column& column) {
    if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) {
        return {equal_ignoring_case(text, "true") ? 1.0 : 0.0};
    }
    // A file does not say which of its columns are cells.
    if (column.kind == ColumnKind::cell || (column.read_verbatim && parse_cell(text))) {
        return {static_cast<double>(read_cell(text))};
    }
    return read_number(text, "the value");
}

/// A model's binary32 gets a binary32 bound, so that its 2.4 is not above `max = 2.4`.
Slot bound_for(Slot cell, std::string_view text, const Column& column, Calculation& calculation) {
    const Number number = read_bound(text, column);
    const std::optional<float> rounded = parse_finite<float>(text);
    return rounded ? calculation.bound(cell, number, *rounded) : calculation.constant(number);
}

/// 1, unless `cell` is NaN.
Slot is_number_in(Slot cell, Calculation& calculation) {
    const Slot infinity = calculation.constant({std::numeric_limits<double>::infinity()});
    return calculation.apply(Operation::less_or_equal, cell, infinity);
}

KeyConditions conditions_on_number(const Expectation& wanted, const Column& column, Slot cell,
                                   Calculation& calculation) {
    const auto at_most = [&](Slot a, Slot b) {
        return calculation.apply(Operation::less_or_equal, a, b);
    };
    const auto is_near = [&](Slot other, const Number& distance) {
        const Slot difference = calculation.apply(Operation::subtract, cell, other);
        return at_most(calculation.apply(Operation::magnitude, difference),
                       calculation.constant(distance));
    };
    KeyConditions all;
    if (wanted.finite) {
        const Slot size = calculation.apply(Operation::magnitude, cell);
        const Slot infinity = calculation.constant({std::numeric_limits<double>::infinity()});
        all.push_back({calculation.apply(Operation::less, size, infinity), "a finite number"});
    }
    if (wanted.equals && wanted.within) {
        const Slot target = bound_for(cell, *wanted.equals, column, calculation);
        all.push_back(
            {is_near(target, *wanted.within), "", target, " within " + describe(*wanted.within)});
    } else if (wanted.equals) {
        const Slot target = bound_for(cell, *wanted.equals, column, calculation);
        all.push_back({calculation.apply(Operation::equal, cell, target), "", target});
    }
    if (wanted.min) {
        const Slot least = bound_for(cell, *wanted.min, column, calculation);
        all.push_back({at_most(least, cell), "at least ", least});
    }
    if (wanted.max) {
        const Slot most = bound_for(cell, *wanted.max, column, calculation);
        all.push_back({at_most(cell, most), "at most ", most});
    }
    if (wanted.max_change) {
        const Slot before = calculation.apply(Operation::previous, cell);
        all.push_back({is_number_in(cell, calculation), "a number"});
        all.push_back({is_near(before, *wanted.max_change),
                       fmt::format("a change of at most {} from ", describe(*wanted.max_change)),
                       before});
    }
    return all;
}

Slot truth_of_all(const KeyConditions& conditions, Calculation& calculation) {
    Slot all = conditions.front().truth;
    for (const KeyCondition& condition : std::span(conditions).subspan(1)) {
        all = calculation.apply(Operation::both, all, condition.truth);
    }
    return all;
}

/// Refuses what both 0 and 1 would meet, of a column that is never anything else.
void require_breakable(const Expectation& wanted, const Column& column) {
    const ColumnKind kind = column.kind;
    if (kind != ColumnKind::flag && kind != ColumnKind::pulse && kind != ColumnKind::invariant) {
        return;
    }
    Calculation trial;
    const Slot cell = trial.add_input(false);
    const Slot holds = truth_of_all(conditions_on_number(wanted, column, cell, trial), trial);
    trial.make_room(2);
    trial.set(cell, 1, Number{1});
    trial.run({.rows = 2});
    if (trial.at(holds, 0).nearest == 1 && trial.at(holds, 1).nearest == 1) {
        throw Error(fmt::format("the column {} is 0 or 1, and both would pass", quote(column.name)),
                    wanted.within ? "leave out 'within', which is a distance and no number of ticks"
                                  : "expect it to equal one of them");
    }
}

/// Whether `equals` is compared with the cell's text.
bool expects_word(const Expectation& wanted, const Column& column) {
    if (wanted.needs_number() || !column.read_verbatim) {
        return has_only_words(column);
    }
    // An integer past 64 bits has no exact number, but its digits can be compared.
    const std::optional<Number> number = parse_printed(*wanted.equals, column.kind);
    return !number || !std::isfinite(number->nearest) || number->error != 0;
}

/// In a file, a word such as `head` or `0x1f` may also be printed as the number that it stands for.
Slot is_word_or_its_number(std::string_view word, const Column& column, RowBlock& block) {
    const Slot is_word = block.word_in(column, word);
    const bool is_number = parse_cell(word) || parse_word(word) || parse_integer(word);
    const bool may_be_digest = word.find_first_not_of("0123456789eE") == std::string_view::npos;
    if (!column.read_verbatim || !is_number || may_be_digest) {
        return is_word;
    }
    return block.calculation().apply(Operation::either, is_word,
                                     block.word_in(column, describe(read_bound(word, column))));
}

/// The slot that a rule is about, and what it is read from.
struct JudgedCell {
    Slot slot = 0;
    Footprint footprint;
};

/// The rule that all of `conditions` hold.
CompiledRule rule_of(const ColumnPattern& pattern, const Column& column, const JudgedCell& cell,
                     KeyConditions conditions, RowBlock& block) {
    const auto text_of_cell = [&block, cell,
                               quoted = is_quoted(column) ? std::optional(column)
                                                          : std::nullopt](std::size_t row) {
        if (!cell.footprint.has_value(block, row)) {
            return std::string();
        }
        return quoted ? block.text_in(*quoted, row) : describe(block.at(cell.slot, row));
    };
    const Slot truth = truth_of_all(conditions, block.calculation());
    auto explain = [&block, conditions = std::move(conditions), text_of_cell](
                       std::size_t row, Violation& violation) {
        const bool is_missing = row == BlockShape::no_row;
        const KeyCondition& unmet = *std::ranges::find_if(conditions, [&](const KeyCondition& key) {
            return is_missing || block[key.truth][row] != 1;
        });
        const std::string number =
            unmet.number ? describe(block.at(*unmet.number, is_missing ? 0 : row)) : "";
        const std::string actual = is_missing ? "" : text_of_cell(row);
        violation.wanted = unmet.wanted + number + unmet.rest;
        violation.actual = actual.empty() ? "(empty)" : printable(actual);
    };
    CompiledRule rule{.text = column.name,
                      .holds = {truth, std::move(explain)},
                      .footprint = cell.footprint,
                      .waits_for_value = !pattern.expectation.has_start()};
    if (!pattern.entity.empty()) {
        rule.entities = {pattern.entity};
        rule.needs_entity = pattern.expectation.equals.has_value();
    }
    return rule;
}

/// 1 in the rows whose cell had a value in the tick before too, so that it could have changed.
Slot has_earlier_value(Slot cell, RowBlock& block) {
    Calculation& calculation = block.calculation();
    const Slot tick = block.number_in(block.tick_as_column());
    const Slot now = calculation.apply(Operation::multiply, is_number_in(cell, calculation), tick);
    return calculation.apply(Operation::less, calculation.apply(Operation::previous, now), now);
}

/// A vector's name demands its parts as their own names would.
bool is_part_of_printed_vector(const Column& column, std::string_view vector) {
    return column.read_verbatim && column.kind == ColumnKind::number &&
           std::ranges::any_of(std::string_view("xyzw"), [&](char part) {
               return equal_ignoring_case(column.name, fmt::format("{}.{}", vector, part));
           });
}

JudgedCell read_cell_of(const Expectation& wanted, const Column& column, bool is_named,
                        RowCompiler& compiler) {
    // A derived column is compiled anew, so that its rule knows of any integer that it rounds. That
    // will not do if it needs every tick, while `max_change` is between fewer.
    compiler.take_footprint();
    if (const std::optional<Operand> derived = compiler.derived(column.name)) {
        Footprint footprint = compiler.take_footprint();
        const CoveredTicks ticks = CoveredTicks::of(wanted, column.settled);
        const bool leaves_ticks_out = ticks.first > 0 || ticks.every > 1;
        if (!footprint.needs_every_tick || !wanted.max_change || !leaves_ticks_out) {
            return {derived->slots.front(), std::move(footprint)};
        }
    }
    compiler.source().will_read(column);
    RowBlock& block = compiler.block();
    Slot slot = 0;
    if (expects_word(wanted, column)) {
        slot = block.word_in(column, *wanted.equals);
    } else if (is_named || !wanted.needs_number()) {
        slot = block.number_in(column);
    } else {
        slot = block.number_for_glob(column, !wanted.equals);
    }
    return {slot, Footprint::of(column, slot)};
}

}  // namespace

std::vector<Column> columns_to_judge(const ColumnPattern& pattern, std::vector<Column> selected) {
    const Expectation& wanted = pattern.expectation;
    std::erase_if(selected, std::mem_fn(&Column::needs_scene));
    if (selected.empty()) {
        throw Error("without solids, nothing could break that invariant", "give a scene");
    }

    // A vector in one cell of a file has a column, and a hidden one for each part. Its name means
    // the parts where numbers are wanted, and otherwise its text.
    const auto is_part = [](const Column& column) { return column.hidden && column.read_verbatim; };
    const Column* const whole = find_named(selected, pattern.text);
    if (whole != nullptr && !is_part(*whole) && std::ranges::any_of(selected, is_part)) {
        std::erase_if(selected, [&](const Column& column) {
            return wanted.needs_number() ? equal_ignoring_case(column.name, pattern.text)
                                         : is_part(column);
        });
    }

    // If no column suits, all stay, and the first one's rule says why.
    const auto suits = [&](const Column& column) {
        return !(wanted.needs_number() && has_only_words(column)) &&
               (pattern.entity.empty() || column.is_per_entity);
    };
    if (std::ranges::any_of(selected, suits)) {
        std::erase_if(selected, std::not_fn(suits));
    }
    return selected;
}

bool is_quoted(const Column& column) {
    return column.read_verbatim || has_only_words(column);
}

CompiledRule lower_to_rule(const ColumnPattern& pattern, const Column& column,
                           RowCompiler& compiler) {
    const Expectation& wanted = pattern.expectation;
    const bool is_named = equal_ignoring_case(pattern.text, column.name) ||
                          is_part_of_printed_vector(column, pattern.text);
    const bool is_named_text = is_named && column.kind == ColumnKind::text;
    if (wanted.needs_number() && (has_only_words(column) || is_named_text)) {
        throw Error(fmt::format("the column {} is no number", quote(column.name)),
                    "expect only 'equals' of it");
    }
    if (is_named) {
        require_breakable(wanted, column);
    }

    RowBlock& block = compiler.block();
    const JudgedCell cell = read_cell_of(wanted, column, is_named, compiler);
    KeyConditions conditions;
    if (expects_word(wanted, column)) {
        conditions = {
            {is_word_or_its_number(*wanted.equals, column, block), printable(*wanted.equals)}};
    } else {
        conditions = conditions_on_number(wanted, column, cell.slot, block.calculation());
    }
    CompiledRule rule = rule_of(pattern, column, cell, std::move(conditions), block);
    rule.skips_absent_cells = !is_named && (wanted.needs_number() || column.is_per_entity);
    if (wanted.max_change && !wanted.equals && !wanted.min && !wanted.max && !wanted.finite) {
        rule.could_break = has_earlier_value(cell.slot, block);
    }
    return rule;
}

CompiledRule lower_to_rule(const ColumnPattern& pattern, const Definition& measure,
                           std::function<Number()> read, RowCompiler& compiler) {
    const Expectation& wanted = pattern.expectation;
    if (compiler.source().has_own(measure.name)) {
        throw Error(quote(pattern.text) + " is both a column and a measure", "rename the measure");
    }
    if (wanted.tick || wanted.from || wanted.to || wanted.every != 1 || wanted.max_change ||
        !wanted.entities.empty()) {
        throw Error(
            fmt::format("the measure {} has one value for the whole run", quote(pattern.text)),
            "leave out ticks, entities and 'max_change'");
    }
    // A measure is a column that has a value only at the end.
    const Column column{.name = measure.name, .meaning = "", .read = nullptr, .settled = forever};
    RowBlock& block = compiler.block();
    Calculation& calculation = block.calculation();
    const Slot cell = block.computed(column, std::move(read));
    CompiledRule rule = rule_of(pattern, column, {cell, Footprint::of(column, cell)},
                                conditions_on_number(wanted, column, cell, calculation), block);
    // Input that gives a measure no value has not put its bounds to the test.
    rule.waits_for_value = !wanted.equals;

    Slot margin = calculation.constant({std::numeric_limits<double>::infinity()});
    const auto narrow = [&](Slot high, Slot low) {
        const Slot room = calculation.apply(Operation::subtract, high, low);
        margin = calculation.apply(Operation::least, margin, room);
    };
    if (wanted.min) {
        narrow(cell, bound_for(cell, *wanted.min, column, calculation));
    }
    if (wanted.max) {
        narrow(bound_for(cell, *wanted.max, column, calculation), cell);
    }
    rule.margins.emplace_back("the bounds of " + measure.name, margin);
    return rule;
}

}  // namespace ticktape
