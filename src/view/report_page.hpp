// HTML pages that need no network.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ticktape {

/// Makes a `player_element` of at most so many bytes.
using MakePlayer = std::function<std::string(std::size_t most_bytes)>;

struct Pictures {
    std::string svg;    ///< May be empty.
    MakePlayer player;  ///< May be null.
};

// All strings in a report but its pictures are text, and not markup.

struct ReportSection {
    std::string heading;
    std::string reason;                ///< A few lines, which stand above the player.
    std::string detail;                ///< The whole story, which stands below it. May be empty.
    std::function<Pictures()> draw{};  ///< Optional. It is called only if there is room.
    std::pair<std::string, std::string> folded{};  ///< A title, and a long text that it opens.
};

struct ReportGroup {
    std::string title;  ///< If it is empty, the group is not listed at the top.
    std::vector<std::string> notes;
    std::vector<ReportSection> sections;
    bool are_alike = true;  ///< If so, a long list shows only its first until it is opened.
};

struct Report {
    std::string verdict;
    bool is_good = false;
    std::string advice{};
    std::vector<ReportGroup> groups{};
    std::string passed{};                 ///< Lines that name what needs no section.
    std::vector<std::string> pictures{};  ///< `svg` elements, which stand at the top.
};

/// A list of the groups, with links, and then the sections. The page reads without scripts, and
/// stays under 2 MB. The sections share the room for pictures, and the first of each group gets
/// more. Throws what the pictures do.
std::string report_page(const Report& report);

/// A page that is all one `svg` element.
std::string picture_page(std::string_view title, const std::string& svg);

/// A page that is all one player. Throws what that does, and Error if it does not fit.
std::string player_page(std::string_view title, const MakePlayer& player);

}  // namespace ticktape
