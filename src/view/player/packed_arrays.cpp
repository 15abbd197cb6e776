#include "view/player/packed_arrays.hpp"

#include <bit>
#include <numeric>
#include <unordered_map>

#include "base/io/gzip.hpp"
#include "base/io/stream.hpp"

namespace ticktape {
namespace {

/// Small differences of either sign become small words.
std::uint32_t folded(std::uint32_t difference) {
    return (difference << 1) ^ (0 - (difference >> 31));
}

std::uint64_t bits_needed(std::span<const std::uint32_t> differences) {
    std::uint64_t bits = 0;
    for (const std::uint32_t difference : differences) {
        bits += static_cast<std::uint64_t>(std::bit_width(folded(difference)));
    }
    return bits;
}

}  // namespace

Json PackedArrays::add_words(std::vector<std::uint32_t> words) {
    constexpr int highest_order = 3;
    int order = 0;
    for (; order < highest_order; ++order) {
        std::vector<std::uint32_t> differences(words.size());
        std::adjacent_difference(words.begin(), words.end(), differences.begin());
        if (bits_needed(differences) >= bits_needed(words)) {
            break;
        }
        words = std::move(differences);
    }
    Json place{{"at", bytes_.size()}, {"count", words.size()}, {"order", order}};
    for (std::uint32_t shift = 0; shift < 32; shift += 8) {
        for (const std::uint32_t word : words) {
            bytes_ += static_cast<char>(folded(word) >> shift);
        }
    }
    return place;
}

Json PackedArrays::add_numbers(std::span<const double> numbers, bool as_binary32) {
    std::vector<std::uint32_t> high;
    std::vector<std::uint32_t> low;
    for (const double number : numbers) {
        if (as_binary32) {
            high.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
        } else {
            const auto bits = std::bit_cast<std::uint64_t>(number);
            high.push_back(static_cast<std::uint32_t>(bits >> 32));
            low.push_back(static_cast<std::uint32_t>(bits));
        }
    }
    Json place{{"high", add_words(std::move(high))}};
    if (!as_binary32) {
        place["low"] = add_words(std::move(low));
    }
    return place;
}

Json PackedArrays::add_texts(std::span<const std::string_view> texts) {
    std::unordered_map<std::string_view, std::uint32_t> known;
    Json list = Json::array();
    std::vector<std::uint32_t> indexes;
    indexes.reserve(texts.size());
    for (const std::string_view text : texts) {
        const auto [entry, is_new] =
            known.try_emplace(text, static_cast<std::uint32_t>(known.size()));
        if (is_new) {
            list.push_back(text);
        }
        indexes.push_back(entry->second);
    }
    return {{"list", std::move(list)}, {"indexes", add_words(std::move(indexes))}};
}

Json PackedArrays::add_bytes(std::string_view bytes) {
    Json place{{"at", bytes_.size()}, {"count", bytes.size()}};
    bytes_ += bytes;
    return place;
}

std::string PackedArrays::compressed(const Json& header) const {
    const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::string length;
    append_little_endian(length, static_cast<std::uint32_t>(text.size()));
    auto packed = std::make_unique<StringSink>();
    const StringSink& result = *packed;
    const std::unique_ptr<Sink> sink = gzip(std::move(packed));
    sink->write(length + text);
    sink->write(bytes_);
    sink->finish();
    return result.text;
}

}  // namespace ticktape
