// What `sweep` does: one run for each combination of values, and how far its measures spread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "run/scenario/variations.hpp"

namespace ticktape {

struct SweepRequest {
    std::filesystem::path file;  ///< May be empty.
    std::span<const Override> overrides;
    std::span<const std::string> varied;   ///< As `read_varied` takes them.
    std::span<const std::string> spreads;  ///< `MEASURE=5%` or `MEASURE=0.1`.
    std::span<const std::string> outputs;  ///< Files that must not be among the inputs.
    std::span<const ModelType> models;
    std::uint32_t threads = 1;
    Warn warn;
};

struct SweepRow {
    std::vector<Value> measures;
    std::string failure;  ///< The first, in a line; empty if all held.
};

/// The verdict on the group of rows in which a measure spreads most.
struct Spread {
    std::string measure;
    bool holds = true;
    std::string text;  ///< A sentence.
};

struct Sweep {
    Variations variations;
    std::vector<std::string> measures{};
    bool is_judged = false;        ///< Whether a row could fail.
    std::vector<SweepRow> rows{};  ///< One for each combination.
    std::vector<Spread> spreads{};

    [[nodiscard]] bool holds() const;
};

/// Throws Error.
Sweep run_sweep(const SweepRequest& request);

}  // namespace ticktape
