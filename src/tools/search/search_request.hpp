// What `fuzz`, `reach` and `shrink` are asked to search, and where the small replay goes.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <ticktape/model/model.hpp>

#include "run/scenario/scenario_builder.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

struct SearchRequest {
    std::filesystem::path file;  ///< A replay or a recording; may be empty.
    std::span<const Override> overrides;
    std::span<const ModelType> models;
    DiffOptions comparison;                   ///< Without tolerances for columns.
    std::span<const std::string> tolerances;  ///< For columns, each as `GLOB=LIMIT`.
    std::filesystem::path output = "-";
    double effort = 1;  ///< A factor on the work that shrinking may do.
    Warn warn;
    std::uint64_t kept = 0;            ///< Every run starts with so many ticks of the recording.
    std::optional<Expression> goal{};  ///< For `reach`.
    std::filesystem::path report{};    ///< Empty for none.
};

/// The tolerances become the scenario's own, so that the replay that is written has them. Throws
/// Error.
ScenarioBuilder gather_search(const SearchRequest& request);

/// Throws Error now if a finding could not be written down later.
void require_deliverable(const SearchRequest& request, const Scenario& scenario);

/// Whether the model has an invariant that matches `glob` and can break. Throws Error.
bool has_invariant(std::string_view glob, const Scenario& scenario, const ModelType* model);

/// Reads the value of `--effort`, a factor from 0 up. Throws Error.
double read_effort(std::string_view text);

}  // namespace ticktape
