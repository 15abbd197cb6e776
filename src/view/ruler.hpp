// From values to pixels, along one side of a chart.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace ticktape {

struct Span {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();

    /// Ignores what is not finite.
    void include(double value);

    /// With `share` of its length added at each end. Never empty or a single point.
    [[nodiscard]] Span padded(double share) const;

    [[nodiscard]] double length() const { return most - least; }
    [[nodiscard]] double middle() const { return least / 2 + most / 2; }
};

struct RulerLabel {
    double pixel;
    std::string text;
};

class Ruler {
public:
    /// `values.least` is drawn at pixel `from`.
    static Ruler linear(Span values, double from, double to);

    /// For positive `values`. 0 gets a place of its own below them.
    static Ruler logarithmic(Span values, double from, double to);

    /// Far outside, it is clamped.
    [[nodiscard]] double pixel(double value) const;

    /// At round values.
    [[nodiscard]] std::vector<RulerLabel> labels() const;

private:
    Ruler(Span span, double from, double to, bool is_logarithmic)
        : span_(span), from_(from), to_(to), is_logarithmic_(is_logarithmic) {}

    [[nodiscard]] double place(double along) const;

    Span span_;  ///< Of the values, or of their logarithms.
    double from_;
    double to_;
    bool is_logarithmic_;
};

}  // namespace ticktape
