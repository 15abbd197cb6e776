// Ticks that are read before they are wanted, perhaps on another thread.
#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <future>
#include <vector>

#include "table/files/tick_reader.hpp"

namespace ticktape {

/// From `start_filling` to `finish_filling`, nobody else may touch the reader.
class TickQueue {
public:
    /// `reader` must outlive the queue.
    explicit TickQueue(TickReader& reader) : reader_(reader) {}

    /// As the reader's own. An exception in filling comes out here, in its turn.
    bool read(TickRows& tick);

    /// Whether `read` would have to go to the reader. It must not be called so while filling.
    [[nodiscard]] bool empty() const { return ready_.empty() && !failure_; }

    /// Gives it the memory of a tick that is done with.
    void take_back(TickRows& tick);

    /// Reads on until the queue has about that many bytes. `deferred` leaves it to
    /// `finish_filling`.
    void start_filling(std::size_t bytes, std::launch how);

    void finish_filling();

    [[nodiscard]] bool is_filling() const { return filling_.valid(); }

private:
    void fill(std::size_t bytes);

    TickReader& reader_;
    std::deque<TickRows> ready_;
    std::size_t ready_bytes_ = 0;
    std::exception_ptr failure_;  ///< It comes after those.
    std::vector<TickRows> used_;  ///< Kept for their memory.

    // While it is filling, these are the other thread's.
    std::vector<TickRows> spare_;
    std::vector<TickRows> filled_;

    std::future<void> filling_;  ///< It is the last member, so that it is waited for first.
};

}  // namespace ticktape
