#include "scene/shapes/shape.hpp"

#include <ticktape/value.hpp>

namespace ticktape {

void DigestWords::add_numbers(std::span<const float> numbers) const {
    for (const float number : numbers) {
        take_(canonical_bits(number));
    }
}

}  // namespace ticktape
