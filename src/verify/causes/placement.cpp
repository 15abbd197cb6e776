// Causes that put the right values in the wrong place: another row, or another column.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/cause_finder.hpp"

namespace ticktape {
namespace {

/// Equal but for the rounding that another engine adds.
bool is_about(double a, double b) {
    constexpr double relative_rounding = 1e-5;
    return std::abs(a - b) <= relative_rounding * std::max(std::abs(a), std::abs(b));
}

/// Wherever the traces differ, one has what the other had a row before. Columns that agree, such as
/// a clock, do not count against that.
class TickShift final : public Hypothesis {
public:
    explicit TickShift(std::size_t columns)
        : previous_{std::vector<std::string>(columns), std::vector<std::string>(columns)} {}

    bool see(const RowPair& row) override {
        // In the row where one trace skips ahead, the other has no match yet.
        if (!row.mismatches.empty() && differing_rows_++ > 0) {
            for (const Mismatch& cell : row.mismatches) {
                for (std::size_t side = 0; side < 2 && !cell.is_digest; ++side) {
                    const Reading earlier = read_cell_text(previous_[1 - side][cell.column]);
                    late_[side] =
                        late_[side] && judge(cell.cells[side], earlier, Precision::inferred,
                                             row.pairs()[cell.column].tolerance)
                                               .likeness != Likeness::different;
                }
            }
        }
        see_lone(row, 0);
        see_lone(row, 1);
        return late_[0] || late_[1];
    }

    void see_lone(const RowPair& row, std::size_t side) override {
        for (std::size_t column = 0; column < previous_[side].size() && differing_rows_ > 0;
             ++column) {
            previous_[side][column] = row.reading(side, column).text;
        }
    }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        // Values that alternate look late either way.
        if (differing_rows_ >= 4 && late_[0] != late_[1]) {
            causes.push_back(
                {CauseKind::tick_shift,
                 fmt::format(
                     "{} is one {} {}: where they differ, it has the values of {}'s {} row.",
                     difference.labels[1], difference.key_name, late_[1] ? "late" : "early",
                     difference.labels[0], late_[1] ? "previous" : "next")});
        }
    }

private:
    Both<std::vector<std::string>> previous_;
    Both<bool> late_{true, true};
    std::uint64_t differing_rows_ = 0;
};

/// A column of the second trace is another column of the first, or has the opposite sign.
class MixedUpColumns final : public Hypothesis {
public:
    explicit MixedUpColumns(std::size_t columns) : doubts_(columns) {}

    bool see(const RowPair& row) override {
        // Swaps are looked for among all pairs of columns, which must stay cheap.
        if (row.mismatches.size() > 256) {
            doubts_.clear();
            return false;
        }
        for (const std::size_t column : in_doubt_) {
            test(doubts_[column], column, row);
        }
        std::erase_if(in_doubt_,
                      [this](std::size_t column) { return doubts_[column].sources.empty(); });
        for (const Mismatch& cell : row.mismatches) {
            // A sign of zero is no evidence either way.
            if (Doubt& doubt = doubts_[cell.column]; cell.distance > 0 && doubt.rows++ == 0) {
                open(doubt, cell, row);
            }
        }
        return true;
    }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        for (std::size_t column = 0; column < doubts_.size() && causes.size() < 4; ++column) {
            const Doubt& doubt = doubts_[column];
            if (doubt.sources.empty() ||
                doubt.rows < std::min<std::uint64_t>(3, difference.shared_rows - 1)) {
                continue;
            }
            const auto [source, negated] = doubt.sources.front();
            const std::vector<Source>& back = doubts_[source].sources;
            const auto returns = std::find_if(back.begin(), back.end(), [&](const Source& other) {
                return other.column == column;
            });
            if (source == column) {
                causes.push_back(
                    {CauseKind::negated_column,
                     fmt::format("{} is negated, as between left- and right-handed axes.",
                                 doubt.name)});
            } else if (source > column && returns != back.end()) {
                causes.push_back(
                    {CauseKind::swapped_columns,
                     fmt::format("{} and {} are swapped{}.", doubt.name, doubts_[source].name,
                                 negated || returns->negated ? ", with a change of sign" : "")});
            }
        }
    }

private:
    struct Source {
        std::size_t column;
        bool negated;
    };

    struct Doubt {
        std::string name;
        std::uint64_t rows = 0;
        std::vector<Source> sources;  ///< That this column could still be a copy of.
    };

    void open(Doubt& doubt, const Mismatch& cell, const RowPair& row) {
        doubt.name = printable(row.pairs()[cell.column].name);
        if (!std::isfinite(cell.distance)) {
            return;
        }
        doubt.sources.push_back({cell.column, true});
        for (const Mismatch& other : row.mismatches) {
            if (other.column != cell.column) {
                doubt.sources.insert(doubt.sources.end(),
                                     {{other.column, false}, {other.column, true}});
            }
        }
        test(doubt, cell.column, row);
        in_doubt_.push_back(cell.column);
    }

    static void test(Doubt& doubt, std::size_t column, const RowPair& row) {
        const Reading own = row.reading(1, column);
        std::erase_if(doubt.sources, [&](const Source& source) {
            const Reading original = row.reading(0, source.column);
            return !own.finite() || !original.finite() ||
                   !is_about(own.value, source.negated ? -original.value : original.value);
        });
    }

    std::vector<Doubt> doubts_;
    std::vector<std::size_t> in_doubt_;
};

}  // namespace

std::unique_ptr<Hypothesis> tick_shift_hypothesis(std::size_t columns) {
    return std::make_unique<TickShift>(columns);
}

std::unique_ptr<Hypothesis> mixed_up_columns_hypothesis(std::size_t columns) {
    return std::make_unique<MixedUpColumns>(columns);
}

}  // namespace ticktape
