// A user's regular expression, which is searched for in a line within a bounded time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace ticktape {

enum class Match : std::uint8_t {
    no,
    yes,
    undecided,  ///< The search ran out of time or memory. A caller must not take this for `no`.
};

/// Many threads may search with one pattern at once.
class LinePattern {
public:
    /// `text` is in JavaScript's syntax, and stands for bytes. Throws Error.
    explicit LinePattern(std::string text);

    /// Whether any part of `line` matches. It takes at most about twice `limits::pattern_seconds`,
    /// and as much again for each MiB of the line.
    [[nodiscard]] Match search(std::string_view line) const;

    [[nodiscard]] const std::string& text() const { return text_; }

    bool operator==(const LinePattern& other) const { return text_ == other.text_; }

private:
    struct Compiled;

    std::string text_;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace ticktape
