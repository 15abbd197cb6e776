// Rolling a model back and stepping again, to find state that snapshots miss.
#pragma once

#include "tools/synctest/synctest.hpp"

namespace ticktape {

/// After each tick it goes back 1 to `depth` ticks, each time through a snapshot into a new model
/// object. Throws Error.
SyncResult roll_back_model(const Scenario& scenario, std::span<const ModelType> models,
                           std::uint64_t depth, const RunHooks& hooks);

}  // namespace ticktape
