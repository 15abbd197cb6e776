#include "base/in_order.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/worker_pool.hpp"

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

}  // namespace ticktape
