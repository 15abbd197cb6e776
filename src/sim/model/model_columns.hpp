// Which columns a simulation has.
#pragma once

#include <vector>

#include "sim/model/leaf_columns.hpp"
#include "sim/model/state_hash.hpp"
#include "table/column_set.hpp"

namespace ticktape {

/// Every column but the tick.
class ModelColumns {
public:
    /// The columns read from `simulation`, which has started, and from `digests`. `more` come last.
    /// Throws Error if two columns have one name. `entity` is the choice that `EntityRows` takes.
    ModelColumns(const ModelInfo& model, Simulation& simulation, StateDigests& digests,
                 bool has_scene, std::vector<Column> more, std::string_view entity,
                 std::function<Value()> read_seconds);

    [[nodiscard]] const ColumnSet& set() const { return set_; }

    /// Columns for the elements that vectors have gained since the last call, and that `set` does
    /// not cover.
    std::vector<Column> new_columns();

    [[nodiscard]] EntityRows& entities() { return entities_; }
    [[nodiscard]] const EntityRows& entities() const { return entities_; }

private:
    EntityRows entities_;
    LeafColumns leaves_;
    ColumnSet set_;
};

/// The grid in the state of `simulation`, or null.
Grid* find_grid(Simulation& simulation);

/// The model's own columns, to be listed. Their cells cannot be read.
std::vector<Column> list_columns(const ModelType& model);

}  // namespace ticktape
