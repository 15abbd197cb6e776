// The container of a snapshot: a line with its version, and then checksummed blocks of words.
//
// A block is its length, its bytes, and their XXH3 seeded with the checksum before. An empty block
// ends the file. So no byte is used before it has been verified, and no more than a block is held.
#pragma once

#include <cstdint>
#include <string>

#include <ticktape/value.hpp>

#include "base/io/input_file.hpp"

namespace ticktape {

bool is_snapshot(InputFile& file);

/// Words are 64 bits and little-endian. All of the functions throw Error.
class BlockWriter {
public:
    explicit BlockWriter(Sink& sink);

    void word(std::uint64_t value);
    void text(std::string_view value);

    /// Does not finish the sink.
    void finish();

private:
    void write_block();

    Sink& sink_;
    std::string block_;
    Digest checksum_{};
};

/// All of the functions throw Error, which names the file and says what is wrong with it.
class BlockReader {
public:
    explicit BlockReader(InputFile file);

    [[nodiscard]] std::int64_t format() const { return format_; }

    std::uint64_t word();
    std::string text();

    /// Checks that nothing is left.
    void finish();

    /// Throws unless `condition` holds, as it does in all that ticktape writes.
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

}  // namespace ticktape
