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
