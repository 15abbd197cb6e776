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

    [[nodiscard]] bool finite() const;
};

/// Splits the samples into some hundreds of runs. Of each it keeps the ends, the extremes on both
/// axes and the first gap, so that no spike gets lost, however short.
class ReducedLine {
public:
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

    std::vector<Run> runs_;
    std::uint64_t run_length_ = 1;
    std::uint64_t count_ = 0;
    bool visible_ = false;
};

}  // namespace ticktape
