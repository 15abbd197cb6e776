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

    Rect read(const PixelVisitor& visit) {
        attempt([this] {
            // Text and colour profiles are compressed too, and are of no use here.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png_, info_);
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xff, PNG_FILLER_AFTER);
            png_read_update_info(png_, info_);
        });
        const Rect bounds{0, 0, png_get_image_width(png_, info_),
                          png_get_image_height(png_, info_)};
        check_image_size(bounds.width, bounds.height);
        if (png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) {
            read_pass(bounds, {0, 0}, {1, 1}, visit);
            return bounds;
        }
        for (std::int32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            read_pass(bounds, {PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)},
                      {PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)}, visit);
        }
        return bounds;
    }

private:
    /// Reads the pixels from `first` on that are `stride` apart. A pass with no column has no rows.
    void read_pass(const Rect& bounds, Point first, Point stride, const PixelVisitor& visit) {
        std::vector<Colour> row(static_cast<std::size_t>(bounds.width));
        assert(png_get_rowbytes(png_, info_) == sizeof(Colour) * row.size());
        for (std::int64_t y = first.y; y < bounds.height && first.x < bounds.width; y += stride.y) {
            attempt([&] { png_read_row(png_, reinterpret_cast<png_bytep>(row.data()), nullptr); });
            const Colour* colour = row.data();
            for (std::int64_t x = first.x; x < bounds.width; x += stride.x, ++colour) {
                if (colour->alpha >= 128) {
                    visit({x, y}, {colour->red, colour->green, colour->blue});
                }
            }
        }
    }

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

Rect read_png(InputFile& file, const PixelVisitor& visit) {
    return PngReader(file.peek_all()).read(visit);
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
