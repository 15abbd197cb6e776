// tinyobjloader, under a name that cannot clash with a game's own copy.
#pragma once

#define tinyobj ticktape_tinyobj  // NOLINT(readability-identifier-naming)
#include <tiny_obj_loader.h>
