#include "run/exec/program_log.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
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

std::string without_colours(std::string_view line) {
    constexpr std::string_view escape = "\x1b[";
    std::string plain;
    for (std::size_t start = line.find(escape); start != std::string_view::npos;
         start = line.find(escape)) {
        plain += line.substr(0, start);
        const std::size_t letter = line.find_first_not_of("0123456789;", start + escape.size());
        line.remove_prefix(letter == std::string_view::npos ? line.size() : letter + 1);
    }
    return plain.append(line);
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
        stream.searched -= limits::pattern_bytes;  // A match may lie across the cut.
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
        // On a terminal, a carriage return starts a line too.
        for (std::string_view line = take_until(rest, '\n'); !line.empty();) {
            see_line(without_colours(take_until(line, '\r')), is_stderr);
        }
    }
}

void ProgramLog::see_line(std::string_view line, bool is_stderr) {
    constexpr std::size_t most_warnings = 8;
    // The game may have left a line unfinished.
    const std::size_t warning_at = is_stderr ? line.find(kit_warning) : std::string_view::npos;
    if (warning_at != std::string_view::npos && warnings_.size() < most_warnings) {
        if (const std::string warning = shown_line(line.substr(warning_at + kit_warning.size()));
            std::ranges::count(warnings_, warning) == 0) {
            warnings_.push_back(warning);
        }
    }
    const auto is_in_line = [&](const LinePattern& pattern) { return pattern.is_in(line); };
    if (!error_ && ((is_stderr && line.find(kit_error) != std::string_view::npos) ||
                    std::ranges::any_of(patterns_, is_in_line))) {
        error_ = shown_line(line);
    }
}

}  // namespace ticktape
