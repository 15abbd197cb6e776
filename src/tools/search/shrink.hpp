// Cutting a failing input down to the least that still fails.
#pragma once

#include <functional>
#include <optional>

#include "base/interrupt.hpp"
#include "run/criteria/failure_finder.hpp"

namespace ticktape {

struct Shrunk : Finding {
    std::uint64_t runs = 0;
    bool is_minimal = false;  ///< Whether nothing more worked, as against the effort running out.
    /// The signal that ended the search, if one did. It is deferred, and the caller must throw it.
    std::optional<Interrupted> interrupt{};
};

/// `effort` scales the work allowed, which is counted in ticks, so the result is the same
/// everywhere. The first `kept` ticks stay as they are. `on_better` sees each improvement. Throws
/// Error.
Shrunk shrink(Finding finding, const FailureFinder& finder, double effort, std::uint64_t kept,
              const std::function<void(const Finding&)>& on_better);

}  // namespace ticktape
