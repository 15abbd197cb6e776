// tinygltf without images or files, under a name that cannot clash with a game's own copy.
#pragma once

#define tinygltf ticktape_tinygltf  // NOLINT(readability-identifier-naming)
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
