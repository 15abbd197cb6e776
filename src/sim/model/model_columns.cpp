#include "sim/model/model_columns.hpp"

#include <algorithm>
#include <set>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/text.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {

Grid* find_grid(Simulation& simulation) {
    for (const Leaf& leaf : simulation.state()) {
        if (leaf.kind == LeafKind::grid) {
            return static_cast<Grid*>(leaf.address);
        }
    }
    return nullptr;
}

std::vector<Column> all_columns(const ModelInfo& model, Simulation& simulation, const Digest& chain,
                                std::span<const Column> more) {
    std::vector<Column> columns = columns_of(simulation.state());
    for (Column& column : simulation.computed_columns()) {
        columns.push_back(std::move(column));
    }
    columns.push_back({"hash", "digest of the whole state at this tick",
                       [hasher = StateHasher(simulation)]() mutable { return hasher.hash(); },
                       !model.shows_hash});
    columns.push_back({"chain", "digest of every tick so far", [&chain] { return chain; }});
    columns.insert(columns.end(), more.begin(), more.end());

    std::set<std::string> names{"tick"};
    for (const Column& column : columns) {
        if (!names.insert(to_lower(column.name)).second) {
            throw Error("the model has two columns named " + quote(column.name),
                        "rename its field");
        }
    }
    return columns;
}

std::vector<Column> list_columns(const ModelType& model) {
    const std::unique_ptr<Simulation> simulation = model.create(model.presets.front().params, {});
    const Digest chain{};
    std::vector<Column> columns = all_columns(model, *simulation, chain, {});
    for (Column& column : columns) {
        column.read = nullptr;
    }
    return columns;
}

bool offers_invariants(const ModelType& model, bool has_scene) {
    const std::vector<Column> columns = list_columns(model);
    return std::any_of(columns.begin(), columns.end(), [&](const Column& column) {
        return column.name.starts_with("invariant.") && (has_scene || !column.needs_scene);
    });
}

bool is_digest_column(std::string_view name) {
    return equal_ignoring_case(name, "hash") || equal_ignoring_case(name, "chain");
}

std::vector<Column> select_columns(std::span<const Column> columns, std::string_view list) {
    std::vector<Column> selected;
    for (const std::string_view pattern : split(list, ',')) {
        bool matched = matches_glob(pattern, "tick");
        for (const Column& column : columns) {
            if (selects(pattern, column.name)) {
                matched = true;
                if (find_named(selected, column.name) == nullptr) {
                    selected.push_back(column);
                }
            }
        }
        if (!matched) {
            throw Error(
                "no column matches " + quote(pattern),
                suggest(pattern, names_of(columns), "`ticktape models NAME` lists a model's"));
        }
    }
    return selected;
}

}  // namespace ticktape
