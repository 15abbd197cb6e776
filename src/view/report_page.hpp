// HTML pages that need no network.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace ticktape {

/// Makes a `player_element` of at most so many bytes.
using MakePlayer = std::function<std::string(std::size_t most_bytes)>;

/// A report reads without scripts, and stays under 2 MB: once pictures would not fit they are left
/// out, and later whole sections. The first few players share the room that is left.
class ReportPage {
public:
    /// `svg` is markup, and may be empty. The rest is text. `player` may be null.
    void add_section(std::string_view heading, std::string_view text, std::string_view svg,
                     MakePlayer player = nullptr);

    /// Whether another picture is worth making.
    [[nodiscard]] bool has_room_for_picture() const;

    /// Whether another section would get its player.
    [[nodiscard]] bool has_room_for_player() const;

    /// Throws what the players do.
    [[nodiscard]] std::string html(std::string_view verdict, bool is_good) const;

private:
    struct PlayerPlace {
        std::size_t offset;  ///< In the body.
        MakePlayer make;
    };

    std::string body_;
    std::vector<PlayerPlace> players_;
    std::size_t sections_left_out_ = 0;
};

/// A page that is all one player. Throws what that does, and Error if it does not fit.
std::string player_page(std::string_view title, const MakePlayer& player);

}  // namespace ticktape
