// The comparison is a merge of two sorted streams of ticks, and within a tick of its entities.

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
#include "verify/diff/context_keeper.hpp"
#include "verify/diff/equal_ticks.hpp"
#include "verify/diff/tick_merger.hpp"

namespace ticktape {
namespace {

using RowIndexes = Both<std::optional<std::size_t>>;

class Comparison {
public:
    Comparison(Both<TraceSource>& sources, const DiffOptions& options, Sorting sorting,
               DiffObserver* observer)
        : sources_(sources),
          options_(options),
          observer_(observer),
          traces_{TickReader(sources[0].open(), options.table_of(0), sorting),
                  TickReader(sources[1].open(), options.table_of(1), sorting)},
          merger_(traces_, options),
          pairing_(traces_, options),
          skipper_(traces_, pairing_, options),
          cells_(pairing_, options.precision) {}

    Difference run(const Both<std::string>& names) {
        if (observer_ != nullptr) {
            observer_->start();
        }
        while ((!options_.stop_at_first || partings_.first() == nullptr) && merger_.next()) {
            take_tick();
        }
        assert(!merger_.is_reading());
        if (found_.differing_rows == 0) {
            survey_skipped_rows();
        }
        require_something_compared();
        return finish(names);
    }

private:
    void follow_traces() {
        pairing_.update();
        row_.follow(pairing_.pairs(), traces_);
        found_.has_entities = traces_[0].has_entities() || traces_[1].has_entities();
    }

    void take_tick() {
        if (!merger_.is_reading()) {
            follow_traces();
            // While ticks are equal, the next may not have to be parsed at all.
            if (!is_equal_in_bytes_) {
                merger_.read_on_meanwhile();
            }
        }
        Both<TickRows>& ticks = merger_.ticks();
        const Both<bool> present = merger_.present();
        const bool is_shared = present[0] && present[1];
        const std::size_t bytes = ticks[present[0] ? 0 : 1].bytes();
        is_equal_in_bytes_ = is_shared;
        if (is_shared) {
            take_shared_tick(ticks);
        } else {
            take_lone_tick(present[0] ? 0 : 1);
        }
        partings_.end_tick();
        causes_.end_tick(row_.moment(), is_shared);
        if (is_shared || is_lone_tick_an_event()) {
            context_.see(ticks, present, row_, partings_);
        }
        if (observer_ == nullptr) {
            skip_equal_ticks(bytes);
        }
    }

    void take_shared_tick(const Both<TickRows>& ticks) {
        const auto count_events = [this] {
            return found_.differing_rows + found_.only_in[0].rows + found_.only_in[1].rows;
        };
        const std::uint64_t events_before = count_events();
        Both<std::size_t> next{};
        while (next[0] < ticks[0].size() || next[1] < ticks[1].size()) {
            const std::strong_ordering order = order_of(ticks, next);
            RowIndexes rows;
            if (std::is_lteq(order)) {
                rows[0] = next[0]++;
            }
            if (std::is_gteq(order)) {
                rows[1] = next[1]++;
            }
            row_.show(ticks, rows, found_.has_entities);
            // Both have the tick, so what belongs to all of it is at worst empty in one.
            if (std::is_eq(order) || (row_.entity().empty() && row_.repeat() == 0)) {
                take_shared_row();
            } else if (!is_filtered_out(rows[0] ? 0 : 1)) {
                take_lone_row(rows[0] ? 0 : 1, true);
            }
        }
        ++found_.shared_ticks;
        found_.differing_ticks += count_events() > events_before ? 1U : 0U;
    }

    /// Leaving out all that is known of an entity leaves out the entity.
    [[nodiscard]] bool is_filtered_out(std::size_t side) const {
        const bool has_filter = !options_.columns.empty() || !options_.ignored.empty();
        return has_filter && !row_.entity().empty() && row_.is_filtered_out(side);
    }

    /// Which of the two rows comes first. A tick that has none left comes last.
    [[nodiscard]] std::strong_ordering order_of(const Both<TickRows>& ticks,
                                                Both<std::size_t> rows) const {
        const bool has_first = rows[0] < ticks[0].size();
        const bool has_second = rows[1] < ticks[1].size();
        if (has_first != has_second) {
            return has_first ? std::strong_ordering::less : std::strong_ordering::greater;
        }
        if (!has_first || !found_.has_entities) {
            return std::strong_ordering::equal;
        }
        return ticks[0].entity(rows[0]) <=> ticks[1].entity(rows[1]);
    }

    void take_shared_row() {
        if (found_.shared_rows) {
            ++*found_.shared_rows;
        }
        is_equal_in_bytes_ = cells_.compare(row_) && is_equal_in_bytes_;
        if (!row_.mismatches.empty()) {
            ++found_.differing_rows;
            partings_.see(row_);
        }
        if (observer_ != nullptr) {
            observer_->see(row_, {true, true});
        }
        causes_.see(row_);
    }

    /// In the midst of a trace, a tick without rows is one whose entities are gone.
    [[nodiscard]] bool is_lone_tick_an_event() const {
        return found_.has_entities && merger_.place_in_other() == LonePlace::within;
    }

    void take_lone_tick(std::size_t side) {
        Surplus& surplus = found_.only_in[side];
        ++surplus.ticks;
        surplus.is_early = surplus.is_early || merger_.place_in_other() == LonePlace::before_start;
        for (std::size_t row = 0; row < merger_.ticks()[side].size(); ++row) {
            RowIndexes rows;
            rows[side] = row;
            row_.show(merger_.ticks(), rows, found_.has_entities);
            take_lone_row(side, is_lone_tick_an_event());
        }
    }

    void take_lone_row(std::size_t side, bool is_event) {
        is_equal_in_bytes_ = false;
        if (found_.only_in[side].rows++ == 0) {
            found_.only_in[side].first = row_.key();
        }
        if (is_event) {
            partings_.see_lone(row_, side);
        }
        if (observer_ != nullptr) {
            observer_->see(row_, {side == 0, side == 1});
        }
        causes_.see_lone(row_, {side, is_event});
    }

    void skip_equal_ticks(std::size_t bytes) {
        skipper_.see(bytes, is_equal_in_bytes_);
        const std::optional<SkippedTicks> skipped =
            merger_.is_level() ? skipper_.skip() : std::nullopt;
        if (!skipped) {
            return;
        }
        found_.shared_ticks += skipped->ticks;
        if (found_.has_entities && traces_[0].format().names_cells) {
            found_.shared_rows.reset();
        } else if (found_.shared_rows) {
            *found_.shared_rows += found_.has_entities ? skipped->lines : skipped->ticks;
        }
        last_skipped_ = skipped->last;
        merger_.note_skip();
        causes_.note_skip();
    }

    /// A pass that hangs on a column being binary32 is worth reading the skipped rows for.
    void survey_skipped_rows() {
        std::vector<std::size_t> in_doubt;
        for (std::size_t column = 0; column < pairing_.pairs().size(); ++column) {
            if (cells_.is_in_doubt(column)) {
                in_doubt.push_back(column);
            }
        }
        const std::size_t side = sources_[0].can_reopen() ? 0 : 1;
        if (!last_skipped_ || in_doubt.empty() || !sources_[side].can_reopen()) {
            return;
        }
        TickReader again(sources_[side].open(), options_.table_of(side));
        for (TickRows tick; again.read(tick) && tick.moment() <= *last_skipped_;) {
            for (const std::size_t column : in_doubt) {
                // Skipped lines may have brought columns, so the indexes can differ.
                const std::string& name =
                    traces_[side].columns()[pairing_.pairs()[column].index[side]].name;
                const std::optional<std::uint32_t> index = again.columns().find(name);
                for (std::size_t row = 0; index && row < tick.size(); ++row) {
                    cells_.note_agreement(column, read_cell_text(tick.cell(row, *index)));
                }
            }
        }
    }

    void require_something_compared() const {
        if (const std::optional<Error> error = pairing_.idle_option()) {
            throw Error(*error);
        }
        if ((options_.overlap || options_.span) && found_.shared_ticks == 0) {
            throw nothing_in_common(options_);
        }
        const bool has_surplus = found_.only_in[0].rows + found_.only_in[1].rows > 0 ||
                                 !pairing_.unpaired(0).empty() || !pairing_.unpaired(1).empty();
        if (pairing_.count_values() == 0 && !has_surplus && !options_.keys_suffice) {
            throw Error(fmt::format("there is no column to compare but {}",
                                    quote(options_.table.key_name())),
                        "give the traces a column of their state");
        }
    }

    Difference finish(const Both<std::string>& names) {
        describe_traces(names);
        cells_.hand_over(found_);
        for (const ColumnDifference& late : cells_.late_differences()) {
            partings_.see_late(late);
            found_.differing_ticks = std::max<std::uint64_t>(found_.differing_ticks, 1);
        }
        partings_.hand_over(found_);
        context_.hand_over(found_);
        found_.causes = causes_.conclude(found_, {traces_[0].file().line_is_unfinished(),
                                                  traces_[1].file().line_is_unfinished()});
        return std::move(found_);
    }

    void describe_traces(const Both<std::string>& names) {
        for (std::size_t side = 0; side < 2; ++side) {
            found_.names[side] = names[side].empty() ? sources_[side].name().source : names[side];
            found_.only_in[side].columns = pairing_.unpaired(side);
            if (std::string doubt = traces_[side].doubt(); !doubt.empty()) {
                found_.doubts.push_back(std::move(doubt));
            }
        }
        const auto is_short = [](const std::string& name) {
            constexpr std::size_t longest_label = 16;
            return name.size() <= longest_label && printable(name) == name;
        };
        const bool named = is_short(found_.names[0]) && is_short(found_.names[1]) &&
                           found_.names[0] != found_.names[1];
        found_.labels = named ? found_.names : Both<std::string>{"A", "B"};
        found_.key_name = options_.table.key_name();
        if (const std::optional<TickMerger::Cut>& cut = merger_.cut()) {
            found_.doubts.push_back(early_end_note(found_.names[1 - cut->side],
                                                   "from " + found_.when(cut->moment) + " on"));
        }
        found_.is_shifted = options_.shifts[0] || options_.shifts[1];
        found_.has_compound_key = options_.table.key.size() > 1;
        const std::size_t entity_columns =
            found_.has_entities ? traces_[0].columns().entities().size() : 0;
        found_.shared_columns =
            (options_.table.by_row ? 0 : 1) + entity_columns + pairing_.count_values();
        for (const ColumnPair& pair : pairing_.pairs()) {
            found_.compared.push_back(pair.name);
        }
    }

    Both<TraceSource>& sources_;
    const DiffOptions& options_;
    DiffObserver* observer_;
    Both<TickReader> traces_;
    TickMerger merger_;
    Pairing pairing_;
    EqualTickSkipper skipper_;
    RowPair row_;
    CellComparer cells_;
    PartingKeeper partings_;
    ContextKeeper context_;
    CauseFinder causes_;
    bool is_equal_in_bytes_ = false;  ///< Whether the present tick is, so far.
    std::optional<Moment> last_skipped_;
    Difference found_;
};

}  // namespace

Difference diff_traces(TraceSource a, TraceSource b, const DiffOptions& options,
                       const Both<std::string>& names, DiffObserver* observer) {
    Both<TraceSource> sources = {std::move(a), std::move(b)};
    if (options.table.repeats == Repeats::last) {
        sources[0].keep();
        sources[1].keep();
    }
    try {
        return Comparison(sources, options, Sorting::none, observer).run(names);
    } catch (const OutOfOrder&) {
        if (!sources[0].can_reopen() || !sources[1].can_reopen()) {
            throw;
        }
    }
    return Comparison(sources, options, Sorting::full, observer).run(names);
}

std::string early_end_note(std::string_view name, std::string_view when) {
    return fmt::format("{} is the first to end, so --overlap compares nothing {}",
                       without_controls(name), when);
}

Error nothing_in_common(const DiffOptions& options) {
    return {{"--overlap"},
            fmt::format("the traces have no {} in common", options.table.key_name()),
            "check that they are of one session; pass --shift if they count from different starts"};
}

}  // namespace ticktape
