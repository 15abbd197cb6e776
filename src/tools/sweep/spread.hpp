// Whether a measure stays the same throughout a sweep.
#pragma once

#include "tools/sweep/sweep.hpp"

namespace ticktape {

struct SpreadLimit {
    std::size_t measure = 0;
    double most = 0;
    bool is_percent = false;  ///< Whether `most` is in percent of the smallest magnitude.
};

/// `sweep` need not have its rows yet. Throws Error.
std::vector<SpreadLimit> read_spread_limits(std::span<const std::string> texts, const Sweep& sweep);

/// If the timing is varied, it compares the rows that differ only in that; otherwise all.
Spread spread_of(const Sweep& sweep, const SpreadLimit& limit);

}  // namespace ticktape
