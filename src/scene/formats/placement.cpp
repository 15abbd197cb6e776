#include "scene/formats/placement.hpp"

#include <array>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

struct PlacementPart {
    std::string_view name;
    math::Vec3 Placement::*member;
};

constexpr auto placement_parts = std::to_array<PlacementPart>({
    {"position", &Placement::position},
    {"rotation", &Placement::degrees},
    {"scale", &Placement::scale},
});

bool is_label(std::string_view word) {
    const char first = to_lower(word.front());
    return first >= 'a' && first <= 'z';
}

/// Takes the part's numbers off the front of `words`.
math::Vec3 take_numbers(std::span<const std::string_view>& words, const PlacementPart& part) {
    std::vector<float> numbers;
    while (numbers.size() < 3 && !words.empty() && !is_label(words.front())) {
        numbers.push_back(read_finite<float>(words.front(), fmt::format("the {}", part.name)));
        words = words.subspan(1);
    }
    const bool is_scale = part.member == &Placement::scale;
    if (is_scale && numbers.size() == 1) {
        numbers.assign(3, float{numbers.front()});
    }
    if (numbers.size() != 3) {
        throw Error(fmt::format("the {} has {}", part.name, count_of(numbers.size(), "number")),
                    is_scale ? "write 'scale S' or 'scale X Y Z'"
                             : fmt::format("write '{} X Y Z'", part.name));
    }
    math::Vec3 vector(numbers.data());
    if (is_scale && (vector.array() == 0).any()) {
        throw Error("the scale is 0", "write 1 to keep the size");
    }
    return vector;
}

Placement read_parts(std::span<const std::string_view> words,
                     std::span<const PlacementPart> parts) {
    Placement placement;
    std::vector<bool> is_given(parts.size());
    for (std::size_t next = 0; !words.empty(); ++next) {
        if (is_label(words.front())) {
            const PlacementPart* const part = find_named(parts, words.front());
            if (part == nullptr) {
                throw Error(fmt::format("{} has no meaning here", quote(words.front())),
                            suggest(words.front(), names_of(parts)));
            }
            next = static_cast<std::size_t>(part - parts.data());
            words = words.subspan(1);
        }
        if (next == parts.size()) {
            throw Error(fmt::format("there is a number too many after the {}", parts.back().name),
                        "remove it");
        }
        if (is_given[next]) {
            throw Error(fmt::format("the {} is given twice", parts[next].name), "remove one");
        }
        is_given[next] = true;
        placement.*parts[next].member = take_numbers(words, parts[next]);
    }
    return placement;
}

}  // namespace

Transform Placement::transform() const {
    return Transform::from_degrees(degrees).scaled_and_moved(scale.cast<double>(),
                                                             position.cast<double>());
}

Placement read_placement(std::span<const std::string_view> words) {
    return read_parts(words, placement_parts);
}

math::Vec3 read_rotation(std::span<const std::string_view> words) {
    return read_parts(words, std::span(placement_parts).subspan(1, 1)).degrees;
}

}  // namespace ticktape
