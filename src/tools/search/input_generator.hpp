// Seeded input that looks like a person's.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "base/random.hpp"
#include "run/exec/greeting.hpp"
#include "tools/search/clip_edits.hpp"

namespace ticktape {

/// What a player can do. It uses integer arithmetic only, so a seed gives one input everywhere.
class InputGenerator {
public:
    /// Adds controls, spelled as in a `Control`. A button that is named before `mouse` is held
    /// while the pointer moves. Throws Error.
    void learn(std::string_view inputs);

    /// Adds every control that `clip` uses.
    void learn(const Clip& clip);

    /// An axis whose range is not known goes from -1 to 1, and as much further as it does in
    /// `clip`.
    void learn_ranges(const Clip& clip);

    /// Takes the ranges of the controls that a game lists. If no control is known yet, it adds
    /// all of those.
    void learn(std::span<const ListedControl> listed);

    [[nodiscard]] bool knows_anything() const { return !habits_.empty(); }

    /// The controls that are played, each once, as a `Control` names them.
    [[nodiscard]] std::vector<std::string> controls() const;

    [[nodiscard]] Clip improvise(std::uint64_t ticks, Random& random) const;

    /// Input that is sure to use every control, several times.
    [[nodiscard]] Clip use_everything(std::uint64_t ticks, Random& random) const;

    /// Input that gets somewhere: a few controls are held at a time, each choice for a while.
    /// `style` says which controls are favoured at first.
    [[nodiscard]] Clip wander(std::uint64_t ticks, std::uint64_t style, Random& random) const;

    /// `clip` with a few changes. Its length stays.
    [[nodiscard]] Clip vary(Clip clip, Random& random) const;

    /// `clip` with a small change that leads up to `tick`. Its length stays.
    [[nodiscard]] Clip nudge(Clip clip, std::uint64_t tick, Random& random) const;

private:
    struct Habit {
        Channel channel;
        std::optional<Channel> while_holding{};
        std::optional<ControlRange> range{};
        bool is_listed = false;  ///< Whether the game itself has given the range.
    };

    /// The gesture starts at a tick in `starts`.
    static void add_gesture(const Habit& habit, Clip& clip, TickRange starts, Random& random);
    void change_control(Clip& clip, TickRange range, Random& random) const;

    std::vector<Habit> habits_;
};

/// `clip` as it might have to be after a small change of speed: its holds are a little longer or
/// shorter, and it goes on after its end, up to `longest` ticks. Early attempts, from 1, go through
/// even changes of all holds, and the smallest first. `clip` must have a take.
Clip retimed(const Clip& clip, std::uint64_t attempt, std::uint64_t longest, Random& random);

}  // namespace ticktape
