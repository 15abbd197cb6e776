// tinygltf leaves it to its user to include these two headers.
#include <fstream>

#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#include "scene/formats/gltf_document.hpp"
