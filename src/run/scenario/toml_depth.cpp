#include "run/scenario/toml_depth.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"

namespace ticktape {
namespace {

/// The length of the string that `text` starts with, or all of `text` if that is never closed.
std::size_t string_length(std::string_view text) {
    const char mark = text.front();
    const bool is_long = text.starts_with(std::string(3, mark));
    const std::string_view closing = text.substr(0, is_long ? 3 : 1);
    for (std::size_t i = closing.size(); i < text.size(); ++i) {
        if (text[i] == '\\' && mark == '"') {
            ++i;
        } else if (text.substr(i).starts_with(closing)) {
            // A long string may end with one or two marks of its own.
            return is_long ? text.find_first_not_of(mark, i) : i + 1;
        }
    }
    return text.size();
}

std::size_t token_length(std::string_view text) {
    if (text.front() == '"' || text.front() == '\'') {
        return string_length(text);
    }
    return text.front() == '#' ? text.find('\n') : 1;
}

}  // namespace

void require_shallow_toml(std::string_view toml, const std::string& name) {
    std::size_t brackets = 0;
    std::size_t dots = 0;
    for (std::string_view rest = toml; !rest.empty();
         rest.remove_prefix(std::min(token_length(rest), rest.size()))) {
        switch (rest.front()) {
            case '.': ++dots; break;
            case '[':
            case '{': ++brackets; break;
            case ']':
            case '}': brackets -= std::min<std::size_t>(brackets, 1); break;
            case '=':
            case ',':
            case '\n': dots = 0; break;
            default: break;
        }

        if (dots + brackets > limits::replay_depth) {
            const auto line =
                std::ranges::count(toml.substr(0, toml.size() - rest.size()), '\n') + 1;
            throw Error(
                {name, static_cast<std::uint64_t>(line)},
                fmt::format("keys or lists nest past the limit of {} levels", limits::replay_depth),
                "check that this is the right file");
        }
    }
}

}  // namespace ticktape
