#include "base/line_pattern.hpp"

#include <regex>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {

struct LinePattern::Compiled {
    std::regex regex;
};

LinePattern::LinePattern(std::string text) : text_(std::move(text)) {
    if (text_.empty() || text_.size() > limits::pattern_bytes) {
        throw Error(fmt::format("a pattern has from 1 to {} bytes, and this has {}",
                                limits::pattern_bytes, text_.size()),
                    "write a regular expression, such as 'ERROR|assert'");
    }
    // GCC's library lets a count or a back-reference overflow.
    static const std::regex long_number(R"((\\|\{|\{\d*,)\d{10})");
    if (std::regex_search(text_, long_number)) {
        throw Error(fmt::format("{} has a count of more than 9 digits", quote(text_)),
                    "use a smaller one, or write [{] for a brace that stands for itself");
    }
    try {
        compiled_ = std::make_shared<const Compiled>(Compiled{std::regex(text_)});
    } catch (const std::regex_error& error) {
        throw Error(fmt::format("{} is no regular expression ({})", quote(text_), error.what()),
                    "put a backslash before each of ()[]{}*+?|^$. that stands for itself");
    }
}

bool LinePattern::is_in(std::string_view line) const {
    // The library takes stack for each character, so a long line is searched in overlapping pieces.
    constexpr std::size_t stride = 1000;
    std::regex_constants::match_flag_type start{};
    for (;; line.remove_prefix(stride)) {
        const std::string_view piece = line.substr(0, 2 * stride);
        const bool is_last = piece.size() == line.size();
        if (std::regex_search(piece.begin(), piece.end(), compiled_->regex,
                              is_last ? start : start | std::regex_constants::match_not_eol)) {
            return true;
        }
        if (is_last) {
            return false;
        }
        start = std::regex_constants::match_not_bol;
    }
}

}  // namespace ticktape
