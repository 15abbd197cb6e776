// A report as one HTML page that needs no network and no script.
#pragma once

#include <string>

namespace ticktape {

/// It stays under 2 MB: once pictures would not fit they are left out, and later whole sections.
class ReportPage {
public:
    /// `svg` is markup, and may be empty. The rest is text.
    void add_section(std::string_view heading, std::string_view text, std::string_view svg);

    /// Whether another picture is worth making.
    [[nodiscard]] bool has_room_for_picture() const;

    [[nodiscard]] std::string html(std::string_view verdict, bool is_good) const;

private:
    std::string body_;
    std::size_t sections_left_out_ = 0;
};

}  // namespace ticktape
