// What a search remembers, and where it goes on from. The method is Go-Explore (Ecoffet, Huizinga,
// Lehman, Stanley and Clune, 2021).
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/random.hpp"
#include "tools/search/places.hpp"
#include "tools/search/route.hpp"
#include "verify/expect/rule.hpp"

namespace ticktape {

/// The soonest way to each place, and the runs that came closest to breaking each comparison.
class Archive {
public:
    struct Place {
        Spot spot;
        math::Vec3 position;
        std::uint32_t visits = 0;
        std::uint32_t near_region = 0;  ///< An index among the regions.
        std::uint32_t wide_region = 0;
    };

    /// Takes in the places in which a leg stood. Returns how many were new.
    std::size_t add(const std::shared_ptr<const Leg>& leg, std::span<const Visit> visits,
                    const PlaceRules& rules);

    /// Takes in how close a leg came. Returns whether it was closer than all before.
    bool add(const std::shared_ptr<const Leg>& leg, std::span<const Closeness> closeness);

    /// A place that few runs have been near, and that is reached before tick `before`. It counts as
    /// a visit. Null if none was found.
    const Spot* choose_place(std::uint64_t before, Random& random);

    /// Whether some margin has been seen to depend on the input.
    [[nodiscard]] bool can_steer() const;

    /// One of the closest moments. The archive must be able to steer.
    [[nodiscard]] const Spot& choose_close(Random& random) const;

    /// The closest moment for each margin that depends on the input.
    [[nodiscard]] std::vector<Closeness> closest() const;

    /// Null if it has not been seen with that combination of the `--vary` values.
    [[nodiscard]] const Place* find(std::uint64_t place, std::uint64_t combination) const;

    /// In the order in which they were found.
    [[nodiscard]] const std::deque<Place>& places() const { return places_; }

    /// Without the legs.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Close {
        Spot spot;
        double margin = 0;
    };

    struct Target {
        std::vector<Close> moments;  ///< The closest first.
        bool varies = false;
    };

    std::uint32_t region_of(std::uint64_t key);
    void count_visit(Place& place);

    std::deque<Place> places_;
    std::unordered_map<std::uint64_t, std::uint32_t> place_indexes_;
    std::vector<std::uint32_t> region_visits_;
    std::unordered_map<std::uint64_t, std::uint32_t> region_indexes_;
    std::map<std::string, Target> targets_;  ///< By the text of the comparison.
};

}  // namespace ticktape
