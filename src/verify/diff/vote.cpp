#include "verify/diff/vote.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// When two traces start to differ.
struct Split {
    enum class When : std::uint8_t { from_header, at_moment, never };

    When when = When::never;
    Moment moment{};
    bool is_within = false;  ///< Whether the traces also differ where both have rows.

    bool operator<(const Split& other) const {
        const bool have_moments = when == When::at_moment && other.when == When::at_moment;
        return have_moments ? moment < other.moment : when < other.when;
    }
};

Split split_of(const Difference& difference) {
    Split split;
    if (!difference.first_differences.empty()) {
        split = {Split::When::at_moment, difference.first_differences.front().key.moment};
    }
    for (const Surplus& surplus : difference.only_in) {
        if (surplus.rows > 0) {
            split = std::min(split, {Split::When::at_moment, surplus.first.moment});
        }
        if (!surplus.columns.empty()) {
            split = {Split::When::from_header};
        }
    }
    split.is_within = !difference.first_differences.empty();
    return split;
}

MomentSpan span_of(const Peer& peer, DiffOptions options) {
    options.shifts[0] = peer.shift;
    const std::optional<MomentSpan> span = outline_of(peer.source, options.table_of(0)).span;
    if (!span) {
        throw nothing_in_common(options);
    }
    return *span;
}

class Ballot {
public:
    Ballot(std::span<Peer> peers, DiffOptions options)
        : peers_(peers),
          options_(std::move(options)),
          splits_(peers.size(), std::vector<Split>(peers.size())),
          voters_(peers.size()) {
        std::iota(voters_.begin(), voters_.end(), 0);
        for (Peer& peer : peers) {
            peer.source.keep();
            vote_.names.push_back(peer.source.name().source);
        }
        // Two traces find theirs as they are compared.
        if (options_.overlap && peers.size() > 2) {
            find_shared_span();
        }
    }

    Vote hold() {
        for (std::size_t second = 1; second < peers_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                compare({first, second});
            }
        }
        std::optional<Both<std::size_t>> shown;
        for (Both<std::size_t> pair = earliest_pair(); !vote_.is_split && differ(pair);
             pair = earliest_pair()) {
            const Both<std::size_t> telling = count_votes(pair);
            // A log that only starts late or stops early says less than a desync.
            if (!shown || (!split_between(*shown).is_within && split_between(telling).is_within)) {
                shown = telling;
            }
        }
        if (shown && *shown != vote_.shown) {
            vote_.shown = *shown;
            vote_.difference = diff_pair(*shown);
        }
        vote_.options = options_of(vote_.shown);
        vote_.difference.warnings = std::move(warnings_);
        return std::move(vote_);
    }

private:
    void find_shared_span() {
        std::vector<MomentSpan> spans;
        spans.reserve(peers_.size());
        for (const Peer& peer : peers_) {
            spans.push_back(span_of(peer, options_));
        }
        const auto ends_earlier = [](const MomentSpan& a, const MomentSpan& b) {
            return a.last < b.last;
        };
        const auto starts_earlier = [](const MomentSpan& a, const MomentSpan& b) {
            return a.first < b.first;
        };
        const auto [shortest, longest] = std::ranges::minmax_element(spans, ends_earlier);
        MomentSpan shared{std::ranges::max(spans, starts_earlier).first, shortest->last};
        if (!shared.last.is_near(longest->last, options_.table.key_tolerance)) {
            warnings_.push_back(early_end_note(
                vote_.names[static_cast<std::size_t>(shortest - spans.begin())],
                fmt::format("after {} {}", options_.table.key_name(), shared.last.text())));
        }
        options_.span = std::move(shared);
    }

    [[nodiscard]] DiffOptions options_of(Both<std::size_t> pair) const {
        DiffOptions options = options_;
        options.shifts = {peers_[pair[0]].shift, peers_[pair[1]].shift};
        return options;
    }

    [[nodiscard]] Difference diff_pair(Both<std::size_t> pair) const {
        return diff_traces(peers_[pair[0]].source, peers_[pair[1]].source, options_of(pair));
    }

    /// Compares two peers, and keeps the difference that is likeliest to be shown.
    void compare(Both<std::size_t> pair) {
        Difference difference = diff_pair(pair);
        splits_[pair[0]][pair[1]] = splits_[pair[1]][pair[0]] = split_of(difference);
        warnings_.insert(warnings_.end(), difference.warnings.begin(), difference.warnings.end());
        if (pair == vote_.shown || split_between(pair) < split_between(vote_.shown)) {
            vote_.shown = pair;
            vote_.difference = std::move(difference);
        }
    }

    [[nodiscard]] const Split& split_between(Both<std::size_t> pair) const {
        return splits_[pair[0]][pair[1]];
    }
    [[nodiscard]] bool differ(Both<std::size_t> pair) const {
        return split_between(pair).when != Split::When::never;
    }

    [[nodiscard]] Both<std::size_t> earliest_pair() const {
        Both<std::size_t> earliest = {voters_.front(), voters_.front()};
        for (const std::size_t first : voters_) {
            for (const std::size_t second : voters_) {
                if (splits_[first][second] < split_between(earliest)) {
                    earliest = {first, second};
                }
            }
        }
        return earliest;
    }

    /// Votes at the tick where `pair` first differs. Returns the two that best show what happened
    /// there.
    Both<std::size_t> count_votes(Both<std::size_t> pair) {
        const Split split = split_between(pair);
        const std::optional<Moment> moment =
            split.when == Split::When::at_moment ? std::optional(split.moment) : std::nullopt;
        std::vector<std::size_t> majority;
        std::vector<std::size_t> minority;
        for (const std::size_t voter : voters_) {
            const auto agrees = [&](std::size_t other) { return split < splits_[voter][other]; };
            const auto votes = static_cast<std::size_t>(std::ranges::count_if(voters_, agrees));
            (2 * votes > voters_.size() ? majority : minority).push_back(voter);
        }
        vote_.is_split = minority.empty() || 2 * majority.size() <= voters_.size();
        if (vote_.is_split) {
            vote_.split_at = moment;
            return pair;
        }
        for (const std::size_t peer : minority) {
            vote_.outliers.push_back({peer, moment});
        }
        voters_ = std::move(majority);
        const std::size_t outlier = minority.front();
        const auto parts_earlier = [&](std::size_t a, std::size_t b) {
            return splits_[a][outlier] < splits_[b][outlier];
        };
        return {*std::ranges::min_element(voters_, parts_earlier), outlier};
    }

    std::span<Peer> peers_;
    DiffOptions options_;
    std::vector<std::vector<Split>> splits_;  ///< Between each two peers.
    std::vector<std::size_t> voters_;         ///< The peers that are not outvoted yet.
    std::vector<Warning> warnings_;
    Vote vote_;
};

}  // namespace

Vote hold_vote(std::span<Peer> peers, const DiffOptions& options) {
    assert(peers.size() >= 2);
    return Ballot(peers, options).hold();
}

std::string describe(const Vote& vote) {
    if (vote.difference.equal()) {
        const std::optional<MomentSpan>& span = vote.options.span;
        return fmt::format("All {} traces agree{}.\n", vote.names.size(),
                           span ? fmt::format(" from {} to {}, which is what all have",
                                              vote.difference.when(span->first), span->last.text())
                                : "");
    }
    std::string text;
    std::vector<std::string> others;
    for (std::size_t peer = 0; peer < vote.names.size(); ++peer) {
        if (std::ranges::count(vote.outliers, peer, &Outlier::peer) == 0) {
            others.push_back(without_controls(vote.names[peer]));
        }
    }
    for (const auto& [peer, from] : vote.outliers) {
        text +=
            fmt::format("Outvoted: {}, {}.\n", without_controls(vote.names[peer]),
                        from ? "from " + vote.difference.when(*from) : "which has other columns");
    }
    if (!vote.is_split) {
        return text + fmt::format("In agreement: {}.\n", fmt::join(others, ", "));
    }
    return text + fmt::format("No majority among: {}{}.\n", fmt::join(others, ", "),
                              vote.split_at
                                  ? "; they part at " + vote.difference.when(*vote.split_at)
                                  : "");
}

}  // namespace ticktape
