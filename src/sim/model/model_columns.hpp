// Which columns a simulation has, and which of them a trace gets.
#pragma once

#include <ticktape/model/model.hpp>

namespace ticktape {

/// The grid in the state of `simulation`, or null.
Grid* find_grid(Simulation& simulation);

/// Every column but `tick`. They read from `simulation` and from `chain`, which the caller keeps up
/// to date. `more` come last. Throws Error if two columns have one name.
std::vector<Column> all_columns(const ModelInfo& model, Simulation& simulation, const Digest& chain,
                                std::span<const Column> more);

/// The model's own columns, to be listed. They cannot be read.
std::vector<Column> list_columns(const ModelType& model);

/// Whether the model has an invariant that could break.
bool offers_invariants(const ModelType& model, bool has_scene);

/// `hash` or `chain`, which only ticktape's own models have.
bool is_digest_column(std::string_view name);

/// The columns that `list` names, in its order. Throws Error if an entry matches none.
std::vector<Column> select_columns(std::span<const Column> columns, std::string_view list);

}  // namespace ticktape
