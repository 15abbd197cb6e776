#include "wireworld/formats/palette.hpp"

#include <cstdlib>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr Palette make_palette(std::string_view name, std::array<std::uint32_t, 4> rgb,
                               std::int32_t slack) {
    return {name,
            {Colour::of(rgb[0]), Colour::of(rgb[1]), Colour::of(rgb[2]), Colour::of(rgb[3])},
            slack};
}

constexpr std::array known_palettes = {
    make_palette("quinapalus", {0x000000, 0xffffff, 0x0080ff, 0xff8000}, 8),
    make_palette("golly", {0x303030, 0x0080ff, 0xffffff, 0xff8000}, 8),
    make_palette("hexaflex", {0x000000, 0xffffff, 0x99ff00, 0x015b96}, 8),
    // Only the names of these colours are agreed on. The yellow is often gold.
    make_palette("textbook", {0x000000, 0x0000ff, 0xff0000, 0xffff00}, 64),
};

}  // namespace

Cell Palette::cell_of(Colour colour) const {
    for (const Cell cell : {Cell::head, Cell::tail, Cell::conductor}) {
        const Colour own = colours[static_cast<std::size_t>(cell)];
        if (colour.alpha >= 128 && std::abs(colour.red - own.red) <= slack &&
            std::abs(colour.green - own.green) <= slack &&
            std::abs(colour.blue - own.blue) <= slack) {
            return cell;
        }
    }
    return Cell::empty;
}

std::span<const Palette> palettes() {
    return known_palettes;
}

const Palette& palette_named(std::string_view name) {
    if (const Palette* palette = find_named(known_palettes, name)) {
        return *palette;
    }
    throw Error("unknown palette " + quote(name), suggest(name, names_of(known_palettes)));
}

}  // namespace ticktape
