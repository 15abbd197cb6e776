// GIF, through giflib.

#include <array>
#include <bit>
#include <cstring>

#include <fmt/format.h>
#include <gif_lib.h>

#include "base/image/image.hpp"

namespace ticktape {
namespace {

/// Reads record by record, because giflib's own loop would decode every frame.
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

    Rect read_frame(const PixelVisitor& visit) {
        require(DGifGetImageDesc(gif_.get()));
        const GifImageDesc& frame = gif_->Image;
        const Rect bounds{0, 0, std::max(gif_->SWidth, frame.Left + frame.Width),
                          std::max(gif_->SHeight, frame.Top + frame.Height)};
        check_image_size(bounds.width, bounds.height);
        // Each pass has a first row and a stride.
        using Passes = std::vector<std::pair<std::int32_t, std::int32_t>>;
        for (const auto& [first, stride] :
             frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (std::int32_t y = first; y < frame.Height; y += stride) {
                read_row(frame.Top + y, visit);
            }
        }
        return bounds;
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

    void read_row(std::int32_t y, const PixelVisitor& visit) {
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
            visit({frame.Left + x, y}, {colour.Red, colour.Green, colour.Blue});
        }
    }

    std::string_view unread_;
    std::unique_ptr<GifFileType, Closer> gif_;
    std::int32_t transparent_ = NO_TRANSPARENT_COLOR;
    std::vector<GifPixelType> row_;
};

/// The smallest rectangle outside which two frames agree. A frame needs at least one pixel.
Rect changed_area(const IndexedImage& before, const IndexedImage& after) {
    Rect area;
    for (std::int64_t y = 0; y < after.height(); ++y) {
        for (std::int64_t x = 0; x < after.width(); ++x) {
            if (before.at({x, y}) != after.at({x, y})) {
                area = hull(area, {x, y, 1, 1});
            }
        }
    }
    return area.empty() ? Rect{0, 0, 1, 1} : area;
}

/// Each frame holds only what changed, and is transparent elsewhere.
class GifWriter final : public Animation {
public:
    GifWriter(std::span<const Colour> colours, std::uint16_t delay, Sink& sink)
        : transparent_(static_cast<GifPixelType>(colours.size())), delay_(delay), sink_(sink) {
        for (const Colour& colour : colours) {
            colours_.push_back({colour.red, colour.green, colour.blue});
        }
        colours_.resize(std::bit_ceil(colours.size() + 1));
        int error = 0;
        gif_.reset(EGifOpen(&pending_, append_bytes, &error));
        if (!gif_) {
            throw std::bad_alloc();
        }
    }

    void add(const IndexedImage& frame) override {
        if (!previous_) {
            write_header(frame);
        }
        write_control_block();
        const Rect area = previous_ ? changed_area(*previous_, frame) : frame.bounds();
        require(EGifPutImageDesc(gif_.get(), static_cast<int>(area.left),
                                 static_cast<int>(area.top), static_cast<int>(area.width),
                                 static_cast<int>(area.height), false, nullptr));
        std::vector<GifPixelType> row;
        for (std::int64_t y = area.top; y < area.bottom(); ++y) {
            row.clear();
            for (std::int64_t x = area.left; x < area.right(); ++x) {
                const bool same = previous_ && previous_->at({x, y}) == frame.at({x, y});
                row.push_back(same ? transparent_ : frame.at({x, y}));
            }
            require(EGifPutLine(gif_.get(), row.data(), static_cast<int>(row.size())));
        }
        previous_ = frame;
        flush();
    }

    void finish() override {
        gif_.reset();
        flush();
    }

private:
    struct Closer {
        void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
    };

    /// An exception must not pass through giflib, so the sink gets the bytes later.
    static int append_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
        try {
            static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
            return count;
        } catch (const std::bad_alloc&) {
            return 0;
        }
    }

    void flush() {
        sink_.write(pending_);
        pending_.clear();
    }

    void require(int status) const {
        if (status == GIF_ERROR) {
            throw Error(fmt::format("cannot make the GIF: giflib reports error {}", gif_->Error),
                        "draw a smaller one");
        }
    }

    void write_header(const IndexedImage& frame) {
        const ColorMapObject map{static_cast<int>(colours_.size()),
                                 std::countr_zero(colours_.size()), false, colours_.data()};
        EGifSetGifVersion(gif_.get(), true);
        require(EGifPutScreenDesc(gif_.get(), static_cast<int>(frame.width()),
                                  static_cast<int>(frame.height()), 8, 0, &map));

        constexpr std::string_view loop_extension = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> without_end = {1, 0, 0};
        require(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        require(EGifPutExtensionBlock(gif_.get(), loop_extension.size(), loop_extension.data()));
        require(EGifPutExtensionBlock(gif_.get(), without_end.size(), without_end.data()));
        require(EGifPutExtensionTrailer(gif_.get()));
    }

    void write_control_block() {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay_, transparent_};
        std::array<GifByteType, 4> block{};
        EGifGCBToExtension(&control, block.data());
        require(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    }

    std::vector<GifColorType> colours_;
    GifPixelType transparent_;
    std::uint16_t delay_;
    Sink& sink_;
    std::string pending_;
    std::unique_ptr<GifFileType, Closer> gif_;
    std::optional<IndexedImage> previous_;
};

}  // namespace

Rect read_gif(InputFile& file, const PixelVisitor& visit, const Warn& warn) {
    GifReader reader(file.peek_all());
    if (!reader.find_frame()) {
        throw Error("the GIF has no frame", "save it again");
    }
    const Rect bounds = reader.read_frame(visit);
    if (reader.find_frame()) {
        warn(file.whole(), "the GIF is animated, and only its first frame is read");
    }
    return bounds;
}

std::unique_ptr<Animation> start_gif(std::span<const Colour> colours,
                                     std::uint16_t centiseconds_per_frame, Sink& sink) {
    return std::make_unique<GifWriter>(colours, centiseconds_per_frame, sink);
}

}  // namespace ticktape
