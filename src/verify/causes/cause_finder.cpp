#include "verify/causes/cause_finder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "table/formats/decoration.hpp"

namespace ticktape {
namespace {

bool lacks_only_half_a_cell(const Difference& difference, const Moment& last_shared,
                            std::size_t side) {
    if (difference.columns.size() != 1 || difference.columns[0].rows != 1) {
        return false;
    }
    const ColumnDifference& column = difference.columns[0];
    return column.first.moment == last_shared &&
           column.first_cell.values[1 - side].starts_with(column.first_cell.values[side]);
}

/// A trace that stops early, with nothing wrong up to there but perhaps half a last cell.
std::optional<Cause> find_truncation(const Difference& difference, const Moment& last_shared,
                                     Both<bool> ends_in_mid_line) {
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& missing = difference.only_in[1 - side];
        const bool has_no_rows = difference.shared_ticks == 0;
        const bool half_cell =
            ends_in_mid_line[side] && lacks_only_half_a_cell(difference, last_shared, side);
        const bool stops_early =
            missing.ticks > 0 && (has_no_rows || missing.first.moment >= last_shared);
        const bool lacks_earlier_rows =
            missing.rows > 0 && !has_no_rows && missing.first.moment < last_shared;
        const bool is_cut = half_cell || (difference.columns.empty() && stops_early);
        if (!is_cut || lacks_earlier_rows || difference.only_in[side].rows > 0) {
            continue;
        }
        if (has_no_rows) {
            return Cause{CauseKind::truncated,
                         fmt::format("{} is cut short: it has a header and no rows.",
                                     difference.labels[side])};
        }
        const bool is_within = half_cell || missing.first.moment == last_shared;
        return Cause{
            CauseKind::truncated,
            fmt::format("{} is cut short {} {}; all is equal up to there.", difference.labels[side],
                        is_within ? "within" : "after", difference.when(last_shared))};
    }
    return std::nullopt;
}

const CellDifference* find_wall_clock(const Difference& difference) {
    const auto is_clock = [](const CellDifference& cell) {
        return is_time_stamp(cell.values[0]) && is_time_stamp(cell.values[1]);
    };
    const auto found = std::ranges::find_if(difference.first_cells, is_clock);
    return found != difference.first_cells.end() ? &*found : nullptr;
}

/// Whether `row` is in the step of the first difference.
bool is_at_start(const std::optional<RowKey>& row, const Difference& difference) {
    const RowKey& start = difference.first_differences.front().key;
    return row && !row->is_before(start) && !start.is_before(*row);
}

/// Whether it says that nothing but spelling or rounding is wrong.
bool is_reassuring(const Cause& cause) {
    return cause.kind == CauseKind::zero_signs || cause.kind == CauseKind::too_few_digits ||
           cause.kind == CauseKind::rounding_noise;
}

}  // namespace

CauseFinder::CauseFinder()
    : shift_(tick_shift_hypothesis()),
      nan_(nan_hypothesis()),
      shifted_ids_(shifted_ids_hypothesis()),
      unnamed_entities_(unnamed_entities_hypothesis()) {
    of_values_.push_back(zero_signs_hypothesis());
    of_values_.push_back(too_few_digits_hypothesis());
    of_values_.push_back(mixed_up_columns_hypothesis());
    of_values_.push_back(noise_hypothesis());
    open_ = {shift_.get(), nan_.get(), shifted_ids_.get(), unnamed_entities_.get()};
    for (const std::unique_ptr<Hypothesis>& hypothesis : of_values_) {
        open_.push_back(hypothesis.get());
    }
}

void CauseFinder::see(RowPair& row) {
    if (!row.mismatches.empty()) {
        rotations_.explain(row);
    }
    for (const Mismatch& cell : row.mismatches) {
        if (std::optional<RowKey>& first = cell.is_digest ? first_digest_ : first_value_; !first) {
            first = row.key();
        }
    }
    for (Hypothesis* hypothesis : open_) {
        hypothesis->see(row);
    }
}

void CauseFinder::see_lone(const RowPair& row, LoneRow lone) {
    has_lone_event_ = has_lone_event_ || lone.is_event;
    for (Hypothesis* hypothesis : open_) {
        hypothesis->see_lone(row, lone);
    }
}

void CauseFinder::end_tick(const Moment& moment, bool is_shared) {
    std::erase_if(open_, [&](Hypothesis* hypothesis) { return !hypothesis->end_tick(moment); });
    if (is_shared) {
        last_shared_ = moment;
    }
}

bool CauseFinder::needs_equal_ticks() const {
    return std::ranges::any_of(open_, &Hypothesis::needs_equal_ticks);
}

std::vector<Cause> CauseFinder::conclude(const Difference& difference,
                                         Both<bool> ends_in_mid_line) const {
    if (std::optional<Cause> cut = find_truncation(difference, last_shared_, ends_in_mid_line)) {
        return {std::move(*cut)};
    }
    if (difference.first_differences.empty()) {
        return {};
    }
    if (const CellDifference* const clock = find_wall_clock(difference)) {
        return {{CauseKind::wall_clock,
                 fmt::format("{0} is the time of day. --ignore '{0}' leaves it out.",
                             printable(clock->column))}};
    }
    std::vector<Cause> causes;
    shift_->conclude(difference, causes);
    if (!causes.empty()) {
        nan_->conclude(difference, causes);
        return causes;
    }
    causes = explain_start(difference);
    const FirstDifference& first = difference.first_differences.front();
    const bool is_accounted_for = !causes.empty() || is_at_start(first_value_, difference);
    if (is_accounted_for && !first.only_in) {
        const std::vector<Cause> more = explain_values(difference);
        causes.insert(causes.end(), more.begin(), more.end());
    }
    nan_->conclude(difference, causes);
    unnamed_entities_->conclude(difference, causes);
    return causes;
}

/// What differs before any value does, or along with them.
std::vector<Cause> CauseFinder::explain_start(const Difference& difference) const {
    if (difference.first_differences.front().only_in) {
        return explain_lone_row(difference);
    }
    std::vector<Cause> causes;
    rotations_.conclude(difference, causes);
    const auto starts_it = [&](const Cause& cause) { return is_at_start(cause.at, difference); };
    if (std::ranges::any_of(causes, starts_it) || is_at_start(first_value_, difference)) {
        // A later one is no cause, unless all before it is accounted for.
        std::erase_if(causes, [&](const Cause& cause) {
            return first_value_ && first_value_->is_before(*cause.at);
        });
        return causes;
    }
    if (!is_at_start(first_digest_, difference)) {
        return {};
    }
    if (!difference.columns.empty() && difference.columns.front().name == skipped_hash_name) {
        return {{CauseKind::hidden_state,
                 "The row agrees, so the change is in the ticks before it, which `run --every 1` "
                 "shows." +
                     values_follow(difference)}};
    }
    const bool is_all = !first_value_ && causes.empty() && !has_lone_event_;
    return {{CauseKind::hidden_state,
             fmt::format("{}: the change is in state that has no column, or between rows.{}",
                         is_all ? "Only digests differ" : "Digests differ first",
                         values_follow(difference))}};
}

std::vector<Cause> CauseFinder::explain_lone_row(const Difference& difference) const {
    const FirstDifference& first = difference.first_differences.front();
    const std::string& has = difference.labels[*first.only_in];
    const std::string& lacks = difference.labels[1 - *first.only_in];
    if (first.absence == Absence::out_of_turn) {
        return {{CauseKind::step_order,
                 fmt::format(
                     "The phases of {} are in another order: {} comes earlier in {} than in {}.",
                     difference.when(first.key.moment), first.key.step_name(), has, lacks)}};
    }
    if (first.absence == Absence::of_step) {
        return {
            {CauseKind::extra_step,
             fmt::format("At {}, {} is an extra step in {}, or a missing one in {}. If it draws a "
                         "random number, all later draws are shifted.",
                         difference.when(first.key.moment), first.key.step_name(), has, lacks)}};
    }
    std::vector<Cause> causes;
    shifted_ids_->conclude(difference, causes);
    if (causes.empty() && !first.key.entity.empty()) {
        causes.push_back({CauseKind::missing_entity,
                          fmt::format("Entity {} is missing from {} at {}: it goes early or comes "
                                      "late there, or should not be in {}.{}",
                                      printable(first.key.entity), lacks,
                                      difference.when(first.key), has, values_follow(difference))});
    }
    return causes;
}

std::vector<Cause> CauseFinder::explain_values(const Difference& difference) const {
    std::vector<Cause> causes;
    for (const std::unique_ptr<Hypothesis>& hypothesis : of_values_) {
        if (causes.empty() && first_value_) {
            hypothesis->conclude(difference, causes);
            std::erase_if(causes, [this](const Cause& cause) {
                return has_lone_event_ && is_reassuring(cause);
            });
        }
    }
    return causes;
}

std::string CauseFinder::values_follow(const Difference& difference) const {
    const bool is_later =
        first_value_ && difference.first_differences.front().key.is_before(*first_value_);
    return is_later
               ? fmt::format(" Values part only after that, at {}.", difference.when(*first_value_))
               : "";
}

}  // namespace ticktape
