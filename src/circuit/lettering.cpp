#include "circuit/lettering.hpp"

#include <array>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::int64_t glyph_width = 3;
constexpr std::int64_t glyph_height = 5;

constexpr std::string_view glyph_names = "abcdefghijklmnopqrstuvwxyz0123456789._- ";

/// An octal digit is a row of three dots.
constexpr std::array<std::uint16_t, glyph_names.size() + 1> glyphs = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655,
    044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552,
    055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616, 034757,
    071222, 075757, 075716, 000002, 000007, 000700, 000000, 077777};

}  // namespace

Rect text_area(Point corner, std::string_view text, std::int64_t dot) {
    const auto length = static_cast<std::int64_t>(text.size());
    return {corner.x, corner.y, (length * (glyph_width + 1) - 1) * dot, glyph_height * dot};
}

void draw_text(IndexedImage& image, Point corner, std::string_view text, std::int64_t dot,
               std::uint8_t ink) {
    constexpr std::int64_t dots = glyph_width * glyph_height;
    for (const char c : text) {
        const std::uint16_t glyph =
            glyphs[std::min(glyph_names.find(to_lower(c)), glyph_names.size())];
        for (std::int64_t i = 0; i < dots; ++i) {
            if (((glyph >> (dots - 1 - i)) & 1) != 0) {
                image.fill(
                    {corner.x + i % glyph_width * dot, corner.y + i / glyph_width * dot, dot, dot},
                    ink);
            }
        }
        corner.x += (glyph_width + 1) * dot;
    }
}

}  // namespace ticktape
