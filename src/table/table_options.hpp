// What a file of rows leaves unsaid about itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/column_set.hpp"
#include "table/row_key.hpp"

namespace ticktape {

/// The name of the column that tells a tick's rows apart, unless another is given.
inline constexpr std::string_view entity_name = "entity";

/// The name of the column that divides a tick into phases, unless another is given. Kits write it.
/// Many games have an ordinary column `phase`.
inline constexpr std::string_view phase_name = "tick_phase";

/// The column in which a table keeps a log's other text.
inline constexpr std::string_view other_lines_name = "other_lines";

/// What it means if a tick, or an entity in a tick, is logged again.
enum class Repeats : std::uint8_t {
    refused,
    last,      ///< The new rows replace all that the tick had, as after a rollback.
    in_order,  ///< Each is a row of its own, and the nth pairs with the other trace's nth.
};

/// `last` or `in-order`. Throws Error.
Repeats read_repeat_rule(std::string_view text);

/// Two names for one column.
struct Rename {
    std::string from;  ///< The name in one trace, as a rule the first.
    std::string to;    ///< The name in the other.
};

struct TableOptions {
    /// The column of the tick or time. Any further ones name the entity together.
    std::vector<std::string> key{std::string(tick_name)};
    std::string entity{};           ///< The column or JSON member that names entities, if given.
    std::string phase{};            ///< The column or JSON member that names phases, if given.
    bool requires_entity = true;    ///< Whether a file without those columns is refused.
    std::string other_key{};        ///< Another name that the key may have.
    std::vector<Rename> renames{};  ///< The key and the entity may go by either name.
    Repeats repeats = Repeats::refused;
    bool by_row = false;            ///< Whether rows are keyed by their number, from 1.
    bool has_header = true;         ///< If not, columns are named by their number, from 1.
    Tolerance key_tolerance{};      ///< Keys that are this close count as one.
    std::optional<Moment> shift{};  ///< Is taken off every key.
    bool puts_off_cut = false;      ///< Whether a last row that is cut short only ends the rows.
    bool keeps_vectors = false;     ///< Whether a cell that is split into parts also stays whole.

    /// Whether a file's column is the one that these options call `wanted`.
    [[nodiscard]] bool is_called(std::string_view column, std::string_view wanted) const;

    [[nodiscard]] bool is_key(std::string_view column) const {
        return !by_row && (is_called(column, key.front()) ||
                           (!other_key.empty() && is_called(column, other_key)));
    }

    [[nodiscard]] bool is_phase(std::string_view column) const {
        return column == phase_name || (!phase.empty() && is_called(column, phase));
    }

    /// What messages call the key.
    [[nodiscard]] std::string key_name() const;
};

/// The refusal of a trace that other options might make readable.
class NeedsFlags : public Error {
public:
    NeedsFlags(const Location& place, std::string_view what, std::string_view advice)
        : Error(place, what, advice), where(place), cause(what), remedy(advice) {}

    Location where;
    std::string cause;
    std::string remedy;
};

/// Names with commas between. Throws Error.
std::vector<std::string> read_key_list(std::string_view text);

}  // namespace ticktape
