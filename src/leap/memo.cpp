#include "leap/memo.hpp"

#include <utility>

namespace ticktape {

// Half the budget is left for the squares, which cannot be forgotten one by one.
Memo::Memo(Budget& budget) : budget_(budget), most_bytes_(budget.left() / 2) {
    budget.claim((recent_size + 1) * sizeof(Entry) + bucket_count_ * sizeof(Bucket));
    recent_.resize(recent_size + 1);
    segments_.emplace_back(bucket_count_);
}

void Memo::remember(const Quad& quad, Square future) {
    if (++entries_ == 2 * bucket_count_) {
        enlarge();
    }
    bucket_of(quad).push({quad, future});
    recent_[recent_index(quad)] = {quad, future};
}

/// Where the budget does not allow it, the table stays as it is for good, and forgets more.
void Memo::enlarge() {
    const std::size_t old_count = bucket_count_;
    const std::uint64_t bytes = old_count * sizeof(Bucket);
    if (2 * bytes > most_bytes_ || bytes > budget_.left() || old_count > UINT32_MAX / 2) {
        return;
    }
    budget_.claim(bytes);
    segments_.emplace_back(old_count);
    bucket_count_ *= 2;
    for (std::size_t index = 0; index < old_count; ++index) {
        const Bucket old = std::exchange(bucket(index), {});
        for (auto entry = old.entries.rbegin(); entry != old.entries.rend(); ++entry) {
            if (!same(entry->quad, {})) {
                bucket_of(entry->quad).push(*entry);
            }
        }
    }
}

}  // namespace ticktape
