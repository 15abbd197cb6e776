# Defines PCRE2::8BIT, as the library's own CMake files would. Debian's package has none.
find_path(PCRE2_INCLUDE_DIR pcre2.h)
find_library(PCRE2_LIBRARY pcre2-8)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PCRE2 REQUIRED_VARS PCRE2_LIBRARY PCRE2_INCLUDE_DIR)

if(PCRE2_FOUND AND NOT TARGET PCRE2::8BIT)
    add_library(PCRE2::8BIT INTERFACE IMPORTED)
    target_include_directories(PCRE2::8BIT INTERFACE ${PCRE2_INCLUDE_DIR})
    target_link_libraries(PCRE2::8BIT INTERFACE ${PCRE2_LIBRARY})
    if(WIN32 AND PCRE2_LIBRARY MATCHES "(pcre2-8\\.a|-static\\.lib)$")
        # Otherwise the header declares that the functions come from a DLL.
        target_compile_definitions(PCRE2::8BIT INTERFACE PCRE2_STATIC)
    endif()
endif()
