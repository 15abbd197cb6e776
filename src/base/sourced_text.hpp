// Text that can only be checked later, with its place for the message.

#pragma once

#include <string>

#include <ticktape/error.hpp>

namespace ticktape {

struct SourcedText {
    std::string text;
    Location where;

    /// A flag has a name and no line.
    [[nodiscard]] bool from_flag() const { return where.line == 0; }
};

}  // namespace ticktape
