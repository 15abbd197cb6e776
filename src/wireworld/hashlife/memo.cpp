#include "wireworld/hashlife/memo.hpp"

#include <chrono>
#include <utility>

namespace ticktape {

// Part of the budget is left for the squares, which cannot be forgotten one by one.
Memo::Memo(Budget& budget, bool spare_thread)
    : budget_(budget),
      most_bytes_(budget.left() / 5 * 3),
      launch_(spare_thread ? std::launch::async : std::launch::deferred) {
    budget.claim(recent_size * sizeof(Entry) + bucket_count_ * sizeof(Bucket));
    recent_.resize(recent_size);
    segments_.emplace_back(bucket_count_);
}

void Memo::remember(const Quad& quad, Square future) {
    ++entries_;
    if (entries_ % 256 == 0 && entries_ >= 2 * bucket_count_) {
        grow();
    }
    bucket_of(quad).push(quad, future);
    recent_[recent_index(quad)] = {quad, future};
}

/// The system is slow to clear fresh pages, so a segment is ordered, and only waited for once the
/// table is full. Where the budget has no room, the table stays as it is and forgets more.
void Memo::grow() {
    const std::size_t count = bucket_count_;
    const std::uint64_t bytes = count * sizeof(Bucket);
    if (ordered_.valid()) {
        if (entries_ >= 3 * count ||
            ordered_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout) {
            add_segment();
        }
    } else if (2 * bytes <= most_bytes_ && bytes <= budget_.left() && count <= UINT32_MAX / 2) {
        budget_.claim(bytes);
        ordered_ = std::async(launch_ | std::launch::deferred,
                              [count] { return LargeVector<Bucket>(count); });
    }
}

void Memo::add_segment() {
    segments_.push_back(ordered_.get());
    const std::size_t old_count = std::exchange(bucket_count_, 2 * bucket_count_);
    for (std::size_t index = 0; index < old_count; ++index) {
        const Bucket old = std::exchange(bucket(index), {});
        for (std::size_t i = old.quads.size(); i-- > 0;) {
            if (old.quads[i] != Quad()) {
                bucket_of(old.quads[i]).push(old.quads[i], old.futures[i]);
            }
        }
    }
}

}  // namespace ticktape
