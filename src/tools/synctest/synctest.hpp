// Whether a subject does the same when it does a thing again.
#pragma once

#include "run/loop/subject.hpp"

namespace ticktape {

/// How a tick is reached for the second time.
enum class Repetition : std::uint8_t { rollback, second_run, same_process };

struct Desync {
    std::uint64_t tick = 0;
    std::uint64_t rolled_back = 0;  ///< Ticks.
    std::string field;
    std::string first_time;
    std::string second_time;
    Repetition repetition = Repetition::rollback;
};

struct SyncResult {
    std::uint64_t ticks = 0;
    std::uint64_t rollbacks = 0;
    std::optional<Desync> desync;
    std::uint64_t runs = 1;
    bool is_program = false;
};

/// What can save and load is rolled back by up to `depth` ticks. An outside program, and a model
/// that cannot, is run twice. Throws Error and ProgramFailure.
SyncResult synctest(const Scenario& scenario, std::span<const ModelType> models,
                    std::uint64_t depth, const RunHooks& hooks);

/// For people, in lines that end with LF.
std::string describe(const SyncResult& result);

}  // namespace ticktape
