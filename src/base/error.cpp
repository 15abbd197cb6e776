#include "base/error.hpp"

#include <string>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {

Error::Error(std::string_view cause, std::string_view remedy) : Error(Location{}, cause, remedy) {}

Error::Error(const Location& where, std::string_view cause, std::string_view remedy)
    : std::runtime_error(located_message(where, fmt::format("{}; {}", cause, remedy))),
      located_(!where.source.empty()) {}

Error::Error(const Location& where, const Error& unplaced)
    : std::runtime_error(located_message(where, unplaced.what())),
      located_(!where.source.empty()) {}

Error Error::at(const Location& where) const {
    return located_ ? *this : Error(where, *this);
}

std::string located_message(const Location& where, std::string_view message) {
    if (where.source.empty()) {
        return std::string(message);
    }
    if (where.line == 0) {
        return fmt::format("{}: {}", without_controls(where.source), message);
    }
    return fmt::format("{}:{}: {}", without_controls(where.source), where.line, message);
}

}  // namespace ticktape
