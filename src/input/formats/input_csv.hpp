// The columns of per-tick CSV.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "input/channel.hpp"

namespace ticktape {

/// What a column holds. The roles before `axis` have the names in `input_role_names`.
enum class InputRole : std::uint8_t {
    tick,
    keys,
    buttons,
    mouse_dx,
    mouse_dy,
    wheel,
    edits,
    axis,
    action,
    ignored
};

inline constexpr auto input_role_names = std::to_array<std::string_view>(
    {"tick", "keys", "buttons", "mouse_dx", "mouse_dy", "wheel", "edits"});

struct InputColumn {
    InputRole role = InputRole::ignored;
    std::uint32_t player = 1;
    std::string_view name{};  ///< The name of an axis or an action.

    bool operator==(const InputColumn&) const = default;
};

/// What the column with that header holds. The result's name points into `header`.
InputColumn input_column_named(std::string_view header);

/// `header` in lower case, with an underscore for each blank or dash.
std::string plain_column_name(std::string_view header);

/// Whether a column of that name holds input, or the tick.
bool is_input_column(std::string_view name);

}  // namespace ticktape
