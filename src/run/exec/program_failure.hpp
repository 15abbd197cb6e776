// What is thrown when an outside program does wrong.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace ticktape {

/// A failure of an outside program. It is a failed check, and not bad input.
class ProgramFailure : public std::runtime_error {
public:
    /// `kind` is a few words that are the same whenever the program fails in this way. `what()` is
    /// `summary` followed by `log_excerpt`.
    ProgramFailure(std::string kind, std::string summary, std::string log_excerpt,
                   std::optional<bool> has_run = {})
        : std::runtime_error(summary + log_excerpt),
          kind_(std::move(kind)),
          summary_(std::move(summary)),
          log_excerpt_(std::move(log_excerpt)),
          has_run_(has_run) {}

    static constexpr std::string_view time_out =
        "time-out";  ///< The kind of a run that took too long.

    [[nodiscard]] const std::string& kind() const { return kind_; }

    /// What went wrong, as a sentence.
    [[nodiscard]] const std::string& summary() const { return summary_; }

    /// The lines of the program's log that go with the failure; empty if it logged nothing.
    [[nodiscard]] const std::string& log_excerpt() const { return log_excerpt_; }

    /// False if the game never got going, as when it does not compile. Nothing if only its trace
    /// could tell.
    [[nodiscard]] std::optional<bool> has_run() const { return has_run_; }

private:
    std::string kind_;
    std::string summary_;
    std::string log_excerpt_;
    std::optional<bool> has_run_;
};

}  // namespace ticktape
