#include "view/player/player.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "base/text.hpp"
#include "view/player/player_assets.hpp"
#include "view/player/player_data.hpp"
#include "view/stage/stage_meshes.hpp"

namespace ticktape {
namespace {

/// What a triangle takes of the page, at the most.
constexpr std::size_t page_bytes_of_triangle = 48;

/// The frames that are left compress worse, so thinning aims at this share of what would fit.
constexpr double thinning_margin = 0.85;

/// The level gets up to half of the room.
std::vector<Triangle> level_to_show(Frames& frames, const Stage& stage, const Scene* scene,
                                    std::size_t most_bytes) {
    if (scene == nullptr || stage.actors.empty()) {
        return {};
    }
    std::vector<Triangle> level = level_triangles(*scene, stage);
    if (stage.is_flat) {
        // A flat view has no depth, so it can only show a level that is flat too.
        std::erase_if(level, [](const Triangle& triangle) {
            return std::ranges::any_of(triangle.corners,
                                       [](const math::Vec3& corner) { return corner.z() != 0; });
        });
    }
    const std::size_t all = level.size();
    keep_most_visible(level, most_bytes / 2 / page_bytes_of_triangle, frames, stage);
    if (level.size() < all) {
        frames.notes.push_back(fmt::format(
            "Of the level's {} triangles, the {} that show most from the path are drawn.", all,
            level.size()));
    }
    return level;
}

}  // namespace

std::string player_element(ThinnedFrames frames, const StageOptions& options,
                           std::size_t most_bytes) {
    const Stage stage = find_stage(frames, options);
    const std::vector<Triangle> level = level_to_show(frames, stage, options.scene, most_bytes);
    for (;;) {
        // Users' text is only ever inside this data, where no parser of HTML sees it.
        std::string element =
            fmt::format("<div class=\"player\" hidden data-run=\"{}\"></div>\n",
                        base64_of(player_data(frames, stage, level, options.grid_labels)));
        if (element.size() <= most_bytes) {
            return element;
        }
        const std::size_t count = frames.frames.size();
        const double share =
            thinning_margin * static_cast<double>(most_bytes) / static_cast<double>(element.size());
        frames.thinner.thin(
            frames, static_cast<std::size_t>(share * static_cast<double>(bytes_of(frames))));
        if (frames.frames.size() == count) {
            return "";
        }
    }
}

std::string player_code() {
    return fmt::format("<style>\n{}</style>\n{}<script>{}</script>\n", player_assets::style,
                       player_assets::markup, player_assets::script);
}

std::string player_script_source() {
    return fmt::format("'sha256-{}'", base64_of(player_assets::script_sha256));
}

}  // namespace ticktape
