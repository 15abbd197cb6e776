// Telling one place from another. A search first surveys a few runs to see how, and then tracks
// every run through its places.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "playback/playback.hpp"
#include "scene/box_tree.hpp"
#include "verify/expression/row_compiler.hpp"

namespace ticktape {

/// Reads the value of `--places`. Throws Error.
std::vector<Expression> read_places(std::string_view list);

/// What tells places apart.
struct PlaceRules {
    std::vector<std::string> position{};  ///< Two or three columns, or none.
    std::vector<std::string> traits{};    ///< The columns of flags, small counts and words.
    std::string footing{};  ///< The flag that says that the body stands. May be empty.
    std::span<const Expression> given{};  ///< In place of the position's cell and the traits.

    math::Vec3 up{0, 1, 0};
    double cell = 1;                ///< The width of a cell, in the position's units.
    std::optional<Bounds> level{};  ///< Outside it, cells grow with their distance.
    std::string player{};           ///< The entity that has the position. Empty without entities.

    [[nodiscard]] bool tells_anything() const {
        return !position.empty() || !traits.empty() || !given.empty();
    }

    [[nodiscard]] math::Vec3 from_above(const math::Vec3& at) const {
        return at - up * math::dot(at, up);
    }

    /// A hash of the cell that `at` is in, if cells were `times` as wide.
    [[nodiscard]] std::uint64_t cell_of(const math::Vec3& at, double times = 1) const;

    /// Such as "body.pos in cells of 1, and has_key".
    [[nodiscard]] std::string text() const;
};

/// A run has come to a place, or has landed or left the ground there.
struct Visit {
    std::uint64_t place = 0;   ///< A hash.
    std::uint64_t traits = 0;  ///< A hash of the part of the place that is not its position.
    std::uint64_t tick = 0;
    math::Vec3 position{0, 0, 0};
    bool stands = true;
};

/// Some columns of the whole tick and of the player's entity, as numbers.
class PlayerCells {
public:
    /// `position` is the index of a column that the player has, if there are entities.
    PlayerCells(Subject& subject, std::vector<Column> columns, std::size_t position);

    /// An empty cell keeps its last value, and is NaN before its first.
    std::span<const double> read();

    /// Empty without entities, and before the first `read`.
    [[nodiscard]] const std::string& player() const { return player_; }

private:
    void find_player();
    void read_row();

    Subject& subject_;
    std::vector<Column> columns_;
    std::size_t position_;
    std::string player_;
    std::vector<double> values_;
};

/// What some runs show of how to tell places apart.
class PlaceSurvey final : public Watcher {
public:
    /// Watches one run. Throws Error.
    PlaceSurvey(Subject& subject, const Definitions& definitions, const TraceSpace& space);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// Takes in the survey of another run.
    void add(const PlaceSurvey& other);

    /// `given` must outlive the rules. `of_model` is the scenario, unless it runs a program.
    [[nodiscard]] PlaceRules rules(std::span<const Expression> given, UpAxis up,
                                   const Scenario* of_model,
                                   std::span<const ModelType> models) const;

    /// Whether the subject has given a saved state.
    [[nodiscard]] bool can_save() const { return can_save_; }

private:
    struct ColumnNotes {
        std::string name;
        double first;  ///< NaN until it has had a value.
        double last;
        std::uint64_t changes = 0;
        bool is_small = true;  ///< Whether it has had only small integers or words.
        bool was_set = false;  ///< Whether it has ever been 1.
    };

    [[nodiscard]] double usual_stride() const;

    std::vector<ColumnNotes> notes_;
    std::vector<std::string> position_;
    Parts parts_;  ///< The position's places in `notes_`.
    std::optional<PlayerCells> cells_;
    bool can_save_;
    std::uint64_t ticks_ = 0;
    std::optional<math::Vec3> start_;
    math::Vec3 stride_start_{0, 0, 0};
    std::vector<float> strides_;  ///< How far the body has gone in a few ticks, if it has moved.
};

/// Notes the places of one run, and saves its state now and then.
class Tracker final : public Watcher {
public:
    /// Only ticks from `first` on count. `rules` must outlive the tracker. Throws Error.
    Tracker(Subject& subject, const Definitions& definitions, const PlaceRules& rules,
            std::uint64_t first, bool saves_states);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    std::vector<Visit> visits;
    std::vector<Checkpoint> checkpoints;

private:
    void compile_given(const Definitions& definitions, std::vector<Column>& columns);
    std::uint64_t given_place(std::uint64_t tick);

    Subject& subject_;
    const PlaceRules& rules_;
    std::uint64_t first_;
    bool saves_states_;
    std::optional<PlayerCells> cells_;
    std::optional<RowBlock> block_;  ///< For the given expressions that are not just a column.
    std::vector<Slot> slots_;
    Footprint footprint_;
};

}  // namespace ticktape
