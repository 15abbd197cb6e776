// Cells and their positions in words. Each reader throws Error on bad text.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ticktape/cell.hpp>

namespace ticktape {

/// Reads `head`, `tail`, `conductor`, `empty`, or a state's number.
Cell read_cell(std::string_view name);

/// Reads a cell as `read_cell` does, but returns nothing for a name that it does not know.
std::optional<Cell> parse_cell(std::string_view name);

/// Writes an edit as `X Y STATE`.
std::string edit_text(const CellEdit& edit);

Point read_point(std::string_view x, std::string_view y);

/// Reads a position that is written `X,Y`.
Point read_point(std::string_view text);

}  // namespace ticktape
