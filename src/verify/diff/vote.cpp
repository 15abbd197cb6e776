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

class Ballot {
public:
    Ballot(std::span<Peer> peers, DiffOptions options)
        : peers_(peers),
          options_(std::move(options)),
          splits_(peers.size(), std::vector<Split>(peers.size())),
          spans_(peers.size()),
          is_compared_(peers.size()),
          voters_(peers.size()) {
        std::iota(voters_.begin(), voters_.end(), 0);
        for (Peer& peer : peers) {
            peer.source.keep();
            vote_.names.push_back(peer.source.name().source);
        }
        options_.may_be_apart = true;
    }

    Vote hold() {
        for (std::size_t second = 1; second < peers_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                compare({first, second});
            }
        }
        if (options_.overlap && std::ranges::count(is_compared_, false) > 0) {
            throw nothing_in_common(options_);
        }
        std::optional<Both<std::size_t>> shown;
        for (Both<std::size_t> pair = earliest_pair(); vote_.tied.empty() && differ(pair);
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
        if (vote_.difference.equal()) {
            vote_.difference.reservation = std::move(reservation_);
        }
        if (vote_.difference.first_differences.empty()) {
            vote_.difference.cut = std::move(cut_);
        }
        return std::move(vote_);
    }

private:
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
        reservation_ = reservation_.empty() ? difference.reservation : reservation_;
        cut_ = cut_ ? cut_ : difference.cut;
        for (std::size_t side = 0; side < 2; ++side) {
            spans_[pair[side]] = difference.spans[side];
            is_compared_[pair[side]] = is_compared_[pair[side]] || difference.shared_ticks > 0;
        }
        const bool shows_more =
            !differ(vote_.shown) && difference.shared_ticks > vote_.difference.shared_ticks;
        if (pair == vote_.shown || split_between(pair) < split_between(vote_.shown) || shows_more) {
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

    /// Where a peer lies in time from a split. Without `overlap`, a tick that it lacks counts too.
    [[nodiscard]] std::weak_ordering place_of(std::size_t peer, const Split& split) const {
        const std::optional<MomentSpan>& span = spans_[peer];
        if (!options_.overlap || split.when != Split::When::at_moment || !span) {
            return std::weak_ordering::equivalent;
        }
        if (span->first > split.moment) {
            return std::weak_ordering::greater;
        }
        return span->last < split.moment ? std::weak_ordering::less
                                         : std::weak_ordering::equivalent;
    }

    /// Those of `present` that more than half agree with. A peer that joins later agrees with those
    /// that it starts out equal to.
    [[nodiscard]] std::vector<std::size_t> majority_of(const std::vector<std::size_t>& present,
                                                       const std::vector<std::size_t>& joiners,
                                                       const Split& split) const {
        std::vector<std::size_t> majority;
        for (const std::size_t peer : present) {
            const auto agrees = [&](std::size_t other) { return split < splits_[peer][other]; };
            const auto joins_it = [&](std::size_t other) {
                return Split{Split::When::at_moment, spans_[other]->first} < splits_[peer][other];
            };
            const auto votes = static_cast<std::size_t>(std::ranges::count_if(present, agrees) +
                                                        std::ranges::count_if(joiners, joins_it));
            if (2 * votes > present.size() + joiners.size()) {
                majority.push_back(peer);
            }
        }
        return majority;
    }

    /// Votes at the tick where `pair` first differs, among those that have it. Returns the two that
    /// best show what happened there.
    Both<std::size_t> count_votes(Both<std::size_t> pair) {
        const Split split = split_between(pair);
        const std::optional<Moment> moment =
            split.when == Split::When::at_moment ? std::optional(split.moment) : std::nullopt;
        std::vector<std::size_t> present;
        std::ranges::copy_if(voters_, std::back_inserter(present), [&](std::size_t peer) {
            return std::is_eq(place_of(peer, split)) || peer == pair[0] || peer == pair[1];
        });
        std::vector<std::size_t> majority = majority_of(present, {}, split);
        if (2 * majority.size() <= present.size()) {
            std::vector<std::size_t> joiners;
            std::ranges::copy_if(voters_, std::back_inserter(joiners), [&](std::size_t peer) {
                const auto meets = [&](std::size_t other) {
                    return spans_[other]->last >= spans_[peer]->first;
                };
                return std::is_gt(place_of(peer, split)) &&
                       std::ranges::count(present, peer) == 0 &&
                       std::ranges::all_of(present, meets);
            });
            majority = joiners.empty() ? joiners : majority_of(present, joiners, split);
        }
        std::vector<std::size_t> minority;
        std::ranges::set_difference(present, majority, std::back_inserter(minority));
        if (minority.empty() || majority.empty()) {
            vote_.tied = std::move(present);
            vote_.split_at = moment;
            return pair;
        }
        for (const std::size_t peer : minority) {
            vote_.outliers.push_back({peer, moment});
            std::erase(voters_, peer);
        }
        const std::size_t outlier = minority.front();
        const auto parts_earlier = [&](std::size_t a, std::size_t b) {
            return splits_[a][outlier] < splits_[b][outlier];
        };
        return {*std::ranges::min_element(majority, parts_earlier), outlier};
    }

    std::span<Peer> peers_;
    DiffOptions options_;
    std::vector<std::vector<Split>> splits_;  ///< Between each two peers.
    std::vector<std::optional<MomentSpan>> spans_;
    std::vector<bool> is_compared_;    ///< Whether a peer shares a tick with any other.
    std::vector<std::size_t> voters_;  ///< The peers that are not outvoted yet.
    std::vector<Warning> warnings_;
    std::string reservation_;
    std::optional<Error> cut_;
    Vote vote_;
};

}  // namespace

Vote hold_vote(std::span<Peer> peers, const DiffOptions& options) {
    assert(peers.size() > 2);
    return Ballot(peers, options).hold();
}

std::string describe(const Vote& vote) {
    if (vote.difference.equal()) {
        return fmt::format(
            "{} {} traces agree{}.\n",
            vote.difference.reservation.empty() ? "All" : "The cells of all", vote.names.size(),
            vote.options.overlap ? ", in each tick that two or more of them have" : "");
    }
    std::string text;
    std::vector<std::string> others;
    for (std::size_t peer = 0; peer < vote.names.size(); ++peer) {
        const bool is_named = vote.tied.empty()
                                  ? std::ranges::count(vote.outliers, peer, &Outlier::peer) == 0
                                  : std::ranges::count(vote.tied, peer) > 0;
        if (is_named) {
            others.push_back(without_controls(vote.names[peer]));
        }
    }
    for (const auto& [peer, from] : vote.outliers) {
        text +=
            fmt::format("Outvoted: {}, {}.\n", without_controls(vote.names[peer]),
                        from ? "from " + vote.difference.when(*from) : "which has other columns");
    }
    if (vote.tied.empty()) {
        return text + fmt::format("In agreement: {}.\n", fmt::join(others, ", "));
    }
    return text + fmt::format("No majority among: {}{}.\n", fmt::join(others, ", "),
                              vote.split_at
                                  ? "; they diverge at " + vote.difference.when(*vote.split_at)
                                  : "");
}

}  // namespace ticktape
