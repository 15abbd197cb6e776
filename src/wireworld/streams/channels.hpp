// The pulses that have crossed each channel. Only leaves see them; all else passes their numbers
// on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "wireworld/streams/region.hpp"

namespace ticktape::streams {

/// A stream has `words()` for each edge of its channel. Bit t of those says that the edge's source
/// is a head in generation t of the window.
class Channels {
public:
    Channels(const LeafMap& map, std::uint32_t window, Budget& budget);

    [[nodiscard]] std::size_t size() const { return tables_.size(); }

    /// Generations.
    [[nodiscard]] std::uint32_t window() const { return window_; }
    [[nodiscard]] std::size_t words() const { return words_for(window_); }

    [[nodiscard]] const Word* pulses(ChannelId channel, StreamId stream) const {
        return stream == 0 ? silence_.data() : tables_[channel].row(stream - 1);
    }

    /// Throws OverBudget or TooManyStreams.
    StreamId intern(ChannelId channel, const Word* pulses);

    /// How hard the channel is to predict. It is above 0.
    [[nodiscard]] double weight(ChannelId channel) const;

private:
    std::uint32_t window_;
    std::deque<RowTable> tables_;
    std::vector<Word> silence_;  ///< Enough for any channel.
};

}  // namespace ticktape::streams
