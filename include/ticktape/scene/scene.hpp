// Solids for bodies and cameras to run into.
//
// y points up. Scenes hold binary32 values, and queries compute in binary64 with nothing but the
// exactly rounded operations. No result depends on the order in which the shapes were given, or on
// a solid that the query does not reach.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <ticktape/math/vector.hpp>

namespace ticktape {

struct Box {
    math::Vec3 min;
    math::Vec3 max;
};

struct RotatedBox {
    Box box;
    math::Vec3 degrees;  ///< The box turns about its centre: around z, then x, then y.
};

/// A triangle is solid from both sides, and has no inside.
struct Triangle {
    std::array<math::Vec3, 3> corners;
};

struct Sphere {
    math::Vec3 centre;
    float radius = 0;
};

/// Ground with a height at each point of a square lattice. Each square is two triangles, split from
/// its least x and z to its greatest. Beyond the lattice, the heights at its edge carry on.
struct HeightField {
    float x = 0;                 ///< The least x of the lattice.
    float z = 0;                 ///< The least z of the lattice.
    float spacing = 1;           ///< Units between neighbouring points.
    std::uint32_t columns = 0;   ///< Points along x.
    std::vector<float> heights;  ///< Row after row, z rising.
};

struct Shapes {
    std::vector<float> planes;  ///< Heights of level ground.
    std::optional<HeightField> height_field;
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;
    std::vector<RotatedBox> rotated_boxes{};
    std::vector<Triangle> triangles{};  ///< The triangles of all meshes together.
};

/// Planes and the height field are ground. Every other solid is an obstacle, meshes included.
enum class Solids : std::uint8_t { ground, obstacles, all, meshes };

/// An upright capsule: all within `radius` of the line from `base` up to `height` above it. With no
/// height it is a sphere, and with no radius either, a point.
struct Capsule {
    math::Vec3d base;
    double radius = 0;
    double height = 0;
};

struct Contact {
    double distance = 0;  ///< From the capsule's surface to the solid's; negative if they overlap.
    math::Vec3d normal;   ///< The unit vector that leads away from the solid.
};

struct Hit {
    double fraction = 0;  ///< How much of the motion is done, from 0 to 1.
    math::Vec3d base;     ///< The capsule's base when it touches the solid.
    math::Vec3d normal;   ///< The unit vector that leads away from the solid.
};

/// A scene is immutable, so copies are cheap and threads may share one.
class Scene {
public:
    /// A scene with no solids.
    Scene();

    /// Every number must be finite, no box inverted, no radius negative, and a height field must
    /// have whole rows. Throws Error if a height field has no row, or no positive spacing.
    explicit Scene(Shapes shapes);

    /// The nearest solid, if it is no further than `reach`.
    [[nodiscard]] std::optional<Contact> nearest(const Capsule& capsule, double reach,
                                                 Solids solids = Solids::all) const;

    /// Whether the capsule touches or overlaps a solid.
    [[nodiscard]] bool overlaps(const Capsule& capsule, Solids solids = Solids::all) const {
        return nearest(capsule, 0, solids).has_value();
    }

    /// The first solid that would stop the capsule on its way along `motion`, however long that is.
    /// A solid that it touches at the start only stops motion into it.
    [[nodiscard]] std::optional<Hit> sweep(const Capsule& capsule, const math::Vec3d& motion,
                                           Solids solids = Solids::all) const;

    /// The first solid that a point meets on its way along `motion`. Unlike a sweep, a ray does not
    /// hit a solid that it starts in or on.
    [[nodiscard]] std::optional<Hit> ray(const math::Vec3d& origin, const math::Vec3d& motion,
                                         Solids solids = Solids::all) const;

    /// The height of the highest ground at (x, z), if the scene has ground.
    [[nodiscard]] std::optional<double> ground_height(double x, double z) const;

    /// The height below which there is no solid: -infinity with ground, and infinity with nothing.
    [[nodiscard]] double bottom() const;

    /// The scene's shapes in an order of its own, without triangles that are repeated or have no
    /// area.
    [[nodiscard]] const Shapes& shapes() const;

private:
    class Index;
    friend class SceneParts;

    std::shared_ptr<const Index> index_;
};

}  // namespace ticktape
