// Storage for large tables.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace ticktape {

/// Aligns each block to a cache line.
template <class T>
struct LargeAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

    static constexpr std::align_val_t alignment{64};

    LargeAllocator() = default;
    template <class U>
    explicit LargeAllocator(const LargeAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* block, std::size_t /*count*/) noexcept {
        ::operator delete(block, alignment);
    }

    bool operator==(const LargeAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace ticktape
