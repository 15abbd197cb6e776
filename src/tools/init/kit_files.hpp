// The kits, which cmake/TicktapeEmbed.cmake builds in.
#pragma once

#include <span>
#include <string_view>

namespace ticktape {

struct KitFile {
    std::string_view path;  ///< Within the folder `kits`, such as c/ticktape.h.
    std::string_view bytes;
};

std::span<const KitFile> kit_files();

}  // namespace ticktape
