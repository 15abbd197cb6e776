#include "base/platform/memory.hpp"

#include <fstream>
#include <string>

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ticktape {

void advise_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef __linux__
    madvise(block, bytes, MADV_HUGEPAGE);  // Only advice, so failure does no harm.
#endif
}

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
