# Defines utfcpp::headers. The library's own CMake target has had several names.
find_path(utfcpp_INCLUDE_DIR utf8/cpp17.h PATH_SUFFIXES utf8cpp)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(utfcpp REQUIRED_VARS utfcpp_INCLUDE_DIR)

if(utfcpp_FOUND AND NOT TARGET utfcpp::headers)
    add_library(utfcpp::headers INTERFACE IMPORTED)
    target_include_directories(utfcpp::headers INTERFACE ${utfcpp_INCLUDE_DIR})
endif()
