// The solids near one body during one move.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "scene/shapes/shape.hpp"

namespace ticktape {

/// Answers as its scene does, in every bit, and more quickly. A move asks a dozen questions about
/// the same few pieces, so they are fetched from the trees once.
class Vicinity {
public:
    struct Piece {
        Bounds bounds;
        const Shape* shape;
        std::uint32_t index;   ///< Among the pieces of its shape.
        std::uint64_t number;  ///< In the whole scene.
    };

    /// `scene` must outlive the vicinity. All capsules that it is asked about must be as high as
    /// `capsule`. It is quickest if they stay between `least` and `most` from there.
    Vicinity(const Scene& scene, const Capsule& capsule, const Vec3d& least, const Vec3d& most);

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// The solid that the capsule is deepest in, if it is in by at least `depth`.
    std::optional<Contact> overlap(const Capsule& capsule, double depth);

    std::optional<Hit> sweep(const Capsule& capsule, const Vec3d& motion);

    /// For the scene to call. False if there is no room.
    bool add(const Piece& piece);

private:
    /// With more, as in a very fine mesh, the trees are quicker.
    static constexpr std::size_t most_pieces = 96;

    bool covers(const Bounds& region);

    const Scene& scene_;
    Bounds region_;  ///< Every piece that meets it is here, unless they are too many.
    bool has_all_;
    std::size_t count_ = 0;
    std::array<Piece, most_pieces> pieces_;
    std::array<StartingGap, most_pieces> gaps_;
};

}  // namespace ticktape
