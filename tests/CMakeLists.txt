add_subdirectory(../examples/platformer platformer)
ticktape_own_target(platformer)
ticktape_own_target(platformer_game)

find_package(Catch2 REQUIRED)
find_package(MPFR REQUIRED)

# Golly is the oracle for Wireworld. Without it, the tests that need it fail.
find_program(BGOLLY bgolly)
find_path(GOLLY_DATA Rules/WireWorld.rule PATH_SUFFIXES share/golly)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(ticktape_tests ${test_sources})
target_include_directories(ticktape_tests PRIVATE .)
target_link_libraries(ticktape_tests PRIVATE ticktape_internals Catch2::Catch2 MPFR::MPFR)
target_compile_definitions(ticktape_tests PRIVATE
    TICKTAPE_PROGRAM="$<TARGET_FILE:ticktape_program>" TICKTAPE_SOURCE="${PROJECT_SOURCE_DIR}"
    TICKTAPE_EXAMPLE="$<TARGET_FILE_DIR:platformer>"
    TICKTAPE_BGOLLY="${BGOLLY}" TICKTAPE_GOLLY_DATA="${GOLLY_DATA}")
add_dependencies(ticktape_tests ticktape_program platformer platformer_game)
ticktape_own_target(ticktape_tests)

include(Catch)
catch_discover_tests(ticktape_tests)

add_executable(ticktape_prove_math tools/prove_math.cpp support/exact_trig.cpp)
target_include_directories(ticktape_prove_math PRIVATE .)
target_link_libraries(ticktape_prove_math PRIVATE ticktape_internals MPFR::MPFR)
ticktape_own_target(ticktape_prove_math)

add_test(NAME "The replays match their goldens and the reference traces"
         COMMAND ticktape_program check replays tests/reference
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Each public header compiles alone, with nothing but what the library's users get.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_test(NAME "Each public header compiles alone"
         COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                 "-I$<JOIN:$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
                 -x c++-header ${public_headers}
         COMMAND_EXPAND_LISTS)

# The second test shows that the first can fail.
set(check_symbols ${CMAKE_CURRENT_SOURCE_DIR}/tools/check-symbols ${CMAKE_NM})
add_test(NAME "The library calls no platform transcendental"
         COMMAND ${check_symbols} $<TARGET_FILE:ticktape>)
add_test(NAME "The symbol check finds a platform sine"
         COMMAND ${check_symbols} $<TARGET_FILE:ticktape_prove_math>)
set_tests_properties("The symbol check finds a platform sine" PROPERTIES
                     PASS_REGULAR_EXPRESSION "calls the platform's.* sin")

# Each of these must fail to compile, with the message that follows its name.
foreach(case IN ITEMS "FORGOTTEN_FIELD:missing from fields" "REPEATED_FIELD:a name twice"
                      "PLAIN_CHAR:differs between platforms" "FAST_MATH:cannot be bit-exact")
    string(REPLACE ":" ";" parts ${case})
    list(GET parts 0 name)
    list(GET parts 1 message)
    add_test(NAME "A model does not compile with ${name}"
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                     -D${name} $<$<STREQUAL:${name},FAST_MATH>:-ffast-math>
                     ${CMAKE_CURRENT_SOURCE_DIR}/tools/bad_model.cpp
             COMMAND_EXPAND_LISTS)
    set_tests_properties("A model does not compile with ${name}" PROPERTIES
                         PASS_REGULAR_EXPRESSION ${message})
endforeach()
add_library(ticktape_good_model OBJECT tools/bad_model.cpp)
target_link_libraries(ticktape_good_model PRIVATE ticktape::ticktape)
ticktape_own_target(ticktape_good_model)
