// Cells and their positions in words. Each reader throws Error on bad text.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ticktape/cell.hpp>

namespace ticktape {

/// `head`, `tail`, `conductor`, `empty`, or a state's number.
Cell read_cell(std::string_view name);

/// The same, but nothing in place of an Error.
std::optional<Cell> parse_cell(std::string_view name);

/// `X Y STATE`.
std::string edit_text(const CellEdit& edit);

Point read_point(std::string_view x, std::string_view y);

/// `X,Y`.
Point read_point(std::string_view text);

}  // namespace ticktape
