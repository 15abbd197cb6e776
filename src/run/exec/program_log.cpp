#include "run/exec/program_log.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// Of each stream. A longer line is taken as several.
constexpr std::size_t kept_log_bytes = 1 << 16;

constexpr std::size_t shown_line_bytes = 300;

// How a kit starts a line of stderr that is meant for ticktape.
constexpr std::string_view kit_error = "ticktape: error: ";
constexpr std::string_view kit_warning = "ticktape: warning: ";

std::string shown_line(std::string_view line) {
    return without_controls(trim(line).substr(0, shown_line_bytes));
}

std::string last_lines(std::string_view text) {
    constexpr std::size_t most_lines = 12;
    if (trim(text).empty()) {
        return "";
    }
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    std::string shown;
    for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines))) {
        shown += fmt::format("\n  | {}", shown_line(line));
    }
    return shown;
}

}  // namespace

void ProgramLog::fail_on(std::span<const LinePattern> patterns) {
    patterns_.insert(patterns_.end(), patterns.begin(), patterns.end());
    for (Stream* stream : {&err_, &out_}) {
        search(*stream, std::exchange(stream->searched, 0));
    }
}

void ProgramLog::add(const ProcessOutput& output) {
    add(err_, output.err);
    add(out_, output.out);
}

void ProgramLog::finish() {
    for (Stream* stream : {&err_, &out_}) {
        search(*stream, stream->tail.size());
    }
}

void ProgramLog::clear() {
    out_ = {};
    err_ = {};
    error_.reset();
    warnings_.clear();
}

std::string ProgramLog::end_of_stdout() const {
    return last_lines(out_.tail);
}

std::string ProgramLog::end_of_stderr() const {
    return last_lines(err_.tail);
}

void ProgramLog::add(Stream& stream, std::string_view text) {
    if (text.empty()) {
        return;
    }
    stream.tail += text;
    search(stream, std::max(stream.searched, stream.tail.rfind('\n') + 1));
    if (stream.tail.size() - stream.searched > kept_log_bytes) {
        search(stream, stream.tail.size());
    }
    if (stream.tail.size() > 2 * kept_log_bytes) {
        const std::size_t dropped = stream.tail.size() - kept_log_bytes;
        stream.tail.erase(0, dropped);
        stream.searched -= dropped;
    }
}

void ProgramLog::search(Stream& stream, std::size_t end) {
    const bool is_stderr = &stream == &err_;
    std::string_view rest = std::string_view(stream.tail).substr(0, end).substr(stream.searched);
    stream.searched = end;
    while (!rest.empty() && (is_stderr || !patterns_.empty())) {
        std::string_view line = take_until(rest, '\n');
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        see_line(line, is_stderr);
    }
}

void ProgramLog::see_line(std::string_view line, bool is_stderr) {
    constexpr std::size_t most_warnings = 8;
    if (is_stderr && line.starts_with(kit_warning) && warnings_.size() < most_warnings) {
        if (const std::string warning = shown_line(line.substr(kit_warning.size()));
            std::ranges::count(warnings_, warning) == 0) {
            warnings_.push_back(warning);
        }
    }
    const auto is_in_line = [&](const LinePattern& pattern) { return pattern.is_in(line); };
    if (!error_ && ((is_stderr && line.starts_with(kit_error)) ||
                    std::ranges::any_of(patterns_, is_in_line))) {
        error_ = shown_line(line);
    }
}

}  // namespace ticktape
