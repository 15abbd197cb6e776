#include "run/exec/program_log.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t tail_bytes = 1 << 16;
constexpr std::size_t shown_line_bytes = 300;
constexpr std::size_t shown_lines = 12;

// How a kit starts a line of stderr that is meant for ticktape.
constexpr std::string_view kit_error = "ticktape: error: ";
constexpr std::string_view kit_warning = "ticktape: warning: ";

/// Python's first line. Its innermost frame and its message come last.
constexpr std::string_view traceback = "Traceback (most recent call last)";

bool has(std::string_view line, std::string_view part) {
    return line.find(part) != std::string_view::npos;
}

/// Whether the line starts as `TypeError: x` does, or has the like of `NullReferenceException: x`.
/// A label such as `MaxError: 0.5` has a number after it.
bool names_exception(std::string_view line) {
    for (bool is_first = true; !line.empty(); is_first = false) {
        std::string_view word = take_word(line);
        word = word.substr(word.rfind('.') + 1);
        const bool is_class = !word.empty() && to_lower(word.front()) != word.front() &&
                              (word.substr(1).ends_with("Exception:") ||
                               (is_first && word.substr(1).ends_with("Error:")));
        if (std::string_view rest = line; is_class && !parse_finite<double>(take_word(rest))) {
            return true;
        }
    }
    return false;
}

/// A bare `ERROR:` is not among these, since engines log harmless ones as they start and end.
bool is_well_known_error(std::string_view line) {
    constexpr auto signs = std::to_array<std::string_view>(
        {"SCRIPT ERROR", "USER ERROR", traceback, "Unhandled exception", "Unhandled Exception",
         "Exception in thread", "Uncaught ", "Sanitizer: ", ": runtime error: ", "' panicked at ",
         "Assertion failed", "Assertion `", "terminate called"});
    return std::ranges::any_of(signs, [&](std::string_view sign) { return has(line, sign); }) ||
           ((has(line, "Error:") || has(line, "Exception:")) && names_exception(line));
}

/// A row of a trace may quote an error, as the game's state.
bool looks_like_row(std::string_view line) {
    const std::size_t after_tick = line.find_first_not_of("0123456789");
    return line.starts_with('{') || line.starts_with("tick=") ||
           (after_tick != 0 && line.find_first_of(",;\t") == after_tick);
}

std::string shown_line(std::string_view line) {
    return without_controls(trim(line).substr(0, shown_line_bytes));
}

/// Without colour codes, and without the zero bytes of UTF-16.
std::string plain_line(std::string_view line) {
    constexpr std::string_view escape = "\x1b[";
    std::string plain;
    for (std::size_t start = line.find(escape); start != std::string_view::npos;
         start = line.find(escape)) {
        plain += line.substr(0, start);
        const std::size_t letter = line.find_first_not_of("0123456789;", start + escape.size());
        line.remove_prefix(letter == std::string_view::npos ? line.size() : letter + 1);
    }
    std::erase(plain.append(line), '\0');
    return plain;
}

std::string last_lines(std::string_view text) {
    if (trim(text).empty()) {
        return "";
    }
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    std::string shown;
    for (const std::string_view line : std::span(lines).last(std::min(lines.size(), shown_lines))) {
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
    error_lines_.patterns.insert(error_lines_.patterns.end(), patterns.begin(), patterns.end());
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
    for (Stream* stream : {&err_, &out_}) {
        stream->line.clear();
        stream->lines_from_error = 0;
    }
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
    last_words_.clear();
}

std::string ProgramLog::end_of_stdout() const {
    return last_lines(out_.tail);
}

std::string ProgramLog::end_of_stderr() const {
    return last_lines(err_.tail);
}

std::string ProgramLog::from_error_on() const {
    const bool is_in_end = err_.lines_from_error > 0 && err_.lines_from_error <= shown_lines;
    return !error_ || is_in_end ? "" : fmt::format("\n  | {}", fmt::join(error_report_, "\n  | "));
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
    const bool is_row = !stream.is_stderr && looks_like_row(stream.line);
    if (stream.line.empty() || (is_row && error_lines_.patterns.empty())) {
        stream.line.clear();
        return;
    }
    const std::string line = plain_line(std::exchange(stream.line, {}));
    if (stream.is_stderr) {
        read_warning(line);
    }
    if (stream.lines_from_error > 0) {
        follow_error(stream, line);
    }
    if (error_) {
        return;
    }
    const bool is_named = (stream.is_stderr && has(line, kit_error)) || matches_pattern(line);
    if (is_named || (error_lines_.are_well_known_ones && !is_row && is_well_known_error(line))) {
        error_ = {.message = shown_line(line), .is_only_well_known = !is_named};
        error_report_ = {error_->message};
        stream.lines_from_error = 1;
    }
}

/// Takes a line after the first error. The frames of a stack trace are indented.
void ProgramLog::follow_error(Stream& stream, std::string_view line) {
    if (trim(line).empty()) {
        return;
    }
    const bool is_frame = is_space(line.front());
    ++stream.lines_from_error;
    if (has(error_->message, traceback)) {
        if (!is_frame) {
            error_->message = shown_line(line);
        } else if (trim(line).starts_with("File ")) {
            error_->frame = shown_line(line);
        }
        if (error_report_.size() == shown_lines) {
            error_report_.erase(error_report_.begin() + 1);
        }
    } else if (is_frame && error_->frame.empty() && stream.lines_from_error <= 3) {
        error_->frame = shown_line(line);
    }
    if (error_report_.size() < shown_lines) {
        error_report_.push_back(shown_line(line));
    }
}

/// A pattern needs the whole line, but a kit's message can be found in a piece of one.
void ProgramLog::cut_long_line(Stream& stream) {
    if (!error_lines_.patterns.empty() && !undecided_) {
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
void ProgramLog::read_warning(std::string_view line) {
    constexpr std::size_t most_warnings = 256;
    const std::size_t start = line.find(kit_warning);
    if (start == std::string_view::npos) {
        last_words_ = line.substr(0, shown_line_bytes);
    } else if (warnings_.size() < most_warnings) {
        warnings_.insert(shown_line(line.substr(start + kit_warning.size())));
    }
}

bool ProgramLog::matches_pattern(std::string_view line) {
    for (const LinePattern& pattern : error_lines_.patterns) {
        // After one undecided line the run cannot pass, and each further one would take as long.
        const Match match = undecided_ ? Match::no : pattern.search(line);
        if (match == Match::yes) {
            return true;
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
    return false;
}

}  // namespace ticktape
