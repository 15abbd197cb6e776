// A line of any length, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace ticktape {

struct Sample {
    double x = 0;
    double y = 0;  ///< If either is not finite, the line has a gap here.

    /// A break in a line that is no fault, as while an entity is gone.
    static Sample pause();

    [[nodiscard]] bool finite() const;
};

/// Splits the samples into runs. Of each it keeps the ends, the extremes on both
/// axes and the first gap, so that no spike gets lost, however short.
class ReducedLine {
public:
    /// `most_runs` is even. By default it is about one for each pixel across a chart.
    explicit ReducedLine(std::size_t most_runs = 1024) : most_runs_(most_runs) {}

    void add(Sample sample);

    /// In the order in which they came.
    [[nodiscard]] std::vector<Sample> samples() const;

    /// Whether any sample is finite.
    [[nodiscard]] bool visible() const { return visible_; }

private:
    struct Kept {
        std::uint64_t index = 0;
        Sample sample;
    };

    struct Run {
        /// First, last, least and most x, least and most y.
        std::optional<std::array<Kept, 6>> outline;
        std::optional<Kept> gap;

        void append(const Kept& kept);
        [[nodiscard]] std::vector<Kept> in_order() const;
    };

    void halve();

    std::size_t most_runs_;
    std::vector<Run> runs_;
    std::uint64_t run_length_ = 1;
    std::uint64_t count_ = 0;
    bool visible_ = false;
};

}  // namespace ticktape
