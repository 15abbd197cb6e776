// Work on many threads: independent jobs with their results in a fixed order, or rounds of one job.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ticktape {

/// What a job leaves to be done in order. It returns false to call off the jobs after it.
using Delivery = std::function<bool()>;

/// Calls `job(0)` up to `job(count - 1)` on `threads` threads. Their deliveries run in that order
/// and one at a time, each as soon as it can. An exception from a job or a delivery is thrown here
/// in its turn, and calls off the later jobs.
void run_in_order(std::uint64_t count, std::uint32_t threads,
                  const std::function<Delivery(std::uint64_t index)>& job);

/// Threads for work that comes in rounds, which may be as short as a few microseconds.
class WorkerPool {
public:
    /// `size` counts the calling thread.
    explicit WorkerPool(std::uint32_t size);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool();

    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(helpers_.size()) + 1;
    }

    /// Calls `job` once with the number of each thread, and waits for all the calls. On a busy
    /// machine a thread may be late, and then the caller makes its call too. So the calls must not
    /// wait for each other. `job` must not throw.
    void run(const std::function<void(std::uint32_t member)>& job);

private:
    /// The last round in which a member's call has been taken.
    struct alignas(64) Turn {
        std::atomic<std::uint32_t> round{0};
    };

    void serve(std::uint32_t member);
    void call_unless_taken(std::uint32_t member, std::uint32_t round);
    void dismiss();

    /// Returns the value of `word` once it is not `old`.
    std::uint32_t await_change(const std::atomic<std::uint32_t>& word, std::uint32_t old);

    /// Must be called after each change of a word that `await_change` may be waiting on.
    void wake_sleepers();

    const std::function<void(std::uint32_t)>* job_ = nullptr;
    std::vector<Turn> turns_;
    std::atomic<bool> is_dismissed_{false};
    alignas(64) std::atomic<std::uint32_t> rounds_started_{0};
    alignas(64) std::atomic<std::uint32_t> calls_left_{0};

    // In place of std::atomic::wait, which loses wake-ups in gcc 12's library for Windows.
    alignas(64) std::atomic<std::uint32_t> sleepers_{0};
    std::mutex mutex_;
    std::condition_variable changed_;

    std::vector<std::thread> helpers_;
};

}  // namespace ticktape
