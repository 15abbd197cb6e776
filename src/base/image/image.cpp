#include "base/image/image.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {

std::string html_name(Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

void check_image_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) {
        throw Error("the image would have no pixels", "give it at least one cell");
    }
    if (std::max(width, height) > limits::image_side || width * height > limits::image_pixels) {
        throw Error(fmt::format("{} by {} pixels is past the limit of {} a side and {} in all",
                                width, height, limits::image_side, limits::image_pixels),
                    "draw less with --crop or --scale, or keep the pattern as .rle or .mc");
    }
}

}  // namespace ticktape
