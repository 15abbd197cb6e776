#include "input/formats/frame_times.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// Seconds. A longer first row is more likely a wrong unit, or a clock that started earlier.
constexpr double longest_likely_frame = 1;

}  // namespace

FrameTimes::FrameTimes(const CsvReader& csv, const RecordingOptions& options)
    : csv_(csv), warn_(options.warn) {
    for (std::size_t column = 0; column < csv.header().size(); ++column) {
        const std::string& name = csv.header()[column];
        if (equal_ignoring_case(name, "dt") || (is_time_column(name) && !column_)) {
            column_ = column;
            has_totals_ = !equal_ignoring_case(name, "dt");
        }
    }
    if (column_ && !options.timing) {
        warn_(csv.file().location(),
              fmt::format("ignoring column {}; {}", quote(csv.header()[*column_]),
                          unused_times_remedy));
    }
    if (!options.reads_frame_times()) {
        column_.reset();
    }
}

bool FrameTimes::is_time_column(std::string_view name) {
    return equal_ignoring_case(name, "dt") || equal_ignoring_case(name, "time");
}

std::optional<float> FrameTimes::read() {
    if (!column_) {
        return std::nullopt;
    }
    const std::string_view cell = csv_.with_decimal_point(csv_.cells()[*column_], scratch_);
    if (cell.empty()) {
        throw Error("the row has no " + quote(csv_.header()[*column_]),
                    "give each row its seconds");
    }
    const std::optional<float> dt =
        has_totals_ ? since_last_row(read_finite<double>(cell, "the time")) : read_frame_time(cell);
    if (dt > longest_likely_frame && !std::exchange(has_warned_, true)) {
        warn_(csv_.file().location(),
              fmt::format("this row lasts {} seconds; times are not read as milliseconds",
                          spelled(*dt)));
    }
    return dt;
}

std::optional<float> FrameTimes::since_last_row(double time) {
    const std::optional<double> before = std::exchange(last_time_, time);
    if (!before && (time < 0 || time > longest_likely_frame)) {
        counted_ = time;
        return std::nullopt;
    }
    if (const double step = time - before.value_or(0); step < 0 || step > limits::frame_seconds) {
        throw Error(
            fmt::format("the time goes from {} to {}", before.value_or(0), time),
            fmt::format("write the seconds so far, which rise by at most the limit of {} a row",
                        limits::frame_seconds));
    }
    // Against the sum and not the row before, so that rounding to binary32 does not add up.
    const auto dt = static_cast<float>(std::max(time - counted_, 0.0));
    counted_ += dt;
    return dt;
}

}  // namespace ticktape
