cmake_minimum_required(VERSION 3.22)
project(arena LANGUAGES CXX)

find_package(box2d 2.4 REQUIRED)
if(NOT TARGET ticktape::ticktape)
    find_package(ticktape REQUIRED)
endif()

add_executable(arena_game game.cpp)
target_compile_features(arena_game PRIVATE cxx_std_20)
target_include_directories(arena_game SYSTEM PRIVATE ../../kits/c)
target_link_libraries(arena_game PRIVATE box2d::box2d)

add_executable(arena_model model.cpp)
target_link_libraries(arena_model PRIVATE ticktape::ticktape box2d::box2d)

enable_testing()
add_test(NAME "The arena meets its expectations through the C kit"
         COMMAND ticktape::program check ${CMAKE_CURRENT_SOURCE_DIR}/replays
                 --exec "\"$<TARGET_FILE:arena_game>\"")
add_test(NAME "The arena meets its expectations as a model"
         COMMAND arena_model check ${CMAKE_CURRENT_SOURCE_DIR}/replays)
