// The one way in for every file that ticktape reads.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

/// A buffered stream that counts lines. It undoes gzip and UTF-16, drops a byte order mark, and
/// takes LF, CRLF or CR as the line end. Every reading function may throw Error, and the views that
/// they return last until the next such call.
class InputFile {
public:
    static constexpr std::size_t most_peeked_lines = 1000;

    /// Opens a file; `-` is stdin.
    explicit InputFile(const std::filesystem::path& path);

    /// `start` names the stream in messages, and gives the number of the line before its first.
    InputFile(Location start, std::unique_ptr<Source> source);

    /// The next line, without its line end.
    std::optional<std::string_view> next_line();

    /// The line that starts `offset` bytes ahead. It stays unread, and `offset` moves past it.
    std::optional<std::string_view> peek_line(std::size_t& offset);

    /// At least the next `count` bytes, or all that are left. They stay unread.
    std::string_view peek(std::size_t count);

    /// All the bytes that are left, for a format that cannot be streamed. They stay unread.
    std::string_view peek_all();

    /// The first lines that are still unread, trimmed, for telling formats apart.
    std::vector<std::string_view> peek_lines();

    /// Skips bytes that `peek` has shown.
    void skip(std::size_t count);

    /// Skips `count` bytes that `peek` has shown, which the caller knows to be `lines` whole lines.
    void skip(std::size_t count, std::uint64_t lines);

    /// The file, and the line that `next_line` returned last.
    [[nodiscard]] const Location& location() const { return location_; }

    /// The file, without a line.
    [[nodiscard]] Location whole() const { return {location_.source}; }

    /// The line of the next unread byte.
    [[nodiscard]] Location ahead() const { return {location_.source, location_.line + 1}; }

    /// Whether the file stopped without a line end after the line that was returned last.
    [[nodiscard]] bool line_is_unfinished() const { return line_is_unfinished_; }

    /// The file's path if it is a regular file, and nothing for a pipe or the like.
    [[nodiscard]] std::optional<std::filesystem::path> regular_path() const;

    /// A second reader from the start of the same file, unless it is a pipe or the like.
    [[nodiscard]] std::optional<InputFile> reopen() const;

private:
    [[nodiscard]] std::string_view unread() const {
        return {buffer_.data() + begin_, end_ - begin_};
    }
    bool fill();
    std::unique_ptr<Source> take_source();

    Location location_;
    std::filesystem::path path_;
    std::unique_ptr<Source> source_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    char line_end_ = '\n';
    bool line_is_unfinished_ = false;
};

/// An input that is opened when it is needed: a file, or text quoted in a replay.
struct InputRef {
    std::filesystem::path path;       ///< Empty for quoted text.
    Location where;                   ///< The flag or line that named the input.
    std::function<InputFile()> open;  ///< Null if there is no such input. Throws Error.

    explicit operator bool() const { return open != nullptr; }

    [[nodiscard]] bool is_quoted() const { return open != nullptr && path.empty(); }

    /// Whether the input can be opened only once.
    [[nodiscard]] bool is_pipe() const {
        return !path.empty() && (path == "-" || std::filesystem::is_other(path));
    }

    /// What messages call the input: its file, or the place where it is quoted.
    [[nodiscard]] Location name() const { return path.empty() ? where : Location{path.string()}; }
};

}  // namespace ticktape
