#include "tools/search/clip_edits.hpp"

#include <algorithm>
#include <set>

namespace ticktape {
namespace {

void append_range(Clip& to, const Clip& from, TickRange range) {
    std::uint64_t start = 0;
    for (auto take = from.takes.begin(); take != from.takes.end() && start < range.end; ++take) {
        const std::uint64_t end = start + take->ticks;
        if (end > range.first) {
            to.append(take->input, std::min(end, range.end) - std::max(start, range.first));
        }
        start = end;
    }
}

}  // namespace

std::vector<Channel> channels_in(const Clip& clip) {
    const std::set<Channel> channels = outline_of(*play(clip)).channels;
    return {channels.begin(), channels.end()};
}

Clip slice(const Clip& clip, TickRange range) {
    Clip part{{}, clip.rate};
    append_range(part, clip, range);
    return part;
}

Clip splice(const Clip& clip, TickRange range, const Clip& part) {
    Clip whole{{}, clip.rate};
    whole.takes.reserve(clip.takes.size() + part.takes.size() + 1);
    append_range(whole, clip, {0, range.first});
    append_range(whole, part, {0, UINT64_MAX});
    append_range(whole, clip, {range.end, UINT64_MAX});
    return whole;
}

Clip transformed(const Clip& clip, const std::function<void(Input&)>& change) {
    Clip result{{}, clip.rate};
    for (Take take : clip.takes) {
        change(take.input);
        result.append(take.input, take.ticks);
    }
    return result;
}

}  // namespace ticktape
