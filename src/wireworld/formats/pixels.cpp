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

namespace {

/// An image with more colours is no drawing of cells, but a photograph or a smoothly scaled
/// picture.
constexpr std::size_t most_colours = 4096;

struct ColourUse {
    Colour colour;
    std::uint64_t pixels = 0;
    Point first;
};

std::string html_name(Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

/// The colours of the pixels that are not transparent, the commonest first.
std::vector<ColourUse> survey_colours(const Image& image) {
    std::map<std::uint32_t, ColourUse> found;
    ColourUse* last = nullptr;
    for (std::int64_t y = 0; y < image.height(); ++y) {
        for (std::int64_t x = 0; x < image.width(); ++x) {
            const Colour colour = image.at({x, y});
            if (last == nullptr || last->colour != colour) {
                last = &found
                            .try_emplace(std::bit_cast<std::uint32_t>(colour),
                                         ColourUse{colour, 0, {x, y}})
                            .first->second;
            }
            ++last->pixels;
        }
        if (found.size() > most_colours) {
            throw Error(fmt::format("the image has more than {} colours", most_colours),
                        "give one with a pixel for each cell, saved without smoothing");
        }
    }
    std::vector<ColourUse> uses;
    for (const auto& [key, use] : found) {
        if (use.colour.alpha >= 128) {
            uses.push_back(use);
        }
    }
    std::stable_sort(uses.begin(), uses.end(),
                     [](const auto& a, const auto& b) { return a.pixels > b.pixels; });
    return uses;
}

Grid grid_of(const Image& image, const Palette& palette, std::uint64_t memory_limit) {
    Grid grid({}, memory_limit);
    grid.frame = image.bounds();
    for (std::int64_t y = 0; y < image.height(); ++y) {
        for (std::int64_t left = 0; left < image.width(); left += tile_size) {
            CellRow row;
            for (std::int64_t x = left; x < std::min(left + tile_size, image.width()); ++x) {
                row = row | CellRow::of(palette.cell_of(image.at({x, y})), 1ULL << (x - left));
            }
            tiles_of(grid).add_cells({left, y}, row);
        }
    }
    return grid;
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

Grid read_pixels(const Image& image, const Location& where, const PatternOptions& options) {
    std::vector<ColourUse> uses = survey_colours(image);
    const Palette& palette =
        options.palette.empty() ? guess_palette(uses) : palette_named(options.palette);
    const std::size_t cell_colours = std::erase_if(
        uses, [&](const ColourUse& use) { return palette.cell_of(use.colour) != Cell::empty; });
    if (cell_colours == 0 && uses.size() > 1) {
        throw Error(fmt::format("no pixel has a colour of the {} palette", palette.name),
                    "pass another --palette, or none");
    }
    // The commonest of the other colours is the background.
    if (uses.size() > 1) {
        const auto& [colour, pixels, first] = uses[1];
        options.warn(where, fmt::format("{} outside the {} palette taken as empty, such as "
                                        "{} at ({}, {})",
                                        count_of(uses.size() - 1, "colour"), palette.name,
                                        html_name(colour), first.x, first.y));
    }
    return grid_of(image, palette, options.memory_limit);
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
        return read_pixels(read_png(file), file.whole(), options);
    },
    write_pixels};

const PatternFormat gif_format = {
    ".gif",
    [](FirstLines lines) {
        return !lines.empty() &&
               (lines.front().starts_with("GIF87a") || lines.front().starts_with("GIF89a"));
    },
    [](InputFile& file, const PatternOptions& options) {
        return read_pixels(read_gif(file, options.warn), file.whole(), options);
    },
    nullptr};

}  // namespace ticktape
