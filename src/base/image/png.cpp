// PNG, through libpng. Its simplified interface would convert a file's samples by their gamma, so
// only writing uses that interface.

#include <cassert>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <png.h>

#include <ticktape/error.hpp>

#include "base/image/image.hpp"

namespace ticktape {
namespace {

struct PngImage : png_image {
    PngImage() : png_image{} { version = PNG_IMAGE_VERSION; }
    PngImage(const PngImage&) = delete;
    PngImage& operator=(const PngImage&) = delete;
    ~PngImage() { png_image_free(this); }
};

class PngReader {
public:
    explicit PngReader(std::string_view bytes)
        : unread_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                      [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) {
            png_destroy_read_struct(&png_, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_read_fn(png_, &unread_, read_bytes);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image read() {
        attempt([this] {
            png_read_info(png_, info_);
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xff, PNG_FILLER_AFTER);
            png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        Image image(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        assert(png_get_rowbytes(png_, info_) ==
               sizeof(Colour) * static_cast<std::size_t>(image.width()));
        std::vector<png_bytep> rows(static_cast<std::size_t>(image.height()));
        for (std::size_t y = 0; y < rows.size(); ++y) {
            rows[y] = reinterpret_cast<png_bytep>(&image.at({0, static_cast<std::int64_t>(y)}));
        }
        attempt([&] { png_read_image(png_, rows.data()); });
        return image;
    }

private:
    /// libpng leaves `calls` by a long jump, so they must own nothing.
    template <class Calls>
    void attempt(Calls calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) {  // NOLINT(*-setjmp-*): libpng's way to fail.
            throw Error("the PNG is damaged or cut short: " + reason_, "save or copy it again");
        }
        calls();
    }

    static void on_error(png_structp png, png_const_charp reason) {
        static_cast<PngReader*>(png_get_error_ptr(png))->reason_ = reason;
        png_longjmp(png, 1);
    }

    static void read_bytes(png_structp png, png_bytep out, std::size_t count) {
        auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (count > unread.size()) {
            png_error(png, "it ends too soon");
        }
        std::memcpy(out, unread.data(), count);
        unread.remove_prefix(count);
    }

    std::string_view unread_;
    std::string reason_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Image read_png(InputFile& file) {
    return PngReader(file.peek_all()).read();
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
