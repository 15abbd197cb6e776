// The column names of a file that does not list them at its top.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

class GrowingHeader {
public:
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

    /// The column of that name, which is added if it is new. Throws Error past the limit.
    std::uint32_t column_of(std::string_view name);

private:
    std::vector<std::string> names_;
    std::map<std::string, std::uint32_t, std::less<>> columns_;
};

}  // namespace ticktape
