#include "circuit/grid_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "base/image/image.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

// Labels are in a font of three by five dots.
constexpr std::int64_t glyph_width = 3;
constexpr std::int64_t glyph_height = 5;

constexpr std::string_view glyph_names = "abcdefghijklmnopqrstuvwxyz0123456789._- ";

/// An octal digit is a row of three dots.
constexpr std::array<std::uint16_t, glyph_names.size() + 1> glyphs = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655,
    044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552,
    055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616, 034757,
    071222, 075757, 075716, 000002, 000007, 000700, 000000, 077777};

/// The pixels that `text` takes with its top left at `corner`, if a dot is `dot` pixels.
Rect text_area(Point corner, std::string_view text, std::int64_t dot) {
    const auto length = static_cast<std::int64_t>(text.size());
    return {corner.x, corner.y, (length * (glyph_width + 1) - 1) * dot, glyph_height * dot};
}

/// Letters have one case. Any other character but digits and `._-` becomes a box.
void draw_text(IndexedImage& image, Point corner, std::string_view text, std::int64_t dot,
               std::uint8_t ink) {
    constexpr std::int64_t dots = glyph_width * glyph_height;
    for (const char c : text) {
        const std::uint16_t glyph =
            glyphs[std::min(glyph_names.find(to_lower(c)), glyph_names.size())];
        for (std::int64_t i = 0; i < dots; ++i) {
            if (((glyph >> (dots - 1 - i)) & 1) != 0) {
                image.fill(
                    {corner.x + i % glyph_width * dot, corner.y + i / glyph_width * dot, dot, dot},
                    ink);
            }
        }
        corner.x += (glyph_width + 1) * dot;
    }
}

/// The indexes of the colours. Indexes below 4 are the cells' own numbers.
enum Ink : std::uint8_t { line_ink = 4, backdrop_ink, probe_ink, port_ink, chrome_ink };

constexpr std::uint8_t ink_of(Cell cell) {
    return static_cast<std::uint8_t>(cell);
}

/// The smallest cell, in pixels, that has room for grid lines.
constexpr std::int64_t smallest_ruled_cell = 8;

void draw_outline(IndexedImage& image, const Rect& area, std::int64_t thickness, std::uint8_t ink) {
    image.fill({area.left, area.top, area.width, thickness}, ink);
    image.fill({area.left, area.bottom() - thickness, area.width, thickness}, ink);
    image.fill({area.left, area.top, thickness, area.height}, ink);
    image.fill({area.right() - thickness, area.top, thickness, area.height}, ink);
}

/// Draws the marks where `pixels_of` puts their cells, and labels those that have room for it.
void draw_marks(IndexedImage& image, const Harness& harness,
                const std::function<Rect(Point)>& pixels_of) {
    std::vector<Rect> taken;
    std::vector<std::pair<std::string_view, std::uint8_t>> labels;
    const auto mark = [&](std::string_view name, Point position, std::uint8_t ink) {
        if (const Rect cell = pixels_of(position); !overlap(cell, image.bounds()).empty()) {
            const std::int64_t thickness = cell.width < smallest_ruled_cell ? 1 : 2;
            draw_outline(image, taken.emplace_back(cell.grown(thickness)), thickness, ink);
            labels.emplace_back(name, ink);
        }
    };
    for (const Port& port : harness.ports) {
        mark(port.name, *port.position, port_ink);
    }
    for (const Probe& probe : harness.probes) {
        mark(probe.name, probe.position, probe_ink);
    }
    // Each label is checked against all that is drawn, which is slow. More labels than this could
    // not be read anyway.
    constexpr std::size_t most_labels = 1000;
    for (std::size_t i = 0; i < std::min(labels.size(), most_labels); ++i) {
        const auto& [name, ink] = labels[i];
        const Rect box = taken[i];
        const std::int64_t dot = std::clamp<std::int64_t>(box.width / 6, 1, 3);
        const Rect size = text_area({}, name, dot);
        const std::int64_t left =
            std::max(dot, std::min(box.left, image.width() - size.width - dot));
        for (const std::int64_t top : {box.top - size.height - 2 * dot, box.bottom() + 2 * dot}) {
            const Rect plate = text_area({left, top}, name, dot).grown(dot);
            const auto clashes = [&](const Rect& other) { return !overlap(plate, other).empty(); };
            if (overlap(plate, image.bounds()) == plate &&
                std::none_of(taken.begin(), taken.end(), clashes)) {
                image.fill(taken.emplace_back(plate), backdrop_ink);
                draw_text(image, {left, top}, name, dot, ink);
                break;
            }
        }
    }
}

void draw_button(IndexedImage& image, const Button& button) {
    const Rect area = button.pixels;
    const Rect face = area.grown(-area.width / 4);
    const auto triangle = [&](std::int64_t width) {
        for (std::int64_t x = 0; x < width; ++x) {
            const std::int64_t inset = x * face.height / (2 * width);
            image.fill({face.left + x, face.top + inset, 1, face.height - 2 * inset}, chrome_ink);
        }
    };
    const auto bar = [&](std::int64_t left) {
        image.fill({left, face.top, face.width / 4, face.height}, chrome_ink);
    };
    image.fill(
        area, button.face == ButtonFace::brush ? ink_of(button.brush) : std::uint8_t{backdrop_ink});
    draw_outline(image, area, std::min<std::int64_t>(button.selected ? 4 : 1, area.width),
                 button.selected ? probe_ink : chrome_ink);
    if (button.face == ButtonFace::play) {
        triangle(face.width);
    } else if (button.face != ButtonFace::brush) {
        button.face == ButtonFace::step ? triangle(face.width * 2 / 3) : bar(face.left);
        bar(face.right() - face.width / 4);
    }
}

/// For each pixel along one side of a window, the cell under its middle, counted from the first.
/// The cell is -1 where there is none.
std::vector<std::int64_t> cells_along(std::int64_t pixels, double edge, std::int64_t cell_size,
                                      std::int64_t cells) {
    std::vector<std::int64_t> found(static_cast<std::size_t>(pixels));
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double cell = (static_cast<double>(i) + 0.5 - edge) / static_cast<double>(cell_size);
        found[i] =
            cell >= 0 && cell < static_cast<double>(cells) ? static_cast<std::int64_t>(cell) : -1;
    }
    return found;
}

/// The nearest pixel. A huge position or NaN gives a pixel far outside the picture.
std::int64_t to_pixel(double position) {
    return std::llround(std::max(-1e9, std::min(position, 1e9)));
}

IndexedImage draw_whole_window(const Grid& grid, const Window& window, const Harness& harness) {
    IndexedImage image(window.width, window.height, backdrop_ink);
    const auto columns =
        cells_along(window.width, window.left, window.cell_size, window.cells.width);
    const auto rows = cells_along(window.height, window.top, window.cell_size, window.cells.height);
    const bool ruled = window.cell_size >= smallest_ruled_cell;
    for (std::size_t y = 0; y < rows.size(); ++y) {
        std::uint8_t ink = 0;
        for (std::size_t x = 0; x < columns.size() && rows[y] >= 0; ++x) {
            if (columns[x] < 0) {
                continue;
            }
            const bool new_column = x > 0 && columns[x] != columns[x - 1];
            if (x == 0 || new_column) {
                ink = ink_of(grid.at({window.cells.left + columns[x], window.cells.top + rows[y]}));
            }
            const bool on_line = ruled && (new_column || (y > 0 && rows[y] != rows[y - 1]));
            image.at({static_cast<std::int64_t>(x), static_cast<std::int64_t>(y)}) =
                on_line ? std::uint8_t{line_ink} : ink;
        }
    }
    draw_marks(image, harness, [&](Point cell) {
        const auto size = static_cast<double>(window.cell_size);
        return Rect{to_pixel(window.left + static_cast<double>(cell.x - window.cells.left) * size),
                    to_pixel(window.top + static_cast<double>(cell.y - window.cells.top) * size),
                    window.cell_size, window.cell_size};
    });
    for (const Button& button : window.buttons) {
        draw_button(image, button);
    }
    const Point pointer{to_pixel(window.pointer_x), to_pixel(window.pointer_y)};
    image.fill({pointer.x - 8, pointer.y - 1, 17, 3}, port_ink);
    image.fill({pointer.x - 1, pointer.y - 8, 3, 17}, port_ink);
    return image;
}

IndexedImage blank_picture(const Rect& crop, Scale scale, std::uint8_t ink) {
    // Clamping keeps the product in range, and the size past its limit.
    const auto side = [scale](std::int64_t cells) {
        return std::min<std::int64_t>((cells + scale.cells - 1) / scale.cells, INT32_MAX) *
               scale.pixels;
    };
    return {side(crop.width), side(crop.height), ink};
}

}  // namespace

std::vector<Colour> picture_colours(const Palette& palette) {
    std::vector<Colour> colours(palette.colours.begin(), palette.colours.end());
    for (const std::uint32_t rgb : {0x242424U, 0x141414U, 0x30e070U, 0xff60c0U, 0xd0d0d0U}) {
        colours.push_back(Colour::of(rgb));
    }
    return colours;
}

IndexedImage draw_grid(const Grid& grid, const Rect& crop, Scale scale, const Harness& harness) {
    IndexedImage image = blank_picture(crop, scale, ink_of(Cell::empty));
    const auto pixels_of = [&](Point cell) {
        return crop.contains(cell) ? Rect{(cell.x - crop.left) / scale.cells * scale.pixels,
                                          (cell.y - crop.top) / scale.cells * scale.pixels,
                                          scale.pixels, scale.pixels}
                                   : Rect{};
    };
    grid.for_each_cell([&](Point position, Cell cell) {
        if (const Rect area = pixels_of(position); !area.empty()) {
            const std::uint8_t before = image.at({area.left, area.top});
            image.fill(area, before == ink_of(Cell::empty) ? ink_of(cell)
                                                           : std::min(before, ink_of(cell)));
        }
    });
    if (scale.pixels >= smallest_ruled_cell) {
        for (std::int64_t at = 0; at < std::max(image.width(), image.height());
             at += scale.pixels) {
            image.fill({at, 0, 1, image.height()}, line_ink);
            image.fill({0, at, image.width(), 1}, line_ink);
        }
    }
    draw_marks(image, harness, [&](Point cell) { return pixels_of(grid.topology().wrap(cell)); });
    return image;
}

IndexedImage draw_window(const Grid& grid, const Window& window, const Rect& crop, Scale scale,
                         const Harness& harness) {
    const IndexedImage whole = draw_whole_window(grid, window, harness);
    IndexedImage image = blank_picture(crop, scale, backdrop_ink);
    for (std::int64_t y = 0; y < image.height(); ++y) {
        for (std::int64_t x = 0; x < image.width(); ++x) {
            const Point source{crop.left + x / scale.pixels * scale.cells,
                               crop.top + y / scale.pixels * scale.cells};
            if (whole.bounds().contains(source)) {
                image.at({x, y}) = whole.at(source);
            }
        }
    }
    return image;
}

}  // namespace ticktape
