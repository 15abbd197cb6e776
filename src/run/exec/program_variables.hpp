// What an outside program is told through its environment.
#pragma once

#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "run/scenario/scenario.hpp"

namespace ticktape {

/// The variables for the program's environment, each as `NAME=VALUE`. `model` is the one that the
/// program reimplements, or null. Throws Error.
std::vector<std::string> program_variables(const Scenario& scenario, const SubjectChoice& choice,
                                           const ModelType* model, const RecordingOutline& outline);

}  // namespace ticktape
