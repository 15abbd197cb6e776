#include "sim/snapshot/blocks.hpp"

#include <fmt/format.h>

#include "base/io/stream.hpp"
#include "base/parse.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {
namespace {

constexpr std::string_view snapshot_magic = "ticktape snapshot ";
constexpr std::int64_t snapshot_format = 3;
constexpr std::size_t word_size = 8;
constexpr std::size_t largest_block = std::size_t{1} << 15;

void append_word(std::string& bytes, std::uint64_t value) {
    for (std::size_t i = 0; i < word_size; ++i) {
        bytes += static_cast<char>(value >> (8 * i));
    }
}

std::uint64_t word_at(std::string_view bytes, std::size_t start) {
    return read_little_endian(bytes.substr(start, word_size));
}

}  // namespace

bool is_snapshot(InputFile& file) {
    return file.peek(snapshot_magic.size()).starts_with(snapshot_magic);
}

BlockWriter::BlockWriter(Sink& sink) : sink_(sink) {
    sink.write(fmt::format("{}{}\n", snapshot_magic, snapshot_format));
}

void BlockWriter::word(std::uint64_t value) {
    append_word(block_, value);
    if (block_.size() == largest_block) {
        write_block();
    }
}

void BlockWriter::text(std::string_view value) {
    word(value.size());
    std::string padded(value);
    padded.resize((value.size() + word_size - 1) / word_size * word_size);
    for (std::size_t start = 0; start < padded.size(); start += word_size) {
        word(word_at(padded, start));
    }
}

void BlockWriter::finish() {
    if (!block_.empty()) {
        write_block();
    }
    write_block();
}

void BlockWriter::write_block() {
    std::string bytes;
    append_word(bytes, block_.size());
    bytes += block_;
    checksum_ = digest_of(bytes, checksum_);
    append_word(bytes, static_cast<std::uint64_t>(checksum_));
    sink_.write(bytes);
    block_.clear();
}

BlockReader::BlockReader(InputFile file) : file_(std::move(file)) {
    if (!is_snapshot(file_)) {
        throw Error(name(), "this is no snapshot", "give a file that `run --snapshot` wrote");
    }
    const std::string_view head = file_.peek(64).substr(0, 64);
    const std::string_view line = head.substr(0, head.find('\n'));
    format_ = parse_integer(line.substr(snapshot_magic.size())).value_or(0);
    if (format_ > snapshot_format) {
        throw Error(name(),
                    fmt::format("the snapshot has format {}, but this version reads up to {}",
                                format_, snapshot_format),
                    "use a newer ticktape");
    }
    if (format_ < 1 || line.size() == head.size()) {
        throw damage("is damaged in its first line");
    }
    file_.skip(line.size() + 1);
}

std::uint64_t BlockReader::word() {
    if (used_ == block_.size()) {
        read_block();
        require(!block_.empty());
    }
    used_ += word_size;
    return word_at(block_, used_ - word_size);
}

std::string BlockReader::text() {
    const std::uint64_t size = word();
    std::string value;
    while (value.size() < size) {
        append_word(value, word());
    }
    value.resize(size);
    return value;
}

void BlockReader::finish() {
    require(used_ == block_.size());
    read_block();
    require(block_.empty() && file_.peek(1).empty());
}

void BlockReader::require(bool condition) const {
    if (!condition) {
        throw damage("is damaged: its content makes no sense");
    }
}

void BlockReader::read_block() {
    const auto take = [this](std::size_t count) {
        const std::string_view bytes = file_.peek(count).substr(0, count);
        if (bytes.size() < count) {
            throw damage("is cut short");
        }
        return bytes;
    };
    const std::uint64_t size = word_at(take(word_size), 0);
    require(size <= largest_block && size % word_size == 0);
    const std::string_view bytes = take(size + 2 * word_size);
    checksum_ = digest_of(bytes.substr(0, word_size + size), checksum_);
    if (word_at(bytes, word_size + size) != static_cast<std::uint64_t>(checksum_)) {
        throw damage("is damaged: its checksum is wrong");
    }
    block_ = bytes.substr(word_size, size);
    used_ = 0;
    file_.skip(bytes.size(), 0);
}

Error BlockReader::damage(std::string_view what) const {
    return {name(), fmt::format("the snapshot {}", what),
            "copy it again as binary, or use an earlier one"};
}

}  // namespace ticktape
