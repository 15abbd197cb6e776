find_package(benchmark REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(ticktape_benchmarks ${benchmark_sources})
target_include_directories(ticktape_benchmarks PRIVATE .)
target_link_libraries(ticktape_benchmarks PRIVATE ticktape_internals benchmark::benchmark_main
                                                  MeshLoaders::headers)
ticktape_own_target(ticktape_benchmarks)
