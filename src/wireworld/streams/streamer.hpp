// One circuit on its way through time, window by window.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/cycle_finder.hpp"
#include "wireworld/streams/grouping.hpp"
#include "wireworld/streams/inspector.hpp"

namespace ticktape::streams {

/// When its tables are full and evicting does not help, a streamer is spent. It then stays at the
/// start of its window, and only `unpack` works.
class Streamer {
public:
    /// `map` and `budget` must outlive the streamer. Throws OverBudget.
    Streamer(const LeafMap& map, std::uint32_t window, const GroupingRules& rules, Budget& budget);

    [[nodiscard]] bool is_spent() const { return is_spent_; }

    /// Starts a window with those signals, and keeps what has been learnt.
    void pack(std::span<const LeafSignals> signals);

    /// The signals at the start of the present window.
    [[nodiscard]] std::vector<LeafSignals> unpack() const;

    /// Makes a cell a head in that generation of the present window. False if there is no memory
    /// for that.
    bool add_pulse(LeafCell cell, std::uint32_t generation);

    /// Goes on to the next window. False if the streamer is spent instead.
    bool next_window();

    /// The circuit's period in windows, once it has been seen to repeat.
    [[nodiscard]] std::optional<std::uint64_t> period() const { return period_; }

    /// Puts `question` to the Inspector of the present window. Nothing if there is no memory to
    /// answer it.
    template <class Question>
    std::optional<std::uint64_t> inspect(Question question) {
        if (!is_resolved_ && !resolve()) {
            return std::nullopt;
        }
        std::optional<std::uint64_t> answer;
        commons_.misses_allowed = UINT64_MAX;
        if (attempt([&] { answer = question(*inspector_); }) != Outcome::done) {
            restart_inspector();
        }
        return answer;
    }

    [[nodiscard]] Leaf& leaf(std::uint32_t number) const { return *leaves_[number]; }

    /// Counts of rare events, so that tests can tell that they have provoked them.
    struct Events {
        std::uint64_t regroupings = 0;
        std::uint64_t dissolutions = 0;
        std::uint64_t evictions = 0;
    };
    [[nodiscard]] const Events& events() const { return events_; }
    [[nodiscard]] std::size_t members() const { return members_.size(); }

private:
    enum class Outcome : std::uint8_t { done, over_budget, too_many_misses, too_many_streams };

    template <class Work>
    static Outcome attempt(Work work) {
        try {
            work();
            return Outcome::done;
        } catch (const OverBudget&) {
            return Outcome::over_budget;
        } catch (const TooManyMisses&) {
            return Outcome::too_many_misses;
        } catch (const TooManyStreams&) {
            return Outcome::too_many_streams;
        }
    }

    bool resolve();
    void end_epoch();
    void start_from_leaves();
    bool evict();
    void collect_states();
    void seat_members();
    void restart_inspector();
    void forget_period();
    [[nodiscard]] StateId state_of(const Region& region) const;
    void set_state_of(const Region& region, StateId state);

    const LeafMap& map_;
    GroupingRules rules_;
    Commons commons_;
    Channels channels_;
    std::vector<Leaf*> leaves_;
    std::vector<Member> members_;  ///< `top_` has their present states.
    Top top_;
    std::optional<Grouping> grouping_;
    std::optional<Inspector> inspector_;
    bool is_resolved_ = false;
    bool is_spent_ = false;

    std::uint64_t now_ = 0;  ///< Windows since all members were leaves.
    std::uint64_t epoch_end_ = 0;
    CycleFinder<std::vector<StateId>> cycle_finder_;
    std::optional<std::uint64_t> period_;
    Events events_;
};

}  // namespace ticktape::streams
