#include "base/aligned_text.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace ticktape {

std::string AlignedText::text() const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("  {:{}}", row[i], widths[i]);
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

}  // namespace ticktape
