// What ticktape says about a run that it can finish: harmless warnings, and doubts.
//
// A doubt is a reason to think that the result is not about what was asked. The command does its
// work and then ends with exit code 2, unless it has found a failure or the user allows the doubt.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>

namespace ticktape {

enum class Doubt : std::uint8_t {
    unread_input,
    unread_parameter,
    unused_flag,
    unseen_name,
    unknown_model,
    missing_column,
    loose_probe,
    untried_value,
    odd_start,
    odd_goal,
    wide_tolerance,
    skipped_ticks,
    orphan_golden,
    misnamed_replay,
    other_rate,
    other_session,
    game_warning,
    logged_error,
    cut_file,
    guessed_input,
    lost_input,
    unknown_colour,
    other_lines,
    replaced_rows,
    between_rows,
};

struct DoubtInfo {
    Doubt doubt;
    std::string_view name;
    bool needs_verdict;        ///< If so, a command that gives no verdict only warns.
    std::string_view meaning;  ///< For the docs.
};

std::span<const DoubtInfo> all_doubts();
const DoubtInfo& info_of(Doubt doubt);

using Doubts = std::set<Doubt>;

/// Reads names with commas between, and adds them to `doubts`. Throws Error.
void add_doubts(Doubts& doubts, std::string_view names);

struct Warning {
    Location where;
    std::string message;
    std::optional<Doubt> doubt{};  ///< Nothing if the warning is harmless.
    std::string control{};         ///< For unread input: the key, action or axis, if it is one.
    bool is_of_start = false;      ///< Whether it is about where the player starts.
    bool is_of_end = false;        ///< Whether it is about a run that ends before its input does.

    /// The place and the message, and how to allow a doubt.
    [[nodiscard]] std::string text() const;
};

/// Where warnings and doubts go.
class Warn {
public:
    /// Drops them all.
    Warn() = default;
    explicit Warn(std::function<void(const Warning&)> listener) : listener_(std::move(listener)) {}

    /// Adds each to `warnings`, which must outlive the result.
    static Warn into(std::vector<Warning>& warnings) {
        return Warn([&warnings](const Warning& warning) { warnings.push_back(warning); });
    }

    void operator()(const Warning& warning) const;

    /// Tells the user something that changes no verdict.
    void operator()(const Location& where, std::string_view message) const {
        (*this)({where, std::string(message)});
    }

    void doubt(Doubt doubt, const Location& where, std::string_view message) const {
        (*this)({where, std::string(message), doubt});
    }

    /// Passes on all but the `allowed` doubts.
    [[nodiscard]] Warn allowing(const Doubts& allowed) const;

    /// Passes each on only the first time that it comes, for work that is done many times. Many
    /// threads may use the result at once.
    [[nodiscard]] Warn once_each() const;

private:
    std::function<void(const Warning&)> listener_;
};

/// A `Warn` for input whose warnings are given elsewhere.
inline const Warn ignore_warning;

}  // namespace ticktape
