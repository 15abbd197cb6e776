#include "base/spell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>

#include <fmt/compile.h>
#include <fmt/format.h>

namespace ticktape {
namespace {

char* spell_one(char* out, std::integral auto value) {
    return std::to_chars(out, out + spelling_room, value).ptr;
}

char* spell_one(char* out, Absent /*value*/) {
    return out;
}

char* spell_one(char* out, BitString bits) {
    for (std::uint32_t i = 0; i < bits.length; ++i) {
        *out++ = ((bits.word >> i) & 1) != 0 ? '1' : '0';
    }
    return out;
}

char* spell_one(char* out, Digest digest) {
    return fmt::format_to(out, FMT_COMPILE("{:016x}"), static_cast<std::uint64_t>(digest));
}

char* spell_one(char* out, std::floating_point auto value) {
    return std::isnan(value) ? std::copy_n("nan", 3, out)
                             : std::to_chars(out, out + spelling_room, value).ptr;
}

}  // namespace

char* spell(char* out, const Value& value) {
    return std::visit([out](auto alternative) { return spell_one(out, alternative); }, value);
}

std::string spelled(const Value& value) {
    std::array<char, spelling_room> text{};
    return {text.data(), spell(text.data(), value)};
}

}  // namespace ticktape
