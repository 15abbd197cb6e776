// Numbers as files have them, whatever the processor's own order of bytes.
#pragma once

#include <cstdint>
#include <string>

namespace ticktape {

inline void append_little_endian(std::string& bytes, std::uint32_t word) {
    for (std::uint32_t shift = 0; shift < 32; shift += 8) {
        bytes += static_cast<char>(word >> shift);
    }
}

}  // namespace ticktape
