add_subdirectory(../examples/platformer platformer)
ticktape_own_target(platformer)
ticktape_own_target(platformer_game)

# conda-forge has no Box2D.
option(TICKTAPE_TEST_BOX2D "Build and test the Box2D example" ON)
if(TICKTAPE_TEST_BOX2D)
    add_subdirectory(../examples/box2d box2d)
    ticktape_own_target(arena_game)
    ticktape_own_target(arena_model)
endif()

find_package(Catch2 REQUIRED)
find_package(MPFR REQUIRED)

# Golly is the oracle for Wireworld. Without it, the tests that need it fail.
find_program(BGOLLY bgolly)
find_path(GOLLY_DATA Rules/WireWorld.rule PATH_SUFFIXES share/golly)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp fuzzers/targets.cpp)
add_executable(ticktape_tests ${test_sources})
target_include_directories(ticktape_tests PRIVATE .)
target_link_libraries(ticktape_tests PRIVATE ticktape_internals Catch2::Catch2 MPFR::MPFR)
# Only one file knows these paths, so that ccache can share the others between checkouts.
set_property(SOURCE support/workspace.cpp PROPERTY COMPILE_DEFINITIONS
    TICKTAPE_PROGRAM="$<TARGET_FILE:ticktape_program>" TICKTAPE_SOURCE="${PROJECT_SOURCE_DIR}"
    TICKTAPE_TOOLS="${CMAKE_CURRENT_BINARY_DIR}"
    TICKTAPE_BGOLLY="${BGOLLY}" TICKTAPE_GOLLY_DATA="${GOLLY_DATA}")
add_dependencies(ticktape_tests ticktape_program platformer platformer_game ticktape_odd_host
                 ticktape_odd_models ticktape_contracted)
ticktape_own_target(ticktape_tests)
ticktape_compile_by_folder(ticktape_tests 4)

foreach(program IN ITEMS odd_host odd_models)
    add_executable(ticktape_${program} programs/${program}.cpp)
    target_link_libraries(ticktape_${program} PRIVATE ticktape::ticktape)
    ticktape_own_target(ticktape_${program})
endforeach()

# Canaries, to show that the flags matter and that the checks can fail. This is the program with its
# own copy of the models, whose flags come last and so win.
file(GLOB model_sources ${PROJECT_SOURCE_DIR}/src/models/*.cpp)
add_executable(ticktape_contracted ${PROJECT_SOURCE_DIR}/src/main.cpp ${model_sources})
target_include_directories(ticktape_contracted PRIVATE ${PROJECT_SOURCE_DIR}/src)
add_library(ticktape_contraction INTERFACE)
target_compile_options(ticktape_contraction INTERFACE -O2 -march=native -ffp-contract=fast)
target_link_libraries(ticktape_contracted PRIVATE ticktape::ticktape fmt::fmt ticktape_contraction)
set_target_properties(ticktape_contracted PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                     EXPORT_COMPILE_COMMANDS OFF)

add_executable(ticktape_rounding_canary programs/rounding_canary.cpp)
target_link_libraries(ticktape_rounding_canary PRIVATE ticktape::ticktape)
add_executable(ticktape_unguarded_canary programs/rounding_canary.cpp)
foreach(canary IN ITEMS ticktape_rounding_canary ticktape_unguarded_canary)
    target_compile_options(${canary} PRIVATE -O2 -march=native)
    ticktape_own_target(${canary})
endforeach()
target_compile_options(ticktape_unguarded_canary PRIVATE -ffp-contract=fast)
add_test(NAME "The library's flags keep every rounding" COMMAND ticktape_rounding_canary)
add_test(NAME "Without them the compiler drops one" COMMAND ticktape_unguarded_canary)
set_tests_properties("Without them the compiler drops one" PROPERTIES WILL_FAIL ON)

# What scripts/check-user-models gives each compiler: all that a user of the library gets.
list(TRANSFORM TICKTAPE_DETERMINISM_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
set(headers -std=c++20 -I${PROJECT_SOURCE_DIR}/include
            -I$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
foreach(family IN ITEMS GCC CLANG)
    file(GENERATE OUTPUT ${family}.flags CONTENT "${headers};${definitions};${TICKTAPE_${family}_FLAGS}")
endforeach()

# Files that only other builds use, so that the warnings and the linter cover them too.
file(GLOB stand_ins ${PROJECT_SOURCE_DIR}/src/*/*/without_*.cpp)
add_library(ticktape_unused_here OBJECT fuzzers/entry.cpp ${stand_ins})
target_include_directories(ticktape_unused_here PRIVATE .)
target_link_libraries(ticktape_unused_here PRIVATE ticktape_internals)
ticktape_own_target(ticktape_unused_here)

include(Catch)
catch_discover_tests(ticktape_tests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped under a sanitizer")

add_executable(ticktape_prove_math programs/prove_math.cpp support/exact_math.cpp)
target_include_directories(ticktape_prove_math PRIVATE .)
target_link_libraries(ticktape_prove_math PRIVATE ticktape_internals MPFR::MPFR)
ticktape_own_target(ticktape_prove_math)

add_test(NAME "The replays match their goldens and the reference traces"
         COMMAND ticktape_program check replays tests/reference
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

foreach(kit IN ITEMS c c++ csharp godot python)
    add_test(NAME "The kit for ${kit} keeps to the protocol"
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kits/conformance.py $<TARGET_FILE:ticktape_program> ${kit})
endforeach()

# After the subject come the first seed and the number of suites.
foreach(draw IN ITEMS "fps;1;8" "wireworld;1;8" "c;1;3" "csharp;4;1" "godot;5;1" "python;6;1")
    list(GET draw 0 subject)
    add_test(NAME "No fault that is planted in a suite of ${subject} passes"
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/faults/plant_faults.py $<TARGET_FILE:ticktape_program> ${draw})
endforeach()

# Each builds its example, and goes on to a failing check.
foreach(kit IN ITEMS c csharp godot)
    add_test(NAME "The guide for ${kit} does as it says"
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/check_docs.py $<TARGET_FILE:ticktape_program>
                     ${GOLLY_DATA}/Patterns/WireWorld ${PROJECT_SOURCE_DIR}/docs/guides/kits/${kit}.md)
endforeach()

add_test(NAME "The docs' links lead somewhere, and their flags are the program's"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/check_links.py $<TARGET_FILE:ticktape_program>)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md
                                  ${PROJECT_SOURCE_DIR}/docs/*/*.md)
add_test(NAME "The commands in the docs do as they say"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/check_docs.py $<TARGET_FILE:ticktape_program>
                 ${GOLLY_DATA}/Patterns/WireWorld ${pages})

# Each public header compiles alone, with nothing but what the library's users get.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_test(NAME "Each public header compiles alone"
         COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                 ${definitions} "-I$<JOIN:$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
                 -x c++-header ${public_headers}
         COMMAND_EXPAND_LISTS)

# The guide has no table of headers, which shows that this check can fail.
set(check_headers ${CMAKE_CURRENT_SOURCE_DIR}/programs/check_headers.py)
add_test(NAME "The docs list each public header and each name in it"
         COMMAND ${check_headers} ${PROJECT_SOURCE_DIR}/docs/reference/library.md)
add_test(NAME "The header check finds what a page leaves out"
         COMMAND ${check_headers} ${PROJECT_SOURCE_DIR}/docs/guides/model.md)
set_tests_properties("The header check finds what a page leaves out" PROPERTIES
                     PASS_REGULAR_EXPRESSION "no row for cli.hpp.*cli.hpp declares version")

# The second test shows that the first can fail.
set(check_symbols ${CMAKE_CURRENT_SOURCE_DIR}/programs/check-symbols ${CMAKE_NM})
add_test(NAME "The library calls no platform transcendental"
         COMMAND ${check_symbols} $<TARGET_FILE:ticktape>)
add_test(NAME "The symbol check finds a platform sine"
         COMMAND ${check_symbols} $<TARGET_FILE:ticktape_prove_math>)
set_tests_properties("The symbol check finds a platform sine" PROPERTIES
                     PASS_REGULAR_EXPRESSION "calls the platform's.* sin")

# Each of these must fail to compile, with the message that follows its name.
foreach(case IN ITEMS "FORGOTTEN_FIELD:missing from fields" "REPEATED_FIELD:a name twice"
                      "PLAIN_CHAR:differs between platforms" "FAST_MATH:cannot be bit-exact"
                      "START_WITH_INPUT:write .void start" "START_ON_A_COPY:take the State by reference"
                      "INVARIANTS_WITHOUT_STATE:write .invariants" "PRESETS_NOT_STATIC:make .presets"
                      "APPEARANCE_WITH_STATE:write .Appearance appearance")
    string(REPLACE ":" ";" parts ${case})
    list(GET parts 0 name)
    list(GET parts 1 message)
    add_test(NAME "A model does not compile with ${name}"
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                     ${definitions} -D${name} $<$<STREQUAL:${name},FAST_MATH>:-ffast-math>
                     ${CMAKE_CURRENT_SOURCE_DIR}/programs/bad_model.cpp
             COMMAND_EXPAND_LISTS)
    set_tests_properties("A model does not compile with ${name}" PROPERTIES
                         PASS_REGULAR_EXPRESSION ${message})
endforeach()
add_library(ticktape_good_model OBJECT programs/bad_model.cpp)
target_link_libraries(ticktape_good_model PRIVATE ticktape::ticktape)
ticktape_own_target(ticktape_good_model)
