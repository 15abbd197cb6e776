#include "base/markup.hpp"

#include <cstdint>

#include <utf8.h>

namespace ticktape {
namespace {

constexpr std::string_view replacement_character = "\xef\xbf\xbd";

/// What XML wants in place of a character; empty if it can stand for itself.
std::string_view escape_of(std::uint32_t character) {
    switch (character) {
        case '&': return "&amp;";
        case '<': return "&lt;";
        case '>': return "&gt;";
        case '"': return "&quot;";
        case '\'': return "&#39;";
        case '\n':
        case '\t': return "";
        case 0xfffe:
        case 0xffff: return replacement_character;
        default: return character < ' ' ? replacement_character : "";
    }
}

}  // namespace

std::string escape_markup(std::string_view text) {
    const std::string valid = utf8::replace_invalid(text);
    std::string escaped;
    for (auto next = valid.begin(); next != valid.end();) {
        const auto first = next;
        const std::string_view escape = escape_of(utf8::next(next, valid.end()));
        escaped += escape.empty() ? std::string_view(first, next) : escape;
    }
    return escaped;
}

}  // namespace ticktape
