// A snapshot's file, and its header: all that it holds besides the model's state.
//
// The file is a line with its version, and then checksummed blocks of words. A block is its length,
// its bytes, and their XXH3 seeded with the checksum before. An empty block ends the file. So no
// byte is used before it has been verified, and no more than a block is held.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <ticktape/value.hpp>

#include "base/io/input_file.hpp"

namespace ticktape {

bool is_snapshot(InputFile& file);

/// Writes a snapshot's blocks. Words are 64 bits and little-endian. All of the functions throw
/// Error.
class BlockWriter {
public:
    explicit BlockWriter(Sink& sink);

    void word(std::uint64_t value);
    void text(std::string_view value);

    /// Ends the file, but does not finish the sink.
    void finish();

private:
    void write_block();

    Sink& sink_;
    std::string block_;
    Digest checksum_{};
};

/// Reads a snapshot's blocks. All of the functions throw Error, which names the file and says what
/// is wrong with it.
class BlockReader {
public:
    explicit BlockReader(InputFile file);

    [[nodiscard]] std::int64_t format() const { return format_; }

    std::uint64_t word();
    std::string text();

    /// Checks that nothing is left.
    void finish();

    /// Calls the snapshot damaged unless `condition` holds, as it does in all that ticktape writes.
    void require(bool condition) const;

    [[nodiscard]] Location name() const { return file_.whole(); }

private:
    void read_block();
    [[nodiscard]] Error damage(std::string_view what) const;

    InputFile file_;
    std::int64_t format_ = 0;
    std::string block_;
    std::size_t used_ = 0;
    Digest checksum_{};
};

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// What a run must have in common with a snapshot to resume it.
struct RunIdentity {
    std::string model;
    double rate = 0;
    NamedTexts parameters;
    Digest scene{};  ///< The scene's digest; 0 without a scene.
    Digest start{};  ///< The hash at tick 0.
    /// The parameters that are at no preset's value. This list is not stored. It is for a snapshot
    /// that is older than a parameter, and so ran with that parameter's default.
    NamedTexts changed_parameters{};
};

/// How much of a trace file was written before the snapshot.
struct TraceProgress {
    std::uint64_t bytes = 0;  ///< 0 if no file was being kept.
    std::uint64_t crc = 0;
    Digest shape{};  ///< A digest of the trace's columns and its choice of rows.
};

/// Stands for the input of all ticks so far.
struct InputHistory {
    Digest changes{};  ///< A digest of each change of input, with its tick.
    Digest latest{};   ///< A digest of the input since the last change.

    bool operator==(const InputHistory&) const = default;
};

struct SnapshotHeader {
    RunIdentity identity;
    std::uint64_t tick = 0;
    std::optional<Digest> chain;
    std::vector<std::pair<std::string, std::uint64_t>> readouts;  ///< The bits read so far.
    TraceProgress trace;
    std::optional<InputHistory> input{};  ///< A snapshot of format 1 has no input history.
    std::optional<double> seconds{};      ///< The time so far, if the ticks are uneven.
};

// Both functions throw Error.
void write_header(const SnapshotHeader& header, BlockWriter& out);
SnapshotHeader read_header(BlockReader& in);

/// Throws Error at `where` if the runs differ, and says how. A parameter that `saved` lacks is
/// newer than the snapshot, and must be at its default.
void require_same_run(const RunIdentity& saved, const RunIdentity& now, const Location& where);

}  // namespace ticktape
