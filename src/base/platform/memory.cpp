#include "base/platform/memory.hpp"

#include <fstream>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ticktape {

void release_free_pages() noexcept {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void reset_peak_memory() {
    release_free_pages();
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
