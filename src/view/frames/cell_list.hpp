// Positions on a grid, in about a byte each.
#pragma once

#include <cstdint>
#include <string>

#include <ticktape/geometry.hpp>

namespace ticktape {

/// A cell further along the same row is its distance. Any other is 0, and then the steps in y and
/// x, folded so that small ones of either sign are small. Numbers have seven bits a byte, the least
/// first.
class CellList {
public:
    void add(Point position) {
        if (position.y == last_.y && position.x > last_.x) {
            add_number(static_cast<std::uint64_t>(position.x - last_.x));
        } else {
            add_number(0);
            add_step(position.y - last_.y);
            add_step(position.x - last_.x);
        }
        last_ = position;
    }

    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    void add_step(std::int64_t step) {
        add_number(static_cast<std::uint64_t>(step < 0 ? -2 * step - 1 : 2 * step));
    }

    void add_number(std::uint64_t number) {
        constexpr std::uint64_t more = 128;
        for (; number >= more; number /= more) {
            bytes_ += static_cast<char>(more + number % more);
        }
        bytes_ += static_cast<char>(number);
    }

    Point last_{0, 0};
    std::string bytes_;
};

}  // namespace ticktape
