// The comparison is a merge of two sorted streams. Rows that are equal in bytes are passed over in
// bulk, and of the others only the cells that differ in bytes are parsed.
//
// One pair of cells cannot tell whether 0.1 and 0.100000001 are one binary32 or two binary64s, but
// its column can: if in some row both traces have a number that no binary32 prints as, it is
// binary64. Until then such pairs pass, and are tallied on the side in case the column turns out to
// be.

#include "verify/diff/diff.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "table/sorted_table.hpp"
#include "verify/causes/cause_finder.hpp"
#include "verify/diff/column_tally.hpp"
#include "verify/diff/context_keeper.hpp"
#include "verify/diff/equal_rows.hpp"

namespace ticktape {
namespace {

class Comparison {
public:
    Comparison(InputFile a, InputFile b, const DiffOptions& options, DiffObserver* observer)
        : keys_(key_names(options)),
          traces_{FileTable(std::move(a), keys_), FileTable(std::move(b), keys_)},
          pairing_(pair_columns(traces_, options)),
          row_(traces_, pairing_.pairs),
          columns_(pairing_.pairs.size(), {options.precision}),
          cause_finder_(pairing_.pairs),
          observer_(observer),
          stop_at_first_(options.stop_at_first),
          keys_suffice_(options.keys_suffice),
          layout_(observer == nullptr ? shared_layout() : std::nullopt) {
        const bool first_has_rows = traces_[0].next_row();
        const bool second_has_rows = traces_[1].next_row();
        if (!first_has_rows && !second_has_rows) {
            throw Error(file(0).whole(), "neither trace has a row",
                        "check the programs that wrote them");
        }
    }

    Difference run(const Both<std::string>& names) {
        if (observer_ != nullptr) {
            observer_->start(pairing_.pairs);
        }
        while ((traces_[0].has_row() || traces_[1].has_row()) &&
               (!stop_at_first_ || found_.differing_rows == 0)) {
            if (const std::optional<std::size_t> side = side_behind()) {
                take_lone_row(*side);
            } else {
                take_shared_row();
            }
        }
        if (found_.differing_rows == 0) {
            survey_skipped_rows();
        }
        Difference difference = finish(names);
        if (difference.equal() && columns_.empty() && !keys_suffice_) {
            throw Error(
                fmt::format("there is no column to compare but {}", quote(keys_.front().front())),
                "give the traces a column of their state");
        }
        return difference;
    }

private:
    struct ColumnState {
        Precision precision;
        ColumnTally differences{};
        ColumnTally if_binary64{};
    };

    [[nodiscard]] InputFile& file(std::size_t side) { return traces_[side].reader().file(); }

    /// The trace whose row comes first; nothing if the two rows have one key.
    [[nodiscard]] std::optional<std::size_t> side_behind() const {
        if (!traces_[0].has_row() || !traces_[1].has_row()) {
            return traces_[0].has_row() ? 0 : 1;
        }
        const std::weak_ordering order = traces_[0].key() <=> traces_[1].key();
        if (std::is_eq(order)) {
            return std::nullopt;
        }
        return std::is_lt(order) ? 0 : 1;
    }

    /// If equal bytes mean equal rows.
    std::optional<RowLayout> shared_layout() {
        auto& [a, b] = traces_;
        const bool aligned =
            std::all_of(pairing_.pairs.begin(), pairing_.pairs.end(),
                        [](const ColumnPair& pair) { return pair.index[0] == pair.index[1]; });
        const std::optional<char> separator = a.reader().separator();
        if (!aligned || !separator || keys_.size() > 1 ||
            a.key_columns()[0] != b.key_columns()[0] || a.header().size() != b.header().size() ||
            separator != b.reader().separator()) {
            return std::nullopt;
        }
        return RowLayout{*separator, a.header().size(), a.key_columns()[0]};
    }

    void take_shared_row() {
        ++found_.shared_rows;
        row_.mismatches.clear();
        bool same_bytes = true;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (row_.text(0, column) != row_.text(1, column)) {
                same_bytes = false;
                compare_cells(column);
            } else if (found_.differing_rows == 0) {
                note_agreement(column, row_.reading(0, column));
            }
        }
        found_.differing_rows += row_.mismatches.empty() ? 0U : 1U;
        context_.see(row_);
        cause_finder_.see(row_);
        if (observer_ != nullptr) {
            observer_->see(row_, row_.key(), {true, true});
        }
        equal_streak_ = same_bytes ? equal_streak_ + 1 : 0;
        if (equal_streak_ > rows_held_back) {
            skip_equal_rows();
        }
        traces_[0].next_row();
        traces_[1].next_row();
    }

    void compare_cells(std::size_t column) {
        ColumnState& state = columns_[column];
        Mismatch cell{column, {row_.reading(0, column), row_.reading(1, column)}};
        const auto& [a, b] = cell.cells;
        if (state.precision == Precision::inferred && need_binary64(a, b)) {
            note_agreement(column, a);
        }
        const ColumnPair& pair = pairing_.pairs[column];
        const Judgement judgement = judge(a, b, state.precision, pair.tolerance, pair.kind);
        cell.is_digest = are_digests(a, b, pair.kind);
        cell.distance = cell.is_digest ? INFINITY : distance(a, b);
        if (judgement.likeness == Likeness::different) {
            state.differences.add(cell, row_.key());
            row_.mismatches.push_back(cell);
            return;
        }
        if (judgement.likeness == Likeness::close) {
            ++found_.tolerated_cells;
            found_.largest_tolerated = std::max(found_.largest_tolerated, cell.distance);
        }
        if (judgement.if_binary32) {
            state.if_binary64.add(cell, row_.key());
        } else if (judgement.likeness == Likeness::same && !cell.is_digest) {
            // The longer spelling may be that of a binary64 which a binary32 was read into.
            note_agreement(column, a.digits < b.digits ? a : b);
        }
    }

    void note_agreement(std::size_t column, const Reading& cell) {
        ColumnState& state = columns_[column];
        if (state.precision == Precision::inferred && cell.finite() && !is_faithful<float>(cell)) {
            state.precision = Precision::inferred_binary64;
            state.differences.merge(state.if_binary64);
        }
    }

    void skip_equal_rows() {
        if (!layout_ || !row_.key().tick) {
            return;
        }
        constexpr std::size_t enough = std::size_t{1} << 14;
        const std::uint64_t before = found_.shared_rows;
        for (std::int64_t tick = *row_.key().tick;;) {
            const EqualRows rows =
                find_equal_rows(file(0).peek(enough), file(1).peek(enough), *layout_, tick);
            if (rows.rows == 0) {
                break;
            }
            for (std::size_t side = 0; side < 2; ++side) {
                file(side).skip(rows.bytes, rows.rows);
                traces_[side].skipped_to(rows.last_tick);
            }
            found_.shared_rows += rows.rows;
            tick = last_skipped_.emplace(rows.last_tick);
        }
        if (found_.shared_rows == before) {
            equal_streak_ = 0;
        }
    }

    void take_lone_row(std::size_t side) {
        if (found_.only_in[side].rows++ == 0) {
            found_.only_in[side].first = traces_[side].key();
        }
        row_.mismatches.clear();
        cause_finder_.see_lone(row_, side);
        if (observer_ != nullptr) {
            observer_->see(row_, traces_[side].key(), {side == 0, side == 1});
        }
        traces_[side].next_row();
    }

    /// A pass that hangs on a column being binary32 is worth reading the skipped rows for.
    void survey_skipped_rows() {
        const auto in_doubt = [](const ColumnState& state) {
            return state.precision == Precision::inferred && state.if_binary64.rows() > 0;
        };
        if (!last_skipped_ || std::none_of(columns_.begin(), columns_.end(), in_doubt)) {
            return;
        }
        const std::size_t side = file(0).regular_path() ? 0 : 1;
        std::optional<InputFile> again = file(side).reopen();
        if (!again) {
            return;
        }
        FileTable rows(std::move(*again), keys_);
        while (rows.next_row() && rows.key().tick <= last_skipped_) {
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                if (in_doubt(columns_[column])) {
                    note_agreement(column, rows.reading(pairing_.pairs[column].index[side]));
                }
            }
        }
    }

    Difference finish(const Both<std::string>& names) {
        for (std::size_t side = 0; side < 2; ++side) {
            found_.names[side] = names[side].empty() ? file(side).location().source : names[side];
            found_.only_in[side].columns = pairing_.unpaired[side];
        }
        const auto is_short = [](const std::string& name) {
            return name.size() <= 16 && printable(name) == name;
        };
        const bool named = is_short(found_.names[0]) && is_short(found_.names[1]) &&
                           found_.names[0] != found_.names[1];
        found_.labels = named ? found_.names : Both<std::string>{"A", "B"};
        found_.key_name = printable(keys_.front().front());
        found_.shared_columns = keys_.size() + columns_.size();
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const auto& [precision, tally, unused] = columns_[column];
            if (tally.rows() > 0) {
                const bool binary64 = precision == Precision::inferred
                                          ? tally.looks_binary64()
                                          : precision != Precision::binary32;
                found_.columns.push_back(tally.result(pairing_.pairs[column].name, binary64));
                found_.differing_rows = std::max(found_.differing_rows, tally.rows());
            }
        }
        std::stable_sort(found_.columns.begin(), found_.columns.end(),
                         [](const auto& a, const auto& b) { return a.first < b.first; });
        context_.hand_over(pairing_.pairs, found_);
        found_.causes = cause_finder_.conclude(
            found_, {file(0).line_is_unfinished(), file(1).line_is_unfinished()});
        return std::move(found_);
    }

    KeyNames keys_;
    Both<FileTable> traces_;
    Pairing pairing_;
    RowPair row_;
    std::vector<ColumnState> columns_;
    CauseFinder cause_finder_;
    ContextKeeper context_;
    DiffObserver* observer_;
    bool stop_at_first_;
    bool keys_suffice_;
    std::optional<RowLayout> layout_;
    std::uint64_t equal_streak_ = 0;  ///< Rows in a row that were equal in bytes.
    std::optional<std::int64_t> last_skipped_;
    Difference found_;
};

}  // namespace

Difference diff_traces(InputFile a, InputFile b, const DiffOptions& options,
                       const Both<std::string>& names, DiffObserver* observer) {
    const Both<std::optional<std::filesystem::path>> paths = {a.regular_path(), b.regular_path()};
    try {
        return Comparison(std::move(a), std::move(b), options, observer).run(names);
    } catch (const OutOfOrder&) {
        if (!paths[0] || !paths[1]) {
            throw;
        }
    }
    InputFile sorted_a = sorted_table(InputFile(*paths[0]), key_names(options));
    InputFile sorted_b = sorted_table(InputFile(*paths[1]), key_names(options));
    return Comparison(std::move(sorted_a), std::move(sorted_b), options, observer).run(names);
}

}  // namespace ticktape
