// Wireworld cells and their positions.
#pragma once

#include <ticktape/cell.hpp>
