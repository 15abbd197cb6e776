// Sorting many failures into the few that are distinct, by what fails and where.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "run/criteria/failure_finder.hpp"
#include "tools/search/archive.hpp"

namespace ticktape {

/// One run's failure.
struct Mishap {
    Failure failure;
    Spot spot;  ///< At the failure's tick.

    /// Where the body has been since it last stood, or the one place of a failure on the ground.
    /// Empty if the run has no position.
    std::vector<math::Vec3> flight{};
    math::Vec3 brink{0, 0, 0};  ///< Where the flight sank below its start.

    /// `visits` end at the failure.
    void locate(std::span<const Visit> visits, const PlaceRules& rules);

    /// Whether it fails in the same way, and about in the same place.
    [[nodiscard]] bool is_like(const Mishap& other, const PlaceRules& rules) const;
};

/// Failures of one kind in cells that are next to each other, such as along an open edge.
struct Site {
    Mishap example;                       ///< The soonest.
    std::vector<math::Vec3> positions{};  ///< One for each cell. The example's is first.
};

class Sites {
public:
    void add(Mishap mishap, const PlaceRules& rules);

    /// The soonest first.
    [[nodiscard]] std::vector<Site> sorted(const Archive& archive, const PlaceRules& rules) const;

private:
    /// By the kind of failure, and the cells of the flight's start and of its brink.
    std::map<std::tuple<std::string, std::uint64_t, std::uint64_t>, Mishap> mishaps_;
};

}  // namespace ticktape
