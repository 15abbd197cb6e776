#include "wireworld/streams/channels.hpp"

#include <cmath>

namespace ticktape::streams {

Channels::Channels(const LeafMap& map, std::uint32_t window, Budget& budget) : window_(window) {
    for (ChannelId channel = 0; channel < map.channels(); ++channel) {
        const std::size_t row_words = map.sources(channel).size() * words();
        tables_.emplace_back(row_words, row_words, budget);
    }
}

StreamId Channels::intern(ChannelId channel, const Word* pulses) {
    const StreamId stream = tables_[channel].intern(pulses) + 1;
    if (stream > last_stream) {
        throw TooManyStreams{};
    }
    return stream;
}

double Channels::weight(ChannelId channel) const {
    constexpr double of_silence = 0.01;
    return std::log2(tables_[channel].size() + 1) + of_silence;
}

}  // namespace ticktape::streams
