#include "sim/model/model_columns.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// A model need not declare the kind of a column that it computes, since its value shows it.
ColumnKind shown_kind(const Column& column) {
    if (column.kind != ColumnKind::number) {
        return column.kind;
    }
    const Value value = column.read();
    if (std::holds_alternative<BitString>(value)) {
        return ColumnKind::text;
    }
    return std::holds_alternative<Digest>(value) ? ColumnKind::digest : ColumnKind::number;
}

std::vector<Column> digest_columns(const ModelInfo& model, StateDigests& digests) {
    return {{.name = std::string(hash_name),
             .meaning = "digest of the whole state at this tick",
             .read = [&digests] { return digests.hash(); },
             .hidden = !model.shows_hash,
             .kind = ColumnKind::digest},
            {.name = std::string(chain_name),
             .meaning = "digest of every tick so far",
             .read = [&digests] { return digests.chain().value_or(Digest{}); },
             .kind = ColumnKind::digest}};
}

void append_columns(std::vector<Column>& columns, std::vector<Column> more) {
    std::ranges::move(more, std::back_inserter(columns));
}

ColumnSet distinct_columns(std::vector<Column> columns) {
    ColumnSet set(std::move(columns));
    const Column* const repeated = set.repeated();
    if (repeated != nullptr || set.find(tick_name)) {
        const std::string_view name = repeated != nullptr ? repeated->name : tick_name;
        throw Error("the model has two columns named " + quote(name), "rename its field");
    }
    return set;
}

}  // namespace

ModelColumns::ModelColumns(const ModelInfo& model, Simulation& simulation, StateDigests& digests,
                           bool has_scene, std::vector<Column> more, std::string_view entity,
                           std::function<Value()> read_seconds)
    : entities_(simulation.state(), entity), leaves_(simulation.state(), &entities_) {
    std::vector<Column> columns = leaves_.take();
    for (Column& column : simulation.computed_columns()) {
        column.kind = shown_kind(column);
        column.needs_scene = column.needs_scene && !has_scene;
        columns.push_back(std::move(column));
    }
    append_columns(columns, digest_columns(model, digests));
    append_columns(columns, std::move(more));
    add_time_column(columns, std::move(read_seconds));
    for (Column& column : columns) {
        entities_.keep_to_first_row(column);
    }
    set_ = distinct_columns(std::move(columns));
}

std::vector<Column> ModelColumns::new_columns() {
    leaves_.grow();
    std::vector<Column> columns = leaves_.take();
    for (Column& column : columns) {
        entities_.keep_to_first_row(column);
    }
    return columns;
}

Grid* find_grid(Simulation& simulation) {
    if (simulation.is_opaque()) {
        return nullptr;  // A grid in a view is only a copy.
    }
    for (const Leaf& leaf : simulation.state()) {
        if (leaf.kind == LeafKind::grid) {
            return static_cast<Grid*>(leaf.address);
        }
    }
    return nullptr;
}

std::vector<Column> list_columns(const ModelType& model) {
    const std::unique_ptr<Simulation> simulation = model.create(model.presets.front().params, {});
    StateDigests digests(*simulation);
    const EntityRows entities(simulation->state(), "");
    std::vector<Column> columns = LeafColumns(simulation->state(), &entities).take();
    entities.add_id_column(columns);
    append_columns(columns, simulation->computed_columns());
    for (const Preset<Settings>& preset : std::span(model.presets).subspan(1)) {
        for (Column& column : model.create(preset.params, {})->computed_columns()) {
            if (column.kind == ColumnKind::invariant &&
                find_named(columns, column.name) == nullptr) {
                columns.push_back(std::move(column));
            }
        }
    }
    append_columns(columns, digest_columns(model, digests));
    add_time_column(columns, nullptr);
    for (Column& column : columns) {
        column.read = nullptr;
    }
    const ColumnSet set = distinct_columns(std::move(columns));
    return {set.all().begin(), set.all().end()};
}

Column detail::column_of(const Invariant& invariant) {
    return {.name = invariant_column_name(invariant.name),
            .meaning = invariant.meaning,
            .read = [holds = invariant.holds] { return std::uint64_t{holds() ? 1U : 0U}; },
            .kind = ColumnKind::invariant,
            .needs_scene = invariant.needs_scene};
}

}  // namespace ticktape
