// Storage for large tables. With ordinary pages, walking one is mostly misses in the address cache.
#pragma once

#include <cstddef>
#include <vector>

namespace ticktape {

/// Returns a block that is aligned to a cache line. From 2 MiB on, it is backed by huge pages where
/// the system has them.
void* allocate_large(std::size_t bytes);
void free_large(void* block, std::size_t bytes) noexcept;

template <class T>
struct LargeAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

    LargeAllocator() = default;
    template <class U>
    explicit LargeAllocator(const LargeAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
    void deallocate(T* block, std::size_t count) noexcept { free_large(block, count * sizeof(T)); }

    bool operator==(const LargeAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace ticktape
