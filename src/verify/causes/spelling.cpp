// Causes that show in single cells: signs of zero, NaN, and numbers printed too short.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/hypothesis.hpp"

namespace ticktape {
namespace {

class ZeroSigns final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        for (const Mismatch& cell : row.mismatches) {
            found_ = found_ || !cell.is_digest;
            refuted_ =
                refuted_ || (!cell.is_digest && (cell.distance != 0 || cell.cells[0].digits != 0 ||
                                                 cell.cells[1].digits != 0));
        }
    }

    bool end_tick(const Moment& /*moment*/) override { return !refuted_; }

    void conclude(const Difference& /*difference*/, std::vector<Cause>& causes) const override {
        if (found_ && !refuted_) {
            causes.push_back(
                {CauseKind::zero_signs, "Only signs of zero differ. Any tolerance accepts that."});
        }
    }

private:
    bool found_ = false;
    bool refuted_ = false;
};

class NanAppears final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        for (const Mismatch& cell : row.mismatches) {
            for (std::size_t side = 0; side < 2 && !key_; ++side) {
                if (cell.cells[side].kind == CellKind::nan) {
                    side_ = side;
                    column_ = row.pairs()[cell.column].name;
                    key_ = row.key();
                }
            }
        }
    }

    bool end_tick(const Moment& /*moment*/) override { return !key_; }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        if (!key_) {
            return;
        }
        const bool is_later = difference.first_differences.front().key.is_before(*key_);
        causes.push_back(
            {CauseKind::nan,
             fmt::format(
                 "A NaN appears in {} at {}, in {}.{}", difference.labels[side_],
                 difference.when(*key_), column_of_entity(column_, key_->entity),
                 is_later ? " That is after the first difference, and may be its effect." : ""),
             key_});
    }

private:
    std::size_t side_ = 0;
    std::string column_;
    std::optional<RowKey> key_;
};

/// The most that printing moves a number, in its last digit, with room for the error's own
/// rounding.
constexpr double half_a_digit = 0.501;

/// One trace is the other, rounded to so many digits (as by %g) or decimals (as by %f).
class TooFewDigits final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        for (const Mismatch& cell : row.mismatches) {
            if (cell.is_digest) {
                continue;
            }
            ++cells_;
            for (std::size_t side = 0; side < 2; ++side) {
                sides_[side].see(cell.cells[side], cell.cells[1 - side], cell.distance);
            }
        }
        // Cells that agree also show how many digits a trace prints.
        if (!row.mismatches.empty() && rows_surveyed_++ < 100) {
            for (const std::size_t column : row.columns()) {
                sides_[0].survey(row.reading(0, column));
                sides_[1].survey(row.reading(1, column));
            }
        }
    }

    bool end_tick(const Moment& /*moment*/) override {
        return cells_ == 0 || sides_[0].rounded() || sides_[1].rounded();
    }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        for (std::size_t side = 0; side < 2 && cells_ >= 3; ++side) {
            const Side& own = sides_[side];
            const Side& other = sides_[1 - side];
            const bool by_digits = own.to_digits() && own.digits >= 3 && own.digits < other.digits;
            const bool by_decimals =
                own.to_decimals() && own.decimals >= 2 && own.decimals < other.decimals;
            // Eight digits against nine are just two binary32 values.
            const bool suffices = by_digits && own.digits >= 8 && other.digits <= 9;
            if (own.rounded() && (by_digits || by_decimals) && !suffices) {
                causes.push_back(
                    {CauseKind::too_few_digits,
                     fmt::format("{} is printed with too few digits: it is {} rounded to {}. "
                                 "Print with %.9g, or %.17g for a double.",
                                 difference.labels[side], difference.labels[1 - side],
                                 by_digits ? fmt::format("{} significant digits", own.digits)
                                           : fmt::format("{} decimals", own.decimals))});
            }
        }
    }

private:
    struct Side {
        std::int32_t digits = 0;    ///< The most digits that the trace has printed.
        std::int32_t decimals = 0;  ///< The most decimals that the trace has printed.
        double error = 0;           ///< The largest.
        double error_in_leading_digits = 0;
        bool refuted = false;

        void survey(const Reading& own) {
            if (own.kind == CellKind::real) {
                digits = std::max(digits, own.digits);
                decimals = std::max(decimals, -own.last_place);
            }
        }

        void see(const Reading& own, const Reading& other, double distance) {
            // The other's own spelling may be off by as much as its last digit, or half a ULP.
            const double least = distance - std::min(std::abs(other.value) * 0x1p-24,
                                                     0.5 * power_of_ten(other.last_place));
            refuted = refuted || !std::isfinite(distance);
            survey(own);
            error = std::max(error, least);
            error_in_leading_digits = std::max(
                error_in_leading_digits, least / power_of_ten(other.digits + other.last_place - 1));
        }

        [[nodiscard]] bool to_digits() const {
            return error_in_leading_digits <= half_a_digit * power_of_ten(1 - digits);
        }
        [[nodiscard]] bool to_decimals() const {
            return error <= half_a_digit * power_of_ten(-decimals);
        }
        [[nodiscard]] bool rounded() const { return !refuted && (to_digits() || to_decimals()); }
    };

    Both<Side> sides_;
    std::uint64_t cells_ = 0;
    std::uint64_t rows_surveyed_ = 0;
};

}  // namespace

std::unique_ptr<Hypothesis> zero_signs_hypothesis() {
    return std::make_unique<ZeroSigns>();
}

std::unique_ptr<Hypothesis> nan_hypothesis() {
    return std::make_unique<NanAppears>();
}

std::unique_ptr<Hypothesis> too_few_digits_hypothesis() {
    return std::make_unique<TooFewDigits>();
}

}  // namespace ticktape
