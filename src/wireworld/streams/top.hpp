// Takes the members through one window after another, by finding the streams that all agree on.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "wireworld/streams/region.hpp"

namespace ticktape::streams {

/// A region that is in no pair. Together the members cover the circuit.
struct Member {
    std::unique_ptr<Region> region;
    StateId state = 0;
    double credit = 0;  ///< The misses that a pair may still have before it is split.
};

/// One pin of one member.
struct MemberPin {
    std::uint32_t member;
    std::uint32_t pin;
};

/// For each channel between members, the pin that it leads to. The entries of other channels mean
/// nothing.
std::vector<MemberPin> destinations(std::span<const Member> members, std::size_t channels);

/// Sorts the members so that what flows from a later one to an earlier one is mostly easy to
/// predict.
void sort_by_flow(std::vector<Member>& members, const Channels& channels);

/// What a member has done in an epoch.
struct Activity {
    static constexpr std::size_t windows_kept = 512;

    std::uint64_t look_ups = 0;
    std::uint64_t misses = 0;
    std::bitset<windows_kept> windows;  ///< Which of the epoch's last windows had a look-up.
};

/// A member is only looked up if its state or an input has changed, so one that does the same in
/// every window costs nothing, even if a clock runs through it.
class Top {
public:
    Top() = default;

    /// The members' regions must outlive the top.
    Top(std::span<const Member> members, std::size_t channels);

    [[nodiscard]] std::size_t size() const { return seats_.size(); }
    [[nodiscard]] Region& region(std::size_t member) const { return *seats_[member].region; }

    /// Each member's state at the start of the present window.
    [[nodiscard]] const std::vector<StateId>& states() const { return states_; }
    void set_state(std::size_t member, StateId state);

    /// Finds what every member does in the present window. Throws what `Region::look_up` does, and
    /// after that only `states` can be used. Returns how many members it has looked up.
    std::uint64_t resolve();

    /// The entry that `resolve` has found for a member.
    [[nodiscard]] EntryId entry(std::size_t member) const { return seats_[member].entry; }

    /// Goes on from a resolved window to the next. `windows_left` is how many more the epoch has.
    void commit(std::uint64_t windows_left);

    /// Returns what each member has done, and starts a new epoch.
    std::vector<Activity> take_activity();

private:
    /// A set of members.
    using Marks = std::vector<Word>;

    struct Seat {
        Region* region;
        std::uint32_t width;
        std::uint32_t start;  ///< Its first word in `inputs_`, `outputs_` and `from_later_`.
        EntryId entry = no_entry;
        EntryId last_entry = no_entry;                  ///< The entry of the last window.
        Region::Successors likely{no_entry, no_entry};  ///< What has followed `last_entry` before.
        std::uint32_t look_ups = 0;
    };

    /// Where an output goes.
    struct Consumer {
        std::uint32_t member;
        Slot slot;  ///< The output's place in `inputs_`.
    };

    void visit_with_guess(std::uint32_t member);
    void visit(std::uint32_t member);
    static EntryId look_up(const Seat& seat, const Word* key);
    [[nodiscard]] EntryId guess_for(std::size_t member) const;
    void publish(std::uint32_t member, EntryId entry);
    void commit_member(std::size_t member);
    template <class Visit>
    void sweep(Visit visit);

    std::vector<Seat> seats_;
    std::vector<StateId> states_;
    std::vector<Word> inputs_;         ///< A key for each member.
    std::vector<Word> outputs_;        ///< Each member's last result.
    std::vector<Word> from_later_;     ///< Masks of the inputs that later members give.
    std::vector<Consumer> consumers_;  ///< The consumer of each 16 bits of `outputs_`.
    std::vector<Word> guessed_key_;

    Marks due_;      ///< The members to be visited in this sweep or the next.
    Marks visited_;  ///< The members that have been visited in this window.
    bool has_swept_ = false;
    std::uint64_t look_ups_ = 0;  ///< In this call of `resolve`.
    std::vector<Activity> activity_;
};

}  // namespace ticktape::streams
