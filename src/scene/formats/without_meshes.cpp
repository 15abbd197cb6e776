// For builds without tinyobjloader and tinygltf.

#include "scene/formats/mesh_file.hpp"

namespace ticktape {

Mesh read_obj(InputFile& file, LeftOut& /*left_out*/) {
    throw Error(file.whole(), "this build has no support for OBJ and glTF",
                "build with -DTICKTAPE_MESHES=ON");
}

Mesh read_gltf(InputFile& file, LeftOut& left_out) {
    return read_obj(file, left_out);
}

}  // namespace ticktape
