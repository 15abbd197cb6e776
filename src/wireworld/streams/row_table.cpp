#include "wireworld/streams/row_table.hpp"

#include <algorithm>
#include <cassert>

namespace ticktape::streams {

RowTable::RowTable(std::size_t key_words, std::size_t row_words, Budget& budget)
    : key_words_(key_words), row_words_(row_words), budget_(&budget) {
    assert(key_words <= row_words);
}

std::uint32_t RowTable::add(const Word* words) {
    if (size_ == index_.size() / 2) {
        grow();
    }
    rows_.insert(rows_.end(), words, words + row_words_);
    enter(size_);
    return size_++;
}

void RowTable::clear() {
    rows_ = std::vector<Word>();
    index_ = std::vector<std::uint32_t>();
    size_ = 0;
    wasted_bytes_ = 0;
    budget_.release(budget_.used());
}

void RowTable::enter(std::uint32_t number) {
    const Word hashed = hash(row(number));
    std::uint32_t place = place_of(hashed);
    while (index_[place] != 0) {
        place = (place + 1) & mask_;
    }
    index_[place] = mark_of(hashed) | (number + 1);
}

void RowTable::grow() {
    constexpr std::size_t fewest_rows = 8;
    // Owners keep a row's number and a few flags in 32 bits.
    constexpr std::size_t most_rows = std::size_t{1} << 27;
    const std::size_t rows = std::max<std::size_t>(fewest_rows, 2 * std::size_t{size_});
    if (rows > most_rows) {
        throw OverBudget{};
    }
    // Thousands of small tables that double leave holes in the heap, which are memory too.
    const std::uint64_t wasted_bytes = rows * row_words_ * sizeof(Word) / 2;
    budget_.claim(wasted_bytes - wasted_bytes_);
    wasted_bytes_ = wasted_bytes;
    if (rows_.capacity() < rows * row_words_) {
        budget_.reserve(rows_, rows * row_words_);
    }
    budget_.reserve(index_, 2 * rows);
    index_.assign(2 * rows, 0);
    mask_ = static_cast<std::uint32_t>(2 * rows - 1);
    for (std::uint32_t number = 0; number < size_; ++number) {
        enter(number);
    }
}

}  // namespace ticktape::streams
