# Defines RapidJSON::headers. The library's own CMake files have had several forms, some with no target.
find_path(RapidJSON_INCLUDE_DIR rapidjson/reader.h)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RapidJSON REQUIRED_VARS RapidJSON_INCLUDE_DIR)

if(RapidJSON_FOUND AND NOT TARGET RapidJSON::headers)
    add_library(RapidJSON::headers INTERFACE IMPORTED)
    target_include_directories(RapidJSON::headers INTERFACE ${RapidJSON_INCLUDE_DIR})
endif()
