// A user's regular expression, to be found in lines of any length.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace ticktape {

class LinePattern {
public:
    /// `text` is in ECMAScript's syntax. Throws Error.
    explicit LinePattern(std::string text);

    /// Of a match that is longer than 1000 bytes, it may miss the end.
    [[nodiscard]] bool is_in(std::string_view line) const;

    [[nodiscard]] const std::string& text() const { return text_; }

    bool operator==(const LinePattern& other) const { return text_ == other.text_; }

private:
    struct Compiled;

    std::string text_;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace ticktape
