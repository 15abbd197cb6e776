// A cap on the memory of several tables together.
#pragma once

#include <cstdint>

#include "base/huge_pages.hpp"

namespace ticktape {

/// Thrown by a table that has to grow and may not. Its owner catches this and starts afresh.
struct OverBudget {};

class Budget {
public:
    explicit Budget(std::uint64_t bytes) : left_(bytes) {}

    [[nodiscard]] std::uint64_t left() const { return left_; }

    /// Throws OverBudget.
    void claim(std::uint64_t bytes) {
        if (bytes > left_) {
            throw OverBudget{};
        }
        left_ -= bytes;
    }

    void release(std::uint64_t bytes) { left_ += bytes; }

    /// Gives `table` that capacity, for which the old and the new storage must fit side by side.
    template <class T>
    void reserve(LargeVector<T>& table, std::size_t capacity) {
        claim(capacity * sizeof(T));
        release(table.capacity() * sizeof(T));
        table.reserve(capacity);
    }

private:
    std::uint64_t left_;
};

}  // namespace ticktape
