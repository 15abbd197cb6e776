#include "view/ruler.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "table/reading.hpp"

namespace ticktape {
namespace {

/// A logarithm to five digits. Unlike the C library's, it is the same on every platform.
double rough_log10(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    const double z = (fraction - 1) / (fraction + 1);
    const double natural = 2 * z * (1 + z * z * (1.0 / 3 + z * z * (1.0 / 5 + z * z / 7)));
    return exponent * 0.3010299956639812 + natural * 0.4342944819032518;
}

std::int32_t decade_of(double value) {
    return static_cast<std::int32_t>(std::floor(rough_log10(value)));
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
    const double power = power_of_ten(decade_of(least));
    for (const double factor : {1, 2, 5}) {
        if (least <= factor * power) {
            return factor * power;
        }
    }
    return 10 * power;
}

}  // namespace

void Span::include(double value) {
    if (std::isfinite(value)) {
        // The length has to be finite too.
        value = std::clamp(value, -1e300, 1e300);
        least = std::min(least, value);
        most = std::max(most, value);
    }
}

Span Span::padded(double share) const {
    if (least > most) {
        return {0, 1};
    }
    const double size = std::max(std::abs(least), std::abs(most));
    const double margin =
        length() > std::max(size * 1e-12, 1e-290) ? length() * share : std::max(size / 100, 1.0);
    return {least - margin, most + margin};
}

Ruler Ruler::linear(Span values, double from, double to) {
    return {values, from, to, false};
}

Ruler Ruler::logarithmic(Span values, double from, double to) {
    const Span decades = values.least > values.most
                             ? Span{-1, 1}
                             : Span{decade_of(values.least) - 1.0, decade_of(values.most) + 1.0};
    return {decades, from, to, true};
}

double Ruler::pixel(double value) const {
    if (!is_logarithmic_) {
        return place(value);
    }
    return place(value > 0 ? rough_log10(value) : span_.least);
}

double Ruler::place(double along) const {
    return from_ +
           (to_ - from_) * std::clamp((along - span_.least) / span_.length(), -100.0, 100.0);
}

std::vector<RulerLabel> Ruler::labels() const {
    const double pixels_apart = to_ > from_ ? 80 : 30;  // Labels side by side need more room.
    const double step = std::max(round_step(span_.length() * pixels_apart / std::abs(to_ - from_)),
                                 is_logarithmic_ ? 1.0 : 0.0);
    std::vector<RulerLabel> labels;
    if (is_logarithmic_) {
        labels.push_back({from_, "0"});
    }
    const double first = std::ceil((span_.least + (is_logarithmic_ ? step / 2 : 0)) / step);
    for (std::int32_t i = 0; i < 30 && (first + i) * step <= span_.most; ++i) {
        const double value = (first + i) * step + 0.0;
        labels.push_back({place(value), is_logarithmic_ ? fmt::format("1e{}", value)
                                                        : fmt::format("{:.9g}", value)});
    }
    return labels;
}

}  // namespace ticktape
