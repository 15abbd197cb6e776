#include "tools/search/steering.hpp"

#include <algorithm>
#include <cmath>

namespace ticktape {
namespace {

/// More climb more slowly, and fewer stop on the first hill.
constexpr std::size_t kept_parents = 3;

}  // namespace

void Steering::add(const std::shared_ptr<const Trial>& trial,
                   std::span<const Closeness> closeness) {
    for (const auto& [text, margin, tick] : closeness) {
        if (!std::isfinite(margin)) {
            continue;
        }
        Target& target = targets_[text];
        std::vector<Parent>& parents = target.parents;
        target.varies = target.varies || (!parents.empty() && parents.front().margin != margin);
        // An equal one takes the other's place, so that the search can cross level ground.
        const auto place = std::ranges::lower_bound(parents, margin, {}, &Parent::margin);
        if (place != parents.end() && place->margin == margin) {
            *place = {trial, margin, tick};
        } else {
            parents.insert(place, {trial, margin, tick});
            parents.resize(std::min(parents.size(), kept_parents));
        }
    }
}

const Steering::Parent* Steering::choose(Random& random) const {
    std::vector<const Target*> varying;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            varying.push_back(&target);
        }
    }
    if (varying.empty()) {
        return nullptr;
    }
    const std::vector<Parent>& parents = varying[random.next() % varying.size()]->parents;
    return &parents[random.one_in(2) ? 0 : random.next() % parents.size()];
}

std::vector<Closeness> Steering::closest() const {
    std::vector<Closeness> all;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            all.push_back({text, target.parents.front().margin, target.parents.front().tick});
        }
    }
    return all;
}

}  // namespace ticktape
