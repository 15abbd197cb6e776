// Each parser, as a function of bytes.
#pragma once

#include <span>
#include <string_view>

namespace ticktape::testing {

struct FuzzTarget {
    std::string_view name;

    /// Bad input throws Error. Anything else that goes wrong is a bug.
    void (*parse)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace ticktape::testing
