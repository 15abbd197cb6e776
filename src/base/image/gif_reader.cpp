// The first frame of a GIF. It goes record by record, because giflib's own loop decodes them all.

#include <cstring>

#include <fmt/format.h>
#include <gif_lib.h>

#include "base/image/image.hpp"

namespace ticktape {
namespace {

class GifReader {
public:
    explicit GifReader(std::string_view bytes) : unread_(bytes) {
        int error = 0;
        gif_.reset(DGifOpen(&unread_, read_bytes, &error));
        if (!gif_) {
            fail(GifErrorString(error));
        }
    }

    /// Reads up to the next frame; false if there is none.
    bool find_frame() {
        GifRecordType record = UNDEFINED_RECORD_TYPE;
        while (record != IMAGE_DESC_RECORD_TYPE && record != TERMINATE_RECORD_TYPE) {
            require(DGifGetRecordType(gif_.get(), &record));
            if (record == EXTENSION_RECORD_TYPE) {
                read_extension();
            }
        }
        return record == IMAGE_DESC_RECORD_TYPE;
    }

    Image read_frame() {
        require(DGifGetImageDesc(gif_.get()));
        const GifImageDesc& frame = gif_->Image;
        Image image(std::max(gif_->SWidth, frame.Left + frame.Width),
                    std::max(gif_->SHeight, frame.Top + frame.Height), Colour{.alpha = 0});
        // Each pass has a first row and a stride.
        using Passes = std::vector<std::pair<std::int32_t, std::int32_t>>;
        for (const auto& [first, stride] :
             frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (std::int32_t y = first; y < frame.Height; y += stride) {
                read_row(image, frame.Top + y);
            }
        }
        return image;
    }

private:
    struct Closer {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static int read_bytes(GifFileType* gif, GifByteType* out, int wanted) {
        auto& unread = *static_cast<std::string_view*>(gif->UserData);
        const std::size_t count = std::min(unread.size(), static_cast<std::size_t>(wanted));
        std::memcpy(out, unread.data(), count);
        unread.remove_prefix(count);
        return static_cast<int>(count);
    }

    [[noreturn]] static void fail(const char* reason) {
        throw Error(fmt::format("the GIF is damaged or cut short: {}",
                                reason != nullptr ? reason : "a record makes no sense"),
                    "save or copy it again");
    }

    void require(int status) const {
        if (status == GIF_ERROR) {
            fail(GifErrorString(gif_->Error));
        }
    }

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        require(DGifGetExtension(gif_.get(), &code, &block));
        GraphicsControlBlock control{};
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr &&
            DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK) {
            transparent_ = control.TransparentColor;
        }
        while (block != nullptr) {
            require(DGifGetExtensionNext(gif_.get(), &block));
        }
    }

    void read_row(Image& image, std::int32_t y) {
        const GifImageDesc& frame = gif_->Image;
        const ColorMapObject* const map =
            frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
        row_.resize(static_cast<std::size_t>(frame.Width) + 1);
        require(DGifGetLine(gif_.get(), row_.data(), frame.Width));
        for (std::int32_t x = 0; x < frame.Width; ++x) {
            const int index = row_[static_cast<std::size_t>(x)];
            if (index == transparent_) {
                continue;
            }
            if (map == nullptr || index >= map->ColorCount) {
                fail("a pixel has no colour");
            }
            const GifColorType& colour = map->Colors[index];
            image.at({frame.Left + x, y}) = {colour.Red, colour.Green, colour.Blue};
        }
    }

    std::string_view unread_;
    std::unique_ptr<GifFileType, Closer> gif_;
    std::int32_t transparent_ = NO_TRANSPARENT_COLOR;
    std::vector<GifPixelType> row_;
};

}  // namespace

Image read_gif(InputFile& file, const Warn& warn) {
    GifReader reader(file.peek_all());
    if (!reader.find_frame()) {
        throw Error("the GIF has no frame", "save it again");
    }
    Image image = reader.read_frame();
    if (reader.find_frame()) {
        warn(file.whole(), "the GIF is animated, and only its first frame is read");
    }
    return image;
}

}  // namespace ticktape
