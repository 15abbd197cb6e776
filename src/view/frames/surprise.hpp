// How much each frame stands out from its neighbours.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "view/frames/frames.hpp"

namespace ticktape {

/// Sees the rows of one frame after another. A frame is rated once the next one has ended.
class SurpriseMeter {
public:
    /// `cells` are as a `FrameRow` has them. `words` has a hash of each cell that is a word, and 0
    /// for each other.
    void see_row(std::size_t side, std::string_view entity, std::span<const double> cells,
                 std::span<const std::size_t> words);

    /// `error` is that of the frame that ends. Returns the surprise of the frame before it.
    Surprise end_frame(double error);

    /// The deviation as a share of all of its kind so far. The larger it is, the rarer.
    [[nodiscard]] double share_of(Surprise surprise) const {
        return surprise.size > 0 ? surprise.size / sums_[surprise.channel] : 0;
    }

private:
    /// One column's values in the last two frames.
    struct History {
        double before = no_number;
        double last = no_number;
        std::size_t word = 0;
        bool is_word_new = false;
    };

    struct Track {
        std::vector<History> columns;
        std::uint64_t next_frame = 0;  ///< The frame after that of its last row.
        std::uint64_t streak = 0;      ///< How many frames in a row have had it.
    };

    void see(std::size_t column, History& history, double value, bool is_rated);
    void note(std::size_t channel, double size);

    std::array<std::map<std::string, Track, std::less<>>, 2> tracks_;
    std::array<History, 2> of_frame_;  ///< The error and the number of rows count as columns too.
    std::vector<double> sums_;         ///< Of each kind of deviation in each column.
    std::uint64_t frame_ = 0;
    std::size_t rows_ = 0;  ///< In the present frame.
    Surprise largest_;      ///< Of the frame before.
    double largest_share_ = 0;
};

}  // namespace ticktape
