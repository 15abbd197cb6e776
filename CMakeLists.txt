cmake_minimum_required(VERSION 3.22)
project(ticktape VERSION 0.1.0 DESCRIPTION "Deterministic, headless simulator and replay tool"
        LANGUAGES CXX)

option(TICKTAPE_TESTS "Build the tests" OFF)
option(TICKTAPE_BENCHMARKS "Build the benchmarks" OFF)
option(TICKTAPE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(TicktapeFlags)

find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(hwy REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(xxHash REQUIRED)
find_package(ZLIB REQUIRED)

# Every file in a subject's folder belongs to the library.
file(GLOB sources CONFIGURE_DEPENDS src/*/*.cpp)
add_library(ticktape STATIC ${sources})
add_library(ticktape::ticktape ALIAS ticktape)
target_include_directories(ticktape PUBLIC include PRIVATE src)
target_compile_features(ticktape PUBLIC cxx_std_20)
target_compile_options(ticktape PUBLIC ${TICKTAPE_DETERMINISM_FLAGS})
target_compile_definitions(ticktape PRIVATE ${TICKTAPE_HIGHWAY_DEFINITIONS})
set_source_files_properties(src/cli/cli.cpp PROPERTIES
                            COMPILE_DEFINITIONS TICKTAPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ticktape
    PUBLIC Eigen3::Eigen
    PRIVATE CLI11::CLI11 fmt::fmt GIF::GIF hwy::hwy LibArchive::LibArchive
            nlohmann_json::nlohmann_json PNG::PNG Threads::Threads tomlplusplus::tomlplusplus
            xxHash::headers ZLIB::ZLIB)
ticktape_own_target(ticktape)

add_executable(ticktape_program src/main.cpp)
set_target_properties(ticktape_program PROPERTIES OUTPUT_NAME ticktape)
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
