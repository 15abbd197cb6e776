// UTF-16, which spreadsheets and PowerShell write.
#pragma once

#include <bit>

#include "base/io/stream.hpp"

namespace ticktape {

/// The text of `utf16` as UTF-8. Reading throws Error if the text ends inside a character.
std::unique_ptr<Source> utf16_to_utf8(std::unique_ptr<Source> utf16, std::endian byte_order);

}  // namespace ticktape
