#include "base/io/input_file.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <utf8.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/io/gzip.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 16;

/// Whether the unit is the first of two that make one character.
bool starts_pair(char16_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

/// Turns UTF-16, which spreadsheets and PowerShell write, into UTF-8.
class Utf16Source final : public Source {
public:
    Utf16Source(std::unique_ptr<Source> utf16, std::endian byte_order)
        : utf16_(std::move(utf16)), high_byte_(byte_order == std::endian::big ? 0 : 1) {}

    std::size_t read(std::span<char> buffer) override {
        while (decoded_.empty()) {
            const std::size_t count = utf16_->read(buffer);
            if (count == 0 && !raw_.empty()) {
                throw Error("the UTF-16 text ends inside a character", "save the file again");
            }
            if (count == 0) {
                return 0;
            }
            raw_.append(buffer.data(), count);
            decode_whole_characters();
        }
        const std::size_t count = decoded_.copy(buffer.data(), buffer.size());
        decoded_.erase(0, count);
        return count;
    }

private:
    void decode_whole_characters() {
        std::u16string units;
        for (std::size_t at = 0; at + 1 < raw_.size(); at += 2) {
            units += static_cast<char16_t>(static_cast<std::uint8_t>(raw_[at + high_byte_]) << 8 |
                                           static_cast<std::uint8_t>(raw_[at + 1 - high_byte_]));
        }
        if (!units.empty() && starts_pair(units.back())) {
            units.pop_back();
        }
        raw_.erase(0, 2 * units.size());
        try {
            decoded_ = utf8::utf16to8(units);
        } catch (const utf8::exception&) {
            throw Error("the UTF-16 text has half of a character", "save the file again");
        }
    }

    std::unique_ptr<Source> utf16_;
    std::size_t high_byte_;
    std::string raw_;
    std::string decoded_;
};

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : InputFile({path == "-" ? "stdin" : path.string()}, file_source(path)) {
    path_ = path;
}

InputFile::InputFile(Location start, std::unique_ptr<Source> source)
    : location_(std::move(start)), source_(std::move(source)), buffer_(block_size) {
    // A download may have compressed a compressed file again.
    for (std::int32_t layer = 0; layer < 2 && peek(2).starts_with(gzip_magic); ++layer) {
        source_ = gunzip(take_source());
    }
    if (peek(2).starts_with("\xff\xfe")) {
        source_ = std::make_unique<Utf16Source>(take_source(), std::endian::little);
    } else if (peek(2).starts_with("\xfe\xff")) {
        source_ = std::make_unique<Utf16Source>(take_source(), std::endian::big);
    }
    if (peek(3).starts_with("\xef\xbb\xbf")) {
        begin_ += 3;
    }
    const std::string_view head = peek(block_size / 2);
    if (head.find('\n') == std::string_view::npos && head.find('\r') + 1 < head.size() &&
        head.find('\r') != std::string_view::npos) {
        line_end_ = '\r';
    }
}

std::optional<std::string_view> InputFile::next_line() {
    std::size_t end = 0;
    const std::optional<std::string_view> line = peek_line(end);
    if (line) {
        const char last = unread()[end - 1];
        line_is_unfinished_ = last != line_end_ && last != '\r';
        skip(end, 1);
    }
    return line;
}

std::optional<std::string_view> InputFile::peek_line(std::size_t& offset) {
    std::size_t end = unread().find(line_end_, offset);
    while (end == std::string_view::npos) {
        const std::size_t searched = unread().size();
        if (searched - offset > limits::line_bytes) {
            const auto above = std::ranges::count(unread().substr(0, offset), line_end_);
            throw Error({location_.source, ahead().line + static_cast<std::uint64_t>(above)},
                        fmt::format("the line is longer than {} MiB",
                                    limits::line_bytes / limits::mebibyte),
                        "check that this is the right file");
        }
        if (!fill()) {
            break;
        }
        end = unread().find(line_end_, searched);
    }
    if (offset == unread().size()) {
        return std::nullopt;
    }
    std::string_view line = unread().substr(0, end).substr(offset);
    offset = std::min(unread().size(), offset + line.size() + 1);
    while (line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    return line;
}

std::string_view InputFile::peek(std::size_t count) {
    while (unread().size() < count && fill()) {
    }
    return unread();
}

std::string_view InputFile::peek_all() {
    if (peek(limits::whole_file_bytes).size() >= limits::whole_file_bytes) {
        throw Error(whole(),
                    fmt::format("the content is past the limit of {} MiB for this format",
                                limits::whole_file_bytes / limits::mebibyte),
                    "check that this is the right file");
    }
    return unread();
}

std::vector<std::string_view> InputFile::peek_lines() {
    constexpr std::size_t most = 4 * block_size;
    std::string_view head = peek(most).substr(0, most);
    std::vector<std::string_view> lines;
    while (!head.empty() && lines.size() < most_peeked_lines) {
        lines.push_back(trim(take_until(head, line_end_)));
    }
    return lines;
}

void InputFile::skip(std::size_t count) {
    const std::string_view skipped = unread().substr(0, count);
    std::uint64_t lines = 0;
    for (std::size_t end = skipped.find(line_end_); end != std::string_view::npos;
         end = skipped.find(line_end_, end + 1)) {
        ++lines;
    }
    skip(skipped.size(), lines);
}

void InputFile::skip(std::size_t count, std::uint64_t lines) {
    begin_ += count;
    location_.line += lines;
}

std::optional<std::filesystem::path> InputFile::regular_path() const {
    std::error_code ignored;
    return path_ != "-" && std::filesystem::is_regular_file(path_, ignored) ? std::optional(path_)
                                                                            : std::nullopt;
}

std::optional<InputFile> InputFile::reopen() const {
    return regular_path() ? std::optional(InputFile(path_)) : std::nullopt;
}

/// Reads more bytes behind the unread ones. False at the end of the stream.
bool InputFile::fill() {
    stop_if_interrupted();
    if (begin_ > 0) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= begin_;
        begin_ = 0;
    }
    if (end_ == buffer_.size()) {
        buffer_.resize(2 * buffer_.size());
    }
    // One long line makes the buffer large for good, but what is read should still fit in the
    // cache.
    const std::span<char> room =
        std::span(buffer_).subspan(end_, std::min(buffer_.size() - end_, 2 * block_size));
    const std::size_t count = blame(whole(), [&] { return source_->read(room); });
    end_ += count;
    return count != 0;
}

/// Hands over the stream, with the buffered bytes put back, for a decoder to wrap.
std::unique_ptr<Source> InputFile::take_source() {
    auto source = prepend(std::string(unread()), std::move(source_));
    begin_ = end_ = 0;
    return source;
}

}  // namespace ticktape
