// Numbers as files have them, whatever the processor's own order of bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace ticktape {

inline void append_little_endian(std::string& bytes, std::uint32_t word) {
    for (std::uint32_t shift = 0; shift < 32; shift += 8) {
        bytes += static_cast<char>(word >> shift);
    }
}

/// The unsigned number in `bytes`, a span or a string of eight at most.
template <typename Bytes>
std::uint64_t read_little_endian(const Bytes& bytes) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        number |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
    }
    return number;
}

}  // namespace ticktape
