// Causes that put the right values in another column, or give them the other sign.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/hypothesis.hpp"

namespace ticktape {
namespace {

/// Swaps are looked for among all pairs of columns that differ, which must stay cheap.
constexpr std::size_t most_swappable = 256;

/// A column of the second trace is another column of the first, or has the opposite sign.
class MixedUpColumns final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        has_given_up_ = has_given_up_ || row.mismatches.size() > most_swappable;
        if (has_given_up_) {
            return;
        }
        if (doubts_.size() < row.pairs().size()) {
            doubts_.resize(row.pairs().size());
        }
        for (const std::size_t column : in_doubt_) {
            test(doubts_[column], column, row);
        }
        std::erase_if(in_doubt_,
                      [this](std::size_t column) { return doubts_[column].sources.empty(); });
        note_first_error(row);
        for (const Mismatch& cell : row.mismatches) {
            // A sign of zero is no evidence either way.
            if (Doubt& doubt = doubts_[cell.column]; cell.distance > 0 && doubt.rows++ == 0) {
                open(doubt, cell, row);
            }
        }
    }

    bool end_tick(const Moment& /*moment*/) override { return !has_given_up_; }

    [[nodiscard]] bool needs_equal_ticks() const override { return !in_doubt_.empty(); }

    /// Names a cause only if one of the columns has the largest error of the first tick.
    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        if (has_given_up_ || !first_column_ || doubts_[*first_column_].sources.empty()) {
            return;
        }
        // In a short trace two will do, since its first row may be at rest.
        const std::uint64_t least_rows = difference.shared_rows > 3 ? 3 : 2;
        for (std::size_t column = 0; column < doubts_.size() && causes.size() < 4; ++column) {
            const Doubt& doubt = doubts_[column];
            if (doubt.sources.empty() || doubt.rows < least_rows) {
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
        std::vector<Source> sources;  ///< The columns that this one could still be a copy of.
    };

    void note_first_error(const RowPair& row) {
        if (row.mismatches.empty() || (first_column_ && (row.moment() != first_row_.moment ||
                                                         row.step() != first_row_.step))) {
            return;
        }
        if (const Mismatch& worst = row.worst(); worst.severity() > first_error_) {
            first_column_ = worst.column;
            first_error_ = worst.severity();
            first_row_ = row.key();
        }
    }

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
    bool has_given_up_ = false;

    // The column, size and row of the largest error in the first step that has one.
    std::optional<std::size_t> first_column_;
    double first_error_ = 0;
    RowKey first_row_;
};

}  // namespace

std::unique_ptr<Hypothesis> mixed_up_columns_hypothesis() {
    return std::make_unique<MixedUpColumns>();
}

}  // namespace ticktape
