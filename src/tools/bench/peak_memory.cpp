#include "tools/bench/peak_memory.hpp"

#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ticktape {

void reset_peak_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
#ifdef __linux__
    std::ofstream("/proc/self/clear_refs") << 5;  // The code for "reset the peak".
#endif
}

std::optional<std::uint64_t> peak_memory() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (std::uint64_t kibibytes = 0; word == "VmHWM:" && status >> kibibytes) {
            return kibibytes << 10;
        }
    }
    return std::nullopt;
}

}  // namespace ticktape
