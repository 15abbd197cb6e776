// PNG, through libpng's simplified interface, which needs no setjmp.

#include <fmt/format.h>
#include <png.h>

#include "base/image/image.hpp"

namespace ticktape {
namespace {

struct PngImage : png_image {
    PngImage() : png_image{} { version = PNG_IMAGE_VERSION; }
    PngImage(const PngImage&) = delete;
    PngImage& operator=(const PngImage&) = delete;
    ~PngImage() { png_image_free(this); }
};

}  // namespace

Image read_png(InputFile& file) {
    const std::string_view bytes = file.peek_all();
    PngImage png;
    const auto require = [&png](int succeeded) {
        if (succeeded == 0) {
            throw Error(fmt::format("the PNG is damaged or cut short: {}", png.message),
                        "save or copy it again");
        }
    };
    require(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
    Image image(png.width, png.height);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise deep colours are taken to be linear.
    require(png_image_finish_read(&png, nullptr, &image.at({0, 0}), 0, nullptr));
    return image;
}

void write_png(const IndexedImage& image, std::span<const Colour> colours, Sink& sink) {
    PngImage png;
    png.width = static_cast<png_uint_32>(image.width());
    png.height = static_cast<png_uint_32>(image.height());
    png.format = PNG_FORMAT_RGBA_COLORMAP;
    png.colormap_entries = static_cast<png_uint_32>(colours.size());
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, &image.at({0, 0}), 0,
                                  colours.data()) == 0) {
        throw Error(fmt::format("cannot make the PNG: {}", png.message), "draw a smaller one");
    }
    sink.write({bytes.data(), size});
}

}  // namespace ticktape
