// What an outside program is given besides the recording: variables, and rows for rollbacks.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "base/io/stream.hpp"
#include "run/scenario/scenario.hpp"

namespace ticktape {

/// Values, by a parameter's name as it is written in a variable: `START_POS_X`.
using ProgramParameters = std::map<std::string, std::string>;

/// `model` is the one that the program reimplements, or null. Throws Error.
ProgramParameters program_parameters(const SubjectChoice& choice, const ModelType* model);

/// The variables that hold those values, each as `NAME=VALUE`.
std::vector<std::string> parameter_variables(const ProgramParameters& parameters);

/// The other variables for the program's environment. Throws Error.
std::vector<std::string> program_variables(const Scenario& scenario, const SubjectChoice& choice,
                                           std::optional<double> rate);

/// Makes input that has a program go ahead and roll back before each tick.
///
/// Takes per-tick CSV that starts with its header, and adds the column `sync`. For a `depth` of 3,
/// the row of tick 5 becomes four rows:
///
///     5,...,save     6,...,ahead     7,...,ahead     5,...,load
///
/// `sink` must outlive the result, which finishes it.
std::unique_ptr<Sink> with_rollbacks(Sink& sink, std::uint64_t depth);

}  // namespace ticktape
