// Animated GIF. Each frame holds only what changed, and is transparent elsewhere.

#include <array>
#include <bit>

#include <fmt/format.h>
#include <gif_lib.h>

#include "base/image/image.hpp"

namespace ticktape {
namespace {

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

std::unique_ptr<Animation> start_gif(std::span<const Colour> colours,
                                     std::uint16_t centiseconds_per_frame, Sink& sink) {
    return std::make_unique<GifWriter>(colours, centiseconds_per_frame, sink);
}

}  // namespace ticktape
