// For builds without giflib, libpng and libarchive.

#include "base/image/image.hpp"
#include "base/io/archive.hpp"

namespace ticktape {
namespace {

Error no_images() {
    return {"this build has no support for PNG and GIF", "build with -DTICKTAPE_CODECS=ON"};
}

}  // namespace

Rect read_png(InputFile& /*file*/, const PixelVisitor& /*visit*/) {
    throw no_images();
}

void write_png(const IndexedImage& /*image*/, std::span<const Colour> /*colours*/, Sink& /*sink*/) {
    throw no_images();
}

Rect read_gif(InputFile& /*file*/, const PixelVisitor& /*visit*/, const Warn& /*warn*/) {
    throw no_images();
}

std::unique_ptr<Animation> start_gif(std::span<const Colour> /*colours*/,
                                     std::uint16_t /*centiseconds_per_frame*/, Sink& /*sink*/) {
    throw no_images();
}

std::vector<ArchiveMember> read_archive(InputFile& file, const MemberTest& /*is_wanted*/) {
    throw Error(file.whole(), "this build has no support for zip files and libTAS movies",
                "build with -DTICKTAPE_CODECS=ON");
}

}  // namespace ticktape
