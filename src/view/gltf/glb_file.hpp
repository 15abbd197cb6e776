// A GLB file that is being put together.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "base/io/json_text.hpp"

namespace ticktape {

class GlbFile {
public:
    GlbFile();

    /// Appends `item` to one of the file's lists, such as `nodes`, and returns its index.
    std::size_t add(const char* list, Json item);

    /// Returns the index of an accessor whose elements are `width` of those numbers each.
    std::size_t add_numbers(std::span<const float> numbers, std::size_t width,
                            bool are_vertices = false);

    [[nodiscard]] Json& json() { return json_; }

    /// Throws Error if it is too large for the format.
    [[nodiscard]] std::string bytes();

private:
    Json json_;
    std::string buffer_;
};

}  // namespace ticktape
