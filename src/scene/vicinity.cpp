#include "scene/vicinity.hpp"

#include <algorithm>

#include "scene/ranking.hpp"

namespace ticktape {
namespace {

/// A gap that no rounding of a query can close.
double safe_gap(const Capsule& capsule, const Vec3d& motion) {
    return 100 * touching_gap(capsule.base, motion);
}

/// The space that the capsule can touch while its base stays between `least` and `most` from here.
Bounds reach_of(const Capsule& capsule, const Vec3d& least, const Vec3d& most, double gap) {
    const double margin = capsule.radius + gap;
    return {(capsule.base + least).array() - margin,
            (capsule.base + most + Vec3d(0, capsule.height, 0)).array() + margin};
}

/// The distance to a convex piece never falls below its tangent, wherever that was taken.
bool is_out_of_reach(const StartingGap& known, const Capsule& capsule, const Vec3d& motion,
                     double gap) {
    if (!known.is_known || known.near.distance < capsule.radius / 2) {
        return false;
    }
    const Vec3d& normal = known.near.normal;
    const double at_start = known.near.distance + math::dot(normal, capsule.base - known.base);
    return at_start + std::min(0.0, math::dot(normal, motion)) > capsule.radius + gap;
}

}  // namespace

Vicinity::Vicinity(const Scene& scene, const Capsule& capsule, const Vec3d& least,
                   const Vec3d& most)
    : scene_(scene), region_(reach_of(capsule, least, most, capsule.radius / 64)) {
    has_all_ = SceneParts::gather(scene, region_, *this);
}

bool Vicinity::add(const Piece& piece) {
    if (count_ == most_pieces) {
        return false;
    }
    gaps_[count_].is_known = false;
    pieces_[count_++] = piece;
    return true;
}

/// Fetches more pieces if it has to. False if they are too many.
bool Vicinity::covers(const Bounds& region) {
    if (has_all_ && !region_.contains(region)) {
        region_ = region_.with(region);
        count_ = 0;
        has_all_ = SceneParts::gather(scene_, region_, *this);
    }
    return has_all_;
}

std::optional<Contact> Vicinity::overlap(const Capsule& capsule, double depth) {
    const Vec3d still(0, 0, 0);
    const double gap = touching_gap(capsule.base, still);
    const Bounds reach = reach_of(capsule, still, still, gap);
    const Vec3d& base = capsule.base;
    const std::optional<HeightField>& field = scene_.shapes().height_field;
    if (!covers(reach) || (field && terrain_height(*field, base.x(), base.z()) >= base.y())) {
        return scene_.nearest(capsule, -depth);
    }
    std::optional<Contact> contact;
    Best<Contact> best{contact, -depth};
    for (std::size_t i = 0; i < count_; ++i) {
        const Piece& piece = pieces_[i];
        if (!piece.bounds.meets(reach) ||
            piece.shape->least_gap(piece.index, capsule) > gap - depth) {
            continue;
        }
        const Nearest& near = gaps_[i].at(base, [&](const Vec3d& from) {
            return piece.shape->nearest(piece.index, from, capsule.height);
        });
        if (const double distance = near.distance - capsule.radius; distance <= best.rank) {
            best.offer(std::max(distance, distance_score(capsule)(piece.bounds)), piece.number,
                       {distance, near.normal});
        }
    }
    return contact;
}

std::optional<Hit> Vicinity::sweep(const Capsule& capsule, const Vec3d& motion) {
    const double gap = safe_gap(capsule, motion);
    const Bounds reach = reach_of(capsule, motion.cwiseMin(0.0), motion.cwiseMax(0.0), gap);
    if (!covers(reach)) {
        return scene_.sweep(capsule, motion);
    }
    std::optional<Hit> hit;
    Best<Hit> best{hit, 1};
    Vec3d left = motion;  // The part of the motion up to the best hit so far.
    for (std::size_t i = 0; i < count_; ++i) {
        const Piece& piece = pieces_[i];
        const bool loses_tie = best.rank == 0 && piece.number > best.number;
        if (loses_tie || !piece.bounds.meets(reach) ||
            is_out_of_reach(gaps_[i], capsule, left, gap)) {
            continue;
        }
        if (const std::optional<Hit> found =
                piece.shape->sweep(piece.index, {capsule, motion, best.rank}, gaps_[i])) {
            best.offer(std::max(found->fraction, EntryScore(capsule, motion)(piece.bounds)),
                       piece.number, *found);
            left = motion * best.rank;
        }
    }
    return hit;
}

}  // namespace ticktape
