#include "wireworld/streams/region.hpp"

#include <algorithm>
#include <utility>

namespace ticktape::streams {

Region::Region(std::vector<ChannelId> pins, Commons& commons)
    : width_(key_words_for(pins.size())),
      entries_(width_, 2 * width_ + 1, commons.budget),
      commons_(commons),
      guess_budget_(&commons.budget),
      serial_(commons.regions_made++),
      pins_(std::move(pins)),
      new_entry_(2 * width_ + 1) {}

EntryId Region::learn(const Word* key) {
    if (commons_.misses_allowed == 0) {
        throw TooManyMisses{};
    }
    --commons_.misses_allowed;
    ++misses_;
    for (std::size_t i = 0; i < width_; ++i) {
        new_entry_[i] = key[i];
        new_entry_[width_ + i] = 0;
    }
    compute(key, &new_entry_[width_]);
    return entries_.add(new_entry_.data());
}

StateId Region::intern_state(RowTable& states, const Word* words) {
    constexpr std::size_t fewest_guesses = 16;
    if (states.size() == guesses_.size()) {
        const std::size_t count = std::max(fewest_guesses, 2 * guesses_.size());
        guess_budget_.reserve(guesses_, count);
        guesses_.resize(count);
    }
    return states.intern(words);
}

double Region::bytes_per_hit() const {
    const std::uint64_t hits =
        confirmations_ - std::min(confirmations_, misses_ - misses_at_review_);
    return static_cast<double>(entries_.bytes()) / static_cast<double>(hits + 1);
}

void Region::start_review() {
    confirmations_ = 0;
    misses_at_review_ = misses_;
}

void Region::evict() {
    entries_.clear();
    std::ranges::fill(guesses_, 0);
}

}  // namespace ticktape::streams
