// Giving errors their place.
#pragma once

#include <string>
#include <string_view>

#include <ticktape/error.hpp>

#include "base/warning.hpp"

namespace ticktape {

/// The file of defaults for every replay. It is read from the current folder only.
inline constexpr std::string_view project_file_name = "ticktape.toml";

[[nodiscard]] inline bool is_in_project_file(const Location& where) {
    return where.source == project_file_name;
}

/// Whether a setting is a replay's own, and comes neither from a flag nor from the project file.
[[nodiscard]] inline bool is_in_replay(const Location& where) {
    return where.line > 0 && !is_in_project_file(where);
}

/// Text that can only be checked later, with its place for the message.
struct SourcedText {
    std::string text;
    Location where;

    /// Whether the text was a flag's value. The place of a flag has no line.
    [[nodiscard]] bool from_flag() const { return where.line == 0; }
};

/// "source:line: message", without the parts of `where` that are unknown.
[[nodiscard]] std::string located_message(const Location& where, std::string_view message);

/// Calls `action` and places any Error that it throws at `where`.
template <class Action>
auto blame(const Location& where, Action&& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw error.at(where);
    }
}

}  // namespace ticktape
