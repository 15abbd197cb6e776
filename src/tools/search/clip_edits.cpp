#include "tools/search/clip_edits.hpp"

#include <algorithm>
#include <set>

#include <ticktape/error.hpp>

#include "base/limits.hpp"

namespace ticktape {
namespace {

void append_range(Clip& to, const Clip& from, TickRange range) {
    std::uint64_t start = 0;
    for (auto take = from.takes.begin();
         take != from.takes.end() && start < range.end && range.first < range.end; ++take) {
        const std::uint64_t end = start + take->ticks;
        if (end > range.first) {
            to.append(take->input, std::min(end, range.end) - std::max(start, range.first));
        }
        start = end;
    }
}

std::vector<float> lengths_in(const Clip& clip) {
    std::vector<float> lengths;
    for (const Take& take : clip.takes) {
        if (take.input.dt) {
            const std::uint64_t room = limits::changes_in_memory - lengths.size();
            lengths.insert(lengths.end(), std::min(take.ticks, room), *take.input.dt);
        }
    }
    return lengths;
}

template <class NextLength>
Clip with_lengths(Clip clip, NextLength next_length) {
    Clip timed{{}, clip.rate};
    for (Take& take : clip.takes) {
        for (; take.ticks > 0; --take.ticks) {
            take.input.dt = next_length();
            timed.append(take.input, 1);
        }
    }
    return timed;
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

Clip joined(Clip first, const Clip& second) {
    append_range(first, second, {0, UINT64_MAX});
    return first;
}

Clip transformed(const Clip& clip, const std::function<void(Input&)>& change) {
    Clip result{{}, clip.rate};
    for (Take take : clip.takes) {
        change(take.input);
        result.append(take.input, take.ticks);
    }
    return result;
}

Clip without_lengths(const Clip& clip) {
    return transformed(clip, [](Input& input) { input.dt.reset(); });
}

Clip with_lengths_of(const Clip& other, Clip clip) {
    const std::vector<float> lengths = lengths_in(other);
    std::size_t next = 0;
    return lengths.empty()
               ? std::move(clip)
               : with_lengths(std::move(clip), [&] { return lengths[next++ % lengths.size()]; });
}

std::optional<float> ordinary_length(const Clip& clip) {
    std::vector<float> lengths = lengths_in(clip);
    if (lengths.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(lengths);
    const auto quartile = [&](std::size_t number) { return lengths[lengths.size() * number / 4]; };
    const float even = step_of(clip.rate.value_or(usual_rate));
    return even >= quartile(1) && even <= quartile(3) ? even : quartile(2);
}

TickLengths::TickLengths(const Scenario& scenario, const Clip& recorded)
    : rate_(recorded.rate.value_or(usual_rate)), jitter_(scenario.input.jitter) {
    recorded_ = lengths_in(recorded);
    if (recorded_.empty() && scenario.input.timing == Timing::recorded) {
        throw Error(scenario.file, "there are no recorded frame times to play",
                    "give a recording that has them, or use --jitter");
    }
}

Clip TickLengths::given_to(Clip clip, Random& random) const {
    if (!jitter_ && recorded_.empty()) {
        return clip;
    }
    if (jitter_) {
        return with_lengths(std::move(clip),
                            [&] { return jittered_step(rate_, *jitter_, random); });
    }
    std::size_t next = random.next() % recorded_.size();
    return with_lengths(std::move(clip), [&] { return recorded_[next++ % recorded_.size()]; });
}

}  // namespace ticktape
