// What to compare, and how closely.
#pragma once

#include <vector>

#include "verify/diff/tolerance.hpp"

namespace ticktape {

struct Rename {
    std::string from;  ///< The name in one trace, as a rule the first.
    std::string to;    ///< The name in the other.
};

struct DiffOptions {
    std::vector<std::string> key{"tick"};
    std::vector<Rename> renames{};
    std::vector<std::string> columns{};   ///< Names or globs; with none, all are compared.
    std::vector<std::string> ignored{};   ///< Likewise.
    std::vector<std::string> optional{};  ///< Likewise, for columns that one trace may lack.
    bool stop_at_first = false;           ///< Whether to end at the first row that differs.
    bool keys_suffice = false;  ///< Whether traces that have no other column can be equal.
    Precision precision = Precision::inferred;
    Tolerance tolerance{};
    std::vector<ColumnTolerance>
        column_tolerances{};  ///< The last that matches replaces `tolerance`.
};

}  // namespace ticktape
