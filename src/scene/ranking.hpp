// Each query looks for the piece with the least value of something: a distance, or a fraction of a
// motion. Trees of bounding boxes rule out most pieces, by a score that no value inside the bounds
// should undercut.
//
// The order in which a tree visits pieces depends on every solid in the scene, however far away, so
// it must never show in a result. Two rules see to that. Pieces are numbered in sorted order, and
// the lowest number wins a tie. And a piece ranks no better than its own score, since one whose
// value is rounded to less would win if it came early, and be ruled out if it came late.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "scene/box_tree.hpp"
#include "scene/shapes/convex.hpp"

namespace ticktape {

/// Beyond any distance, fraction or height.
constexpr double beyond = std::numeric_limits<double>::max();

/// The piece that ranks first so far. It keeps that piece's answer in `result`.
template <class Result>
struct Best {
    std::optional<Result>& result;
    double rank;
    std::uint64_t number = UINT64_MAX;

    void offer(double new_rank, std::uint64_t new_number, const Result& new_result) {
        if (new_rank < rank || (new_rank == rank && new_number < number)) {
            result = new_result;
            rank = new_rank;
            number = new_number;
        }
    }
};

inline double value_of(const Contact& contact) {
    return contact.distance;
}

inline double value_of(const Hit& hit) {
    return hit.fraction;
}

/// Scores bounds by a distance from the capsule that nothing inside them can undercut.
inline auto distance_score(const Capsule& capsule) {
    const Vec3d top = capsule.base + Vec3d(0, capsule.height, 0);
    const double allowance = capsule.radius + touching_gap(capsule.base, {0, 0, 0});
    return [=](const Bounds& bounds) {
        const Vec3d gaps = (bounds.min - top).cwiseMax(capsule.base - bounds.max);
        if (gaps.maxCoeff() <= 0) {
            // The way out of a slanted piece can be longer than the way out of its bounds.
            return -beyond;
        }
        return math::length(gaps.cwiseMax(0.0)) - allowance;
    };
}

/// Scores bounds by a fraction of the motion before which the capsule cannot reach them.
class EntryScore {
public:
    EntryScore(const Capsule& capsule, const Vec3d& motion)
        : margin_(capsule.radius + 4 * touching_gap(capsule.base, motion)),
          axis_{capsule.base, capsule.base + Vec3d(0, capsule.height, 0)},
          path_{axis_.min + motion.cwiseMin(0.0), axis_.max + motion.cwiseMax(0.0)},
          low_(axis_.min.array() - margin_),
          high_(axis_.max.array() + margin_),
          rate_(motion.cwiseInverse().cwiseMin(huge_rate).cwiseMax(-huge_rate)),
          motion_(motion) {}

    double operator()(const Bounds& bounds) const {
        // When the box around the capsule gets there.
        const Vec3d a = (bounds.min - high_).cwiseProduct(rate_);
        const Vec3d b = (bounds.max - low_).cwiseProduct(rate_);
        const double entry = std::max(0.0, a.cwiseMin(b).maxCoeff());
        if (entry > std::min(1.0, a.cwiseMax(b).minCoeff())) {
            return beyond;
        }
        // Many small triangles fit in the corners of that box, where the capsule is not.
        const double reach = margin_ * margin_;
        const double square = squared_gap(axis_, bounds);
        if (square <= reach) {
            return entry;
        }
        if (squared_gap(path_, bounds) > reach) {
            return beyond;
        }
        return std::max(entry, (std::sqrt(square) - margin_) / math::length(motion_));
    }

private:
    /// Stands in for an infinite rate, whose product with 0 would be NaN.
    static constexpr double huge_rate = 1e200;

    static double squared_gap(const Bounds& a, const Bounds& b) {
        const Vec3d gaps = (a.min - b.max).cwiseMax(b.min - a.max).cwiseMax(0.0);
        return math::dot(gaps, gaps);
    }

    double margin_;
    Bounds axis_;
    Bounds path_;  ///< The bounds of the axis over the whole motion.
    Vec3d low_;
    Vec3d high_;
    Vec3d rate_;
    Vec3d motion_;
};

}  // namespace ticktape
