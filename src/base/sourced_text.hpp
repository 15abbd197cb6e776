// Text that can only be checked later, with its place for the message.

#pragma once

#include <string>

#include <ticktape/error.hpp>

namespace ticktape {

struct SourcedText {
    std::string text;
    Location where;

    /// Whether the text was a flag's value. The place of a flag has no line.
    [[nodiscard]] bool from_flag() const { return where.line == 0; }
};

}  // namespace ticktape
