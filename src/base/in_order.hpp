// Independent jobs on many threads, with their results in a fixed order.
#pragma once

#include <cstdint>
#include <functional>

namespace ticktape {

/// What a job leaves to be done in order. It returns false to call off the jobs after it.
using Delivery = std::function<bool()>;

/// Calls `job(0)` up to `job(count - 1)` on `threads` threads. Their deliveries run in that order
/// and one at a time, each as soon as it can. An exception from a job or a delivery is thrown here
/// in its turn, and calls off the later jobs.
void run_in_order(std::uint64_t count, std::uint32_t threads,
                  const std::function<Delivery(std::uint64_t index)>& job);

}  // namespace ticktape
