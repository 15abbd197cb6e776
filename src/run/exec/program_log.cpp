#include "run/exec/program_log.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t tail_bytes = 1 << 16;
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

void ProgramLog::add_greeted_patterns(std::span<const LinePattern> patterns) {
    has_greeted_ = true;
    const std::string early_err = std::exchange(err_.start, {});
    const std::string early_out = std::exchange(out_.start, {});
    if (patterns.empty()) {
        return;
    }
    patterns_.insert(patterns_.end(), patterns.begin(), patterns.end());
    if (std::max(early_err.size(), early_out.size()) > limits::log_before_greeting_bytes) {
        undecided_.emplace(
            Location{"--exec"},
            fmt::format("the program printed more than {} MiB before its greeting, which is too "
                        "much to search for the greeting's patterns",
                        limits::log_before_greeting_bytes / limits::mebibyte),
            "have it write 'hello' and open its trace earlier, or print less");
        return;
    }
    // The search starts again, so that the first error does not depend on when the greeting came.
    error_.reset();
    err_.line.clear();
    out_.line.clear();
    search(err_, early_err);
    search(out_, early_out);
}

void ProgramLog::add(const ProcessOutput& output) {
    keep(err_, output.err);
    keep(out_, output.out);
    search(err_, output.err);
    search(out_, output.out);
}

void ProgramLog::finish() {
    end_line(err_);
    end_line(out_);
}

void ProgramLog::clear() {
    out_ = {};
    err_ = {.is_stderr = true};
    error_.reset();
    undecided_.reset();
    warnings_.clear();
}

std::string ProgramLog::end_of_stdout() const {
    return last_lines(out_.tail);
}

std::string ProgramLog::end_of_stderr() const {
    return last_lines(err_.tail);
}

void ProgramLog::keep(Stream& stream, std::string_view text) const {
    if (!has_greeted_ && stream.start.size() <= limits::log_before_greeting_bytes) {
        stream.start += text;
    }
    stream.tail += text;
    if (stream.tail.size() > 2 * tail_bytes) {
        stream.tail.erase(0, stream.tail.size() - tail_bytes);
    }
}

void ProgramLog::search(Stream& stream, std::string_view text) {
    if (!stream.is_stderr && patterns_.empty()) {
        return;
    }
    while (!text.empty()) {
        // On a terminal, a carriage return starts a line too.
        const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
        const auto length = static_cast<std::size_t>(end - text.begin());
        stream.line += text.substr(0, length);
        if (stream.line.size() > limits::line_bytes) {
            cut_long_line(stream);
        }
        if (length == text.size()) {
            return;
        }
        end_line(stream);
        text.remove_prefix(length + 1);
    }
}

void ProgramLog::end_line(Stream& stream) {
    if (stream.line.empty()) {
        return;
    }
    const std::string line = without_colours(stream.line);
    stream.line.clear();
    if (stream.is_stderr) {
        read_kit_message(line);
    }
    match_patterns(line);
}

/// A pattern needs the whole line, but a kit's message can be found in a piece of one.
void ProgramLog::cut_long_line(Stream& stream) {
    if (!patterns_.empty() && !undecided_) {
        undecided_.emplace(Location{"--fail-on"},
                           fmt::format("a line of the program's log is longer than {} MiB, which "
                                       "is too long to search",
                                       limits::line_bytes / limits::mebibyte),
                           "have the program print shorter lines");
    }
    std::string overlap = stream.line.substr(stream.line.size() - kit_warning.size());
    end_line(stream);
    stream.line = std::move(overlap);
}

/// The message may be anywhere in the line, since the game may have left a line unfinished.
void ProgramLog::read_kit_message(std::string_view line) {
    constexpr std::size_t most_warnings = 8;
    const std::size_t warning_at = line.find(kit_warning);
    if (warning_at != std::string_view::npos && warnings_.size() < most_warnings) {
        const std::string warning = shown_line(line.substr(warning_at + kit_warning.size()));
        if (std::ranges::count(warnings_, warning) == 0) {
            warnings_.push_back(warning);
        }
    }
    if (!error_ && line.find(kit_error) != std::string_view::npos) {
        error_ = shown_line(line);
    }
}

void ProgramLog::match_patterns(std::string_view line) {
    // After one undecided line the run cannot pass, and each further one would take as long.
    if (error_ || undecided_) {
        return;
    }
    for (const LinePattern& pattern : patterns_) {
        const Match match = pattern.search(line);
        if (match == Match::yes) {
            error_ = shown_line(line);
            return;
        }
        if (match == Match::undecided) {
            undecided_.emplace(
                Location{"--fail-on"},
                fmt::format("it takes too much time or memory to tell whether {} matches the "
                            "logged line {}",
                            quote(pattern.text()), quote(line)),
                "simplify the pattern, so that it has no repeat inside or beside another");
        }
    }
}

}  // namespace ticktape
