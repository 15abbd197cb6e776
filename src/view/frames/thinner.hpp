// Choosing the frames to keep, when there is no room for all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "view/frames/surprise.hpp"

namespace ticktape {

/// About the memory that they take.
std::size_t bytes_of(const Frame& frame);
std::size_t bytes_of(const Frames& frames);

/// Frames are kept whole, so every value that is shown is one of the run's own. A quarter of the
/// room goes to the frames around the marks, up to a half to every nth frame, and the rest to those
/// that stand out most from their neighbours. That keeps a spike of one tick.
class Thinner {
public:
    /// Keeps the first frame and the last two, whatever they take. More frames may follow.
    void thin(Frames& frames, std::size_t bytes);

    /// Whether a frame that is yet to come is sure to be kept for now.
    [[nodiscard]] bool is_regular(std::uint64_t number) const { return number % stride_ == 0; }

    SurpriseMeter meter;  ///< It has rated the frames.

private:
    void keep_regular(const Frames& frames, std::size_t bytes, std::vector<bool>& is_kept);

    std::uint64_t stride_ = 1;
};

}  // namespace ticktape
