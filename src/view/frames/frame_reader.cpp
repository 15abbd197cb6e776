#include "view/frames/frame_reader.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "verify/diff/diff.hpp"
#include "view/frames/frame_builder.hpp"

namespace ticktape {
namespace {

/// Gives the builder each pair of rows as `diff` sees it.
class PairedFrames final : public DiffObserver {
public:
    /// `scout` may be null.
    PairedFrames(FrameBuilder& builder, const Scout* scout) : builder_(builder), scout_(scout) {}

    void start() override {
        builder_.start();
        known_matches_ = 0;
        ticks_ = 0;
    }

    bool wants(const Moment& moment, bool is_lone) override {
        is_lone_tick_ = is_lone;
        const std::uint64_t number = ticks_++;
        const std::optional<Surprise> chosen =
            scout_ != nullptr ? scout_->choose(number, moment.position().value_or(no_number))
                              : std::nullopt;
        if (chosen) {
            builder_.go_to_frame(number, *chosen);
        }
        return chosen || scout_ == nullptr;
    }

    void see(const RowPair& row, bool is_missing) override {
        for (; known_matches_ < row.matches().size(); ++known_matches_) {
            if (const ColumnMatch& match = row.matches()[known_matches_]; !match.names_entity) {
                builder_.add_column(known_matches_, match.names[match.side()], match.kind);
            }
        }
        const RowVerdict verdict =
            verdict_of(row, is_missing || (builder_.needs_all_rows() && is_lone_tick_));
        for (std::size_t side = 0; side < 2; ++side) {
            if (row.is_in(side)) {
                const auto cell = [&](std::size_t match) { return row.text_of_match(side, match); };
                builder_.add_row(side, row.key(), cell, verdict);
            }
        }
    }

private:
    static RowVerdict verdict_of(const RowPair& row, bool is_missing) {
        RowVerdict verdict;
        if (is_missing) {
            verdict.error = INFINITY;
            for (const std::size_t column : row.columns()) {
                if (!row.text(row.is_in(0) ? 0 : 1, column).empty()) {
                    verdict.cells.push_back({row.pairs()[column].match});
                }
            }
        }
        for (const Mismatch& cell : row.mismatches) {
            const auto& [a, b] = cell.cells;
            const bool needs_binary64 = a.finite() && b.finite() && a.value != b.value &&
                                        nearest_binary32(a) == nearest_binary32(b);
            verdict.cells.push_back({row.pairs()[cell.column].match, true, needs_binary64});
            verdict.error = std::max({verdict.error, cell.severity(), least_error});
        }
        if (!row.mismatches.empty()) {
            verdict.worst_column = row.pairs()[row.worst().column].name;
        }
        for (const Mismatch& cell : row.if_binary64) {
            verdict.cells.push_back({row.pairs()[cell.column].match, false});
        }
        return verdict;
    }

    FrameBuilder& builder_;
    const Scout* scout_;
    std::size_t known_matches_ = 0;
    std::uint64_t ticks_ = 0;
    bool is_lone_tick_ = false;
};

void read_alone(const TraceSource& source, const DiffOptions& options, FrameBuilder& builder) {
    builder.start();
    TickReader reader(source, options.table_of(0));
    SpreadRow cells;
    std::size_t known = 0;
    for (TickRows tick; reader.read(tick);) {
        if (options.span && tick.moment() > options.span->last) {
            return;
        }
        for (; known < reader.columns().size(); ++known) {
            if (const FileColumn& own = reader.columns()[known]; own.role == ColumnRole::value) {
                builder.add_column(known, own.name, own.kind);
            }
        }
        cells.resize(known);
        for (std::size_t row = 0; row < tick.size(); ++row) {
            cells.show(tick, row);
            builder.add_row(0, tick.key(row), [&](std::size_t column) { return cells[column]; },
                            {});
        }
    }
}

}  // namespace

ThinnedFrames read_frames(std::span<const PlayedTrace> traces, DiffOptions comparison,
                          const FrameOptions& options) {
    comparison.keys_suffice = true;
    if (std::ranges::any_of(traces,
                            [](const PlayedTrace& trace) { return trace.run.has_value(); })) {
        comparison.may_use_thread = false;
    }
    FrameBuilder builder(traces, comparison.table, options);
    if (traces.size() == 1) {
        TraceSource source = builder.source(0);
        read_in_any_order({&source, 1}, [&] { read_alone(source, comparison, builder); });
        return builder.finish(std::nullopt);
    }
    PairedFrames pairs(builder, nullptr);
    return builder.finish(
        diff_traces(builder.source(0), builder.source(1), comparison, {}, &pairs));
}

ThinnedFrames read_frames(std::span<const PlayedTrace> traces, DiffOptions comparison,
                          const FrameOptions& options, Scout& scout, const Difference& difference) {
    scout.finish(options.marks);
    comparison.keys_suffice = true;
    FrameBuilder builder(traces, comparison.table, options);
    PairedFrames pairs(builder, &scout);
    diff_traces(builder.source(0), builder.source(1), comparison, {}, &pairs);
    // The ticks that were skipped may be those that show a column to be binary64.
    Difference whole = difference;
    std::ranges::copy_if(difference.columns, std::back_inserter(whole.late_columns),
                         &ColumnDifference::binary64);
    ThinnedFrames frames = builder.finish(std::move(whole));
    frames.thinner.meter = scout.meter();
    return frames;
}

std::vector<FrameMark> marks_of(const Difference& difference) {
    constexpr std::size_t most_columns = 3;
    std::vector<std::string> columns;
    for (const CellDifference& cell : difference.first_cells) {
        if (columns.size() < most_columns) {
            columns.push_back(cell.column);
        }
    }
    std::vector<FrameMark> marks;
    const auto add = [&](const std::string& what, const RowKey& key) {
        if (const std::optional<double> position = key.moment.position()) {
            marks.push_back({*position, what + ": " + difference.where(key), key.entity, columns,
                             key.repeat, key.phase});
        }
    };
    if (!difference.first_differences.empty()) {
        add("First difference", difference.first_differences.front().key);
    }
    if (difference.skipped_from && !marks.empty()) {
        const RowKey& seen = difference.first_differences.front().key;
        marks.back().from = static_cast<double>(*difference.skipped_from);
        marks.back().label =
            fmt::format("First difference in ticks {} to {}, seen at {}", *difference.skipped_from,
                        seen.moment.text(), difference.where(seen));
    }
    for (const Cause& cause : difference.causes) {
        if (cause.at && cause.kind == CauseKind::nan) {
            add("NaN", *cause.at);
        } else if (cause.at && cause.kind == CauseKind::divergence) {
            add("Divergence", *cause.at);
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& lone = difference.only_in[side];
        const auto is_there = [&](const FrameMark& mark) {
            return mark.key == lone.first.moment.position();
        };
        if (lone.rows > 0 && std::ranges::none_of(marks, is_there)) {
            add("Only in " + difference.labels[side], lone.first);
        }
    }
    if (marks.empty() && !difference.equal()) {
        marks.push_back(
            {std::numeric_limits<float>::lowest(), "The traces differ: " + summarise(difference)});
    }
    return marks;
}

void FrameOptions::keep(const Difference& difference) {
    std::ranges::move(marks_of(difference), std::back_inserter(marks));
    for (const FirstDifference& first : difference.first_differences) {
        if (kept_entities.size() < most_entities) {
            kept_entities.insert(first.key.entity);
        }
    }
    for (const ColumnDifference& column : difference.columns) {
        if (kept_columns.size() < limits::played_columns) {
            kept_columns.insert(column.name);
        }
    }
}

std::vector<std::string> featured_entities(const Difference& difference) {
    std::vector<std::string> entities;
    for (const FirstDifference& first_difference : difference.first_differences) {
        if (entities.size() < most_featured && !first_difference.key.track().empty()) {
            entities.push_back(first_difference.key.track());
        }
    }
    return entities;
}

}  // namespace ticktape
