// Points and rectangles of whole numbers, in cells or in pixels. Nothing here throws.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ticktape {

/// x grows to the right and y downward.
struct Point {
    /// No coordinate's magnitude may reach this, which leaves room to add and subtract two of them.
    static constexpr std::int64_t limit = std::int64_t{1} << 60;

    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Point&) const = default;
};

/// The points from (left, top) up to but not including (left + width, top + height).
struct Rect {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;

    [[nodiscard]] constexpr std::int64_t right() const { return left + width; }
    [[nodiscard]] constexpr std::int64_t bottom() const { return top + height; }
    [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }

    [[nodiscard]] constexpr bool contains(Point position) const {
        return position.x >= left && position.x < right() && position.y >= top &&
               position.y < bottom();
    }

    /// This rectangle with `margin` more on every side.
    [[nodiscard]] constexpr Rect grown(std::int64_t margin) const {
        return {left - margin, top - margin, width + 2 * margin, height + 2 * margin};
    }

    bool operator==(const Rect&) const = default;
};

/// The smallest rectangle that holds both `a` and `b`.
constexpr Rect hull(const Rect& a, const Rect& b) {
    if (a.empty() || b.empty()) {
        return a.empty() ? b : a;
    }
    const std::int64_t left = std::min(a.left, b.left);
    const std::int64_t top = std::min(a.top, b.top);
    return {left, top, std::max(a.right(), b.right()) - left,
            std::max(a.bottom(), b.bottom()) - top};
}

/// The points that are in both rectangles; all 0 if there are none.
constexpr Rect overlap(const Rect& a, const Rect& b) {
    const std::int64_t left = std::max(a.left, b.left);
    const std::int64_t top = std::max(a.top, b.top);
    const Rect both{left, top, std::min(a.right(), b.right()) - left,
                    std::min(a.bottom(), b.bottom()) - top};
    return both.empty() ? Rect{} : both;
}

}  // namespace ticktape
