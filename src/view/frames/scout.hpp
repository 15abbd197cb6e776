// Learning, while two files are compared, which of their ticks are worth a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "verify/diff/diff.hpp"
#include "view/frames/surprise.hpp"

namespace ticktape {

/// Making a frame costs several times as much as comparing its rows, and of a long run most frames
/// would be dropped again. The scout chooses as a `Thinner` does, but before any frame is made.
class Scout final : public DiffObserver {
public:
    /// The limits are those of `FrameOptions`.
    Scout(std::size_t most_bytes, std::size_t most_entities)
        : most_bytes_(most_bytes), most_entities_(most_entities) {}

    void start() override { *this = Scout(most_bytes_, most_entities_); }
    void see(const RowPair& row, bool is_missing) override;

    /// Call it once the comparison has ended.
    void finish(std::span<const FrameMark> marks);

    /// Nothing if the frame with that number and key is not wanted.
    [[nodiscard]] std::optional<Surprise> choose(std::uint64_t number, double key) const;

    [[nodiscard]] const SurpriseMeter& meter() const { return meter_; }

private:
    void put(const RowPair& row, std::size_t side, std::size_t column, const Reading& cell);
    void see_side(const RowPair& row, std::size_t side);
    void end_frame();
    void keep_rarest(std::size_t count);

    std::size_t most_bytes_;
    std::size_t most_entities_;
    SurpriseMeter meter_;
    std::vector<std::pair<std::uint64_t, Surprise>> rarest_;  ///< With their frames' numbers.
    std::uint64_t frames_ = 0;                                ///< How many have ended.
    std::uint64_t bytes_ = 0;                                 ///< What those would take.
    std::optional<Moment> first_;
    Moment moment_;

    // Of the present frame and row.
    double error_ = 0;
    std::size_t rows_ = 0;
    std::vector<double> cells_;
    std::vector<std::size_t> words_;

    // The choice.
    std::uint64_t stride_ = 1;
    std::vector<double> marked_keys_;
    double reach_ = 0;  ///< Keys up to so far from a mark are wanted.
};

}  // namespace ticktape
