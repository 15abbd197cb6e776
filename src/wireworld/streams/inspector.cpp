#include "wireworld/streams/inspector.hpp"

#include <bit>
#include <utility>

namespace ticktape::streams {

void Digesting::of_leaf(const LeafMap& map, std::uint32_t leaf, std::span<const Word> heads,
                        Value* values) {
    cell_digests.resize(map.leaves().size());
    std::vector<Word>& digests = cell_digests[leaf];
    while (digests.size() < map.leaves()[leaf].cells.size()) {
        digests.push_back(map.digest_of({leaf, static_cast<std::uint32_t>(digests.size())}));
    }
    for (const Word cells : heads) {
        Word sum = 0;
        for (Word rest = cells; rest != 0; rest &= rest - 1) {
            sum ^= digests[static_cast<std::size_t>(std::countr_zero(rest))];
        }
        *values++ = sum;
    }
}

template <class Kind>
void Tally<Kind>::follow(const Top& top) {
    if (counted_.empty()) {
        counted_.resize(top.size());
        total_.assign(length_, 0);
    }
    for (std::size_t member = 0; member < top.size(); ++member) {
        const Counted old = counted_[member];
        if (old.entry == top.entry(member)) {
            continue;
        }
        const Value* const values = values_of(top.region(member), top.entry(member));
        counted_[member] = {top.entry(member), values};
        add_each(total_.data(), values, old.values, total_);
    }
}

template <class Kind>
auto Tally<Kind>::values_of(Region& region, EntryId entry) -> const Value* {
    work_ += cost::tally_row;
    const Word key = Word{region.serial()} << 32 | entry;
    if (const std::uint32_t number = index_.find(&key); number != RowTable::no_row) {
        return row(number);
    }
    Pair* const pair = region.as_pair();
    if (pair == nullptr) {
        const auto& leaf = static_cast<const Leaf&>(region);
        History history;
        leaf.play(leaf.key(entry), history);
        Value* const values = add_row(key);
        kind_.of_leaf(map_, leaf.number(), std::span(history).first(length_), values);
        return values;
    }
    const Pair::Entries entries = pair->resolve(pair->key(entry));
    const Value* const first = values_of(pair->child(0), entries[0]);
    const Value* const second = values_of(pair->child(1), entries[1]);
    Value* const values = add_row(key);
    add_each(first, second, zeros.data(), {values, length_});
    return values;
}

template <class Kind>
auto Tally<Kind>::add_row(Word key) -> Value* {
    if (index_.size() % rows_in_a_page == 0) {
        budget_.claim(rows_in_a_page * length_ * sizeof(Value));
        pages_.emplace_back(rows_in_a_page * length_);
    }
    return row(index_.add(&key));
}

template class Tally<Counting>;
template class Tally<Digesting>;

Inspector::Inspector(const Top& top, const LeafMap& map, std::uint32_t window, Commons& commons)
    : top_(top), counts_(map, window, commons), digests_(map, window, commons) {}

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
