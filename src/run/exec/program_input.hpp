// What an outside program is given besides the recording: variables, and rows for rollbacks.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "base/io/stream.hpp"
#include "run/scenario/scenario.hpp"

namespace ticktape {

/// The variables for the program's environment, each as `NAME=VALUE`. `model` is the one that the
/// program reimplements, or null. Throws Error.
std::vector<std::string> program_variables(const Scenario& scenario, const SubjectChoice& choice,
                                           const ModelType* model, const RecordingOutline& outline);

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
