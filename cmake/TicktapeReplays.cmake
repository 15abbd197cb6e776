# ticktape_add_replays(<program> <folder> [ARGS <argument>...])
#
# Adds a CTest test for each *.replay.toml under <folder>, which runs `<program> check` on it with
# the given arguments. <program> is an executable target, such as ticktape::program, or a path.
function(ticktape_add_replays program folder)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "" ARGS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    # The folder's own name may hold what a glob takes for a wildcard.
    string(REGEX REPLACE "[][*?]" "[\\0]" literal_folder "${folder}")
    file(GLOB_RECURSE replays CONFIGURE_DEPENDS
         "${literal_folder}/*.replay.toml" "${literal_folder}/*.replay.toml.gz")
    if(NOT replays)
        message(FATAL_ERROR "ticktape_add_replays: there is no *.replay.toml under ${folder}")
    endif()
    foreach(replay IN LISTS replays)
        cmake_path(RELATIVE_PATH replay BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE name)
        add_test(NAME "${name}" COMMAND "${program}" check "${replay}" ${given_ARGS})
        set_tests_properties("${name}" PROPERTIES LABELS replay)
    endforeach()
endfunction()
