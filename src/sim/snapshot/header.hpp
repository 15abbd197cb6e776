// All that a snapshot holds besides the model's state.
#pragma once

#include <optional>

#include "sim/snapshot/blocks.hpp"

namespace ticktape {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// What a run must have in common with a snapshot to resume it.
struct RunIdentity {
    std::string model;
    double rate = 0;
    NamedTexts parameters;
    Digest scene{};  ///< 0 for none.
    Digest start{};  ///< The hash at tick 0.
    /// Those that are at no preset's value. It is not stored: a snapshot that is older than a
    /// parameter has its default.
    NamedTexts changed_parameters{};
};

/// How much of a trace file was written before the snapshot's tick.
struct TraceProgress {
    std::uint64_t bytes = 0;  ///< 0 if no file was being kept.
    std::uint64_t crc = 0;
    Digest shape{};  ///< Of its columns and its choice of rows.
};

/// Stands for the input of all ticks so far.
struct InputHistory {
    Digest changes{};  ///< Of each change, with its tick.
    Digest latest{};   ///< Of the input since the last change.

    bool operator==(const InputHistory&) const = default;
};

struct SnapshotHeader {
    RunIdentity identity;
    std::uint64_t tick = 0;
    std::optional<Digest> chain;
    std::vector<std::pair<std::string, std::uint64_t>> readouts;  ///< The bits read so far.
    TraceProgress trace;
    std::optional<InputHistory> input{};  ///< Format 1 has none.
    std::optional<double> seconds{};      ///< So far, if the ticks have lengths of their own.
};

// These throw Error.
void write_header(const SnapshotHeader& header, BlockWriter& out);
SnapshotHeader read_header(BlockReader& in);

/// Throws Error at `where`, which says what differs. A parameter that `saved` lacks is newer than
/// it.
void require_same_run(const RunIdentity& saved, const RunIdentity& now, const Location& where);

}  // namespace ticktape
