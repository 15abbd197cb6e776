// Telling rounding noise from a real divergence.
//
// An error is measured against the largest magnitude that its vector has had, and not in ULPs of
// the value itself: a part that passes through zero is millions of ULPs off after one rounding.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/hypothesis.hpp"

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

/// Parsing a whole row is slow, and magnitudes change slowly.
constexpr std::uint64_t rows_between_surveys = 64;

/// Over all entities. Past this, the magnitudes are learnt afresh.
constexpr std::size_t most_magnitudes = 250'000;

class Noise final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        if (std::ranges::all_of(row.mismatches, &Mismatch::is_digest) || !start_step(row)) {
            return;
        }
        follow(row.pairs());
        set_track_id(track_, row.entity(), row.phase());
        Scale& scale = scale_of(track_);
        if (scale.rows++ % rows_between_surveys == 0) {
            survey(row, scale);
        }
        bool is_surveyed = false;
        for (const Mismatch& cell : row.mismatches) {
            if (cell.is_digest || is_known_noise(cell, scale)) {
                continue;
            }
            double roundings = roundings_in(cell, scale);
            if (roundings > most_noise && !std::exchange(is_surveyed, true)) {
                survey(row, scale);
                roundings = roundings_in(cell, scale);
            }
            take_error(row, cell, roundings, scale);
        }
    }

    void see_lone(const RowPair& row, LoneRow lone) override {
        if (lone.is_event && start_step(row) && first_ && !tick_.lone) {
            tick_.lone = row.key();
            tick_.lone_side = lone.side;
        }
    }

    bool end_tick(const Moment& /*moment*/) override {
        if (!tick_.roundings && !tick_.lone) {
            return !break_;
        }
        Tick tick = std::exchange(tick_, {});
        if (!first_) {
            first_ = tick.roundings;
        }
        if (tick.lone || tick.roundings > most_noise) {
            break_ = std::move(tick);
            return false;
        }
        noise_roundings_ = std::max(noise_roundings_, *tick.roundings);
        noise_ = std::max(noise_, tick.noise);
        return true;
    }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        const bool starts_as_noise = first_ && *first_ <= first_noise;
        if (!break_ && starts_as_noise && !in_doubt_) {
            causes.push_back({CauseKind::rounding_noise,
                              fmt::format("Rounding noise that stays small: never more than {}.",
                                          roughly(noise_))});
        }
        if (!break_ || break_->has_nan || (!break_->largest && !break_->lone)) {
            return;
        }
        const std::string where = describe_break(difference);
        const bool skips_ticks = find_named(difference.columns, skipped_hash_name) != nullptr;
        if (*first_ > most_noise && break_->is_of_numbers()) {
            causes.push_back({CauseKind::divergence,
                              fmt::format("A real divergence, too large for rounding, {} {}.",
                                          skips_ticks ? "by" : "from", where)});
        } else if (starts_as_noise) {
            const bool is_gradual = !break_->lone && break_->roundings <= sudden * noise_roundings_;
            causes.push_back(
                {CauseKind::divergence,
                 is_gradual
                     ? fmt::format("Rounding noise that keeps growing. It is a real divergence "
                                   "by {}.",
                                   where)
                     : fmt::format("A real divergence at {}. Before that there is only rounding "
                                   "noise, of at most {}.",
                                   where, roughly(noise_)),
                 break_->lone ? break_->lone : break_->largest, break_->lone ? "" : break_->column,
                 is_gradual});
        }
    }

private:
    /// The magnitudes that one entity has had.
    struct Scale {
        std::vector<double> of_columns;
        std::vector<double> of_vectors;
        std::vector<double> noise;  ///< For each column, the largest error that has passed for it.
        std::uint64_t rows = 0;
    };

    /// What all the rows of a tick come to.
    struct Tick {
        std::optional<double> roundings{};  ///< The largest error, in roundings.
        double noise = 0;                   ///< The largest error that may be noise.
        std::optional<RowKey> largest{};    ///< The row with the largest error that is no noise.
        std::string column{};               ///< The column of the largest real error.
        double distance = 0;                ///< The size of the largest real error.
        bool has_nan = false;
        std::optional<RowKey> lone{};  ///< A row that only one trace has.
        std::size_t lone_side = 0;

        /// Whether it is more than words that differ.
        [[nodiscard]] bool is_of_numbers() const { return lone || distance > 0; }
    };

    /// Each step is judged as a tick is, so a later phase gets no blame for an earlier one's error.
    /// False once there is more than noise.
    bool start_step(const RowPair& row) {
        if (std::exchange(step_, row.step()) != row.step()) {
            end_tick(row.moment());
        }
        return !break_;
    }

    [[nodiscard]] std::string describe_break(const Difference& difference) const {
        if (const std::optional<RowKey>& lone = break_->lone) {
            return fmt::format(
                "{}, where only {} has {}", difference.when(*lone),
                difference.labels[break_->lone_side],
                lone->entity.empty() ? "a row" : "entity " + printable(lone->entity));
        }
        return fmt::format(
            "{}, where {} {}", difference.when(*break_->largest),
            column_of_entity(break_->column, break_->largest->entity),
            break_->is_of_numbers() ? "is off by " + roughly(break_->distance) : "differs");
    }

    void follow(std::span<const ColumnPair> pairs) {
        for (const ColumnPair& pair : pairs.subspan(vector_of_.size())) {
            vector_of_.push_back(
                vectors_.emplace(vector_name(pair.name), vectors_.size()).first->second);
        }
        is_binary64_.resize(pairs.size());
    }

    Scale& scale_of(std::string_view track) {
        auto known = scales_.find(track);
        if (known == scales_.end()) {
            if (scales_.size() * vector_of_.size() > most_magnitudes) {
                scales_.clear();
            }
            known = scales_.emplace(track, Scale{}).first;
        }
        Scale& scale = known->second;
        if (scale.of_columns.size() < vector_of_.size()) {
            scale.of_columns.resize(vector_of_.size());
            scale.of_vectors.resize(vectors_.size());
            scale.noise.resize(vector_of_.size());
        }
        return scale;
    }

    void survey(const RowPair& row, Scale& scale) {
        for (const std::size_t column : row.columns()) {
            const Both<Reading> cells = {row.reading(0, column), row.reading(1, column)};
            if (cells[0].finite() && cells[1].finite()) {
                note_magnitude(column, cells, scale);
                if (!is_binary64_[column] && need_binary64(cells[0], cells[1])) {
                    is_binary64_[column] = true;
                    scale.noise[column] = 0;
                }
            }
        }
    }

    double note_magnitude(std::size_t column, const Both<Reading>& cells, Scale& scale) const {
        double& own = scale.of_columns[column];
        own = std::max({own, std::abs(cells[0].value), std::abs(cells[1].value)});
        double& magnitude = scale.of_vectors[vector_of_[column]];
        magnitude = std::max(magnitude, own);
        return magnitude;
    }

    /// Magnitudes only grow, so a real that is no further off than before has nothing new to say.
    static bool is_known_noise(const Mismatch& cell, const Scale& scale) {
        return cell.distance > 0 && cell.distance <= scale.noise[cell.column] &&
               cell.cells[0].kind == CellKind::real;
    }

    /// The error of a cell, in roundings at its vector's magnitude.
    double roundings_in(const Mismatch& cell, Scale& scale) const {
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
        return cell.distance / note_magnitude(cell.column, cell.cells, scale) / rounding;
    }

    void take_error(const RowPair& row, const Mismatch& cell, double roundings, Scale& scale) {
        tick_.roundings = std::max(tick_.roundings.value_or(0), roundings);
        tick_.has_nan = tick_.has_nan || cell.cells[0].kind == CellKind::nan ||
                        cell.cells[1].kind == CellKind::nan;
        if (roundings <= most_noise) {
            tick_.noise = std::max(tick_.noise, cell.distance);
            scale.noise[cell.column] = std::max(scale.noise[cell.column], cell.distance);
            const bool is_large = cell.distance > doubtful_share * scale.of_columns[cell.column];
            in_doubt_ = in_doubt_ || (roundings > first_noise && is_large);
        } else if (const double distance = std::isfinite(cell.distance) ? cell.distance : 0;
                   !tick_.largest || distance > tick_.distance) {
            tick_.largest = row.key();
            tick_.column = row.pairs()[cell.column].name;
            tick_.distance = distance;
        }
    }

    std::map<std::string, std::size_t> vectors_;  ///< The number of each vector, by its name.
    std::vector<std::size_t> vector_of_;          ///< For each column.
    std::vector<bool> is_binary64_;               ///< For each column.
    std::map<std::string, Scale, std::less<>> scales_;
    std::string track_;
    Tick tick_;
    std::uint32_t step_ = 0;
    std::optional<double> first_;  ///< The first tick's error, in roundings.
    double noise_ = 0;
    double noise_roundings_ = 0;
    bool in_doubt_ = false;
    std::optional<Tick> break_;  ///< The first tick with more than noise.
};

}  // namespace

std::unique_ptr<Hypothesis> noise_hypothesis() {
    return std::make_unique<Noise>();
}

}  // namespace ticktape
