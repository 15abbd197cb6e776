// Warnings, and giving errors their place.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <ticktape/error.hpp>

namespace ticktape {

/// Receives messages about input that is usable but suspect.
using Warn = std::function<void(const Location& where, std::string_view message)>;

/// A `Warn` for input whose warnings are given elsewhere.
inline void ignore_warning(const Location& /*where*/, std::string_view /*message*/) {}

/// Passes each warning on to `warn` the first time that it comes, for work that is done many times.
/// Many threads may call the result at once.
Warn once_each(Warn warn);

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
