#include "sim/snapshot/header.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "base/io/stream.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {

void write_header(const SnapshotHeader& header, BlockWriter& out) {
    const auto digest = [&out](Digest value) { out.word(static_cast<std::uint64_t>(value)); };
    out.text(header.identity.model);
    out.word(std::bit_cast<std::uint64_t>(header.identity.rate));
    out.word(header.identity.parameters.size());
    for (const auto& [name, value] : header.identity.parameters) {
        out.text(name);
        out.text(value);
    }
    digest(header.identity.scene);
    digest(header.identity.start);
    out.word(header.tick);
    out.word(header.chain ? 1 : 0);
    digest(header.chain.value_or(Digest{}));
    out.word(header.readouts.size());
    for (const auto& [name, bits] : header.readouts) {
        out.text(name);
        out.word(bits);
    }
    out.word(header.trace.bytes);
    out.word(header.trace.crc);
    digest(header.trace.shape);
    out.word(header.input ? 1 : 0);
    digest(header.input.value_or(InputHistory{}).changes);
    digest(header.input.value_or(InputHistory{}).latest);
    out.word(header.seconds ? 1 : 0);
    out.word(std::bit_cast<std::uint64_t>(header.seconds.value_or(0)));
}

SnapshotHeader read_header(BlockReader& in) {
    SnapshotHeader header;
    header.identity.model = in.text();
    header.identity.rate = std::bit_cast<double>(in.word());
    for (std::uint64_t left = in.word(); left > 0; --left) {
        std::string name = in.text();
        header.identity.parameters.emplace_back(std::move(name), in.text());
    }
    header.identity.scene = Digest{in.word()};
    header.identity.start = Digest{in.word()};
    header.tick = in.word();
    in.require(header.tick <= INT64_MAX);
    const bool chained = in.word() != 0;
    const Digest chain{in.word()};
    header.chain = chained ? std::optional(chain) : std::nullopt;
    for (std::uint64_t left = in.word(); left > 0; --left) {
        std::string name = in.text();
        header.readouts.emplace_back(std::move(name), in.word());
    }
    header.trace = {in.word(), in.word(), Digest{in.word()}};
    if (in.format() >= 2) {
        const bool knows_input = in.word() != 0;
        const InputHistory input{Digest{in.word()}, Digest{in.word()}};
        header.input = knows_input ? std::optional(input) : std::nullopt;
    }
    if (in.format() >= 3) {
        const bool is_uneven = in.word() != 0;
        const auto seconds = std::bit_cast<double>(in.word());
        in.require(seconds >= 0);
        header.seconds = is_uneven ? std::optional(seconds) : std::nullopt;
    }
    return header;
}

void require_same_run(const RunIdentity& saved, const RunIdentity& now, const Location& where) {
    constexpr std::string_view remedy = "resume it with the file and flags that it was saved with";
    const auto require_equal = [&](std::string_view what, std::string_view then,
                                   std::string_view here) {
        if (then != here) {
            throw Error(
                where,
                fmt::format("the snapshot has {} {}, and this run {}", what, printable(then), here),
                remedy);
        }
    };
    require_equal("the model", saved.model, now.model);
    require_equal("the rate", spelled(saved.rate), spelled(now.rate));
    for (const auto& parameter : saved.parameters) {
        const auto own =
            std::find_if(now.parameters.begin(), now.parameters.end(),
                         [&](const auto& other) { return other.first == parameter.first; });
        require_equal(printable(parameter.first), parameter.second,
                      own != now.parameters.end() ? own->second : "no such parameter");
    }
    for (const auto& [name, value] : now.changed_parameters) {
        if (std::ranges::count(saved.parameters, name, &NamedTexts::value_type::first) == 0) {
            require_equal(name, "at its default", value);
        }
    }
    if (saved.scene != now.scene) {
        throw Error(where,
                    saved.scene == Digest{} ? "the snapshot was saved without a scene"
                                            : "the snapshot was saved in another scene",
                    remedy);
    }
    if (saved.start != now.start) {
        throw Error(where, "the snapshot's run started from another state or pattern", remedy);
    }
}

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
