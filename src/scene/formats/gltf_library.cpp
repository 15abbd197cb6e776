// The library leaves these to its user.
#include <fstream>

#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#include "scene/formats/gltf_document.hpp"
