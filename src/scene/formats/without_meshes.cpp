// For builds without tinyobjloader and tinygltf.

#include "scene/formats/mesh_file.hpp"

namespace ticktape {

Mesh read_obj(InputFile& file) {
    throw Error(file.whole(), "this build has no support for OBJ and glTF",
                "build with -DTICKTAPE_MESHES=ON");
}

Mesh read_gltf(InputFile& file) {
    return read_obj(file);
}

}  // namespace ticktape
