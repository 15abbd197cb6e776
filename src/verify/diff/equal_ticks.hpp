// Skipping the ticks whose lines are equal in two CSV files, at nearly the speed of reading them.
#pragma once

#include <cstdint>

#include "verify/diff/pairing.hpp"

namespace ticktape {

struct EqualTicks {
    std::uint64_t ticks = 0;
    std::uint64_t rows = 0;
    std::int64_t last = 0;  ///< The last of the ticks.
};

/// Whether the traces are CSV of one layout that is read as it is written, so that equal bytes mean
/// equal rows.
bool can_skip_equal_ticks(const Both<TickReader>& traces, const Pairing& pairing);

/// Takes from both traces the ticks that are equal, and that their readers would surely accept. It
/// leaves the last few of them, as context for a difference that follows, and all after `last`.
EqualTicks skip_equal_ticks(Both<TickReader>& traces, const std::optional<Moment>& last);

}  // namespace ticktape
