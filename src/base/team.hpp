// Threads for work that comes in rounds of a few microseconds.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace ticktape {

/// The number of processors that this process may use; at least 1.
std::uint32_t available_cores();

class Team {
public:
    /// `size` counts the calling thread.
    explicit Team(std::uint32_t size);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(helpers_.size()) + 1;
    }

    /// Calls `job` once on each thread, with that thread's number, and waits for all of them.
    /// `job` must not throw.
    void run(const std::function<void(std::uint32_t member)>& job);

private:
    void serve(std::uint32_t member);
    void dismiss();

    const std::function<void(std::uint32_t)>* job_ = nullptr;  ///< Null sends the helpers home.
    alignas(64) std::atomic<std::uint32_t> rounds_started_{0};
    alignas(64) std::atomic<std::uint32_t> helpers_busy_{0};
    std::vector<std::thread> helpers_;
};

}  // namespace ticktape
