// What an outside program prints in one run, apart from its trace.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/line_pattern.hpp"
#include "base/platform/process.hpp"

namespace ticktape {

/// Watches stdout and stderr line by line, and keeps the end of each for messages.
class ProgramLog {
public:
    /// A line that matches one of `patterns` fails the run.
    explicit ProgramLog(std::vector<LinePattern> patterns) : patterns_(std::move(patterns)) {}

    /// Adds the patterns of the program's greeting. They also apply to what it has printed so far.
    void add_greeted_patterns(std::span<const LinePattern> patterns);

    /// Takes the next bytes of the two streams, which may stop anywhere in a line.
    void add(const ProcessOutput& output);

    /// Searches the last line of each stream, if that has no line end.
    void finish();

    /// Forgets the run, and keeps the patterns for the next one.
    void clear();

    /// The first line that fails the run.
    [[nodiscard]] const std::optional<std::string>& error() const { return error_; }

    /// Why some text could not be searched for the patterns, if that happened. The run must then
    /// not pass.
    [[nodiscard]] const std::optional<Error>& undecided() const { return undecided_; }

    /// What the program's kit has to say to the user.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    // The last lines of a stream, each after a line end and a bar; empty if there are none.
    [[nodiscard]] std::string end_of_stdout() const;
    [[nodiscard]] std::string end_of_stderr() const;

private:
    struct Stream {
        bool is_stderr = false;
        std::string start{};  ///< The first bytes, while a greeting may still bring patterns.
        std::string line{};   ///< The line that has no end yet.
        std::string tail{};   ///< The last bytes, for messages.
    };

    void keep(Stream& stream, std::string_view text) const;
    void search(Stream& stream, std::string_view text);
    void end_line(Stream& stream);
    void cut_long_line(Stream& stream);
    void read_kit_message(std::string_view line);
    void match_patterns(std::string_view line);

    std::vector<LinePattern> patterns_;
    bool has_greeted_ = false;
    Stream out_;
    Stream err_{.is_stderr = true};
    std::optional<std::string> error_;
    std::optional<Error> undecided_;
    std::vector<std::string> warnings_;
};

}  // namespace ticktape
