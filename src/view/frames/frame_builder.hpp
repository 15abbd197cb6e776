// Gathering rows into frames, within the room that there is.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "view/frames/frame_reader.hpp"

namespace ticktape {

/// What `diff` has made of a row.
struct RowVerdict {
    struct Cell {
        std::size_t source = 0;
        bool is_settled = true;       ///< As in `DifferingCell`.
        bool needs_binary64 = false;  ///< Whether one binary32 is nearest to both numbers.
    };

    double error = 0;          ///< As in `Frame`.
    std::string worst_column;  ///< Empty if the row is missing from one trace.
    std::vector<Cell> cells;   ///< The cells that differ, or may.
};

class RunRecorder;

/// The caller numbers the columns as it likes; such a number is a `source`.
class FrameBuilder {
public:
    /// `traces` and `options` must outlive the builder.
    FrameBuilder(std::span<const PlayedTrace> traces, const TableOptions& table,
                 const FrameOptions& options);
    FrameBuilder(const FrameBuilder&) = delete;
    FrameBuilder& operator=(const FrameBuilder&) = delete;
    ~FrameBuilder();

    /// What the rows of that side have to be read from.
    [[nodiscard]] TraceSource source(std::size_t side) const;

    /// Call it first, and again to start over.
    void start();

    [[nodiscard]] bool needs_all_rows() const { return now_.frames.needs_all_rows; }

    void add_column(std::size_t source, const std::string& name, ColumnKind kind);

    /// For frames that a `Scout` has chosen: call it before the rows of each. None is then dropped.
    void go_to_frame(std::uint64_t number, Surprise surprise);

    /// Rows come in the order of their keys.
    void add_row(std::size_t side, const RowKey& key,
                 const std::function<std::string_view(std::size_t source)>& cell,
                 const RowVerdict& verdict);

    /// Throws Error if there were no rows.
    ThinnedFrames finish(std::optional<Difference> difference);

private:
    void start_frame(const Moment& moment);
    void end_frame();
    void rate_frames();
    void show_side(std::size_t side, std::string_view time);
    bool admits(const RowKey& key);
    void put_cell(std::string_view text, std::size_t index, FrameRow& row);
    void mark_difference(const RowKey& key, double error, const std::string& column);
    void settle_cells(std::span<const ColumnDifference> late_columns);
    void find_probes();
    void mark_early_end();
    [[nodiscard]] std::string track_of(const RowKey& key) const;
    [[nodiscard]] bool wants_grid(std::uint64_t number, double tick) const;

    std::span<const PlayedTrace> traces_;
    const FrameOptions& options_;
    std::string key_name_;
    bool numbers_rows_;  ///< Whether rows may repeat, so that each gets its number.
    std::array<std::unique_ptr<RunRecorder>, 2> runs_;

    /// All that is forgotten when the traces are read again.
    struct Progress {
        ThinnedFrames frames;
        std::size_t bytes = 0;
        std::vector<std::size_t> sources;                   ///< Of each column of the frames.
        std::vector<std::optional<std::uint32_t>> columns;  ///< Of each source.
        std::optional<std::size_t> time_source;
        bool has_more_columns = false;
        std::set<std::string, std::less<>> entities;  ///< The entities that have a place.
        std::set<std::string, std::less<>> present;   ///< The entities in the last frame.
        Moment moment;                                ///< Of the last frame.
        std::array<std::optional<double>, 2> last_keys;
        std::array<std::int64_t, 2>
            skips_over_steps{};  ///< Keys that leap, less those that do not.
        std::array<bool, 2>
            is_after_gap{};           ///< Whether frames were left out since a side's last row.
        std::optional<Frame> chosen;  ///< The number and the surprise of the next frame.
        std::optional<double> earlier_seconds;  ///< Of the frame before the last.
        std::optional<double> marked_error;  ///< Of the first difference, which is the last mark.
        std::uint32_t marked_step = 0;
    };
    Progress now_;
};

}  // namespace ticktape
