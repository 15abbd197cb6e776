#include "verify/expression/row_compiler.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

/// `x`, `y` and so on, or `0`, `1` and so on, if `columns` have at least two of those.
std::vector<Column> parts_of_vector(const std::vector<Column>& columns, std::string_view name) {
    for (const std::size_t size : {std::size_t{4}, SIZE_MAX}) {
        std::vector<Column> parts;
        while (const Column* const part =
                   find_named(columns, fmt::format("{}.{}", name, part_name(parts.size(), size)))) {
            parts.push_back(*part);
        }
        const std::string after_gap = fmt::format("{}.{}", name, part_name(parts.size() + 1, size));
        if (parts.size() > 1 && find_named(columns, after_gap) == nullptr) {
            return parts;
        }
    }
    return {};
}

Operand::Type type_of_column(const Column& column) {
    if (column.kind == ColumnKind::flag || column.kind == ColumnKind::pulse ||
        column.kind == ColumnKind::invariant) {
        return Operand::Type::truth;
    }
    // An integer or a printed number may be a flag, but a model's float is none.
    const bool is_float = column.kind == ColumnKind::number && !column.read_verbatim &&
                          std::holds_alternative<float>(column.read());
    return is_float || column.kind == ColumnKind::cell ? Operand::Type::number
                                                       : Operand::Type::unknown;
}

std::string shown_value(const RowBlock& block, Slot slot, std::size_t row, const ShownPart& part) {
    const double value = block[slot][row];
    if (part.phrase.term.kind == Term::Kind::name && lacks_value(value)) {
        return "(empty)";
    }
    if (part.operand.type == Operand::Type::truth && !std::isnan(value)) {
        return value == 1 ? "true" : "false";
    }
    return describe(block.at(slot, row));
}

void add_new_slots(std::vector<Slot>& slots, const std::vector<Slot>& more) {
    std::ranges::copy_if(more, std::back_inserter(slots),
                         [&](Slot slot) { return std::ranges::count(slots, slot) == 0; });
}

}  // namespace

std::string part_name(std::size_t part, std::size_t size) {
    constexpr std::string_view letters = "xyzw";
    return size <= letters.size() && part < size ? std::string(1, letters[part])
                                                 : std::to_string(part);
}

const Definition* find_derived(const Definitions& definitions, const std::string& name) {
    const Definition* const whole = definitions.columns.find(name);
    return whole != nullptr ? whole : definitions.columns.find(name.substr(0, name.rfind('.')));
}

Footprint Footprint::of(const Column& column, Slot slot) {
    Footprint footprint{.settled = column.settled, .reads_anything = true};
    if (column.is_per_entity) {
        footprint.entity_columns.push_back(column);
    }
    if (!column.names_entity) {
        (column.is_per_entity ? footprint.entity_cells : footprint.tick_cells).push_back(slot);
    }
    return footprint;
}

void Footprint::add(const Footprint& other) {
    for (const Column& column : other.entity_columns) {
        if (find_named(entity_columns, column.name) == nullptr) {
            entity_columns.push_back(column);
        }
    }
    add_new_slots(entity_cells, other.entity_cells);
    add_new_slots(tick_cells, other.tick_cells);
    settled = std::max(settled, other.settled);
    reads_anything = reads_anything || other.reads_anything;
    needs_every_tick = needs_every_tick || other.needs_every_tick;
}

bool Footprint::covers(const RowBlock& block, std::size_t row) const {
    if (entity_columns.empty()) {
        return row == 0 || !block.is_one_tick();
    }
    return entity_cells.empty() ? !block.entity(row).empty() : !is_absent(block, row);
}

bool Footprint::has_value(const RowBlock& block, std::size_t row) const {
    const std::vector<Slot>& cells = deciding_cells();
    return cells.empty() ||
           std::ranges::any_of(cells, [&](Slot slot) { return !lacks_value(block[slot][row]); });
}

bool Footprint::is_absent(const RowBlock& block, std::size_t row) const {
    const std::vector<Slot>& cells = deciding_cells();
    return !cells.empty() &&
           std::ranges::all_of(cells, [&](Slot slot) { return is_absent_cell(block[slot][row]); });
}

std::vector<std::pair<std::string, std::string>> values_of_parts(std::span<const ShownPart> parts,
                                                                 const RowBlock& block,
                                                                 std::size_t row) {
    std::vector<std::pair<std::string, std::string>> shown;
    for (const ShownPart& part : parts) {
        std::string text = part.phrase.text();
        if (std::ranges::count(shown, text, [](const auto& entry) { return entry.first; }) > 0) {
            continue;
        }
        std::vector<std::string> values;
        values.reserve(part.operand.slots.size());
        for (const Slot slot : part.operand.slots) {
            values.push_back(shown_value(block, slot, row, part));
        }
        shown.emplace_back(std::move(text), values.size() == 1
                                                ? values.front()
                                                : fmt::format("({})", fmt::join(values, ", ")));
    }
    return shown;
}

Operand RowCompiler::name(const Phrase& phrase) {
    if (std::optional<Operand> operand = derived(phrase.term.text, &phrase)) {
        return std::move(*operand);
    }
    const std::vector<Column> columns = columns_named(phrase);
    Operand operand;
    for (const Column& column : columns) {
        if (column.kind == ColumnKind::digest ||
            (column.kind == ColumnKind::text && !column.read_verbatim)) {
            throw Error(phrase.place(),
                        fmt::format("the column {} is no number", quote(column.name)),
                        "compare it with a word in quotes");
        }
        note_reading(column, operand.slots.emplace_back(block_.number_in(column)));
        const Operand::Type type = type_of_column(column);
        const bool is_like_the_rest = operand.slots.size() == 1 || type == operand.type;
        operand.type = is_like_the_rest ? type : Operand::Type::number;
    }
    return operand;
}

std::optional<Operand> RowCompiler::derived(const std::string& name, const Phrase* use) {
    const Definition* const definition = find_derived(definitions_, name);
    if (definition == nullptr) {
        return std::nullopt;
    }
    if (!derived_.contains(definition)) {
        Footprint outer = take_footprint();
        std::vector<ShownPart> shown = take_parts();
        Operand operand =
            defined(use != nullptr ? *use : whole_of(definition->expression), *definition);
        derived_[definition] = {std::move(operand), std::exchange(footprint_, std::move(outer))};
        parts_ = std::move(shown);
    }
    const auto& [operand, footprint] = derived_[definition];
    footprint_.add(footprint);
    if (equal_ignoring_case(name, definition->name)) {
        return operand;
    }
    const std::size_t size = operand.slots.size();
    for (std::size_t part = 0; part < size && size > 1; ++part) {
        if (equal_ignoring_case(name, definition->name + '.' + part_name(part, size))) {
            return Operand{{operand.slots[part]}, operand.type};
        }
    }
    return std::nullopt;
}

/// The column that the name stands for, or the parts of a vector.
std::vector<Column> RowCompiler::columns_named(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    if (equal_ignoring_case(name, tick_name)) {
        return {block_.tick_as_column()};
    }
    if (equal_ignoring_case(name, entity_name) && source_.has_entities()) {
        return {block_.entity_as_column()};
    }
    if (equal_ignoring_case(name, "phase") && !source_.has_own(name) &&
        source_.has_own(phase_name)) {
        return source_.select(phase_name);
    }
    try {
        return source_columns(name);
    } catch (const Error& error) {
        if (std::optional<Column> control = source_.analogue_input(name)) {
            control->needs_full_name = true;
            footprint_.needs_every_tick = true;
            return {*control};
        }
        if (definitions_.measures.find(name) != nullptr) {
            throw Error(
                phrase.place(), fmt::format("the measure {} is of a whole run", quote(name)),
                fmt::format("expect it as a column, as in 'column={} max=2'", printable(name)));
        }
        if (const std::string_view near = nearest(name, names_of(definitions_.columns));
            !near.empty()) {
            throw Error(phrase.place(), "there is no column " + quote(name),
                        suggest(name, {&near, 1}));
        }
        throw error.at(phrase.place());
    }
}

std::vector<Column> RowCompiler::source_columns(const std::string& name) {
    const std::vector<Column> found = source_.select(name);
    const Column* const whole = find_named(found, name);
    // A vector in one cell of a file has a column, and a hidden one for each part.
    if (whole != nullptr && (found.size() == 1 || !whole->read_verbatim)) {
        return {*whole};
    }
    if (std::vector<Column> parts = parts_of_vector(found, name); !parts.empty()) {
        return parts;
    }
    if (whole != nullptr) {
        return {*whole};
    }
    throw Error(quote(name) + " is neither a column nor a vector",
                suggest(name, names_of(found), "name one column"));
}

std::optional<Operand> RowCompiler::own_call(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    footprint_.needs_every_tick = footprint_.needs_every_tick || is_about_ticks(name);
    if (name != "held" && name != "pressed" && name != "released") {
        return std::nullopt;
    }
    const Phrase control = phrase.argument(0);
    const Column column =
        blame(control.place(), [&] { return source_.button_input(control.term.text); });
    Slot slot = block_.number_in(column);
    footprint_.reads_anything = true;
    if (name != "held") {
        slot = name == "pressed" ? rise_of(slot) : fall_of(slot);
    }
    return Operand{{slot}, Operand::Type::truth};
}

Slot RowCompiler::is_word(const Phrase& named, std::string_view word) {
    const std::vector<Column> columns = columns_named(named);
    const Column& column = columns.front();
    const bool has_words = column.read_verbatim || column.kind == ColumnKind::text ||
                           column.kind == ColumnKind::digest || column.kind == ColumnKind::cell;
    if (columns.size() > 1 || !has_words) {
        throw Error(named.place(), quote(named.text()) + " has no words",
                    "compare it with a number");
    }
    const Slot slot = blame(named.place(), [&] { return block_.word_in(column, word); });
    note_reading(column, slot);
    if (column.kind != ColumnKind::cell && !trusted_.contains(&named.term)) {
        block_.await_word(
            slot,
            {named.expression.where(),
             fmt::format("{} is never {}, so nothing was tested with that word; check the spelling",
                         printable(column.name), quote(word)),
             Doubt::unseen_name});
    }
    return slot;
}

void RowCompiler::trust_words_in(const Phrase& phrase) {
    for (std::size_t side = 0; side < phrase.term.arguments.size(); ++side) {
        if (phrase.term.calls("and") || phrase.term.calls("or")) {
            trust_words_in(phrase.argument(side));
        } else if (phrase.term.calls("==")) {
            trusted_.insert(&phrase.term.arguments[side]);
        }
    }
}

void RowCompiler::note(const Phrase& phrase, const Operand& operand) {
    const bool is_negative_constant = phrase.term.calls("-") && phrase.term.depth == 2 &&
                                      phrase.term.arguments.size() == 1 &&
                                      phrase.term.arguments.front().kind == Term::Kind::number;
    if (!is_negative_constant) {
        parts_.push_back({phrase, operand});
    }
}

void RowCompiler::note_reading(const Column& column, Slot slot) {
    if (column.needs_scene) {
        throw Error("without solids, nothing could break that invariant", "give a scene");
    }
    source_.will_read(column);
    Footprint read = Footprint::of(column, slot);
    // The tick, the time and the input always have a value, whether or not the game has begun.
    if (column.needs_full_name || column.name == tick_name) {
        read.tick_cells.clear();
    }
    footprint_.add(read);
}

}  // namespace ticktape
