#include "base/huge_pages.hpp"

#include <new>

#include "base/platform/memory.hpp"

namespace ticktape {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
    return std::align_val_t{bytes >= huge_page ? huge_page : 64};
}

}  // namespace

void* allocate_large(std::size_t bytes) {
    void* const block = ::operator new(bytes, alignment_for(bytes));
    if (bytes >= huge_page) {
        advise_huge_pages(block, bytes);
    }
    return block;
}

void free_large(void* block, std::size_t bytes) noexcept {
    ::operator delete(block, alignment_for(bytes));
}

}  // namespace ticktape
