// Pixels in memory, and the PNG and GIF files that hold them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <ticktape/geometry.hpp>

#include "base/error.hpp"
#include "base/io/input_file.hpp"

namespace ticktape {

/// A colour in sRGB. The layout is the one that libpng reads and writes.
struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    /// The opaque colour 0xRRGGBB.
    static constexpr Colour of(std::uint32_t rgb) {
        return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                static_cast<std::uint8_t>(rgb)};
    }

    bool operator==(const Colour&) const = default;
};

/// Such as "#ff8000".
std::string html_name(Colour colour);

/// Throws Error if an image of that size would be empty or too large to hold.
void check_image_size(std::int64_t width, std::int64_t height);

/// Rows of pixels from the top left. Each is an index into a table of fewer than 256 colours.
class IndexedImage {
public:
    /// Throws Error if the image would be empty or too large to hold.
    IndexedImage(std::int64_t width, std::int64_t height, std::uint8_t background = 0)
        : width_(width), height_(height) {
        check_image_size(width, height);
        pixels_.assign(static_cast<std::size_t>(width * height), background);
    }

    [[nodiscard]] std::int64_t width() const { return width_; }
    [[nodiscard]] std::int64_t height() const { return height_; }
    [[nodiscard]] Rect bounds() const { return {0, 0, width_, height_}; }

    [[nodiscard]] std::uint8_t& at(Point pixel) { return pixels_[index(pixel)]; }
    [[nodiscard]] const std::uint8_t& at(Point pixel) const { return pixels_[index(pixel)]; }

    /// Paints the part of `area` that is inside.
    void fill(const Rect& area, std::uint8_t pixel) {
        const Rect inside = overlap(area, bounds());
        for (std::int64_t y = inside.top; y < inside.bottom(); ++y) {
            std::fill_n(&at({inside.left, y}), inside.width, pixel);
        }
    }

private:
    [[nodiscard]] std::size_t index(Point pixel) const {
        return static_cast<std::size_t>(pixel.y * width_ + pixel.x);
    }

    std::int64_t width_;
    std::int64_t height_;
    std::vector<std::uint8_t> pixels_;
};

/// Gets each pixel that is not transparent, in no fixed order. Readers keep no pixels themselves,
/// because a file of a few bytes can describe hundreds of millions.
using PixelVisitor = std::function<void(Point, Colour)>;

// The readers and writers of PNG and GIF throw Error. The readers return the image's bounds, and
// leave the file unread. The writers do not finish their sink.

Rect read_png(InputFile& file, const PixelVisitor& visit);
void write_png(const IndexedImage& image, std::span<const Colour> colours, Sink& sink);

/// Reads a GIF's first frame, with a warning if there are more.
Rect read_gif(InputFile& file, const PixelVisitor& visit, const Warn& warn);

/// Frames of one size, which play in a loop.
class Animation {
public:
    virtual ~Animation() = default;

    virtual void add(const IndexedImage& frame) = 0;
    virtual void finish() = 0;
};

/// Starts an animated GIF in `sink`, which must outlive the animation.
std::unique_ptr<Animation> start_gif(std::span<const Colour> colours,
                                     std::uint16_t centiseconds_per_frame, Sink& sink);

}  // namespace ticktape
