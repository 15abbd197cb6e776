#include "table/formats/growing_header.hpp"

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {

std::optional<std::uint32_t> GrowingHeader::find(std::string_view name) const {
    const auto found = columns_.find(name);
    return found != columns_.end() ? std::optional(found->second) : std::nullopt;
}

std::uint32_t GrowingHeader::column_of(std::string_view name) {
    if (const std::optional<std::uint32_t> known = find(name)) {
        return *known;
    }
    if (names_.size() == limits::csv_columns) {
        throw Error(
            fmt::format("{} is past the limit of {} columns", quote(name), limits::csv_columns),
            "log things that come and go as entities, each with an id");
    }
    const auto column = static_cast<std::uint32_t>(names_.size());
    columns_.emplace(names_.emplace_back(name), column);
    return column;
}

}  // namespace ticktape
