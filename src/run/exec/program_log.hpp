// What an outside program prints in one run, apart from its trace.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/line_pattern.hpp"
#include "base/platform/process.hpp"

namespace ticktape {

/// It keeps only the end of each stream.
class ProgramLog {
public:
    /// A line that has one of these fails the run. What is kept is searched again.
    void fail_on(std::span<const LinePattern> patterns);

    void add(const ProcessOutput& output);

    /// Takes in the lines that have no end yet.
    void finish();

    /// For the next run. The patterns stay.
    void clear();

    /// The first line that fails the run.
    [[nodiscard]] const std::optional<std::string>& error() const { return error_; }

    /// What the program's kit has to say to the user.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    // The last lines, each after a line end and a bar; empty if there are none.
    [[nodiscard]] std::string end_of_stdout() const;
    [[nodiscard]] std::string end_of_stderr() const;

private:
    struct Stream {
        std::string tail;
        std::size_t searched = 0;  ///< Bytes at the start of that.
    };

    void add(Stream& stream, std::string_view text);
    void search(Stream& stream, std::size_t end);
    void see_line(std::string_view line, bool is_stderr);

    std::vector<LinePattern> patterns_;
    Stream out_;
    Stream err_;
    std::optional<std::string> error_;
    std::vector<std::string> warnings_;
};

}  // namespace ticktape
