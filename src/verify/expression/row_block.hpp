// The cells that expressions read, gathered from a run a block at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/warning.hpp"
#include "table/column_source.hpp"
#include "verify/expression/calculation.hpp"

namespace ticktape {

/// A block is some ticks in a row, or with entities the rows of one tick. What belongs to the whole
/// tick is then in each of its rows.
///
/// A cell without a value is an `absent_cell` before its column's first value, and an `empty_cell`
/// after that. Each entity has its own first value.
class RowBlock {
public:
    /// `source` must outlive the block, which takes up to `most_ticks` at a time.
    RowBlock(ColumnSource& source, std::size_t most_ticks)
        : source_(source), most_ticks_(most_ticks), is_one_tick_(source.has_entities()) {}
    RowBlock(const RowBlock&) = delete;  // Its readers refer to it.
    RowBlock& operator=(const RowBlock&) = delete;

    // The functions that give slots are for before the first tick.

    /// The column's cell as a number. A word is NaN.
    Slot number_in(const Column& column);

    /// The column's cell as a number, for a glob that takes in whatever numbers there are. Digests,
    /// and the words before a column's first number, are absent. With `allows_gaps`, so is an empty
    /// cell of a column that may come and go.
    Slot number_for_glob(const Column& column, bool allows_gaps);

    /// Whether the column's cell is `word`, in any letter case.
    Slot word_in(const Column& column, std::string_view word);

    /// Keeps `doubt` among the `unseen_words` until a slot from `word_in` has been true.
    void await_word(Slot slot, Warning doubt) { unseen_words_.emplace(slot, std::move(doubt)); }
    [[nodiscard]] const std::map<Slot, Warning>& unseen_words() const { return unseen_words_; }

    /// A slot that `read` fills. It gives `empty_cell` where `column` has no value.
    Slot computed(const Column& column, std::function<Number()> read);

    // A source does not list these two columns.
    [[nodiscard]] Column tick_as_column() const;
    [[nodiscard]] Column entity_as_column() const;

    [[nodiscard]] Calculation& calculation() { return calculation_; }

    /// Takes in the source's present tick. The block must not be full. Throws Error.
    void add_tick(std::uint64_t tick);

    [[nodiscard]] bool is_full() const { return rows_ >= (is_one_tick_ ? 1 : most_ticks_); }

    /// Fills all slots. The block must not be empty.
    void compute();
    void clear();

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] bool is_one_tick() const { return is_one_tick_; }
    [[nodiscard]] std::uint64_t tick(std::size_t row) const {
        return ticks_[is_one_tick_ ? 0 : row];
    }
    [[nodiscard]] std::string_view entity(std::size_t row) const {
        return is_one_tick_ ? entities_[row] : std::string_view();
    }

    [[nodiscard]] std::string_view phase(std::size_t row) const {
        return is_one_tick_ && tracks_[row].size() > entities_[row].size()
                   ? std::string_view(tracks_[row]).substr(entities_[row].size() + 1)
                   : std::string_view();
    }

    /// With entities, the row for what belongs to no entity. If there is none, the first stands in.
    [[nodiscard]] std::size_t row_of_whole_tick() const { return row_of_whole_tick_; }

    [[nodiscard]] Number at(Slot slot, std::size_t row) const { return calculation_.at(slot, row); }

    /// The nearest binary64 for each row.
    [[nodiscard]] const double* operator[](Slot slot) const { return calculation_[slot]; }

    /// A cell as the trace has it. The block must have just the source's present tick.
    [[nodiscard]] std::string text_in(const Column& column, std::size_t row) const;

private:
    struct Reader {
        Slot slot = 0;
        std::function<Value()> read_value;    ///< For a model's number.
        std::function<Number()> read_number;  ///< For anything else.
        double gap = absent_cell;             ///< What a cell without a value is now.
        double later_gap = empty_cell;        ///< What such a cell is after the first value.
        std::vector<bool> has_begun{};        ///< For each row: whether its entity has had a value.
    };

    Slot add_reader(std::string key, const Column& column, Reader reader);
    void store(Reader& reader, std::size_t row, const Number& number);
    void read(std::vector<Reader>& readers, std::size_t row);
    void read_entities();
    void find_earlier_rows();
    void mark_lost_values(Reader& reader);

    ColumnSource& source_;
    std::size_t most_ticks_;
    bool is_one_tick_;
    Calculation calculation_;
    std::map<std::string, Slot> slots_;  ///< By the column's name and the way that it is read.
    std::vector<Reader> of_tick_;
    std::vector<Reader> of_entity_;
    std::map<Slot, Warning> unseen_words_;

    std::size_t rows_ = 0;
    std::size_t row_of_whole_tick_ = 0;
    std::uint64_t tick_ = 0;
    std::string_view entity_;
    std::vector<std::uint64_t> ticks_;
    std::vector<std::string> entities_;
    std::vector<std::string> tracks_;  ///< As `set_track_id` makes them.
    std::vector<std::string> earlier_tracks_;
    std::vector<std::size_t> earlier_rows_;
};

}  // namespace ticktape
