// Telling rounding noise from a real divergence.
//
// An error is measured against the largest magnitude that its vector has had, and not in ULPs of
// the value itself: a part that passes through zero is millions of ULPs off after one rounding.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/cause_finder.hpp"

namespace ticktape {
namespace {

// In units of one rounding at the vector's magnitude.
constexpr double first_noise = 16;
constexpr double most_noise = 1024;

/// An error of this share of its own column is not called noise for the sake of a large neighbour,
/// as a height has in a wide world.
constexpr double doubtful_share = 0.01;

/// An error that jumps by this factor over all before it did not grow out of them.
constexpr double sudden = 30;

/// The name without a last x, y, z or w.
std::string vector_name(const std::string& column) {
    const bool is_part = !column.empty() && std::string_view("xyzw").find(
                                                to_lower(column.back())) != std::string_view::npos;
    return is_part ? column.substr(0, column.size() - 1) : column + '=';
}

class Noise final : public Hypothesis {
public:
    explicit Noise(std::span<const ColumnPair> pairs)
        : is_binary64_(pairs.size()), own_magnitudes_(pairs.size()) {
        std::map<std::string, std::size_t> vectors;
        for (const ColumnPair& pair : pairs) {
            vector_of_.push_back(
                vectors.emplace(vector_name(pair.name), vectors.size()).first->second);
        }
        magnitudes_.resize(vectors.size());
    }

    bool see(const RowPair& row) override {
        // Parsing a whole row is dear, and magnitudes change slowly.
        constexpr std::uint64_t rows_between_surveys = 64;
        if (!row.mismatches.empty() && rows_++ % rows_between_surveys == 0) {
            survey(row);
        }
        Worst worst = worst_in(row);
        if (worst.roundings > most_noise) {
            survey(row);
            worst = worst_in(row);
        }
        if (worst.cell == nullptr) {
            return true;
        }
        first_ = first_.value_or(worst.roundings);
        if (worst.roundings <= most_noise) {
            noise_roundings_ = std::max(noise_roundings_, worst.roundings);
            for (const Mismatch& cell : row.mismatches) {
                if (!cell.is_digest) {
                    noise_ = std::max(noise_, cell.distance);
                }
            }
            return true;
        }
        const auto& [a, b] = worst.cell->cells;
        if (a.kind != CellKind::nan && b.kind != CellKind::nan) {
            break_ = {row.key(), printable(row.pairs()[worst.cell->column].name),
                      worst.cell->distance, worst.roundings};
        }
        ended_ = true;
        return false;
    }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        const bool starts_as_noise = first_ && *first_ <= first_noise;
        if (!ended_ && starts_as_noise && !in_doubt_) {
            causes.push_back({CauseKind::rounding_noise,
                              fmt::format("Rounding noise that stays small: never more than {}.",
                                          roughly(noise_))});
        }
        if (!break_ || !std::isfinite(break_->distance)) {
            return;
        }
        const std::string where =
            fmt::format("{} {}, where {} is off by {}", difference.key_name, break_->key.text(),
                        break_->column, roughly(break_->distance));
        if (*first_ > most_noise) {
            causes.push_back(
                {CauseKind::divergence,
                 fmt::format("A real divergence, too large for rounding, from {}.", where)});
        } else if (starts_as_noise) {
            causes.push_back(
                {CauseKind::divergence,
                 break_->roundings > sudden * noise_roundings_
                     ? fmt::format("A real divergence at {}. Before that there is only rounding "
                                   "noise, of at most {}.",
                                   where, roughly(noise_))
                     : fmt::format("Rounding noise that keeps growing. It is a real divergence "
                                   "by {}.",
                                   where),
                 break_->key});
        }
    }

private:
    struct Worst {
        const Mismatch* cell = nullptr;
        double roundings = -1;
    };

    struct Break {
        RowKey key;
        std::string column;
        double distance;
        double roundings;
    };

    void survey(const RowPair& row) {
        for (std::size_t column = 0; column < vector_of_.size(); ++column) {
            const Both<Reading> cells = {row.reading(0, column), row.reading(1, column)};
            if (cells[0].finite() && cells[1].finite()) {
                note_magnitude(column, cells);
                is_binary64_[column] = is_binary64_[column] || need_binary64(cells[0], cells[1]);
            }
        }
    }

    double note_magnitude(std::size_t column, const Both<Reading>& cells) {
        double& own = own_magnitudes_[column];
        own = std::max({own, std::abs(cells[0].value), std::abs(cells[1].value)});
        double& magnitude = magnitudes_[vector_of_[column]];
        magnitude = std::max(magnitude, own);
        return magnitude;
    }

    /// The error of a cell, in roundings at its vector's magnitude.
    double roundings_in(const Mismatch& cell) {
        if (cell.distance == 0) {
            return 0;
        }
        // Counts and flags are not rounded.
        const bool has_real =
            cell.cells[0].kind == CellKind::real || cell.cells[1].kind == CellKind::real;
        if (!has_real || !std::isfinite(cell.distance)) {
            return INFINITY;
        }
        const double rounding = is_binary64_[cell.column]
                                    ? std::numeric_limits<double>::epsilon()
                                    : double{std::numeric_limits<float>::epsilon()};
        return cell.distance / note_magnitude(cell.column, cell.cells) / rounding;
    }

    Worst worst_in(const RowPair& row) {
        Worst worst;
        for (const Mismatch& cell : row.mismatches) {
            if (cell.is_digest) {
                continue;
            }
            const double roundings = roundings_in(cell);
            const bool is_large_noise = roundings > first_noise && roundings <= most_noise;
            if (is_large_noise && cell.distance > doubtful_share * own_magnitudes_[cell.column]) {
                in_doubt_ = true;
            }
            if (roundings > worst.roundings) {
                worst = {&cell, roundings};
            }
        }
        return worst;
    }

    std::vector<std::size_t> vector_of_;  ///< For each column.
    std::vector<bool> is_binary64_;       ///< Likewise.
    std::vector<double> own_magnitudes_;  ///< Likewise.
    std::vector<double> magnitudes_;      ///< For each vector.
    std::uint64_t rows_ = 0;
    std::optional<double> first_;  ///< The first row's error, in roundings.
    double noise_ = 0;
    double noise_roundings_ = 0;
    bool in_doubt_ = false;
    bool ended_ = false;
    std::optional<Break> break_;
};

}  // namespace

std::unique_ptr<Hypothesis> noise_hypothesis(std::span<const ColumnPair> pairs) {
    return std::make_unique<Noise>(pairs);
}

}  // namespace ticktape
