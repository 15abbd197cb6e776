// Timing a scenario.
#pragma once

#include <string>

#include "run/loop/model_subject.hpp"

namespace ticktape {

struct Measurement {
    std::string work;     ///< The input's name without its folder, or the generated grid's size.
    std::string engine;   ///< As asked for; empty for a model without a grid.
    std::string method;   ///< What computed most of the generations.
    std::string vectors;  ///< The instruction set, such as `avx2`; empty without a grid.
    std::string vector_target;  ///< Highway's name for the exact instruction set.
    bool is_held = false;       ///< Whether the instruction set was asked for.
    std::uint32_t threads = 1;
    std::uint64_t ticks = 0;
    std::vector<double> seconds;  ///< Of each repeat, sorted.

    /// The count in the median repeat. Leaping over generations updates no cells, so after a leap
    /// there is no count.
    std::optional<std::uint64_t> cell_updates;
    std::uint64_t leapt_generations = 0;

    std::optional<std::uint64_t> peak_bytes;  ///< Of the whole process, where the system tells.
    Digest hash{};
    std::string trace;  ///< Which rows and columns were computed, which is part of the work.

    [[nodiscard]] std::string held_to() const { return is_held ? vectors : ""; }

    /// Such as `dense limited to avx2`.
    [[nodiscard]] std::string full_engine_name() const {
        return is_held ? engine + " limited to " + vectors : engine;
    }

    [[nodiscard]] double median_seconds() const;
    [[nodiscard]] double ticks_per_second() const {
        return static_cast<double>(ticks) / median_seconds();
    }

    /// The slowest repeat less the quickest, in percent of the median.
    [[nodiscard]] double spread_percent() const {
        return 100 * (seconds.back() - seconds.front()) / median_seconds();
    }
};

/// Each repeat loads the inputs again, untimed, and has a new model and engine that know nothing.
/// Rows are computed and spelled, and then dropped. Throws Error.
Measurement measure(const Scenario& scenario, const RunPlan& plan,
                    std::span<const ModelType> models, std::uint32_t repeats,
                    const RunHooks& hooks);

struct RecordField {
    const char* name;
    std::string text;  ///< Empty where the field does not apply.
    bool is_number;
};

/// A measurement as it is saved, in CSV and in JSON.
std::vector<RecordField> record_of(const Measurement& measurement);

}  // namespace ticktape
