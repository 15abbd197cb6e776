// Users' text inside XML, SVG and HTML.
#pragma once

#include <string>
#include <string_view>

namespace ticktape {

/// `text` as element content or a quoted attribute. What XML cannot hold, such as a control
/// character or a byte that is not UTF-8, becomes U+FFFD.
std::string escape_markup(std::string_view text);

}  // namespace ticktape
