// The `key=value` pairs in one line of a log.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

struct NamedValue {
    std::string_view name;
    std::string_view value;
};

/// What comes before the first pair, such as the time of day, is passed over, and so are a
/// terminal's colours. A value runs up to the next pair, so that no word of it goes uncompared.
class PairFinder {
public:
    /// They refer to `line` or to the finder, until the next call.
    std::span<const NamedValue> find(std::string_view line);

private:
    std::string_view without_colours(std::string_view line);

    std::vector<NamedValue> pairs_;
    std::string plain_;
};

}  // namespace ticktape
