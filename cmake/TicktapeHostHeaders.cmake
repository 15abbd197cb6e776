# For a cross build that has no libraries for its target but PCRE2 and zlib. The others work as headers
# alone, and those are the same for every target. Highway then serves just the target's baseline.

# The host's include folder also has its C library, so only links to what is wanted are searched.
set(borrowed ${PROJECT_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${borrowed})
foreach(name IN ITEMS CLI eigen3/Eigen fast_float fmt hwy nlohmann tiny_gltf.h
                      tiny_obj_loader.h toml++ utf8cpp/utf8 utf8cpp/utf8.h xxhash.h)
    cmake_path(GET name FILENAME link)
    file(CREATE_LINK ${TICKTAPE_HOST_HEADERS}/${name} ${borrowed}/${link} SYMBOLIC)
endforeach()

foreach(target IN ITEMS Eigen3::Eigen fmt::fmt hwy::hwy tomlplusplus::tomlplusplus ${header_targets})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${borrowed})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)

find_package(PCRE2 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
