// How ticktape reports bad input. Broken invariants assert instead.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ticktape {

/// Where a piece of input came from.
struct Location {
    std::string source;      ///< A file name or a flag; empty if unknown.
    std::uint64_t line = 0;  ///< From 1; 0 means the source as a whole.
};

/// Bad input, bad usage or I/O trouble. `what()` reads "source:line: cause; remedy".
class Error : public std::runtime_error {
public:
    Error(std::string_view cause, std::string_view remedy);
    Error(const Location& where, std::string_view cause, std::string_view remedy);

    /// This error placed at `where`, unless it has a place already.
    [[nodiscard]] Error at(const Location& where) const;

private:
    explicit Error(const Location& where, const Error& unplaced);

    bool located_;
};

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
