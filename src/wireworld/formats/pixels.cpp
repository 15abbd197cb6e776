// Patterns as PNG and GIF, one pixel a cell, and the palettes that say which colour is which cell.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "wireworld/formats/palette.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/grid/tile_store.hpp"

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

bool is_near(Colour a, Colour b, std::int32_t slack) {
    return std::abs(a.red - b.red) <= slack && std::abs(a.green - b.green) <= slack &&
           std::abs(a.blue - b.blue) <= slack;
}

}  // namespace

Cell Palette::cell_of(Colour colour) const {
    for (const Cell cell : {Cell::head, Cell::tail, Cell::conductor}) {
        if (is_near(colour, colours[static_cast<std::size_t>(cell)], slack)) {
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

namespace {

/// An image with more colours is no drawing of cells, but a photograph or a smoothly scaled
/// picture.
constexpr std::size_t most_colours = 4096;

struct ColourUse {
    Colour colour;
    std::uint64_t pixels = 0;
    Point first;
};

/// Decodes one image, as often as it is called, and returns the bounds.
using Decoder = std::function<Rect(const PixelVisitor&)>;

/// The colours of the pixels that are not transparent, the commonest first.
std::vector<ColourUse> survey_colours(const Decoder& decode) {
    std::vector<ColourUse> uses;
    std::map<std::uint32_t, std::size_t> places;
    std::size_t place = 0;
    decode([&](Point pixel, Colour colour) {
        if (uses.empty() || uses[place].colour != colour) {
            place =
                places.try_emplace(std::bit_cast<std::uint32_t>(colour), uses.size()).first->second;
        }
        if (place == most_colours) {
            throw Error(fmt::format("the image has more than {} colours", most_colours),
                        "give one with a pixel for each cell, saved without smoothing");
        }
        if (place == uses.size()) {
            uses.push_back({colour, 0, pixel});
        }
        ++uses[place].pixels;
    });
    std::ranges::stable_sort(uses, std::greater(), &ColourUse::pixels);
    return uses;
}

Error ambiguity(std::span<const Palette* const> candidates) {
    std::vector<std::string> choices;
    choices.reserve(candidates.size());
    for (const Palette* palette : candidates) {
        choices.push_back(
            fmt::format("--palette {} if heads are {}", palette->name,
                        html_name(palette->colours[static_cast<std::size_t>(Cell::head)])));
    }
    return {"the colours fit palettes that disagree on which cells are heads",
            fmt::format("pass {}", fmt::join(choices, ", or "))};
}

const Palette& guess_palette(std::span<const ColourUse> uses) {
    // A conductor's colour says more than the others, since white is also a background.
    const auto fitting = [&](Cell cell) {
        std::vector<const Palette*> found;
        for (const Palette& palette : palettes()) {
            if (std::any_of(uses.begin(), uses.end(), [&](const ColourUse& use) {
                    return palette.cell_of(use.colour) == cell;
                })) {
                found.push_back(&palette);
            }
        }
        return found;
    };
    std::vector<const Palette*> candidates = fitting(Cell::conductor);
    if (candidates.empty()) {
        throw Error("no pixel has the colour of a conductor in a known palette",
                    fmt::format("recolour the image, or pass --palette with one of: {}",
                                fmt::join(names_of(palettes()), ", ")));
    }
    for (const Palette* other : candidates) {
        for (const ColourUse& use : uses) {
            if (other->cell_of(use.colour) != candidates.front()->cell_of(use.colour)) {
                throw ambiguity(candidates);
            }
        }
    }
    return *candidates.front();
}

/// A colour that is neither a cell's nor the background, or null. The background is the commonest
/// of the other colours, if that is dark or covers more than any kind of cell does.
const ColourUse* unknown_colour(std::span<const ColourUse> uses, const Palette& palette) {
    bool has_background = false;
    for (const ColourUse& use : uses) {
        if (palette.cell_of(use.colour) != Cell::empty) {
            continue;
        }
        const bool prevails = uses.size() == 1 || use.pixels > uses[1].pixels;
        if (has_background || !(prevails || is_near(use.colour, Colour{}, 64))) {
            return &use;
        }
        has_background = true;
    }
    return nullptr;
}

Grid read_pixels(const Decoder& decode, const Location& where, const PatternOptions& options) {
    const std::vector<ColourUse> uses = survey_colours(decode);
    const Palette& palette =
        options.palette.empty() ? guess_palette(uses) : palette_named(options.palette);
    const auto is_cell = [&](const ColourUse& use) {
        return palette.cell_of(use.colour) != Cell::empty;
    };
    if (uses.size() > 1 && std::ranges::none_of(uses, is_cell)) {
        throw Error(fmt::format("no pixel has a colour of the {} palette", palette.name),
                    "pass another --palette, or none");
    }
    if (const ColourUse* const unknown = unknown_colour(uses, palette)) {
        const std::string cause =
            fmt::format("{} at ({}, {}) is not in the {} palette", html_name(unknown->colour),
                        unknown->first.x, unknown->first.y, palette.name);
        if (options.palette.empty()) {
            throw Error(cause, fmt::format("recolour it; or, if all such pixels are empty cells, "
                                           "pass --palette {} --allow unknown-colour",
                                           palette.name));
        }
        options.warn.doubt(Doubt::unknown_colour, where, cause + ", and is taken as empty");
    }
    Grid grid({}, options.memory_limit);
    grid.frame = decode([&](Point pixel, Colour colour) {
        if (const Cell cell = palette.cell_of(colour); cell != Cell::empty) {
            tiles_of(grid).add_cells(pixel, CellRow::of(cell, 1));
        }
    });
    return grid;
}

void write_pixels(const Grid& grid, const PatternOptions& options, Sink& sink) {
    const Rect extent = grid.extent().empty() ? Rect{0, 0, 1, 1} : grid.extent();
    IndexedImage image(extent.width, extent.height);
    grid.for_each_cell([&](Point position, Cell cell) {
        image.at({position.x - extent.left, position.y - extent.top}) =
            static_cast<std::uint8_t>(cell);
    });
    // This palette is like no other, so the file reads back without a flag.
    write_png(image, palette_named(options.palette.empty() ? "textbook" : options.palette).colours,
              sink);
}

using FirstLines = std::span<const std::string_view>;

}  // namespace

const PatternFormat png_format = {
    ".png", [](FirstLines lines) { return !lines.empty() && lines.front().starts_with("\x89PNG"); },
    [](InputFile& file, const PatternOptions& options) {
        const auto decode = [&](const PixelVisitor& visit) { return read_png(file, visit); };
        return read_pixels(decode, file.whole(), options);
    },
    write_pixels};

const PatternFormat gif_format = {
    ".gif",
    [](FirstLines lines) {
        return !lines.empty() &&
               (lines.front().starts_with("GIF87a") || lines.front().starts_with("GIF89a"));
    },
    [](InputFile& file, const PatternOptions& options) {
        const auto decode = [&, warn = options.warn.once_each()](const PixelVisitor& visit) {
            return read_gif(file, visit, warn);
        };
        return read_pixels(decode, file.whole(), options);
    },
    nullptr};

}  // namespace ticktape
