#include "wireworld/streams/channels.hpp"

#include <algorithm>

#include <ticktape/math/exponential.hpp>

namespace ticktape::streams {

Channels::Channels(const LeafMap& map, std::uint32_t window, Budget& budget) : window_(window) {
    for (ChannelId channel = 0; channel < map.channels(); ++channel) {
        const std::size_t row_words = map.sources(channel).size() * words();
        tables_.emplace_back(row_words, row_words, budget);
        silence_.resize(std::max(silence_.size(), row_words));
    }
}

StreamId Channels::intern(ChannelId channel, const Word* pulses) {
    RowTable& table = tables_[channel];
    if (same_words(pulses, silence_.data(), table.key_words())) {
        return 0;
    }
    const StreamId stream = table.intern(pulses) + 1;
    if (stream > last_stream) {
        throw TooManyStreams{};
    }
    return stream;
}

double Channels::weight(ChannelId channel) const {
    constexpr double of_silence = 0.01;
    return math::log2(static_cast<float>(tables_[channel].size() + 1)) + of_silence;
}

}  // namespace ticktape::streams
