// The comparison is a merge of two sorted streams of ticks, and within a tick of its entities.
//
// Cells that are equal in bytes are not parsed, and equal ticks of CSV are not even split. Such
// cells can still show that a column is binary64. That matters only if a pass depends on it, so
// only then is one trace read again. Where neither can be read again, each tick is surveyed as it
// comes.

#include "verify/diff/diff.hpp"

#include <algorithm>
#include <cassert>
#include <compare>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "verify/causes/cause_finder.hpp"
#include "verify/diff/cell_comparer.hpp"
#include "verify/diff/equal_ticks.hpp"
#include "verify/diff/first_differences.hpp"
#include "verify/diff/other_text.hpp"
#include "verify/diff/tick_merger.hpp"

namespace ticktape {
namespace {

using RowIndexes = Both<std::optional<std::size_t>>;

/// So many ticks at the start are always surveyed, which settles most columns of binary64 at once.
constexpr std::uint64_t ticks_always_surveyed = 3;

class Comparison {
public:
    Comparison(const Both<TraceSource>& sources, const DiffOptions& options, DiffObserver* observer)
        : sources_(sources),
          options_(options),
          observer_(observer),
          traces_{TickReader(sources[0], options.table_of(0)),
                  TickReader(sources[1], options.table_of(1))},
          merger_(traces_, options),
          pairing_(traces_, options),
          cells_(pairing_, options.precision),
          other_text_(traces_),
          compares_text_(!options.allowed.contains(Doubt::other_lines)),
          surveyed_side_(!sources[0].can_reopen() && sources[1].can_reopen() ? 1 : 0),
          surveys_every_tick_(options.precision == Precision::inferred &&
                              !sources[surveyed_side_].can_reopen()) {}

    Difference run(const Both<std::string>& names) {
        if (observer_ != nullptr) {
            observer_->start();
        }
        while ((!options_.stop_at_first || first_differences_.first() == nullptr) &&
               merger_.next()) {
            take_tick();
        }
        assert(!merger_.is_reading());
        follow_traces();
        if (unsurveyed_until_ && cells_.is_in_doubt()) {
            survey_again();
        }
        require_something_compared();
        return finish(names);
    }

private:
    /// Takes in the columns that the traces have gained.
    void follow_traces() {
        const std::size_t count = traces_[0].columns().size() + traces_[1].columns().size();
        if (std::exchange(known_columns_, count) == count) {
            return;
        }
        pairing_.update();
        row_.follow(pairing_, traces_);
        const auto has_entities = [](const TickReader& trace) {
            return trace.columns().has_entities();
        };
        const auto may_have_entities = [&](const TickReader& trace) {
            return has_entities(trace) || trace.names_cells();
        };
        found_.has_phases = traces_[0].columns().phase() || traces_[1].columns().phase();
        found_.has_entities = found_.has_phases || std::ranges::any_of(traces_, has_entities);
        may_both_have_entities_ = std::ranges::all_of(traces_, may_have_entities);
        may_skip_ =
            observer_ == nullptr && !surveys_every_tick_ && can_skip_equal_ticks(traces_, pairing_);
    }

    void take_tick() {
        if (!merger_.is_reading()) {
            follow_traces();
        }
        // While ticks are equal, the next may not have to be parsed at all.
        if (may_skip_ && equal_ticks_ > 0) {
            merger_.stop_reading();
        } else {
            merger_.read_on_meanwhile();
        }
        Both<TickRows>& ticks = merger_.ticks();
        const Both<bool> present = merger_.present();
        const bool is_shared = present[0] && present[1];
        if (observer_ != nullptr &&
            !observer_->wants(ticks[present[0] ? 0 : 1].moment(), !is_shared)) {
            return;
        }
        is_equal_in_bytes_ = is_shared;
        if (is_shared) {
            take_shared_tick(ticks);
        } else {
            take_lone_tick(present[0] ? 0 : 1);
        }
        first_differences_.end_tick();
        causes_.end_tick(row_.moment(), is_shared);
        if (is_shared && first_differences_.first() == nullptr) {
            survey(ticks[surveyed_side_]);
        }
        if (is_shared || is_lone_tick_an_event()) {
            context_.see(ticks, present, row_, first_differences_);
        }
        equal_ticks_ = is_equal_in_bytes_ ? equal_ticks_ + 1 : 0;
        if (may_skip_ && equal_ticks_ > context_ticks && merger_.is_level() &&
            !causes_.needs_equal_ticks()) {
            skip();
        }
    }

    void take_shared_tick(const Both<TickRows>& ticks) {
        const auto count_events = [this] {
            return found_.differing_rows + found_.only_in[0].rows + found_.only_in[1].rows;
        };
        const std::uint64_t events_before = count_events();
        pair_steps(ticks, steps_);
        for (std::uint32_t step = 0; step < steps_.size(); ++step) {
            take_step(ticks, step);
        }
        if (compares_text_) {
            other_text_.see(ticks);
        }
        ++found_.shared_ticks;
        found_.differing_ticks += count_events() > events_before ? 1U : 0U;
    }

    void take_step(const Both<TickRows>& ticks, std::uint32_t step) {
        auto [left, absence] = steps_[step];
        // A trace without entities is taken to be of the other's only one.
        const bool is_one_pair = !may_both_have_entities_ && left[0].first + 1 == left[0].end &&
                                 left[1].first + 1 == left[1].end;
        while (left[0].first < left[0].end || left[1].first < left[1].end) {
            const std::strong_ordering order =
                is_one_pair ? std::strong_ordering::equal : order_of(ticks, left);
            RowIndexes rows;
            if (std::is_lteq(order)) {
                rows[0] = left[0].first++;
            }
            if (std::is_gteq(order)) {
                rows[1] = left[1].first++;
            }
            row_.show(ticks, rows, step);
            // Both have the step, so what belongs to all of it is at worst empty in one.
            const bool is_of_whole_step =
                row_.entity().empty() && (row_.repeat() == 0 || !row_.phase().empty());
            if (std::is_eq(order) || (is_of_whole_step && absence == Absence::of_row)) {
                take_shared_row();
            } else if (!is_filtered_out(rows[0] ? 0 : 1)) {
                take_lone_row(rows[0] ? 0 : 1, true, absence);
                show_observer(true);
            } else {
                show_observer(false);
            }
        }
    }

    /// Leaving out all that is known of an entity leaves out the entity.
    [[nodiscard]] bool is_filtered_out(std::size_t side) const {
        const bool has_filter = !options_.columns.empty() || !options_.ignored.empty();
        return has_filter && !row_.entity().empty() && row_.is_filtered_out(side);
    }

    /// Which of the two next rows comes first. A step that has none left comes last.
    static std::strong_ordering order_of(const Both<TickRows>& ticks,
                                         const Both<TickRows::Step>& left) {
        const bool has_first = left[0].first < left[0].end;
        const bool has_second = left[1].first < left[1].end;
        if (has_first != has_second) {
            return has_first ? std::strong_ordering::less : std::strong_ordering::greater;
        }
        return ticks[0].entity(left[0].first) <=> ticks[1].entity(left[1].first);
    }

    void take_shared_row() {
        ++found_.shared_rows;
        is_equal_in_bytes_ = cells_.compare(row_) && is_equal_in_bytes_;
        if (!row_.mismatches.empty()) {
            ++found_.differing_rows;
            first_differences_.see(row_);
        }
        show_observer(false);
        causes_.see(row_);
    }

    void show_observer(bool is_missing) {
        if (observer_ != nullptr) {
            observer_->see(row_, is_missing);
        }
    }

    /// In the midst of a trace, a tick without rows is one whose entities are gone.
    [[nodiscard]] bool is_lone_tick_an_event() const {
        return found_.has_entities && merger_.place_in_other() == LonePlace::within;
    }

    void take_lone_tick(std::size_t side) {
        Surplus& surplus = found_.only_in[side];
        ++surplus.ticks;
        surplus.is_early = surplus.is_early || merger_.place_in_other() == LonePlace::before_start;
        const std::span<const TickRows::Step> steps = merger_.ticks()[side].steps();
        for (std::uint32_t step = 0; step < steps.size(); ++step) {
            for (std::size_t row = steps[step].first; row < steps[step].end; ++row) {
                RowIndexes rows;
                rows[side] = row;
                row_.show(merger_.ticks(), rows, step);
                take_lone_row(side, is_lone_tick_an_event(),
                              row_.phase().empty() ? Absence::of_row : Absence::of_step);
                show_observer(false);
            }
        }
    }

    void take_lone_row(std::size_t side, bool is_event, Absence absence) {
        is_equal_in_bytes_ = false;
        if (found_.only_in[side].rows++ == 0) {
            found_.only_in[side].first = row_.key();
        }
        if (is_event) {
            first_differences_.see_lone(row_, side, absence);
        }
        causes_.see_lone(row_, {side, is_event});
    }

    void skip() {
        const EqualTicks skipped = skip_equal_ticks(
            traces_, options_.span ? std::optional(options_.span->last) : std::nullopt);
        if (skipped.ticks == 0) {
            equal_ticks_ = 1;  // It tries again after a few more.
            return;
        }
        found_.shared_ticks += skipped.ticks;
        found_.shared_rows += skipped.rows;
        merger_.note_skip();
    }

    /// For a tick before the first difference. The ticks that are skipped lie between two of those.
    void survey(const TickRows& tick) {
        if (surveys_every_tick_ || found_.shared_ticks <= ticks_always_surveyed) {
            cells_.survey(tick, pairing_.pairs_by_column(surveyed_side_));
        } else {
            unsurveyed_until_ = tick.moment();
        }
    }

    void survey_again() {
        const FileColumns& columns = traces_[surveyed_side_].columns();
        TickReader again(sources_[surveyed_side_], options_.table_of(surveyed_side_));
        std::vector<std::size_t> pairs;
        for (TickRows tick; again.read(tick) && tick.moment() <= *unsurveyed_until_;) {
            // Skipped lines may have brought columns, so the indexes can differ this time.
            for (const FileColumn& column : again.columns().all().subspan(pairs.size())) {
                const std::optional<std::uint32_t> known = columns.find(column.name);
                pairs.push_back(known ? pairing_.pairs_by_column(surveyed_side_)[*known]
                                      : no_column);
            }
            cells_.survey(tick, pairs);
        }
    }

    void require_something_compared() const {
        if (const std::optional<Error> error = pairing_.idle_option()) {
            throw Error(*error);
        }
        if (options_.overlap && found_.shared_ticks == 0 && !options_.may_be_apart) {
            throw nothing_in_common(options_);
        }
        const bool has_surplus = found_.only_in[0].rows + found_.only_in[1].rows > 0 ||
                                 !pairing_.unpaired(0).empty() || !pairing_.unpaired(1).empty();
        const bool has_more = has_surplus || found_.has_phases || other_text_.has_compared_text();
        if (pairing_.count_values() == 0 && !has_more && !options_.keys_suffice) {
            throw Error(fmt::format("there is no column to compare but {}",
                                    quote(options_.table.key_name())),
                        "give the traces a column of their state");
        }
    }

    Difference finish(const Both<std::string>& names) {
        describe_traces(names);
        cells_.hand_over(found_);
        for (const ColumnDifference& late : found_.late_columns) {
            first_differences_.see_late(late);
            found_.differing_ticks = std::max<std::uint64_t>(found_.differing_ticks, 1);
        }
        first_differences_.hand_over(found_);
        context_.hand_over(found_);
        found_.causes = causes_.conclude(found_, {traces_[0].row_reader().line_is_unfinished(),
                                                  traces_[1].row_reader().line_is_unfinished()});
        if (compares_text_) {
            other_text_.hand_over(found_);
        }
        note_cut_rows();
        return std::move(found_);
    }

    /// A crash may cut a table in mid-row, and that must not hide a desync before it.
    void note_cut_rows() {
        const FirstDifference* const first =
            found_.first_differences.empty() ? nullptr : found_.first_differences.data();
        for (std::size_t side = 0; side < 2; ++side) {
            const std::optional<Error>& cut = traces_[side].scanner().cut();
            const std::optional<MomentSpan>& span = found_.spans[side];
            if (cut && first != nullptr && span &&
                (!first->only_in || first->key.moment < span->last)) {
                found_.warnings.push_back({Location(), cut->what()});
            } else if (cut) {
                found_.cut = cut;
            }
        }
    }

    void describe_traces(const Both<std::string>& names) {
        for (std::size_t side = 0; side < 2; ++side) {
            found_.names[side] = names[side].empty() ? sources_[side].name().source : names[side];
            found_.only_in[side].columns = pairing_.unpaired(side);
            found_.spans[side] = traces_[side].span();
            std::ranges::move(traces_[side].warnings(), std::back_inserter(found_.warnings));
        }
        const auto is_short = [](const std::string& name) {
            constexpr std::size_t longest_label = 16;
            return name.size() <= longest_label && printable(name) == name;
        };
        const bool named = is_short(found_.names[0]) && is_short(found_.names[1]) &&
                           found_.names[0] != found_.names[1];
        found_.labels = named ? found_.names : Both<std::string>{"A", "B"};
        found_.key_name = options_.table.key_name();
        // A log that stops early may be of a crash, which `--overlap` would hide.
        if (const std::optional<std::size_t> side = merger_.first_to_end();
            side && found_.spans[*side]) {
            found_.warnings.push_back(
                {Location(),
                 fmt::format("{} ends early, so --overlap compares nothing with it after {}",
                             without_controls(found_.names[*side]),
                             found_.when(found_.spans[*side]->last))});
        }
        found_.is_shifted = options_.shifts[0] || options_.shifts[1];
        found_.has_compound_key = options_.table.key.size() > 1;
        const std::size_t entity_columns =
            traces_[0].columns().has_entities() || traces_[1].columns().has_entities()
                ? traces_[0].columns().entities().size()
                : 0;
        found_.shared_columns = (options_.table.by_row ? 0 : 1) + entity_columns +
                                (found_.has_phases ? 1 : 0) + pairing_.count_values();
    }

    const Both<TraceSource>& sources_;
    const DiffOptions& options_;
    DiffObserver* observer_;
    Both<TickReader> traces_;
    TickMerger merger_;
    Pairing pairing_;
    RowPair row_;
    CellComparer cells_;
    OtherTextComparer other_text_;
    bool compares_text_;
    std::vector<StepPair> steps_;
    FirstDifferenceKeeper first_differences_;
    ContextKeeper context_;
    CauseFinder causes_;
    Difference found_;
    std::size_t known_columns_ = 0;  ///< Of both traces together.
    bool may_both_have_entities_ = false;

    bool may_skip_ = false;
    bool is_equal_in_bytes_ = false;  ///< Whether the present tick is equal so far.
    std::uint64_t equal_ticks_ = 0;   ///< How many of the latest ticks were equal in bytes.

    std::size_t surveyed_side_;
    bool surveys_every_tick_;
    std::optional<Moment> unsurveyed_until_;
};

/// A deep rollback has to be sorted. A table cannot start over, so a file beside one learns that
/// first.
void prepare_for_rollbacks(Both<TraceSource>& sources, const DiffOptions& options) {
    sources[0].keep();
    sources[1].keep();
    for (std::size_t side = 0; side < 2; ++side) {
        if (sources[side].can_reopen() && !sources[1 - side].can_reopen()) {
            outline_of(sources[side], options.table_of(side));
        }
    }
}

}  // namespace

Difference diff_traces(TraceSource a, TraceSource b, const DiffOptions& options,
                       const Both<std::string>& names, DiffObserver* observer) {
    Both<TraceSource> sources = {std::move(a), std::move(b)};
    if (options.table.repeats == Repeats::last) {
        prepare_for_rollbacks(sources, options);
    }
    Difference difference;
    read_in_any_order(sources,
                      [&] { difference = Comparison(sources, options, observer).run(names); });
    return difference;
}

Error nothing_in_common(const DiffOptions& options) {
    return {{"--overlap"},
            fmt::format("the traces have no {} in common", options.table.key_name()),
            "check that they are of one session; pass --shift if they count from different starts"};
}

}  // namespace ticktape
