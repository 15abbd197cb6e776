// Storage for large tables, and a cap on how much of it they take.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ticktape {

/// Returns a block that is aligned to a cache line. From 2 MiB on, it is in huge pages where the
/// system has them, which spares a short run most of its page faults.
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

/// Thrown by a table that has to grow past its Budget. The table's owner catches it and makes room.
struct OverBudget {};

/// A cap on the memory of several tables together.
class Budget {
public:
    explicit Budget(std::uint64_t bytes) : bytes_(bytes) {}

    /// One owner's part of `whole`, which must outlive it. It claims `first_bytes` at once, and in
    /// the end gives back all that it has claimed.
    explicit Budget(Budget* whole, std::uint64_t first_bytes = 0) : whole_(whole) {
        claim(first_bytes);
    }

    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget() { release(used_); }

    [[nodiscard]] std::uint64_t used() const { return used_; }
    [[nodiscard]] std::uint64_t left() const {
        return whole_ != nullptr ? whole_->left() : bytes_ - std::min(bytes_, used());
    }

    /// Throws OverBudget if fewer than `bytes` are left.
    void claim(std::uint64_t bytes) {
        if (whole_ != nullptr) {
            whole_->claim(bytes);
        } else if (bytes > left()) {
            throw OverBudget{};
        }
        used_ += bytes;
    }

    void release(std::uint64_t bytes) {
        if (whole_ != nullptr) {
            whole_->release(bytes);
        }
        used_ -= bytes;
    }

    /// Gives `table` room for `capacity` elements. Throws OverBudget unless the old and the new
    /// storage fit side by side.
    template <class T, class Allocator>
    void reserve(std::vector<T, Allocator>& table, std::size_t capacity) {
        claim(capacity * sizeof(T));
        release(table.capacity() * sizeof(T));
        table.reserve(capacity);
    }

private:
    Budget* whole_ = nullptr;
    std::uint64_t bytes_ = 0;
    std::uint64_t used_ = 0;
};

}  // namespace ticktape
