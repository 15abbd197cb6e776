#include "input/timing.hpp"

#include <algorithm>
#include <array>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {

Timing read_timing(std::string_view text) {
    constexpr auto names = std::to_array<std::string_view>({"fixed", "recorded", "resample"});
    const auto found = std::ranges::find(names, to_lower(text));
    if (found == names.end()) {
        throw Error("unknown timing " + quote(text), suggest(text, names));
    }
    return static_cast<Timing>(found - names.begin());
}

double read_jitter(std::string_view text) {
    std::string_view number = text;
    double whole = 1;
    if (number.ends_with('%')) {
        number.remove_suffix(1);
        whole = 100;
    }
    const double share = parse_finite<double>(trim(number)).value_or(-1) / whole;
    if (share < 0 || share >= 1) {
        throw Error("the jitter is " + quote(text),
                    "write a share of a tick, from 0 to below 1, such as 0.2");
    }
    return share;
}

float jittered_step(double rate, double share, Random& random) {
    return static_cast<float>((1 + share * double{random.real(-1, 1)}) / rate);
}

}  // namespace ticktape
