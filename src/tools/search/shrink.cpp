// A greedy search, like delta debugging. It tries a change, cuts the result off at its failure, and
// keeps it if it fails in the same way and is simpler: shorter first, then with fewer lines, then
// with less input, then with rounder numbers. Bold changes come first, because most of a recording
// is unrelated to its bug, and each success makes all later runs cheaper.
//
// It never makes motion faster than the recording's fastest. A turn of 180 degrees in one tick
// would break many an expectation, but not through the bug that is being looked for. For the
// same reason, a tick keeps its own length or gets an ordinary one, so that one hitch never becomes
// many.

#include "tools/search/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/search/clip_edits.hpp"

namespace ticktape {
namespace {

/// About a second of a small model.
constexpr double ticks_per_effort = 6e6;

constexpr double time_outs_per_effort = 8;

struct Complexity {
    std::uint64_t ticks = 0;
    std::uint64_t lines = 0;
    double activity = 0;
    double roughness = 0;

    auto operator<=>(const Complexity&) const = default;
};

double roughness_of(float value) {
    const double size = std::abs(value);
    constexpr double of_quarters = 2;
    constexpr double of_other_fractions = 4;
    if (size == std::floor(size)) {
        return size;
    }
    const double quarters = size * 4;
    return size + (quarters == std::floor(quarters) ? of_quarters : of_other_fractions);
}

float with_size(float value, float size) {
    return value == 0 ? 0 : std::copysign(size, value);
}

class Shrinker {
public:
    Shrinker(Finding finding, const FailureFinder& finder, double effort, std::uint64_t kept,
             std::function<void(const Finding&)> on_better)
        : finder_(finder),
          on_better_(std::move(on_better)),
          original_(finding.failure),
          best_{std::move(finding)},
          ordinary_dt_(ordinary_length(best_.clip)),
          budget_(effort * ticks_per_effort) {
        kept_ = slice(best_.clip, {0, std::min(kept, original_.tick)});
        best_.clip = slice(best_.clip, {kept_.length(), original_.tick});
        channels_ = channels_in(best_.clip);
        for (const Channel& channel : channels_) {
            float& peak = peaks_.emplace_back();
            for (const Take& take : best_.clip.takes) {
                peak = std::max(peak, std::abs(channel.get(take.input)));
            }
        }
        complexity_ = complexity_of(best_.clip);
    }

    Shrunk run() {
        try {
            search();
            best_.is_minimal = budget_ > 0;
        } catch (const Interrupted& interrupt) {
            defer_interrupt();
            best_.interrupt = interrupt;
        }
        best_.clip = joined(kept_, best_.clip);
        return std::move(best_);
    }

private:
    void search() {
        for (Complexity before{forever}; complexity_ < before && budget_ > 0;) {
            before = complexity_;
            attempt(without_lengths(best_.clip));
            keep_the_end();
            hold_one_input();
            for (std::uint64_t size = length(); size > 0 && budget_ > 0; size /= 2) {
                for (std::uint64_t first = 0; first < length() && budget_ > 0;) {
                    if (!simplify({first, std::min(first + size, length())})) {
                        first += size;
                    }
                }
                size = std::min(size, length());
            }
            simplify_each_take();
        }
    }
    [[nodiscard]] std::uint64_t length() const { return complexity_.ticks; }

    [[nodiscard]] Complexity complexity_of(const Clip& clip) const {
        Complexity complexity{clip.length()};
        for (const Channel& channel : channels_) {
            float before = 0;
            for (const Take& take : clip.takes) {
                const float value = channel.get(take.input);
                if (value != 0) {
                    complexity.activity += static_cast<double>(take.ticks);
                }
                if (value != 0 && value != before) {
                    ++complexity.lines;
                    complexity.roughness += roughness_of(value);
                }
                before = value;
            }
        }
        complexity.lines += static_cast<std::uint64_t>(std::ranges::count_if(
            clip.takes, [&](const Take& take) { return take.input.dt != ordinary_dt_; }));
        return complexity;
    }

    bool attempt(Clip candidate) {
        if (ordinary_dt_) {
            candidate = transformed(
                candidate, [&](Input& input) { input.dt = input.dt.value_or(*ordinary_dt_); });
        }
        // The replay needs a row, so that it can pass once its bug is mended.
        const bool is_too_short =
            candidate.takes.empty() && kept_.takes.empty() && finder_.traits().may_omit_start;
        if (budget_ <= 0 || is_too_short || candidate == best_.clip) {
            return false;
        }
        ++best_.runs;
        const Clip whole = joined(kept_, candidate);
        budget_ -= static_cast<double>(finder_.cost(whole.length()));
        std::optional<Failure> failure = finder_.examine(whole).failure;
        if (failure && failure->is_time_out()) {
            budget_ -= ticks_per_effort / time_outs_per_effort;
        }
        if (!failure || !failure->is_like(original_)) {
            return false;
        }
        candidate = slice(whole, {kept_.length(), std::max(kept_.length(), failure->tick)});
        const Complexity complexity = complexity_of(candidate);
        if (complexity >= complexity_) {
            return false;
        }
        complexity_ = complexity;
        best_.clip = std::move(candidate);
        best_.failure = std::move(*failure);
        on_better_({joined(kept_, best_.clip), best_.failure});
        return true;
    }

    /// Many bugs need only the last moments.
    void keep_the_end() {
        for (std::uint64_t size = 1; size < length() / 2; size *= 2) {
            attempt(slice(best_.clip, {length() - size, length()}));
        }
    }

    /// Some bugs need only one thing to be done for long enough.
    void hold_one_input() {
        std::vector<Input> inputs(1);
        for (std::size_t i = 0; i < channels_.size() && i < 16; ++i) {
            channels_[i].set(inputs.emplace_back(), peaks_[i]);
            if (!channels_[i].is_button() && channels_[i].kind() != Channel::Kind::edits) {
                channels_[i].set(inputs.emplace_back(), -peaks_[i]);
            }
        }
        if (length() > 0) {
            inputs.emplace_back(best_.clip.takes.back().input).dt.reset();
        }
        for (const Input& input : inputs) {
            attempt({{{input, std::max<std::uint64_t>(length(), 1)}}, best_.clip.rate});
        }
    }

    void simplify_each_take() {
        std::uint64_t first = 0;
        for (std::size_t i = 0; i < best_.clip.takes.size() && budget_ > 0; ++i) {
            const TickRange range{first, first + best_.clip.takes[i].ticks};
            simplify(range);
            // Taking over a neighbour's input joins two lines into one.
            for (const std::size_t other : {i - 1, i + 1}) {
                if (other < best_.clip.takes.size() && range.end <= length()) {
                    Input input = best_.clip.takes[other].input;
                    input.dt.reset();
                    attempt(splice(best_.clip, range, {{{input, range.size()}}, {}}));
                }
            }
            first = range.end;
        }
    }

    /// True if the range is gone, so that other ticks have moved into it.
    bool simplify(TickRange range) {
        if (range.end > length()) {
            return false;
        }
        if (attempt(splice(best_.clip, range, {}))) {
            return true;
        }
        const auto change = [&](const std::function<Clip(const Clip&)>& make) {
            return range.end <= length() && budget_ > 0 &&
                   attempt(splice(best_.clip, range, make(slice(best_.clip, range))));
        };
        if (change([&](const Clip&) {
                return Clip{{{Input{}, range.size()}}, {}};
            }) ||
            change([&](const Clip& part) { return evened(part, true); })) {
            return false;
        }
        change([&](const Clip& part) { return evened(part, false); });
        change(without_lengths);
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            const Channel& channel = channels_[i];
            const auto remap = [&](const std::function<float(float)>& map) {
                return change([&](const Clip& part) {
                    return transformed(
                        part, [&](Input& input) { channel.set(input, map(channel.get(input))); });
                });
            };

            if (remap([](float) { return 0.0F; }) || channel.is_button()) {
                continue;
            }
            if (channel.kind() != Channel::Kind::edits) {
                remap([&](float value) { return with_size(value, peaks_[i]); });
                remap([&](float value) { return with_size(value, std::min(peaks_[i], 1.0F)); });
                remap([&](float value) {
                    return channel.is_motion() ? std::trunc(value) : std::trunc(value * 4) / 4;
                });
            }
            while (remap([](float value) { return std::trunc(value * 0.75F); })) {
            }
        }
        return false;
    }

    /// One input throughout: the keys that are mostly held, and the mean of the rest. With `hurry`,
    /// the same motion in as few ticks as the peaks allow.
    [[nodiscard]] Clip evened(const Clip& part, bool hurry) const {
        const auto ticks = static_cast<double>(part.length());
        std::vector<double> totals;
        double needed = 1;
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            double& total = totals.emplace_back();
            for (const Take& take : part.takes) {
                total += double{channels_[i].get(take.input)} * static_cast<double>(take.ticks);
            }
            if (channels_[i].is_motion()) {
                needed = std::max(needed, std::ceil(std::abs(total) / peaks_[i]));
            }
        }
        const double new_ticks = hurry ? std::min(needed, ticks) : ticks;
        Input input;
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            const double mean = totals[i] / (channels_[i].is_motion() ? new_ticks : ticks);
            const double steps = channels_[i].kind() == Channel::Kind::axis ? 4 : 1;
            channels_[i].set(input, std::clamp(static_cast<float>(std::round(mean * steps) / steps),
                                               -peaks_[i], peaks_[i]));
        }
        return {{{input, std::min(static_cast<std::uint64_t>(new_ticks), part.length())}}, {}};
    }

    const FailureFinder& finder_;
    std::function<void(const Finding&)> on_better_;
    Failure original_;
    Clip kept_;
    Shrunk best_;  ///< Until the end, its clip has only what follows `kept_`.
    Complexity complexity_;
    std::vector<Channel> channels_;
    std::vector<float> peaks_;          ///< Each channel's largest magnitude in the original.
    std::optional<float> ordinary_dt_;  ///< Seconds; only if ticks have their own lengths.
    double budget_;
};

}  // namespace

Shrunk shrink(Finding finding, const FailureFinder& finder, double effort, std::uint64_t kept,
              const std::function<void(const Finding&)>& on_better) {
    return Shrinker(std::move(finding), finder, effort, kept, on_better).run();
}

}  // namespace ticktape
