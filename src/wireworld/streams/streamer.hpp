// Streaming one circuit, and answering its grid's questions meanwhile.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/cycle_finder.hpp"
#include "wireworld/engines/stepping_engine.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/streams/grouping.hpp"
#include "wireworld/streams/inspector.hpp"

namespace ticktape::streams {

/// One circuit on its way through time, window by window.
///
/// When its tables are full and evicting does not help, a streamer is spent. It then stays at the
/// start of its window, and only `unpack` works.
class Streamer {
public:
    /// All that is done is added to `work`. It must outlive the streamer, as must `map` and
    /// `budget`. Throws OverBudget.
    Streamer(const LeafMap& map, std::uint32_t window, const GroupingRules& rules, Budget& budget,
             Work& work);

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

/// Tests change these, to force on small circuits what is rare on large ones.
struct StreamTuning {
    std::uint32_t most_cells_in_a_leaf = word_bits;
    std::optional<std::uint32_t> window{};  ///< A fixed length for windows, in generations.
    GroupingRules grouping{};
};

/// A grid's heads and tails, as a Streamer has them.
///
/// One such object serves one wiring. The streamer is at the start of a window, and the grid is
/// some generations into it. Going on within a window costs nothing until someone asks a question.
class StreamedSignals final : public HeldSignals {
public:
    /// The grid's topology must have a wire graph. Throws OverBudget.
    StreamedSignals(Grid& grid, const StreamTuning& tuning, std::shared_ptr<Budget> budget);

    [[nodiscard]] Stamp wiring() const { return wiring_; }
    [[nodiscard]] std::uint32_t window() const { return window_; }

    /// Whether `tiles` are as they were last written back.
    [[nodiscard]] bool matches(const TileStore& tiles) const {
        return streamer_ && written_ == tiles.content_stamp();
    }

    /// Starts a window with the signals of `tiles`. False if there is no memory for them.
    bool load(const TileStore& tiles);

    /// Goes on by up to `generations`, for one stretch, and returns by how many. The result is 0
    /// only if there is no memory to go on.
    std::uint64_t advance(std::uint64_t generations);

    /// The work done since the last call, also for the grid's questions.
    Work take_work();

    [[nodiscard]] const Streamer* streamer() const { return streamer_.get(); }

    std::optional<Cell> at(const TileStore& wires, Point position) override;
    std::optional<std::uint64_t> count(Layer layer) override;
    std::optional<std::uint64_t> digest(Layer layer) override;
    bool fire(const TileStore& wires, Point position) override;
    void write_back(Grid& grid) override;

private:
    struct Firing {
        Point position;
        std::uint32_t phase;
    };

    [[nodiscard]] bool can_tally(Layer layer) const;
    [[nodiscard]] std::size_t history_index(Layer layer) const;

    std::shared_ptr<Budget> whole_budget_;
    Budget budget_;
    Work work_ = 0;
    Work work_taken_ = 0;
    GroupingRules rules_;
    SteppingEngine stepping_{{.threads = 1}};
    std::uint32_t window_ = 0;
    std::optional<LeafMap> map_;
    Stamp wiring_ = Stamp::none;

    std::unique_ptr<Streamer> streamer_;  ///< Null before the first load, and once it is spent.
    std::uint32_t phase_ = 0;             ///< Generations into the window.
    std::vector<Firing> firings_;         ///< The cells that were made heads in this window.
    Stamp written_ = Stamp::none;
    std::uint64_t write_backs_ = 0;
};

}  // namespace ticktape::streams
