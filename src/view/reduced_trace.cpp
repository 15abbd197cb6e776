#include "view/reduced_trace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace ticktape {
namespace {

// How finely an entity's line is kept. With many of them, the picture must still be small.
constexpr std::size_t runs_of_featured_line = 256;
constexpr std::size_t runs_of_faint_line = 16;

}  // namespace

ReducedTrace::ReducedTrace(ChartPlan plan) : plan_(std::move(plan)) {
    const std::size_t count = plan_.charted.size() + plan_.paths.size();
    entities_.push_back({"", true, std::vector(count, ReducedLine())});
    indexes_.emplace("", 0);
    for (const std::string& name : plan_.featured) {
        if (!indexes_.contains(name) && featured_ < most_featured) {
            add_entity(name, true);
        }
    }
}

void ReducedTrace::add_row(double time, std::string_view entity, const ReadCell& read) {
    if (ticks_ == 0 || time != last_time_) {
        ++ticks_;
        last_time_ = time;
    }
    Entity* const own = entity_named(entity);
    if (own == nullptr) {
        return;
    }
    const bool is_back = own->last_tick > 0 && own->last_tick + 1 < ticks_;
    own->last_tick = ticks_;
    const auto add = [&](ReducedLine& line, const Reading& first, Sample sample) {
        if (is_back && line.visible()) {
            line.add(Sample::pause());
        }
        // An empty cell is then of a row of another kind, and no gap.
        if (!plan_.has_entities || !first.text.empty()) {
            line.add(sample);
        }
    };
    auto line = own->lines.begin();
    for (const std::size_t column : plan_.charted) {
        const Reading cell = read(column);
        add(*line++, cell, {time, number_in(cell, column)});
    }
    for (const PathColumns& path : plan_.paths) {
        const Reading x = read(path.x);
        add(*line++, x, {number_in(x, path.x), number_in(read(path.y), path.y)});
    }
}

Sample ReducedTrace::place_on(const PathColumns& path, const ReadCell& read) const {
    return {number_in(read(path.x), path.x), number_in(read(path.y), path.y)};
}

std::vector<std::string> ReducedTrace::charted_columns() const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < plan_.charted.size(); ++i) {
        if (std::ranges::any_of(entities_,
                                [i](const Entity& entity) { return entity.lines[i].visible(); })) {
            names.push_back(plan_.columns[plan_.charted[i]]);
        }
    }
    return names;
}

std::vector<EntityLine> ReducedTrace::series(std::string_view column) const {
    for (std::size_t i = 0; i < plan_.charted.size(); ++i) {
        if (equal_ignoring_case(plan_.columns[plan_.charted[i]], column)) {
            return lines_at(i);
        }
    }
    return {};
}

std::vector<EntityLine> ReducedTrace::tracks(std::string_view path) const {
    const PathColumns* const found = find_named(plan_.paths, path);
    if (found == nullptr) {
        return {};
    }
    return lines_at(plan_.charted.size() + static_cast<std::size_t>(found - plan_.paths.data()));
}

/// Null if there is no room for it.
ReducedTrace::Entity* ReducedTrace::entity_named(std::string_view name) {
    if (const auto known = indexes_.find(name); known != indexes_.end()) {
        return &entities_[known->second];
    }
    const bool is_featured = plan_.featured.empty() && featured_ < most_featured;
    if (!is_featured && faint_ == most_faint) {
        leaves_entities_out_ = true;
        return nullptr;
    }
    add_entity(name, is_featured);
    return &entities_.back();
}

void ReducedTrace::add_entity(std::string_view name, bool is_featured) {
    ++(is_featured ? featured_ : faint_);
    const ReducedLine line(is_featured ? runs_of_featured_line : runs_of_faint_line);
    indexes_.emplace(name, entities_.size());
    entities_.push_back(
        {std::string(name), is_featured, std::vector(entities_.front().lines.size(), line)});
}

/// NaN for what is no finite number.
double ReducedTrace::number_in(const Reading& cell, std::size_t column) const {
    return cell.finite() && !is_digest(cell, plan_.kinds[column]) ? cell.value : NAN;
}

std::vector<EntityLine> ReducedTrace::lines_at(std::size_t index) const {
    std::vector<EntityLine> lines;
    for (const Entity& entity : entities_) {
        if (std::vector<Sample> samples = entity.lines[index].samples(); !samples.empty()) {
            lines.push_back({entity.name, entity.is_featured, std::move(samples)});
        }
    }
    return lines;
}

}  // namespace ticktape
