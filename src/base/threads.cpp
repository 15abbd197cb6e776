#include "base/threads.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

namespace ticktape {
namespace {

/// How far the jobs may get ahead of the deliveries, which bounds what waits in memory.
constexpr std::uint64_t longest_lead = 4096;

class OrderedRun {
public:
    OrderedRun(std::uint64_t count, const std::function<Delivery(std::uint64_t)>& job)
        : end_(count), job_(job) {}

    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            progress_.wait(
                lock, [this] { return started_ >= end_ || started_ - delivered_ < longest_lead; });
            if (started_ >= end_) {
                return;
            }
            const std::uint64_t index = started_++;
            lock.unlock();
            Delivery delivery = attempt(index);
            lock.lock();
            deliver(index, std::move(delivery));
            progress_.notify_all();
        }
    }

    void rethrow() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    [[nodiscard]] Delivery attempt(std::uint64_t index) const {
        try {
            return job_(index);
        } catch (...) {
            return
                [failure = std::current_exception()]() -> bool { std::rethrow_exception(failure); };
        }
    }

    void deliver(std::uint64_t index, Delivery delivery) {
        try {
            waiting_.emplace(index, std::move(delivery));
            while (delivered_ < end_ && waiting_.contains(delivered_)) {
                if (!waiting_.extract(delivered_++).mapped()()) {
                    end_ = 0;
                }
            }
        } catch (...) {
            failure_ = std::current_exception();
            end_ = 0;
        }
    }

    std::mutex mutex_;
    std::condition_variable progress_;
    std::uint64_t started_ = 0;
    std::uint64_t delivered_ = 0;
    std::uint64_t end_;
    std::map<std::uint64_t, Delivery> waiting_;
    std::exception_ptr failure_;
    const std::function<Delivery(std::uint64_t)>& job_;
};

}  // namespace

void run_in_order(std::uint64_t count, std::uint32_t threads,
                  const std::function<Delivery(std::uint64_t index)>& job) {
    OrderedRun run(count, job);
    WorkerPool(static_cast<std::uint32_t>(std::clamp<std::uint64_t>(count, 1, threads)))
        .run([&run](std::uint32_t) { run.work(); });
    run.rethrow();
}

WorkerPool::WorkerPool(std::uint32_t size) : turns_(size) {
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
    calls_left_ = size() - 1;
    const std::uint32_t round = ++rounds_started_;
    wake_sleepers();
    job(0);
    for (std::uint32_t member = 1; member < size(); ++member) {
        call_unless_taken(member, round);
    }
    for (std::uint32_t left = calls_left_; left != 0;) {
        left = await_change(calls_left_, left);
    }
}

void WorkerPool::serve(std::uint32_t member) {
    for (std::uint32_t round = await_change(rounds_started_, 0); !is_dismissed_;
         round = await_change(rounds_started_, round)) {
        call_unless_taken(member, round);
    }
}

void WorkerPool::call_unless_taken(std::uint32_t member, std::uint32_t round) {
    std::uint32_t last = round - 1;
    if (turns_[member].round.compare_exchange_strong(last, round)) {
        (*job_)(member);
        --calls_left_;
        wake_sleepers();
    }
}

void WorkerPool::dismiss() {
    is_dismissed_ = true;
    ++rounds_started_;
    wake_sleepers();
    for (std::thread& helper : helpers_) {
        helper.join();
    }
}

// Waking a sleeping thread takes longer than a round does, so a thread spins for a while first.
// It does not yield meanwhile, since on a busy machine that gives up the core for milliseconds.
std::uint32_t WorkerPool::await_change(const std::atomic<std::uint32_t>& word, std::uint32_t old) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point bedtime = Clock::now() + std::chrono::microseconds(100);
    for (std::uint32_t looks = 1; word.load(std::memory_order_acquire) == old; ++looks) {
        if (looks % 1024 == 0 && Clock::now() > bedtime) {
            std::unique_lock lock(mutex_);
            ++sleepers_;
            changed_.wait(lock, [&] { return word != old; });
            --sleepers_;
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
