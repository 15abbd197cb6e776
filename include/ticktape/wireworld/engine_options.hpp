// How to compute a grid. None of this changes what comes out.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ticktape {

/// Some generations that one engine has computed, in a few hundredths of a second if it could.
struct Stretch {
    std::string_view engine;  ///< The name of the engine that did the work.
    std::uint64_t generations = 0;
    std::uint64_t cell_updates = 0;  ///< Cells that the rule was applied to. A leap counts none.
    std::uint32_t threads = 1;       ///< How many threads shared the work.
    bool leap = false;               ///< Whether the generations in between were skipped.
};

struct EngineOptions {
    static constexpr std::uint64_t default_memory = std::uint64_t{1} << 30;

    std::string name = "auto";              ///< One of `engine_names()`.
    std::uint32_t threads = 0;              ///< 0 means as many as help.
    std::uint64_t memory = default_memory;  ///< Bytes for the grid and the engine's caches.

    /// Called after each stretch, when the grid can be read. It may throw to stop the run.
    std::function<void(const Stretch&)> on_progress{};

    /// How many generations are likely to be asked for in all, or 0. It tells `auto` what is worth
    /// trying when `advance` is asked for only a few at a time.
    std::uint64_t expected_generations = 0;
};

}  // namespace ticktape
