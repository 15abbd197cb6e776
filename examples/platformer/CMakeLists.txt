cmake_minimum_required(VERSION 3.22)
project(platformer LANGUAGES CXX)

if(NOT TARGET ticktape::ticktape)
    find_package(ticktape REQUIRED)
endif()

add_executable(platformer main.cpp)
target_link_libraries(platformer PRIVATE ticktape::ticktape)

add_executable(platformer_game game.cpp)
target_link_libraries(platformer_game PRIVATE ticktape::ticktape)

enable_testing()
ticktape_add_replays(platformer replays)
