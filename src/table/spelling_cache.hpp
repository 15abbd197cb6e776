// Spelling each float once. Most of a trace's cells repeat the row above or a neighbour.

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <variant>

#include "base/spell.hpp"

namespace ticktape {

class SpellingCache {
public:
    /// Does what `spell` does.
    char* spell(char* out, const Value& value) {
        const float* const real = std::get_if<float>(&value);
        if (real == nullptr) {
            return ticktape::spell(out, value);
        }
        const auto bits = std::bit_cast<std::uint32_t>(*real);
        Entry& entry = entries_[(bits * golden_ratio) >> (32 - index_bits)];
        if (entry.bits == bits) {
            std::memcpy(out, entry.text.data(), entry.text.size());
            return out + entry.length;
        }
        char* const end = ticktape::spell(out, value);
        entry.bits = bits;
        entry.length = static_cast<std::uint32_t>(end - out);
        std::memcpy(entry.text.data(), out, entry.text.size());
        return end;
    }

private:
    static constexpr std::uint32_t index_bits = 8;
    static constexpr std::uint32_t golden_ratio = 0x9e3779b1;  ///< Times 2^32; it mixes the bits.

    /// Starts as that of 0. No float takes more than 15 characters.
    struct Entry {
        std::uint32_t bits = 0;
        std::uint32_t length = 1;
        std::array<char, 16> text{'0'};
    };

    std::array<Entry, std::size_t{1} << index_bits> entries_{};
};

}  // namespace ticktape
