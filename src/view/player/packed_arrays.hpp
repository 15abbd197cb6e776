// Arrays of numbers and words, laid out so that gzip makes them small. script/unpack.js reads them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/json_text.hpp"

namespace ticktape {

/// Each function appends an array, and returns what a reader needs to find it.
class PackedArrays {
public:
    /// Words are stored as differences, or as differences of those, and then as four planes of
    /// bytes.
    Json add_words(std::vector<std::uint32_t> words);

    Json add_numbers(std::span<const double> numbers, bool as_binary32);

    /// Each text is stored once.
    Json add_texts(std::span<const std::string_view> texts);

    Json add_bytes(std::string_view bytes);

    /// The length of `header`, that as JSON, and the arrays; all compressed.
    [[nodiscard]] std::string compressed(const Json& header) const;

private:
    std::string bytes_;
};

}  // namespace ticktape
