// Which controls a search plays.
#pragma once

#include "run/exec/program_pool.hpp"
#include "tools/search/fuzz_scenario.hpp"

namespace ticktape {

/// The controls that were asked for, or else the model's, those that the game lists, or those of
/// the recordings. `suite_input` has the controls of a folder's replays. Throws Error.
InputGenerator generator_for(const FuzzRequest& request, const ModelType* model,
                             const Variations& variations, const FuzzedScenario& fuzzed,
                             const Clip& suite_input, ProgramPool& pool);

/// A search that presses only what the model never reads could find nothing. Throws Error.
void require_used_controls(const Scenario& scenario, std::span<const ModelType> models,
                           const InputGenerator& generator, const Clip& recorded);

}  // namespace ticktape
