# Defines MeshLoaders::headers: tinyobjloader and tinygltf, which ticktape compiles from their headers.
find_path(tinyobjloader_INCLUDE_DIR tiny_obj_loader.h)
find_path(tinygltf_INCLUDE_DIR tiny_gltf.h)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(MeshLoaders
    REQUIRED_VARS tinyobjloader_INCLUDE_DIR tinygltf_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "Install tinyobjloader and tinygltf, or pass -DTICKTAPE_MESHES=OFF.")

if(MeshLoaders_FOUND AND NOT TARGET MeshLoaders::headers)
    add_library(MeshLoaders::headers INTERFACE IMPORTED)
    target_include_directories(MeshLoaders::headers
                               INTERFACE ${tinyobjloader_INCLUDE_DIR} ${tinygltf_INCLUDE_DIR})
endif()
