// The lengths of a table's rows, from its column `dt` or `time`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/io/csv.hpp"
#include "input/recording.hpp"

namespace ticktape {

class FrameTimes {
public:
    /// `csv` has read its header, and must outlive this. It warns if the timing leaves the column
    /// unused.
    FrameTimes(const CsvReader& csv, const RecordingOptions& options);

    /// Whether a column of that name has times.
    static bool is_time_column(std::string_view name);

    /// Seconds that the present row lasts; nothing if it does not say. Throws Error.
    std::optional<float> read();

private:
    std::optional<float> since_last_row(double time);

    const CsvReader& csv_;
    Warn warn_;
    std::optional<std::size_t> column_;  ///< If one is used.
    bool has_totals_ = false;            ///< Whether that is `time`.
    std::optional<double> last_time_;
    double counted_ = 0;  ///< The time that the lengths so far add up to.
    bool has_warned_ = false;
    std::string scratch_;
};

}  // namespace ticktape
