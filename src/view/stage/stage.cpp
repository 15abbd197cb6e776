#include "view/stage/stage.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "view/vector_names.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_actors = 8;

/// The radius of a marker, as a share of the space that the run takes.
constexpr double marker_share = 0.01;

struct NamedVector {
    std::string name;
    Parts parts;
};

/// `camPos` and `cam_pos` are one name.
std::string squashed(std::string_view name) {
    std::string letters = to_lower(name);
    std::erase_if(letters, [](char c) { return c == '.' || c == '_' || c == ' '; });
    return letters;
}

std::optional<std::size_t> index_of_column(std::span<const FrameColumn> columns,
                                           std::string_view name) {
    const FrameColumn* const column = find_named(columns, name);
    return column != nullptr ? std::optional(static_cast<std::size_t>(column - columns.data()))
                             : std::nullopt;
}

/// A lone column is one of one part.
std::vector<NamedVector> find_vectors(std::span<const FrameColumn> columns) {
    std::vector<NamedVector> vectors;
    for (std::size_t first = 0; first < columns.size(); ++first) {
        const std::string& name = columns[first].name;
        const std::optional<std::string_view> stem = stem_of(name, "x0");
        if (!stem) {
            vectors.push_back({name, {first}});
            continue;
        }
        NamedVector& vector = vectors.emplace_back(NamedVector{without_separator(*stem), {first}});
        for (const char part : std::string_view(name.ends_with('0') ? "123" : "yzw")) {
            const std::optional<std::size_t> index =
                index_of_column(columns, std::string(*stem) + part);
            if (index) {
                vector.parts.push_back(*index);
            }
        }
    }
    return vectors;
}

Actor actor_at(const NamedVector& position, std::span<const NamedVector> vectors) {
    const std::string name = squashed(position.name);
    std::string_view owner = name;
    for (const std::string_view ending : {"position", "pos", "location", "origin", "eye"}) {
        if (name.ends_with(ending)) {
            owner.remove_suffix(ending.size());
        }
    }
    const auto find = [&](std::initializer_list<std::string_view> endings, std::size_t size) {
        for (const NamedVector& vector : vectors) {
            const auto is_its = [&](std::string_view ending) {
                return squashed(vector.name) == fmt::format("{}{}", owner, ending);
            };
            if (vector.parts.size() == size && std::ranges::any_of(endings, is_its)) {
                return vector.parts;
            }
        }
        return Parts();
    };
    Actor actor{position.name.empty() ? "position" : position.name,
                name.find("cam") != std::string::npos || name.ends_with("eye"), position.parts,
                find({"rot", "rotation", "orientation", "quat"}, 4)};
    if (actor.is_camera) {
        actor.target = find({"target", "lookat"}, 3);
        actor.forward = find({"forward", "fwd", "dir", "direction"}, 3);
        actor.up = find({"up"}, 3);
        actor.fov = find({"fov", "fovy"}, 1);
    }
    return actor;
}

Actor actor_on_path(std::span<const FrameColumn> columns, std::span<const std::string> path) {
    Actor actor{"path", false, {}};
    for (const std::string& pattern : path) {
        const std::size_t before = actor.position.size();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (selects(pattern, columns[i].name)) {
                actor.position.push_back(i);
            }
        }
        if (actor.position.size() == before) {
            throw Error({"--path"}, "there is no column " + quote(pattern),
                        suggest(pattern, names_of(columns)));
        }
    }
    if (actor.position.size() != 2 && actor.position.size() != 3) {
        throw Error(fmt::format("--path names {}", count_of(actor.position.size(), "column")),
                    "name two or three, as X,Y,Z");
    }
    return actor;
}

std::vector<Actor> find_actors(std::span<const FrameColumn> columns,
                               std::span<const std::string> path) {
    const std::vector<NamedVector> vectors = find_vectors(columns);
    std::vector<Actor> actors;
    if (!path.empty()) {
        actors.push_back(actor_on_path(columns, path));
    }
    for (const NamedVector& vector : vectors) {
        const bool is_position =
            (vector.parts.size() == 2 || vector.parts.size() == 3) && names_a_position(vector.name);
        if (is_position && actors.size() < most_actors) {
            Actor actor = actor_at(vector, vectors);
            if (path.empty() || (actor.is_camera && actors[0].position.size() == 3)) {
                actors.push_back(std::move(actor));
            }
        }
    }
    // A position on a screen has no place among those in space.
    const auto is_flat = [](const Actor& actor) { return actor.position.size() == 2; };
    if (!std::ranges::all_of(actors, is_flat)) {
        std::erase_if(actors, is_flat);
    }
    return actors;
}

Transform axes_for(UpAxis up, bool is_left_handed) {
    Transform axes;
    if (up == UpAxis::minus_y) {
        axes = Transform::from_degrees({180, 0, 0});
    } else if (up == UpAxis::z) {
        axes = Transform::from_degrees({-90, 0, 0});
    }
    return Transform{}.scaled_and_moved({1, 1, is_left_handed ? -1.0 : 1.0}, {0, 0, 0}).after(axes);
}

void find_extent(const Frames& frames, Stage& stage) {
    bool is_first = true;
    for (const Frame& frame : frames.frames) {
        for (const FrameRow& row : frame.rows) {
            for (const Actor& actor : stage.actors) {
                const std::optional<math::Vec3d> position = stage.vector(row, actor.position);
                if (position && std::exchange(is_first, false)) {
                    stage.least = stage.most = *position;
                } else if (position) {
                    stage.least = stage.least.cwiseMin(*position);
                    stage.most = stage.most.cwiseMax(*position);
                }
            }
        }
    }
    if (is_first) {
        stage.actors.clear();
    }
}

}  // namespace

UpAxis read_up_axis(std::string_view text) {
    constexpr auto names = std::to_array<std::string_view>({"y", "-y", "z"});
    const auto name = std::ranges::find(names, to_lower(text));
    if (name == names.end()) {
        throw Error("the axis is " + quote(text), "write y, z, or -y as on a screen");
    }
    return static_cast<UpAxis>(name - names.begin());
}

std::optional<math::Vec3d> Stage::vector(const FrameRow& row, const Parts& parts) const {
    math::Vec3d given(0, 0, 0);
    for (std::size_t i = 0; i < std::min<std::size_t>(parts.size(), 3); ++i) {
        given[static_cast<Eigen::Index>(i)] = row.cells[parts[i]];
    }
    const bool fits = (given.array().abs() <= double{std::numeric_limits<float>::max()}).all();
    return fits && !parts.empty() ? std::optional(axes.direction(given)) : std::nullopt;
}

Parts find_position(std::span<const FrameColumn> columns, std::span<const std::string> path) {
    const std::vector<Actor> actors = find_actors(columns, path);
    const auto body = std::ranges::min_element(actors, {}, &Actor::is_camera);
    return body != actors.end() ? body->position : Parts();
}

Stage find_stage(const Frames& frames, const StageOptions& options) {
    Stage stage{find_actors(frames.columns, options.path), false, {}, options.appearance};
    stage.is_flat = !stage.actors.empty() && stage.actors.front().position.size() == 2;
    UpAxis up = options.up;
    if (stage.is_flat && up != UpAxis::minus_y) {
        // Seen from above, z runs down the page in a right-handed space.
        const bool is_from_above =
            to_lower(frames.columns[stage.actors.front().position.back()].name).ends_with('z');
        up = is_from_above && up == UpAxis::y && !options.appearance.is_left_handed
                 ? UpAxis::minus_y
                 : UpAxis::y;
    }
    stage.axes = axes_for(up, options.appearance.is_left_handed);
    find_extent(frames, stage);
    if (Appearance& look = stage.appearance; look.body_radius == 0) {
        constexpr double least_extent = 10;
        constexpr double most_radius = 0.5;
        const double extent = std::max(least_extent, (stage.most - stage.least).maxCoeff());
        const double radius = extent * marker_share;
        look.body_radius =
            static_cast<float>(options.scene != nullptr ? std::min(radius, most_radius) : radius);
        look.body_height = 2 * look.body_radius;
        look.anchor_height = look.body_radius;
    }
    return stage;
}

}  // namespace ticktape
