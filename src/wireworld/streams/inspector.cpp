#include "wireworld/streams/inspector.hpp"

#include <utility>

namespace ticktape::streams {

Inspector::Inspector(const Top& top, const LeafMap& map, std::uint32_t window, Budget& budget)
    : top_(top), counts_(map, window, budget), digests_(map, window, budget) {}

void Inspector::members_changed() {
    window_changed();
    counts_.forget_members();
    digests_.forget_members();
    children_.clear();
}

const History& Inspector::history(Leaf& leaf) {
    constexpr std::size_t most_histories = 512;
    if (histories_.size() > most_histories) {
        histories_.clear();
    }
    const EntryId entry = entry_of(leaf);
    Last<History>& last = histories_[leaf.serial()];
    if (std::exchange(last.entry, entry) != entry) {
        leaf.play(leaf.key(entry), last.answer);
    }
    return last.answer;
}

EntryId Inspector::entry_of(const Region& region) {
    Pair* const pair = region.parent;
    if (pair == nullptr) {
        return top_.entry(region.member);
    }
    const EntryId entry = entry_of(*pair);
    Last<Pair::Entries>& last = children_[pair->serial()];
    if (std::exchange(last.entry, entry) != entry) {
        last.answer = pair->resolve(pair->key(entry));
    }
    return last.answer[pair->side_of(region)];
}

std::uint64_t Inspector::count(std::size_t index) {
    if (!std::exchange(has_counts_, true)) {
        counts_.follow(top_);
    }
    return counts_.total(index);
}

std::uint64_t Inspector::digest(std::size_t index) {
    if (!std::exchange(has_digests_, true)) {
        digests_.follow(top_);
    }
    return digests_.total(index);
}

}  // namespace ticktape::streams
