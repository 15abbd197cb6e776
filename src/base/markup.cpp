#include "base/markup.hpp"

#include <bit>
#include <cstdint>

namespace ticktape {
namespace {

/// The length of the character that `text` starts with, or 0 if XML does not allow it.
std::size_t allowed_character(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) {
        return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
    }
    if (length == 1 || length > 4 || length > text.size()) {
        return 0;
    }
    std::uint32_t code = lead & (0x7fU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if ((static_cast<std::uint8_t>(c) & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (static_cast<std::uint8_t>(c) & 0x3fU);
    }
    const std::uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= least && code <= 0x10ffff && !reserved ? length : 0;
}

}  // namespace

std::string escape_markup(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = allowed_character(text);
        switch (text.front()) {
            case '&': escaped += "&amp;"; break;
            case '<': escaped += "&lt;"; break;
            case '>': escaped += "&gt;"; break;
            case '"': escaped += "&quot;"; break;
            case '\'': escaped += "&#39;"; break;
            default: escaped += length > 0 ? text.substr(0, length) : "\xef\xbf\xbd";
        }
        text.remove_prefix(length > 0 ? length : 1);
    }
    return escaped;
}

}  // namespace ticktape
