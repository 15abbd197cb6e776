// Rolling a run back and stepping again, to find state that snapshots miss.
#pragma once

#include "run/loop/model_subject.hpp"

namespace ticktape {

struct Desync {
    std::uint64_t tick = 0;
    std::uint64_t rolled_back = 0;  ///< Ticks.
    std::string field;
    std::string first_time;
    std::string second_time;
};

struct SyncResult {
    std::uint64_t ticks = 0;
    std::uint64_t rollbacks = 0;
    std::optional<Desync> desync;
};

/// After each tick it goes back 1 to `depth` ticks, each time through a snapshot into a new model
/// object. Throws Error.
SyncResult synctest(const Scenario& scenario, std::span<const ModelType> models,
                    std::uint64_t depth, const RunHooks& hooks);

/// For people, in lines that end with LF.
std::string describe(const SyncResult& result);

}  // namespace ticktape
