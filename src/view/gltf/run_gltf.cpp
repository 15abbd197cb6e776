#include "view/gltf/run_gltf.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Geometry>
#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/json_text.hpp"
#include "base/io/stream.hpp"
#include "view/stage/stage.hpp"
#include "view/stage/stage_meshes.hpp"

namespace ticktape {
namespace {

class GlbFile {
public:
    GlbFile();

    /// Appends `item` to one of the file's lists, such as `nodes`, and returns its index.
    std::size_t add(const char* list, Json item);

    /// Returns the index of an accessor whose elements are `width` of those numbers each.
    std::size_t add_numbers(std::span<const float> numbers, std::size_t width,
                            bool are_vertices = false);

    [[nodiscard]] Json& json() { return json_; }

    /// Throws Error if it is too large for the format.
    [[nodiscard]] std::string bytes();

private:
    Json json_;
    std::string buffer_;
};

GlbFile::GlbFile() : json_{{"asset", {{"version", "2.0"}, {"generator", "ticktape"}}}} {}

std::size_t GlbFile::add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
}

std::size_t GlbFile::add_numbers(std::span<const float> numbers, std::size_t width,
                                 bool are_vertices) {
    constexpr int float_type = 5126;
    constexpr int vertex_target = 34962;
    constexpr std::array types = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", numbers.size_bytes()}};
    if (are_vertices) {
        view["target"] = vertex_target;
    }
    std::vector<float> least(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(width));
    std::vector<float> most = least;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        append_little_endian(buffer_, std::bit_cast<std::uint32_t>(numbers[i]));
        least[i % width] = std::min(least[i % width], numbers[i]);
        most[i % width] = std::max(most[i % width], numbers[i]);
    }
    return add("accessors", {{"bufferView", add("bufferViews", std::move(view))},
                             {"componentType", float_type},
                             {"count", numbers.size() / width},
                             {"type", types[width - 1]},
                             {"min", least},
                             {"max", most}});
}

std::string GlbFile::bytes() {
    constexpr std::size_t header_bytes = 28;  // The file's and both chunks'.
    constexpr std::uint32_t version = 2;
    json_["buffers"] = Json::array({{{"byteLength", buffer_.size()}}});
    std::string text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::uint64_t size = header_bytes + text.size() + buffer_.size();
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("a GLB file cannot be over 4 GiB", "use a smaller scene");
    }
    std::string file = "glTF";
    append_little_endian(file, version);
    append_little_endian(file, static_cast<std::uint32_t>(size));
    append_little_endian(file, static_cast<std::uint32_t>(text.size()));
    file += "JSON" + text;
    append_little_endian(file, static_cast<std::uint32_t>(buffer_.size()));
    file.append("BIN\0", 4);
    return file + buffer_;
}

using QuaternionParts = Eigen::Vector4d;  ///< x, y, z and w.

/// Summed in a fixed order, which Eigen's is not.
inline double quaternion_dot(const QuaternionParts& a, const QuaternionParts& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z() + a.w() * b.w();
}

using math::Vec3d;

std::optional<QuaternionParts> unit_quaternion(const QuaternionParts& parts) {
    const double length = std::sqrt(quaternion_dot(parts, parts));
    if (!std::isnormal(length)) {
        return std::nullopt;
    }
    return parts / length;
}

std::optional<QuaternionParts> given_rotation(const Stage& stage, const Actor& actor,
                                              const FrameRow& row) {
    const std::optional<Vec3d> axis = stage.vector(row, actor.rotation);
    if (!axis) {
        return std::nullopt;
    }
    // In a mirror, a turn goes the other way round.
    const Vec3d vector = stage.appearance.is_left_handed ? Vec3d(-*axis) : *axis;
    return unit_quaternion({vector.x(), vector.y(), vector.z(), row.cells[actor.rotation.back()]});
}

std::optional<Vec3d> line_of_sight(const Stage& stage, const Actor& camera, const FrameRow& row) {
    if (!camera.forward.empty()) {
        return stage.vector(row, camera.forward);
    }
    const auto body = std::ranges::find(stage.actors, false, &Actor::is_camera);
    const bool follows_body = camera.target.empty() && body != stage.actors.end();
    const std::optional<Vec3d> target =
        stage.vector(row, follows_body ? body->position : camera.target);
    const std::optional<Vec3d> position = stage.vector(row, camera.position);
    return target && position ? std::optional<Vec3d>(*target - *position) : std::nullopt;
}

/// Nothing if the row does not say. A camera looks along its own -z. One with no direction of its
/// own looks at the first body.
std::optional<QuaternionParts> rotation_of(const Stage& stage, const Actor& actor,
                                           const FrameRow& row) {
    if (!actor.is_camera || !actor.rotation.empty()) {
        return given_rotation(stage, actor, row);
    }
    const Vec3d back = -math::normalized(line_of_sight(stage, actor, row).value_or(Vec3d::Zero()));
    const Vec3d right =
        math::normalized(math::cross(stage.vector(row, actor.up).value_or(Vec3d::UnitY()), back));
    if (right == Vec3d::Zero() || stage.is_flat) {
        return std::nullopt;
    }
    Eigen::Matrix3d axes;
    axes << right, math::cross(back, right), back;
    return unit_quaternion(Eigen::Quaterniond(axes).coeffs());
}

/// The values that a property takes over time.
struct Keyframes {
    std::size_t width;
    std::vector<float> times{};
    std::vector<float> values{};

    /// Times have to rise, so a tick of no length replaces the one before.
    void add(float time, std::span<const double> value) {
        if (!times.empty() && times.back() == time) {
            times.pop_back();
            values.resize(values.size() - width);
        }
        times.push_back(time);
        for (const double part : value) {
            values.push_back(static_cast<float>(part));
        }
    }

    [[nodiscard]] std::vector<float> first() const {
        return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(width)};
    }

    [[nodiscard]] bool changes() const {
        return !std::equal(values.begin() + static_cast<std::ptrdiff_t>(width), values.end(),
                           values.begin());
    }
};

/// One actor of one entity in one run.
struct Motion {
    Keyframes translation{3};
    Keyframes rotation{4};
    Keyframes scale{3};  ///< glTF cannot hide a node, but it can shrink one to nothing.
    Keyframes fov{1};
    QuaternionParts last_rotation{0, 0, 0, 1};
    std::uint64_t last_frame = 0;

    void show(float time, bool is_shown) {
        const double size = is_shown ? 1 : 0;
        if (scale.values.empty() || scale.values.back() != size) {
            scale.add(time, std::array{size, size, size});
        }
    }
};

struct MotionName {
    std::size_t side;
    std::size_t actor;
    std::string entity;

    auto operator<=>(const MotionName&) const = default;
};

double radians_of_view(double degrees) {
    constexpr double narrowest = 0.001;
    return std::clamp(degrees, narrowest, 180 - narrowest) * (std::numbers::pi / 180);
}

class RunGltf {
public:
    RunGltf(const Frames& frames, const Stage& stage) : frames_(frames), stage_(stage) {}

    std::string bytes(const Scene* scene) {
        std::ranges::for_each(frames_.frames, [this](const Frame& frame) { add_frame(frame); });
        if (scene != nullptr && !stage_.is_flat) {
            constexpr std::array grey = {0.6, 0.6, 0.6, 1.0};
            if (const std::vector<Triangle> level = level_triangles(*scene, stage_);
                !level.empty()) {
                add_node({{"name", "level"}, {"mesh", add_mesh("level", level, grey)}});
            }
        }
        for (const auto& [name, motion] : motions_) {
            add_actor(name, motion);
        }
        file_.json()["scene"] = file_.add("scenes", {{"nodes", roots_}});
        file_.add("animations",
                  {{"name", "run"}, {"channels", channels_}, {"samplers", samplers_}});
        return file_.bytes();
    }

private:
    void add_frame(const Frame& frame) {
        constexpr double longest = std::numeric_limits<float>::max();
        const auto time =
            static_cast<float>(std::min(longest, frame.seconds - frames_.frames.front().seconds));
        std::array<bool, 2> has_rows{};
        for (const FrameRow& row : frame.rows) {
            has_rows[row.side] = true;
            for (std::size_t actor = 0; actor < stage_.actors.size(); ++actor) {
                add_pose(actor, row, time, frame.number);
            }
        }
        std::erase_if(shown_, [&](const auto& entry) {
            const auto& [side, motion] = entry;
            const bool has_gone = has_rows[side] && motion->last_frame != frame.number;
            motion->show(time, !has_gone);
            return has_gone;
        });
    }

    void add_pose(std::size_t index, const FrameRow& row, float time, std::uint64_t frame) {
        const Actor& actor = stage_.actors[index];
        const std::optional<math::Vec3d> position = stage_.vector(row, actor.position);
        if (!position) {
            return;
        }
        Motion& motion = motions_[{row.side, index, row.entity}];
        if (motion.scale.values.empty()) {
            motion.show(0, false);
        }
        if (motion.scale.values.back() == 0) {
            shown_.emplace_back(row.side, &motion);
        }
        motion.last_frame = frame;
        motion.translation.add(time, {position->data(), 3});
        if (std::optional<QuaternionParts> rotation = rotation_of(stage_, actor, row)) {
            // Some programs would take the long way from q to nearly -q.
            const double sign = quaternion_dot(*rotation, motion.last_rotation) < 0 ? -1 : 1;
            motion.last_rotation = *rotation * sign;
            motion.rotation.add(time, {motion.last_rotation.data(), 4});
        }
        if (!actor.fov.empty() && std::isfinite(row.cells[actor.fov.front()])) {
            motion.fov.add(time, std::array{radians_of_view(row.cells[actor.fov.front()])});
        }
    }

    void add_actor(const MotionName& name, const Motion& motion) {
        const Actor& actor = stage_.actors[name.actor];
        std::string title =
            name.entity.empty() ? actor.name : fmt::format("{} of {}", actor.name, name.entity);
        if (frames_.labels.size() > 1) {
            title += " in " + frames_.labels[name.side];
        }
        Json node{{"name", title}, {"translation", motion.translation.first()}};
        if (!motion.rotation.times.empty()) {
            node["rotation"] = motion.rotation.first();
        }
        if (actor.is_camera) {
            node["camera"] = add_camera(title, motion.fov);
        } else {
            node["mesh"] = body_mesh(name.side);
        }
        const std::size_t index = add_node(std::move(node));
        animate({{"node", index}, {"path", "translation"}}, motion.translation, "LINEAR");
        if (!motion.rotation.times.empty()) {
            animate({{"node", index}, {"path", "rotation"}}, motion.rotation, "LINEAR");
        }
        if (!actor.is_camera && motion.scale.changes()) {
            animate({{"node", index}, {"path", "scale"}}, motion.scale, "STEP");
        }
    }

    std::size_t add_camera(const std::string& name, const Keyframes& fov) {
        constexpr double nearest = 0.05;
        constexpr double farthest = 10'000;
        const double first =
            fov.times.empty() ? radians_of_view(stage_.appearance.fov) : fov.values.front();
        const std::size_t index =
            file_.add("cameras",
                      {{"name", name},
                       {"type", "perspective"},
                       {"perspective", {{"yfov", first}, {"znear", nearest}, {"zfar", farthest}}}});
        if (!fov.times.empty() && fov.changes()) {
            // A program that lacks the extension keeps the first value.
            const std::string pointer = fmt::format("/cameras/{}/perspective/yfov", index);
            file_.json()["extensionsUsed"] = Json::array({"KHR_animation_pointer"});
            animate({{"path", "pointer"},
                     {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}},
                    fov, "LINEAR");
        }
        return index;
    }

    std::size_t body_mesh(std::size_t side) {
        constexpr std::array<std::array<double, 4>, 2> colours = {
            {{0.02, 0.2, 0.8, 1}, {0.9, 0.3, 0.02, 0.5}}};
        if (!body_meshes_[side]) {
            body_meshes_[side] = add_mesh(side == 0 ? "body" : "ghost",
                                          body_triangles(stage_.appearance), colours[side]);
        }
        return *body_meshes_[side];
    }

    std::size_t add_mesh(const char* name, std::span<const Triangle> triangles,
                         const std::array<double, 4>& colour) {
        std::vector<float> numbers;
        for (const Triangle& triangle : triangles) {
            for (const math::Vec3& corner : triangle.corners) {
                numbers.insert(numbers.end(), corner.begin(), corner.end());
            }
        }
        const std::size_t material = file_.add(
            "materials",
            {{"name", name},
             {"doubleSided", true},
             {"alphaMode", colour.back() < 1 ? "BLEND" : "OPAQUE"},
             {"pbrMetallicRoughness", {{"baseColorFactor", colour}, {"metallicFactor", 0}}}});
        const Json primitive{{"attributes", {{"POSITION", file_.add_numbers(numbers, 3, true)}}},
                             {"material", material}};
        return file_.add("meshes", {{"name", name}, {"primitives", Json::array({primitive})}});
    }

    std::size_t add_node(Json node) {
        return roots_.emplace_back(file_.add("nodes", std::move(node)));
    }

    void animate(const Json& target, const Keyframes& keyframes, const char* interpolation) {
        if (keyframes.times != last_times_) {
            last_times_ = keyframes.times;
            times_accessor_ = file_.add_numbers(keyframes.times, 1);
        }
        channels_.push_back({{"sampler", samplers_.size()}, {"target", target}});
        samplers_.push_back({{"input", times_accessor_},
                             {"output", file_.add_numbers(keyframes.values, keyframes.width)},
                             {"interpolation", interpolation}});
    }

    const Frames& frames_;
    const Stage& stage_;
    std::map<MotionName, Motion> motions_;
    std::vector<std::pair<std::size_t, Motion*>> shown_;  ///< With their sides.

    GlbFile file_;
    std::vector<std::size_t> roots_;
    std::array<std::optional<std::size_t>, 2> body_meshes_;
    Json channels_;
    Json samplers_;
    std::vector<float> last_times_;  ///< Channels mostly share theirs.
    std::size_t times_accessor_ = 0;
};

}  // namespace

std::string glb_of_run(const Frames& frames, const StageOptions& options) {
    const Stage stage = find_stage(frames, options);
    if (stage.actors.empty()) {
        throw Error({frames.labels.front()},
                    "no columns are named like a position, and hold numbers",
                    "name them with --path X,Y,Z");
    }
    return RunGltf(frames, stage).bytes(options.scene);
}

}  // namespace ticktape
