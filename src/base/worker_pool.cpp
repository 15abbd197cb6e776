#include "base/worker_pool.hpp"

#include <algorithm>
#include <chrono>

namespace ticktape {

WorkerPool::WorkerPool(std::uint32_t size) {
    try {
        for (std::uint32_t member = 1; member < size; ++member) {
            helpers_.emplace_back([this, member] { serve(member); });
        }
    } catch (...) {
        dismiss();
        throw;
    }
}

WorkerPool::~WorkerPool() {
    dismiss();
}

void WorkerPool::run(const std::function<void(std::uint32_t)>& job) {
    if (helpers_.empty()) {
        job(0);
        return;
    }
    job_ = &job;
    helpers_busy_ = size() - 1;
    ++rounds_started_;
    wake_sleepers();
    job(0);
    for (std::uint32_t busy = helpers_busy_; busy != 0;) {
        busy = await_change(helpers_busy_, busy);
    }
}

void WorkerPool::serve(std::uint32_t member) {
    for (std::uint32_t round = await_change(rounds_started_, 0); job_ != nullptr;
         round = await_change(rounds_started_, round)) {
        (*job_)(member);
        --helpers_busy_;
        wake_sleepers();
    }
}

void WorkerPool::dismiss() {
    job_ = nullptr;
    ++rounds_started_;
    wake_sleepers();
    for (std::thread& helper : helpers_) {
        helper.join();
    }
}

// Waking a sleeping thread takes longer than a round does, so a thread spins for a while first.
// Yielding lets a pool outnumber the cores.
std::uint32_t WorkerPool::await_change(const std::atomic<std::uint32_t>& word, std::uint32_t old) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point bedtime = Clock::now() + std::chrono::microseconds(300);
    for (std::uint32_t looks = 1; word.load(std::memory_order_acquire) == old; ++looks) {
        if (looks % 1024 == 0) {
            std::this_thread::yield();
            if (Clock::now() > bedtime) {
                std::unique_lock lock(mutex_);
                ++sleepers_;
                changed_.wait(lock, [&] { return word != old; });
                --sleepers_;
            }
        }
    }
    return word;
}

void WorkerPool::wake_sleepers() {
    if (sleepers_ > 0) {
        const std::scoped_lock lock(mutex_);
        changed_.notify_all();
    }
}

}  // namespace ticktape
