// The columns of per-tick CSV.
#pragma once

#include <string_view>

namespace ticktape {

/// Whether a column of that name holds input, or the tick.
bool is_input_column(std::string_view name);

}  // namespace ticktape
