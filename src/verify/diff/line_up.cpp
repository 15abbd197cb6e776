#include "verify/diff/line_up.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "verify/diff/trace_at_times.hpp"

namespace ticktape {
namespace {

/// Ticks whose lengths differ by less than this share are of one rate.
constexpr double rate_tolerance = 0.01;

bool are_of_two_rates(const std::vector<double>& a, const std::vector<double>& b) {
    const std::size_t count = std::min(a.size(), b.size());
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < count; ++i) {
        unlike += std::abs(a[i] - b[i]) > rate_tolerance * std::max(a[i], b[i]) ? 1U : 0U;
    }
    return count > 1 && 2 * unlike > count;
}

bool may_line_up(std::span<const Peer> peers, const TableOptions& reading) {
    const auto is_shifted = [](const Peer& peer) { return peer.shift.has_value(); };
    return equal_ignoring_case(reading.key.front(), time_column_name) &&
           reading.key_tolerance.exact() && !reading.by_row && reading.has_header &&
           reading.repeats != Repeats::in_order && std::ranges::none_of(peers, is_shifted);
}

void narrow(Coverage& shared, const Coverage& own) {
    shared.is_whole = shared.is_whole && own.is_whole && own.span;
    if (shared.is_whole) {
        const MomentSpan so_far = shared.span.value_or(*own.span);
        shared.span = {std::max(so_far.first, own.span->first),
                       std::min(so_far.last, own.span->last)};
    }
}

}  // namespace

std::string line_up_by_time(std::span<Peer> peers, DiffOptions& options) {
    if (!may_line_up(peers, options.table_of(0))) {
        return "";
    }
    std::vector<PacedTrace> traces;
    for (Peer& peer : peers) {
        peer.source.keep();
        traces.push_back(pace_of(peer.source, options.table));
    }
    const PacedTrace& coarsest =
        *std::ranges::max_element(traces, {}, &PacedTrace::seconds_per_row);
    std::vector<std::string> names;
    Coverage shared;
    for (std::size_t i = 0; i < peers.size(); ++i) {
        if (are_of_two_rates(traces[i].tick_lengths, coarsest.tick_lengths)) {
            Coverage own;
            const Location& name = traces[i].source.name();
            peers[i].source = InputFile(name, trace_at_times(traces[i], coarsest, options, own));
            peers[i].source.keep();
            narrow(shared, own);
            names.push_back(name.source);
        }
    }
    if (names.empty()) {
        return "";
    }
    if (shared.is_whole) {
        options.span = shared.span;
    }
    options.ignores_tick = true;
    return fmt::format(
        "the rates differ, so {} is interpolated to the times of {}, and compared only there",
        fmt::join(names, ", "), coarsest.source.name().source);
}

}  // namespace ticktape
