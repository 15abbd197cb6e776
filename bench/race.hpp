// Timing two pieces of work against each other.
#pragma once

#include <chrono>

#include <benchmark/benchmark.h>

namespace ticktape::bench {

/// Runs `ours` and `peer` in turns, so that both suffer the same noise. Reports the nanoseconds
/// that each takes for one of its `items`, and `ratio`: our time over the peer's.
template <class Ours, class Peer>
void race(benchmark::State& state, double items, Ours ours, Peer peer) {
    const auto nanoseconds = [](auto& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
            .count();
    };
    double our_time = 0;
    double peer_time = 0;
    for ([[maybe_unused]] const auto round : state) {
        our_time += nanoseconds(ours);
        peer_time += nanoseconds(peer);
    }
    const double all_items = items * static_cast<double>(state.iterations());
    state.counters["ours_ns"] = our_time / all_items;
    state.counters["peer_ns"] = peer_time / all_items;
    state.counters["ratio"] = our_time / peer_time;
}

}  // namespace ticktape::bench
