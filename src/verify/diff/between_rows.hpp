// The rows of a finer trace that lie between the times at which it is compared.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "table/judge.hpp"

namespace ticktape {

/// The cells of a trace at one time.
struct TimedRows {
    double time = 0;
    std::map<std::string, std::vector<std::string>> cells{};  ///< By entity.
};

struct TimedColumn {
    std::string name;
    std::optional<Tolerance> tolerance{};  ///< Nothing if the column is not compared.
    double turn = 0;                       ///< If it is an angle.
    bool has_reals = false;                ///< Whether it has had one so far.

    /// The way from `a` to `b`; for an angle, the short one.
    [[nodiscard]] double way(double a, double b) const;
};

/// The coarser trace has nothing to compare such a row with. So it has to follow from the samples
/// around it, which are compared: a real lies on the line between them, and any other cell is one
/// of theirs or between those. A tolerance also allows for as much as that line bends at its ends.
class RowsBetween {
public:
    struct Surprise {
        double time;
        std::string column;  ///< With its entity.
        std::string cell;
    };

    /// `columns` must outlive this object.
    explicit RowsBetween(const std::vector<TimedColumn>& columns) : columns_(columns) {}

    // Both come in the order of their times, but rows may come late.
    void add_sample(TimedRows sample);
    void add_row(TimedRows row);

    /// The first cell that does not follow. Call it at the end.
    std::optional<Surprise> finish();

private:
    void judge_rows(std::size_t start, double until);
    [[nodiscard]] bool follows(const std::string& entity, std::size_t index,
                               const std::string& text, double time, std::size_t start) const;

    const std::vector<TimedColumn>& columns_;
    std::deque<TimedRows> samples_;  ///< The latest four.
    std::deque<TimedRows> rows_;
    std::optional<Surprise> first_;
};

}  // namespace ticktape
