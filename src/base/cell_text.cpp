#include "base/cell_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::array<std::string_view, 4> cell_names = {"empty", "head", "tail", "conductor"};

}  // namespace

Cell read_cell(std::string_view name) {
    if (const std::optional<Cell> cell = parse_cell(name)) {
        return *cell;
    }
    throw Error("unknown cell state " + quote(name), suggest(name, cell_names));
}

std::optional<Cell> parse_cell(std::string_view name) {
    for (std::size_t state = 0; state < cell_names.size(); ++state) {
        if (equal_ignoring_case(name, cell_names[state]) || name == std::to_string(state)) {
            return static_cast<Cell>(state);
        }
    }
    return std::nullopt;
}

std::string edit_text(const CellEdit& edit) {
    return fmt::format("{} {} {}", edit.position.x, edit.position.y,
                       cell_names[static_cast<std::size_t>(edit.cell)]);
}

Point read_point(std::string_view x, std::string_view y) {
    const Point point{read_integer(x, "x"), read_integer(y, "y")};
    if (std::max(std::abs(point.x), std::abs(point.y)) >= Point::limit) {
        throw Error(fmt::format("({}, {}) is too far out", point.x, point.y),
                    "keep coordinates below 2^60");
    }
    return point;
}

Point read_point(std::string_view text) {
    const auto [x, y] = read_pair(text, ',', "X,Y");
    return read_point(x, y);
}

}  // namespace ticktape
