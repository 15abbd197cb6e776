#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "base/memory.hpp"

namespace ticktape {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::align_val_t alignment_of_block(std::size_t bytes) {
    return std::align_val_t{bytes >= huge_page ? huge_page : 64};
}

}  // namespace

void* allocate_large(std::size_t bytes) {
    void* const block = ::operator new(bytes, alignment_of_block(bytes));
#ifdef __linux__
    if (bytes >= huge_page) {
        madvise(block, bytes, MADV_HUGEPAGE);  // Only advice, so failure does no harm.
    }
#endif
    return block;
}

void free_large(void* block, std::size_t bytes) noexcept {
    ::operator delete(block, alignment_of_block(bytes));
}

}  // namespace ticktape
