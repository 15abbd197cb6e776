#define TINYOBJLOADER_IMPLEMENTATION
#include "scene/formats/obj_library.hpp"
