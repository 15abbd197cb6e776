// How ticktape reports bad input. Broken invariants assert instead.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ticktape {

/// Where a piece of input came from.
struct Location {
    std::string source;      ///< A file name or a flag; empty if unknown.
    std::uint64_t line = 0;  ///< Counted from 1; 0 means the source as a whole.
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

}  // namespace ticktape
