// One trace has what the other had some ticks before.
//
// Each shift, either way, is held against the cells that differ. Columns that agree, such as a
// clock, do not count against it. To bound memory, only the first entities that differ are
// followed.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/hypothesis.hpp"

namespace ticktape {
namespace {

constexpr std::size_t longest_shift = 16;

/// So many entities are followed from ticks that one trace lacks, and as many again that differ.
constexpr std::size_t most_followed = 32;

/// In how many ticks new values must have matched: for a shift that holds, and for one that ends.
constexpr std::uint64_t least_matches = 3;
constexpr std::uint64_t least_matches_if_ended = 8;

/// So many ticks that differ settle it.
constexpr std::uint64_t ticks_looked_at = 100;

class TickShift final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        History* const history = history_of(row, row.mismatches.empty() ? 0 : 2 * most_followed);
        if (history == nullptr) {
            return;
        }
        if (!row.mismatches.empty()) {
            tick_differs_ = true;
            note_offset(row, *history);
            for (std::size_t late = 0; late < 2; ++late) {
                for (std::size_t shift = 1; shift <= longest_shift && shift <= tick_; ++shift) {
                    test(candidates_[late][shift - 1], row, late,
                         history->at(tick_ - shift, 1 - late));
                }
            }
        }
        remember(row, 0, *history);
        remember(row, 1, *history);
    }

    void see_lone(const RowPair& row, LoneRow lone) override {
        has_lone_ticks_ = has_lone_ticks_ || (!lone.is_event && differing_ticks_ == 0);
        if (History* const history = history_of(row, most_followed)) {
            remember(row, lone.side, *history);
            quiet_ticks_ = 0;
        }
    }

    bool end_tick(const Moment& moment) override {
        ++tick_;
        quiet_ticks_ = tick_differs_ ? 0 : quiet_ticks_ + 1;
        if (quiet_ticks_ > longest_shift) {
            histories_.clear();
        }
        if (!std::exchange(tick_differs_, false)) {
            starts_equal_ = starts_equal_ || (differing_ticks_ == 0 && quiet_ticks_ > 2);
            return true;
        }
        bool any_holds = false;
        for (auto& one_way : candidates_) {
            for (Candidate& candidate : one_way) {
                candidate.end_tick(moment);
                if (candidate.holds) {
                    candidate.has_varied = has_varying_offset_;
                    any_holds = true;
                }
            }
        }
        return ++differing_ticks_ < ticks_looked_at && any_holds;
    }

    [[nodiscard]] bool needs_equal_ticks() const override { return !histories_.empty(); }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        for (const bool must_hold : {true, false}) {
            for (std::size_t shift = 1; shift <= longest_shift; ++shift) {
                const bool first_is_late = is_clear(candidates_[0][shift - 1], shift, must_hold);
                const bool second_is_late = is_clear(candidates_[1][shift - 1], shift, must_hold);
                // Values that alternate look late either way.
                if (first_is_late != second_is_late) {
                    const Candidate& found = candidates_[second_is_late ? 1 : 0][shift - 1];
                    causes.push_back({CauseKind::tick_shift,
                                      describe(difference, found, shift, second_is_late)});
                }
                if (first_is_late || second_is_late) {
                    return;
                }
            }
        }
    }

private:
    struct PastRow {
        std::optional<std::uint64_t> tick;  ///< As `tick_` counts.
        Moment moment;
        std::vector<std::size_t> columns;  ///< As `RowPair::columns`.
        std::vector<std::string> cells;

        [[nodiscard]] std::string_view cell(std::size_t column) const {
            const auto found = std::ranges::lower_bound(columns, column);
            return found != columns.end() && *found == column
                       ? cells[static_cast<std::size_t>(found - columns.begin())]
                       : std::string_view();
        }
    };

    struct History {
        std::array<Both<PastRow>, longest_shift + 1> rows;
        std::vector<std::optional<double>> offsets;  ///< The first error of each column.

        /// Null if that row is not known.
        [[nodiscard]] const PastRow* at(std::uint64_t tick, std::size_t side) const {
            const PastRow& row = rows[tick % rows.size()][side];
            return row.tick == tick ? &row : nullptr;
        }
    };

    struct Candidate {
        bool holds = true;
        bool has_varied = false;            ///< Whether the errors varied while the shift held.
        std::uint64_t ticks = 0;            ///< The ticks in which the shift has matched.
        std::uint64_t matches = 0;          ///< The matching ticks whose values were new.
        std::optional<Moment> length;       ///< In keys, if they are numbers.
        Moment last;                        ///< The last tick in which the shift has matched.
        std::optional<std::size_t> values;  ///< A hash of what has matched in this tick.
        std::optional<std::size_t> last_values;

        void end_tick(const Moment& moment) {
            if (holds && values) {
                ++ticks;
                matches += std::exchange(last_values, values) != values ? 1U : 0U;
                last = moment;
            }
            values.reset();
        }
    };

    [[nodiscard]] bool is_clear(const Candidate& candidate, std::size_t shift,
                                bool must_hold) const {
        // A steady offset in steady motion looks like a shift.
        const bool is_no_offset = candidate.has_varied || has_lone_ticks_;
        return is_no_offset && (candidate.holds || !must_hold) && candidate.ticks >= shift &&
               candidate.matches >= (candidate.holds ? least_matches : least_matches_if_ended);
    }

    /// The entity's history. A new one is started if there are fewer than `room`.
    History* history_of(const RowPair& row, std::size_t room) {
        if (row.repeat() > 0 || (room == 0 && histories_.empty())) {
            return nullptr;
        }
        set_track_id(track_, row.entity(), row.phase());
        if (const auto known = histories_.find(track_); known != histories_.end()) {
            return &known->second;
        }
        return histories_.size() < room ? &histories_[track_] : nullptr;
    }

    void remember(const RowPair& row, std::size_t side, History& history) const {
        PastRow& past = history.rows[tick_ % history.rows.size()][side];
        past.tick = tick_;
        past.moment = row.moment();
        past.columns.assign(row.columns().begin(), row.columns().end());
        past.cells.resize(past.columns.size());
        for (std::size_t place = 0; place < past.cells.size(); ++place) {
            past.cells[place] = row.text(side, past.columns[place]);
        }
    }

    void note_offset(const RowPair& row, History& history) {
        history.offsets.resize(row.pairs().size());
        for (const Mismatch& cell : row.mismatches) {
            std::optional<double>& first = history.offsets[cell.column];
            first = first.value_or(cell.distance);
            // Taking one number from a much larger one rounds the offset.
            constexpr double steady_share = 1e-3;
            const bool is_steady = std::abs(cell.distance - *first) <= steady_share * *first;
            has_varying_offset_ = has_varying_offset_ || !is_steady;
        }
    }

    /// A digest may cover more than its tick, so it can speak for a shift but not against one.
    static void test(Candidate& candidate, const RowPair& row, std::size_t late,
                     const PastRow* earlier) {
        for (auto cell = row.mismatches.begin();
             cell != row.mismatches.end() && candidate.holds && earlier != nullptr; ++cell) {
            const ColumnPair& pair = row.pairs()[cell->column];
            const std::string_view text = earlier->cell(cell->column);
            const Reading own = row.reading(late, cell->column);
            const Judgement judgement =
                judge(own, read_cell_text(text), Precision::inferred, pair.tolerance, pair.kind);
            if (judgement.likeness == Likeness::different) {
                candidate.holds = cell->is_digest;
                continue;
            }
            candidate.values =
                candidate.values.value_or(0) + std::hash<std::string_view>()(own.text);
            if (!candidate.length) {
                candidate.length = row.moment().minus(earlier->moment);
            }
        }
    }

    static std::string length_in_words(const Difference& difference, const Candidate& found,
                                       std::size_t shift) {
        if (!found.length || !found.length->tick) {
            return shift == 1 ? "one row" : count_of(shift, "row");
        }
        const auto count = static_cast<std::uint64_t>(*found.length->tick);
        return count == 1 ? "one " + difference.key_name : count_of(count, difference.key_name);
    }

    [[nodiscard]] std::string describe(const Difference& difference, const Candidate& found,
                                       std::size_t shift, bool is_late) const {
        const bool is_one_entity =
            difference.has_entities && difference.first_differences.size() == 1 && !has_lone_ticks_;
        const std::string& entity = difference.first_differences.front().key.entity;
        const std::string who =
            is_one_entity && !entity.empty()
                ? fmt::format("Entity {} in {}", printable(entity), difference.labels[1])
                : difference.labels[1];
        const std::string start =
            starts_equal_
                ? " from " + difference.when(difference.first_differences.front().key.moment)
                : "";
        std::string text =
            fmt::format("{} is {} {}{}: where they differ, it has {}'s values from that much {}",
                        who, length_in_words(difference, found, shift), is_late ? "late" : "early",
                        start, difference.labels[0], is_late ? "before" : "after");
        const bool is_throughout = found.holds && differing_ticks_ < ticks_looked_at;
        text +=
            is_throughout ? "." : fmt::format(", up to {} at least.", difference.when(found.last));
        if (found.length && !is_one_entity && !difference.is_shifted) {
            text += fmt::format(" {}--shift {}{} --overlap lines them up.",
                                starts_equal_ ? "If nothing moves before that, " : "",
                                is_late ? "" : "-", found.length->text());
        }
        return text;
    }

    Both<std::array<Candidate, longest_shift>> candidates_;  ///< For each trace that may be late.
    std::map<std::string, History, std::less<>> histories_;  ///< By entity and phase.
    std::string track_;
    std::uint64_t tick_ = 0;  ///< Counts those of either trace.
    std::uint64_t differing_ticks_ = 0;
    std::uint64_t quiet_ticks_ = 0;  ///< Since the last that differed.
    bool tick_differs_ = false;
    bool starts_equal_ = false;  ///< For more than a tick or two.
    bool has_varying_offset_ = false;
    bool has_lone_ticks_ = false;  ///< Before the first that differs.
};

}  // namespace

std::unique_ptr<Hypothesis> tick_shift_hypothesis() {
    return std::make_unique<TickShift>();
}

}  // namespace ticktape
