// The cells that expressions read, gathered from a run a block at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/column_source.hpp"
#include "verify/expression/calculation.hpp"

namespace ticktape {

/// A block is some ticks in a row, or with entities the rows of one tick. What belongs to the whole
/// tick is then in each of those.
class RowBlock {
public:
    /// `source` must outlive the block, which takes up to `most_ticks` at a time.
    RowBlock(ColumnSource& source, std::size_t most_ticks)
        : source_(source), most_ticks_(most_ticks), is_one_tick_(source.has_entities()) {}
    RowBlock(const RowBlock&) = delete;  // Its readers refer to it.
    RowBlock& operator=(const RowBlock&) = delete;

    // These give slots, and are for before the first tick. A word is NaN as a number.

    Slot number_in(const Column& column);

    /// Whether the cell is that word, in any letter case.
    Slot word_in(const Column& column, std::string_view word);

    /// The columns that a source does not list.
    [[nodiscard]] Column tick_as_column() const;
    [[nodiscard]] Column entity_as_column() const;

    [[nodiscard]] Calculation& calculation() { return calculation_; }

    /// Takes in the source's present tick. It must not be full. Throws Error.
    void add_tick(std::uint64_t tick);

    [[nodiscard]] bool is_full() const { return rows_ >= (is_one_tick_ ? 1 : most_ticks_); }

    /// Fills all slots. The block must not be empty.
    void compute();
    void clear() { rows_ = 0; }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] bool is_one_tick() const { return is_one_tick_; }
    [[nodiscard]] std::uint64_t tick(std::size_t row) const {
        return ticks_[is_one_tick_ ? 0 : row];
    }
    [[nodiscard]] std::string_view entity(std::size_t row) const {
        return is_one_tick_ ? entities_[row] : std::string_view();
    }
    [[nodiscard]] const double* operator[](Slot slot) const { return calculation_[slot]; }

    /// Only for the slot of a column.
    [[nodiscard]] bool is_empty(Slot slot, std::size_t row) const;

private:
    struct Reader {
        Slot slot;
        std::function<double()> read;
    };

    struct FloatReader {
        Slot slot;
        const float* cell;
    };

    Slot add_reader(std::string key, const Column& column, std::function<double()> read);
    void read_whole_tick(std::size_t row);
    void read_entities();
    void find_earlier_rows();

    ColumnSource& source_;
    std::size_t most_ticks_;
    bool is_one_tick_;
    Calculation calculation_;
    std::map<std::string, Slot> slots_;
    std::vector<FloatReader> floats_;  ///< Most cells are these, so they have a short way.
    std::vector<Reader> of_tick_;
    std::vector<Reader> of_entity_;

    std::size_t rows_ = 0;
    std::uint64_t tick_ = 0;
    std::string_view entity_;
    std::vector<std::uint64_t> ticks_;
    std::vector<std::string> entities_;
    std::vector<std::string> earlier_entities_;
    std::vector<std::size_t> earlier_rows_;
};

}  // namespace ticktape
