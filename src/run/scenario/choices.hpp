// What a scenario's names and defaults come to.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <ticktape/model/model.hpp>

#include "run/scenario/scenario.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// The model that the scenario names; else the only one there is, or the first that takes its grid.
/// Throws Error.
const ModelType& choose_model(const Scenario& scenario, std::span<const ModelType> models);

/// The chosen model, or null where `choose_model` would throw. An outside program needs no model.
const ModelType* find_chosen_model(const Scenario& scenario, std::span<const ModelType> models);

/// The preset, with the assignments applied. Throws Error.
Settings choose_settings(const SubjectChoice& choice, const ModelType& model);

/// What the scenario's subject is compared with: itself as `against` changes it, or else the model
/// that it reimplements. Throws Error if the two could not disagree.
SubjectChoice choose_rival(const Scenario& scenario, std::span<const ModelType> models);

/// Ticks per second. `recorded` is the rate that the input states, if any.
double choose_rate(const Scenario& scenario, std::optional<double> recorded);

/// Whether an outside program stands in for a model that is known here.
bool reimplements_model(const Scenario& scenario, std::span<const ModelType> models);

/// Raises a doubt if an outside program is to stand in for a model that is not known here.
void doubt_unknown_model(const Scenario& scenario, std::span<const ModelType> models,
                         const Warn& warn);

/// Raises a doubt for each tolerance of the replay or the project that lets nearly anything pass.
void doubt_wide_tolerances(const Scenario& scenario, const Warn& warn);

/// Whether a name is `hash` or `chain`, which only a model has.
bool names_digest_of_model(std::string_view pattern);

/// Whether the replay's columns have such a digest. It may then keep few others.
bool replay_relies_on_digest(const Scenario& scenario);

/// How to read the golden of a program whose own trace is read as `printed`. A run calls its key
/// `tick`, but a golden may be the program's own log.
TableOptions table_of_golden(TableOptions printed);

/// `flags` with the replay's tolerances. A reimplementation need not print its model's digests.
DiffOptions choose_comparison(const Scenario& scenario, std::span<const ModelType> models,
                              DiffOptions flags);

}  // namespace ticktape
