// Rows of words that are found by their first words, and numbered in the order that they came.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory.hpp"

namespace ticktape::streams {

using Word = std::uint64_t;
inline constexpr std::uint32_t word_bits = 64;

/// How many words it takes to hold `bits`.
constexpr std::size_t words_for(std::size_t bits) {
    return (bits + word_bits - 1) / word_bits;
}

inline bool same_words(const Word* a, const Word* b, std::size_t count) {
    Word difference = 0;
    for (std::size_t i = 0; i < count; ++i) {
        difference |= a[i] ^ b[i];
    }
    return difference == 0;
}

class RowTable {
public:
    static constexpr std::uint32_t no_row = UINT32_MAX;

    /// `budget` must outlive the table.
    RowTable(std::size_t key_words, std::size_t row_words, Budget& budget);

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] std::size_t key_words() const { return key_words_; }
    [[nodiscard]] std::uint64_t bytes() const { return budget_.used(); }

    /// The words of a row, which are valid until the next row is added.
    [[nodiscard]] const Word* row(std::uint32_t number) const {
        return rows_.data() + number * row_words_;
    }

    /// The words of a row, to be changed. The row's key must stay as it is.
    [[nodiscard]] Word* row(std::uint32_t number) { return rows_.data() + number * row_words_; }

    /// The number of the row that starts with `key`, or `no_row`.
    [[nodiscard]] std::uint32_t find(const Word* key) const {
        if (size_ == 0) {
            return no_row;
        }
        const Word hashed = hash(key);
        const std::uint32_t mark = mark_of(hashed);
        for (std::uint32_t place = place_of(hashed); index_[place] != 0;
             place = (place + 1) & mask_) {
            const std::uint32_t number = (index_[place] ^ mark) - 1;
            if (number <= mask_ && same_words(row(number), key, key_words_)) {
                return number;
            }
        }
        return no_row;
    }

    /// Adds a row whose key is new, and returns its number. Throws OverBudget and changes nothing.
    std::uint32_t add(const Word* words);

    /// The number of a row that is all key. It is added if it is new.
    std::uint32_t intern(const Word* words) {
        const std::uint32_t number = find(words);
        return number != no_row ? number : add(words);
    }

    /// Removes every row, and gives back the memory.
    void clear();

private:
    [[nodiscard]] Word hash(const Word* key) const {
        Word hashed = 0;
        for (std::size_t i = 0; i < key_words_; ++i) {
            hashed = (hashed ^ key[i]) * 0x9e3779b97f4a7c15;
            hashed ^= hashed >> 32;
        }
        return hashed * 0xbf58476d1ce4e5b9;
    }
    [[nodiscard]] std::uint32_t place_of(Word hashed) const {
        return static_cast<std::uint32_t>(hashed >> 32) & mask_;
    }
    [[nodiscard]] std::uint32_t mark_of(Word hashed) const {
        return static_cast<std::uint32_t>(hashed >> 32) & ~mask_;
    }
    void enter(std::uint32_t number);
    void grow();

    std::size_t key_words_;
    std::size_t row_words_;
    std::vector<Word> rows_;

    /// A hash table with open addressing, at most half full. A place has 0, or a row's number plus
    /// one in the bits of `mask_` and part of its hash in the others, so that few rows are read in
    /// vain.
    std::vector<std::uint32_t> index_;
    std::uint32_t mask_ = 0;
    std::uint32_t size_ = 0;
    Budget budget_;
    std::uint64_t wasted_bytes_ = 0;  ///< Claimed from `budget_` for holes in the heap.
};

}  // namespace ticktape::streams
