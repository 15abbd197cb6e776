// The body only ever moves along sweeps, each ending where it touches a solid. What is left of the
// motion then loses its part into that solid, and is swept again.

#include <algorithm>
#include <array>

#include "scene/walking/walking.hpp"

namespace ticktape::walking {
namespace {

/// Seen from above: whether two walls make a corner of more than a right angle, and `wish` leads
/// into it. Sliding along either would only carry the body past the corner and up the other.
bool is_pressed_into_wide_corner(const Vec3d& a, const Vec3d& b, const Vec3d& wish) {
    const auto side_of = [&](const Vec3d& wall) { return math::cross(wall, wish).y(); };
    return a.y() <= 0 && b.y() <= 0 && dot(level(a), level(b)) > grazing_share &&
           dot(a, wish) < 0 && dot(b, wish) < 0 && side_of(a) * side_of(b) < 0;
}

class Slide {
public:
    Slide(const Surroundings& around, Walk& walk, const Vec3d& goal, Slopes slopes)
        : around_(around),
          walk_(walk),
          goal_(goal),
          wish_(level(goal - walk.capsule.base)),
          first_velocity_(walk.velocity),
          slopes_(slopes) {}

    void run() {
        Capsule& capsule = walk_.capsule;
        while (count_ < most_contacts && goal_ != capsule.base) {
            const std::optional<Hit> hit = around_.solids.sweep(capsule, goal_ - capsule.base);
            if (!hit) {
                capsule.base = goal_;
                return;
            }
            capsule.base = hit->base;
            meet(hit->normal);
        }
    }

private:
    void meet(const Vec3d& face) {
        const Vec3d rest = goal_ - walk_.capsule.base;
        const bool is_floor = around_.is_floor(face) && slopes_ != Slopes::none;
        walk_.met_wall = walk_.met_wall || !is_floor;
        walk_.met_bank = walk_.met_bank || around_.is_bank(face);
        add_wall(face, rest);
        const std::optional<Vec3d> path = find_gully();

        const std::span<const Vec3d> walls = std::span(walls_).first(count_);
        goal_ += deflection(rest, walls);
        if (is_floor && walk_.velocity.y() <= 0) {
            walk_.grounded = true;
            walk_.velocity.y() = 0;
        } else {
            deflect_velocity(walls);
        }
        if (path && walk_.velocity != Vec3d::Zero()) {
            // As on a floor, going uphill costs no speed.
            walk_.velocity = *path * dot(first_velocity_, *path);
        }
        const auto corners_it = [&](const Vec3d& wall) {
            return is_pressed_into_wide_corner(wall, walls.back(), wish_);
        };
        if (std::ranges::any_of(walls, corners_it)) {
            goal_ = {walk_.capsule.base.x(), goal_.y(), walk_.capsule.base.z()};
            walk_.velocity = {0, walk_.velocity.y(), 0};
        }
    }

    void deflect_velocity(std::span<const Vec3d> walls) {
        // A walking body's velocity is level, so a floor that rises would count as in its way. It
        // would then be slowed whenever it met that floor before a wall, so floors are left out.
        std::array<Vec3d, most_contacts> others;
        if (walk_.grounded && !around_.is_floor(walls.back())) {
            const auto end =
                std::remove_copy_if(walls.begin(), walls.end(), others.begin(),
                                    [&](const Vec3d& wall) { return around_.is_floor(wall); });
            walls = {others.begin(), end};
        }
        walk_.velocity += deflection(walk_.velocity, walls);
    }

    void add_wall(const Vec3d& face, const Vec3d& rest) {
        const std::size_t newest = count_++;
        faces_[newest] = walls_[newest] = face;
        const Vec3d crease = math::cross(faces_.front(), face);
        walk_.met_crease = walk_.met_crease || dot(crease, crease) > parallel_square;
        const bool would_climb = rest.y() - face.y() * dot(rest, face) > std::max(0.0, rest.y());
        const bool is_too_steep = around_.is_bank(face) && (walk_.grounded || would_climb);
        if (slopes_ == Slopes::none || (slopes_ == Slopes::gentle && is_too_steep)) {
            // A slope too steep to stand on is a wall and not a ramp.
            walls_[newest] = math::normalized(level(face));
        }
    }

    /// The bottom of a gully is a path, which may lead uphill, so its sides count as they are.
    /// Returns its level direction if the newest face makes one.
    std::optional<Vec3d> find_gully() {
        const std::size_t newest = count_ - 1;
        const bool walks = walk_.grounded && slopes_ == Slopes::gentle;
        for (std::size_t other = 0; walks && other < newest; ++other) {
            if (around_.is_gully(faces_[other], faces_[newest])) {
                walls_[other] = faces_[other];
                walls_[newest] = faces_[newest];
                return math::normalized(level(math::cross(faces_[other], faces_[newest])));
            }
        }
        return std::nullopt;
    }

    const Surroundings& around_;
    Walk& walk_;
    Vec3d goal_;
    Vec3d wish_;
    Vec3d first_velocity_;
    Slopes slopes_;
    std::array<Vec3d, most_contacts> faces_;  ///< The normals that were met.
    std::array<Vec3d, most_contacts> walls_;  ///< The normal that each face counts as having.
    std::size_t count_ = 0;
};

}  // namespace

Vec3d deflection(const Vec3d& motion, std::span<const Vec3d> walls) {
    const auto blocked = [&](const Vec3d& candidate) {
        const double tolerance = grazing_share * math::length(motion);
        return std::find_if(walls.begin(), walls.end(),
                            [&](const Vec3d& wall) { return dot(candidate, wall) < -tolerance; });
    };
    Vec3d along_wall = walls.back() * -std::min(0.0, dot(motion, walls.back()));
    const auto other = blocked(motion + along_wall);
    if (other == walls.end()) {
        return along_wall;
    }
    const Vec3d crease = math::cross(walls.back(), *other);
    const double square = dot(crease, crease);
    const Vec3d along_crease =
        crease * (square > parallel_square ? dot(motion, crease) / square : 0);
    return blocked(along_crease) == walls.end() ? Vec3d(along_crease - motion) : Vec3d(-motion);
}

void slide(const Surroundings& around, Walk& walk, const Vec3d& goal, Slopes slopes) {
    Slide(around, walk, goal, slopes).run();
}

}  // namespace ticktape::walking
