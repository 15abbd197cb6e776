// What moves in a run, told from the names of its columns, and the space that it moves in.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/appearance.hpp>

#include "scene/transform.hpp"
#include "view/frames/frames.hpp"

namespace ticktape {

class Scene;

/// The way that is up in a trace.
enum class UpAxis : std::uint8_t { y, minus_y, z };

/// `y`, `-y` or `z`. Throws Error.
UpAxis read_up_axis(std::string_view text);

/// Where something is on a grid, for its label.
struct GridLabel {
    std::string name;
    double x = 0;
    double y = 0;
};

struct StageOptions {
    Appearance appearance{};
    UpAxis up = UpAxis::y;
    std::vector<std::string> path{};  ///< Two or three columns. By default those that look it.
    const Scene* scene = nullptr;
    std::vector<GridLabel> grid_labels{};
};

/// The columns of a vector's parts; none if the run has no such vector.
using Parts = std::vector<std::size_t>;

/// A body or a camera. With entities, there is one for each that has a position.
struct Actor {
    std::string name;
    bool is_camera = false;
    Parts position;
    Parts rotation{};  ///< A quaternion, as x, y, z and w.

    // For a camera.
    Parts target{};
    Parts forward{};
    Parts up{};
    Parts fov{};  ///< One column, of degrees.
};

struct Stage {
    std::vector<Actor> actors;
    bool is_flat = false;  ///< Whether no position has a third part.

    /// From the trace's space to one that is right-handed with y up, as glTF has it.
    Transform axes;

    /// The size is that of a marker if the body's is unknown.
    Appearance appearance;

    /// The bounds of all positions, in glTF's space.
    math::Vec3d least{0, 0, 0};
    math::Vec3d most{0, 0, 0};

    /// A row's vector in glTF's space. Nothing unless every part is a number that a binary32 can
    /// hold.
    [[nodiscard]] std::optional<math::Vec3d> vector(const FrameRow& row, const Parts& parts) const;
};

/// The columns of the first body's position, or else of a camera's; none if there is neither.
/// Throws Error if the path's columns are not there.
Parts find_position(std::span<const FrameColumn> columns, std::span<const std::string> path);

/// Throws Error if the path's columns are not there.
Stage find_stage(const Frames& frames, const StageOptions& options);

}  // namespace ticktape
