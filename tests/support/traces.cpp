#include "support/traces.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/io/input_file.hpp"
#include "base/text.hpp"
#include "support/exact_math.hpp"

namespace ticktape::testing {

float Trace::at(std::size_t row, std::string_view column) const {
    const auto found = std::find(columns.begin(), columns.end(), column);
    return rows.at(row).at(static_cast<std::size_t>(found - columns.begin()));
}

Trace parse_trace(std::string_view text) {
    Trace trace;
    for (const std::string_view name : split(take_until(text, '\n'), ',')) {
        trace.columns.emplace_back(name);
    }
    while (!text.empty()) {
        std::vector<float>& row = trace.rows.emplace_back();
        for (const std::string_view cell : split(take_until(text, '\n'), ',')) {
            row.push_back(std::strtof(std::string(cell).c_str(), nullptr));
        }
    }
    return trace;
}

Trace load_trace(const std::filesystem::path& path) {
    return parse_trace(InputFile(path).peek(SIZE_MAX));
}

std::string first_mismatch(const Trace& actual, const Trace& wanted) {
    if (actual.columns != wanted.columns || actual.rows.size() != wanted.rows.size() ||
        wanted.rows.empty()) {
        return fmt::format("the columns differ, or there are {} rows and not {}",
                           actual.rows.size(), wanted.rows.size());
    }
    for (std::size_t row = 0; row < wanted.rows.size(); ++row) {
        for (const std::string& column : wanted.columns) {
            if (!same_bits(actual.at(row, column), wanted.at(row, column))) {
                return fmt::format("row {}: {} is {} and not {}", row, column,
                                   actual.at(row, column), wanted.at(row, column));
            }
        }
    }
    return "";
}

}  // namespace ticktape::testing
