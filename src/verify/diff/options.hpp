// What to compare, and how closely.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "table/table_options.hpp"
#include "verify/diff/rotations.hpp"
#include "verify/diff/tolerance.hpp"

namespace ticktape {

/// Something of each trace, the first one's first.
template <class T>
using Both = std::array<T, 2>;

struct MomentSpan {
    Moment first;
    Moment last;
};

struct DiffOptions {
    // With braces here, gcc 12 destroys this twice if a later member's initialiser throws.
    TableOptions table = TableOptions();   ///< For both traces.
    Both<std::optional<Moment>> shifts{};  ///< By how much each one's keys are late.
    bool overlap = false;                  ///< Whether only the span of keys that both have counts.
    std::optional<MomentSpan> span{};      ///< Or only this one.
    std::vector<std::string> columns{};    ///< Names or globs; with none, all are compared.
    std::vector<std::string> ignored{};    ///< Likewise.
    std::vector<std::string> optional{};   ///< Likewise, for columns that one trace may lack.
    bool stop_at_first = false;            ///< Whether to end at the first tick that differs.
    bool keys_suffice = false;    ///< Whether traces that have no other column can be equal.
    bool may_use_thread = false;  ///< Whether other threads may read the traces.
    Precision precision = Precision::inferred;
    Tolerance tolerance{};

    /// The last that matches replaces `tolerance`. One that names the key in full is for the key.
    std::vector<ColumnTolerance> column_tolerances{};

    Rotations rotations{};
    bool ignores_tick = false;  ///< Whether to leave out a column of that name, if there is one.

    /// Whether that is the tolerance of the key.
    [[nodiscard]] bool is_for_key(const ColumnTolerance& given) const {
        return table.is_key(given.columns);
    }

    /// How one of the two traces is read.
    [[nodiscard]] TableOptions table_of(std::size_t side) const {
        TableOptions own = table;
        own.shift = shifts[side];
        for (const ColumnTolerance& given : column_tolerances) {
            if (is_for_key(given)) {
                own.key_tolerance = given.tolerance;
            }
        }
        return own;
    }
};

}  // namespace ticktape
