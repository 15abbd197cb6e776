// What is thrown when an outside program does wrong.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace ticktape {

/// A failure of an outside program. It is a failed check, and not bad input.
class ProgramFailure : public std::runtime_error {
public:
    /// `kind` is a few words that are the same whenever the program fails in this way.
    ProgramFailure(std::string kind, const std::string& message)
        : std::runtime_error(message), kind_(std::move(kind)) {}

    static constexpr std::string_view time_out =
        "time-out";  ///< The kind of a run that took too long.

    [[nodiscard]] const std::string& kind() const { return kind_; }

    /// The message without the end of the program's log.
    [[nodiscard]] std::string summary() const {
        const std::string_view message = what();
        const std::size_t line_end = message.find('\n');
        return std::string(message.substr(
            0, line_end == std::string_view::npos ? line_end : message.rfind(" Its ", line_end)));
    }

private:
    std::string kind_;
};

}  // namespace ticktape
