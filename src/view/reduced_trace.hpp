// A trace of any length, reduced to what its charts need.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/reading.hpp"
#include "view/reduced_line.hpp"
#include "view/vector_names.hpp"

namespace ticktape {

/// What is kept of a trace.
struct ChartPlan {
    std::vector<std::string> columns;
    std::vector<ColumnKind> kinds;     ///< Of those.
    std::vector<std::size_t> charted;  ///< Among those.
    std::vector<PathColumns> paths;
    bool has_entities = false;

    /// The entities that get a colour and a name. With none, the first that come do.
    std::vector<std::string> featured{};
};

/// The samples of one column or path, for one entity.
struct EntityLine {
    std::string_view entity;  ///< Empty for the whole tick.
    bool is_featured = true;
    std::vector<Sample> samples;
};

class ReducedTrace {
public:
    /// More could not be told apart by their colours.
    static constexpr std::size_t most_featured = 6;

    /// The others are drawn faintly, up to this many.
    static constexpr std::size_t most_faint = 200;

    /// Gives a cell of a row.
    using ReadCell = std::function<Reading(std::size_t column)>;

    explicit ReducedTrace(ChartPlan plan);

    void add_row(double time, std::string_view entity, const ReadCell& read);

    /// Where that row is on a path.
    [[nodiscard]] Sample place_on(const PathColumns& path, const ReadCell& read) const;

    [[nodiscard]] const ChartPlan& plan() const { return plan_; }

    /// The charted columns that have a number.
    [[nodiscard]] std::vector<std::string> charted_columns() const;

    /// Whether there were entities that it has no line for.
    [[nodiscard]] bool leaves_entities_out() const { return leaves_entities_out_; }

    /// The lines of a column or path by its name, the featured first; none if there is no such.
    [[nodiscard]] std::vector<EntityLine> series(std::string_view column) const;
    [[nodiscard]] std::vector<EntityLine> tracks(std::string_view path) const;

private:
    struct Entity {
        std::string name;
        bool is_featured = true;
        std::vector<ReducedLine> lines;  ///< The charted columns', and then the paths'.
        std::uint64_t last_tick = 0;     ///< As `ticks_` counts; 0 until it has a row.
    };

    Entity* entity_named(std::string_view name);
    void add_entity(std::string_view name, bool is_featured);
    [[nodiscard]] double number_in(const Reading& cell, std::size_t column) const;
    [[nodiscard]] std::vector<EntityLine> lines_at(std::size_t index) const;

    ChartPlan plan_;
    std::vector<Entity> entities_;
    std::map<std::string, std::size_t, std::less<>> indexes_;
    std::size_t featured_ = 0;
    std::size_t faint_ = 0;
    bool leaves_entities_out_ = false;
    std::uint64_t ticks_ = 0;
    double last_time_ = 0;
};

}  // namespace ticktape
