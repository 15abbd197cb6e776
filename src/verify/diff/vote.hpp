// Comparing the traces of several peers, and finding those that the others outvote.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/diff/diff.hpp"

namespace ticktape {

struct Peer {
    TraceSource source;
    std::optional<Moment> shift{};  ///< By how much its keys are late.
};

struct Outlier {
    std::size_t peer = 0;
    std::optional<Moment> from{};  ///< Nothing if it has other columns.
};

struct Vote {
    std::vector<std::string> names;
    std::vector<Outlier> outliers;   ///< The earliest first.
    std::vector<std::size_t> tied;   ///< The peers that have a tick in which no majority agrees.
    std::optional<Moment> split_at;  ///< Where that tie is, unless it is in the columns.

    /// An outlier and one of the majority, where a desync comes before a trace that is only short.
    /// Without a majority, the two that differ first.
    Both<std::size_t> shown{0, 1};
    DiffOptions options;  ///< How the two that are shown were compared.
    Difference difference;
};

/// Compares each peer with each other. At the first tick where any differ, those that have the tick
/// vote. A peer that agrees with no more than half is outvoted, and the others go on. Pipes are
/// copied. Throws Error as `diff_traces` does.
Vote hold_vote(std::span<Peer> peers, const DiffOptions& options);

/// For people, in lines that end with LF.
std::string describe(const Vote& vote);

}  // namespace ticktape
