# Flags that change results. Every user of the library gets them.
# A fused multiply-add rounds once where the models round twice.
set(TICKTAPE_CLANG_FLAGS -ffp-contract=off)
# Both of gcc 12's vectorisers fuse despite that flag. The straight-line one also drops the rounding in
# a pair of double-to-float-to-double conversions.
set(TICKTAPE_GCC_FLAGS -ffp-contract=off -fno-tree-slp-vectorize -fno-tree-loop-vectorize)
# Since Visual Studio 2022 this fuses nothing, unless /fp:contract is added.
set(TICKTAPE_MSVC_FLAGS /fp:precise)
if(CMAKE_CXX_COMPILER_FRONTEND_VARIANT STREQUAL MSVC)
    list(TRANSFORM TICKTAPE_CLANG_FLAGS PREPEND /clang:)
endif()
set(TICKTAPE_DETERMINISM_FLAGS
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${TICKTAPE_GCC_FLAGS}>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:${TICKTAPE_CLANG_FLAGS}>"
    "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:${TICKTAPE_MSVC_FLAGS}>")
set(TICKTAPE_DETERMINISM_DEFINITIONS
    # Eigen's vector code sums, rounds and signs zeros differently for each instruction set.
    EIGEN_DONT_VECTORIZE
    # Eigen 5 documents that even its scalar code fuses multiply-adds where it can, as on any Arm.
    EIGEN_SCALAR_MADD_USE_FMA=0
    # Without vector code Eigen would align nothing. With these, its types keep the layout that they
    # have in a plain build of any other library, whatever -march is.
    EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16)

set(TICKTAPE_HIGHWAY_DEFINITIONS
    # Older Highway releases leave out the AVX-512 level with population count and wide shifts.
    HWY_WANT_AVX3_DL
    # The kernels keep vectors in structs, which those of unknown length cannot be in. Processors
    # that have them use NEON.
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Settings for the project's own targets only.
function(ticktape_own_target target)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    if(MSVC)
        # The sources are UTF-8, and a folder that is compiled as one file has many sections.
        target_compile_options(${target} PRIVATE /W3 /bigobj /permissive- /utf-8 /Zc:__cplusplus)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor -Wold-style-cast
            $<$<BOOL:${TICKTAPE_WARNINGS_AS_ERRORS}>:-Werror>
            # gcc 12 sees overlapping copies in std::string that are not there (its bug 105329).
            $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
            # It takes a source that is compiled with its folder for a header.
            $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
            # Lets a square root be one instruction. No result changes.
            -fno-math-errno)
    endif()
endfunction()

# Most of the compiler's time goes to the standard library's headers, so the files of one folder share one
# pass over them, in groups that are small enough to compile again after an edit. Private names must
# therefore differ within a folder.
function(ticktape_compile_by_folder target files_in_group)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TICKTAPE_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        # A file that defines macros may change the meaning of the files after it.
        file(STRINGS ${source} macros REGEX "^#define")
        if(macros)
            continue()
        endif()
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
        cmake_path(GET path PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} folder)
        list(LENGTH sources_in_${folder} earlier)
        list(APPEND sources_in_${folder} ${source})
        math(EXPR group "${earlier} / ${files_in_group}")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${group})
    endforeach()
endfunction()
