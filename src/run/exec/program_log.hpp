// What an outside program prints in one run, apart from its trace.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/line_pattern.hpp"
#include "base/platform/process.hpp"

namespace ticktape {

/// Which lines of a log fail a run.
struct ErrorLines {
    std::vector<LinePattern> patterns;
    bool are_well_known_ones = true;  ///< Such as an exception, or a sanitizer's report.

    bool operator==(const ErrorLines&) const = default;
};

/// The first error in a log.
struct LoggedError {
    std::string message;
    std::string frame{};              ///< Where it happened, if a stack trace says.
    bool is_only_well_known = false;  ///< Whether neither a pattern nor a kit calls it an error.
};

/// Watches stdout and stderr line by line, and keeps the parts of each that messages show.
class ProgramLog {
public:
    explicit ProgramLog(ErrorLines error_lines) : error_lines_(std::move(error_lines)) {}

    /// Adds the patterns of the program's greeting. They also apply to what it has printed so far.
    void add_greeted_patterns(std::span<const LinePattern> patterns);

    /// Takes the next bytes of the two streams, which may stop anywhere in a line.
    void add(const ProcessOutput& output);

    /// Searches the last line of each stream, if that has no line end.
    void finish();

    /// Forgets the run, and keeps the patterns for the next one.
    void clear();

    [[nodiscard]] const std::optional<LoggedError>& error() const { return error_; }

    /// Why some text could not be searched for the patterns, if that happened. The run must then
    /// not pass.
    [[nodiscard]] const std::optional<Error>& undecided() const { return undecided_; }

    /// What the program's kit has to say to the user.
    [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

    /// The last line of stderr that is not a kit's warning.
    [[nodiscard]] const std::string& last_words() const { return last_words_; }

    // Some lines, each after a line end and a bar; empty if there are none.
    [[nodiscard]] std::string end_of_stdout() const;
    [[nodiscard]] std::string end_of_stderr() const;

    /// The first error and what follows it; empty if `end_of_stderr` has all of that.
    [[nodiscard]] std::string from_error_on() const;

private:
    struct Stream {
        bool is_stderr = false;
        std::string start{};  ///< The first bytes, while a greeting may still bring patterns.
        std::string line{};   ///< The line that has no end yet.
        std::string tail{};   ///< The last bytes, for messages.
        std::size_t lines_from_error = 0;  ///< 0 unless the first error is in this stream.
    };

    void keep(Stream& stream, std::string_view text) const;
    void search(Stream& stream, std::string_view text);
    void end_line(Stream& stream);
    void cut_long_line(Stream& stream);
    void read_warning(std::string_view line);
    [[nodiscard]] bool matches_pattern(std::string_view line);
    void follow_error(Stream& stream, std::string_view line);

    ErrorLines error_lines_;
    bool has_greeted_ = false;
    Stream out_;
    Stream err_{.is_stderr = true};
    std::optional<LoggedError> error_;
    std::vector<std::string> error_report_;  ///< The lines of the error that are shown.
    std::optional<Error> undecided_;
    std::set<std::string> warnings_;
    std::string last_words_;
};

}  // namespace ticktape
