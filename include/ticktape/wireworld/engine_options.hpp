// How to compute a grid. None of this changes what comes out.
#pragma once

#include <cstdint>
#include <string>

namespace ticktape {

struct EngineOptions {
    static constexpr std::uint64_t default_memory = std::uint64_t{1} << 30;

    std::string name = "auto";
    std::uint32_t threads = 0;              ///< 0 means as many as help.
    std::uint64_t memory = default_memory;  ///< Bytes for the grid and the engine's caches.
};

}  // namespace ticktape
