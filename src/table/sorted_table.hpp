// Putting the rows of a file in order.

#pragma once

#include "table/file_table.hpp"

namespace ticktape {

/// The whole table again, as CSV with rising keys. It has to fit in memory. Throws Error.
InputFile sorted_table(InputFile file, const KeyNames& keys);

}  // namespace ticktape
