#include "base/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ticktape {

std::string Table::text() const {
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
