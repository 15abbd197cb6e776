cmake_minimum_required(VERSION 3.22)
project(ticktape VERSION 0.3.0 DESCRIPTION "Deterministic, headless simulator and replay tool"
        LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(TICKTAPE_TESTS "Build the tests" OFF)
option(TICKTAPE_BENCHMARKS "Build the benchmarks" OFF)
option(TICKTAPE_FUZZERS "Build the libFuzzer targets; needs clang" OFF)
option(TICKTAPE_CODECS "Read and write PNG, GIF, zip and libTAS movies" ON)
option(TICKTAPE_MESHES "Read OBJ, glTF and GLB" ${PROJECT_IS_TOP_LEVEL})
option(TICKTAPE_STATIC "Link the program with no shared library; see the preset `standalone`" OFF)
option(TICKTAPE_UNITY "Compile the files of a folder in groups, which is quicker from cold" ON)
option(TICKTAPE_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(TICKTAPE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
set(TICKTAPE_HOST_HEADERS "" CACHE PATH "For a cross build: the host's include folder")

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    find_program(TICKTAPE_CCACHE ccache)
    if(TICKTAPE_CCACHE)
        set(CMAKE_CXX_COMPILER_LAUNCHER ${TICKTAPE_CCACHE})
    endif()
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(TicktapeFlags)
include(TicktapeReplays)
set(installed_headers include)
if(TICKTAPE_INSTALL)
    include(GNUInstallDirs)
    set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR})
endif()

# Every file in a subject's folder belongs to the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/main.cpp)
include(TicktapeDependencies)

add_library(ticktape STATIC ${sources})
add_library(ticktape::ticktape ALIAS ticktape)
# So that a game can link it into a shared library.
set_target_properties(ticktape PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                          VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(ticktape
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${installed_headers}>
    PRIVATE src)
target_compile_features(ticktape PUBLIC cxx_std_20)
target_compile_options(ticktape PUBLIC ${TICKTAPE_DETERMINISM_FLAGS})
target_compile_definitions(ticktape PUBLIC ${TICKTAPE_DETERMINISM_DEFINITIONS}
                                    PRIVATE ${TICKTAPE_HIGHWAY_DEFINITIONS})
set_source_files_properties(src/cli/cli.cpp PROPERTIES
                            COMPILE_DEFINITIONS TICKTAPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ticktape PUBLIC Eigen3::Eigen
                               PRIVATE ${linked_targets} "$<BUILD_INTERFACE:${header_targets}>")
ticktape_own_target(ticktape)
ticktape_compile_by_folder(ticktape 7)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # It does not read a path as UTF-8, so src/base/platform/windows_system.cpp replaces its conversion.
    set(conversion _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_compile_definitions(ticktape PRIVATE TICKTAPE_PATH_CONVERSION=__wrap_${conversion})
    target_link_options(ticktape INTERFACE LINKER:--wrap=${conversion})
endif()

set(player_folder ${PROJECT_SOURCE_DIR}/src/view/player)
set(embedded_source ${PROJECT_BINARY_DIR}/embedded_files.cpp)
file(GLOB player_files CONFIGURE_DEPENDS ${player_folder}/*.css ${player_folder}/*.html
                                         ${player_folder}/script/*.js)
file(GLOB kit_files CONFIGURE_DEPENDS kits/*/?icktape.* kits/*/addons/ticktape/*.gd
                                      kits/*/addons/ticktape/launch)
add_custom_command(OUTPUT ${embedded_source}
    COMMAND ${CMAKE_COMMAND} -DPLAYER=${player_folder} -DKITS=${PROJECT_SOURCE_DIR}/kits
            "-DKIT_FILES=${kit_files}" -DOUTPUT=${embedded_source}
            -P ${PROJECT_SOURCE_DIR}/cmake/TicktapeEmbed.cmake
    DEPENDS ${player_files} ${kit_files} cmake/TicktapeEmbed.cmake VERBATIM)
target_sources(ticktape PRIVATE ${embedded_source})

add_executable(ticktape_program src/main.cpp)
add_executable(ticktape::program ALIAS ticktape_program)
set_target_properties(ticktape_program PROPERTIES OUTPUT_NAME ticktape EXPORT_NAME program)
target_link_libraries(ticktape_program PRIVATE ticktape::ticktape)
ticktape_own_target(ticktape_program)

# The library with its private headers, for the tests and the benchmarks.
add_library(ticktape_internals INTERFACE)
target_include_directories(ticktape_internals INTERFACE src)
target_compile_definitions(ticktape_internals INTERFACE ${TICKTAPE_HIGHWAY_DEFINITIONS})
target_link_libraries(ticktape_internals INTERFACE ticktape::ticktape fmt::fmt hwy::hwy)

if(TICKTAPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(TICKTAPE_BENCHMARKS)
    add_subdirectory(bench)
endif()
if(TICKTAPE_FUZZERS)
    # The kernels parse nothing, and take many minutes to instrument.
    set_source_files_properties(src/wireworld/grid/kernels.cpp PROPERTIES
                                COMPILE_OPTIONS -fno-sanitize=all)
    add_subdirectory(tests/fuzzers)
endif()
if(TICKTAPE_INSTALL)
    include(TicktapeInstall)
endif()
