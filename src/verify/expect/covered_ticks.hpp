// The ticks in which an expectation is judged.
#pragma once

#include <cstdint>
#include <optional>

#include "table/watcher.hpp"
#include "verify/expect/expectation.hpp"

namespace ticktape {

struct CoveredTicks {
    /// Without ticks of its own, an expectation waits for what it reads to have `settled`.
    CoveredTicks(const Expectation& expectation, std::uint64_t settled)
        : first(expectation.tick.value_or(expectation.from.value_or(expectation.to ? 0 : settled))),
          last(expectation.tick ? expectation.tick : expectation.to),
          every(expectation.every) {
        if (expectation.at_last_tick) {
            first = forever;
        }
    }

    [[nodiscard]] bool has(std::uint64_t tick) const {
        return tick >= first && tick <= last.value_or(forever) &&
               (every == 1 || (tick - first) % every == 0);
    }

    /// The first after `tick`, or `forever`.
    [[nodiscard]] std::uint64_t after(std::uint64_t tick) const {
        std::uint64_t next = first;
        if (tick >= first) {
            next = every == 1 ? tick + 1 : tick + every - (tick - first) % every;
        }
        return next <= last.value_or(forever) ? next : forever;
    }

    std::uint64_t first;  ///< `forever` if it is the last of the run, whichever that is.
    std::optional<std::uint64_t> last;
    std::uint64_t every;
};

}  // namespace ticktape
