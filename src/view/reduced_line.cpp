#include "view/reduced_line.hpp"

#include <algorithm>
#include <cmath>

namespace ticktape {

Sample Sample::pause() {
    return {NAN, NAN};
}

bool Sample::finite() const {
    return std::isfinite(x) && std::isfinite(y);
}

void ReducedLine::add(Sample sample) {
    if (count_ == runs_.size() * run_length_) {
        if (runs_.size() == most_runs_) {
            halve();
        }
        runs_.emplace_back();
    }
    runs_.back().append({count_++, sample});
    visible_ = visible_ || sample.finite();
}

std::vector<Sample> ReducedLine::samples() const {
    std::vector<Sample> samples;
    for (const Run& run : runs_) {
        for (const Kept& kept : run.in_order()) {
            samples.push_back(kept.sample);
        }
    }
    return samples;
}

void ReducedLine::halve() {
    for (std::size_t i = 0; i < runs_.size() / 2; ++i) {
        Run joined = runs_[2 * i];
        for (const Kept& kept : runs_[2 * i + 1].in_order()) {
            joined.append(kept);
        }
        runs_[i] = joined;
    }
    runs_.resize(runs_.size() / 2);
    run_length_ *= 2;
}

void ReducedLine::Run::append(const Kept& kept) {
    if (!kept.sample.finite()) {
        gap = gap.value_or(kept);
        return;
    }
    if (!outline) {
        outline = {kept, kept, kept, kept, kept, kept};
    }
    auto& [first, last, left, right, low, high] = *outline;
    last = kept;
    if (kept.sample.x < left.sample.x) {
        left = kept;
    }
    if (kept.sample.x > right.sample.x) {
        right = kept;
    }
    if (kept.sample.y < low.sample.y) {
        low = kept;
    }
    if (kept.sample.y > high.sample.y) {
        high = kept;
    }
}

std::vector<ReducedLine::Kept> ReducedLine::Run::in_order() const {
    std::vector<Kept> all;
    if (outline) {
        all.assign(outline->begin(), outline->end());
    }
    if (gap) {
        all.push_back(*gap);
    }
    std::sort(all.begin(), all.end(),
              [](const Kept& a, const Kept& b) { return a.index < b.index; });
    all.erase(std::unique(all.begin(), all.end(),
                          [](const Kept& a, const Kept& b) { return a.index == b.index; }),
              all.end());
    return all;
}

}  // namespace ticktape
