// The text of a trace: CSV with a header and LF line ends.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <ticktape/value.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

/// Spells rows into a buffer, which its owner empties.
class TraceWriter {
public:
    /// Starts with the header. `tick` comes first and is not among `columns`.
    explicit TraceWriter(std::span<const std::string_view> columns);

    /// `values` has one entry for each column.
    void add_row(std::uint64_t tick, std::span<const Value> values);

    /// What has been spelled since the last `clear`.
    [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }
    void clear() { size_ = 0; }

    /// Whether there is enough text for an efficient write.
    [[nodiscard]] bool is_full() const { return size_ >= std::size_t{1} << 16; }

    /// Writes the text, and clears it. Throws Error.
    void drain(Sink& sink) {
        sink.write(text());
        clear();
    }

private:
    std::string buffer_;
    std::size_t size_;
};

}  // namespace ticktape
