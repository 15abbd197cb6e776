# What `cmake --install` and CPack put where.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ticktape)
install(TARGETS ticktape ticktape_program EXPORT ticktapeTargets)
install(EXPORT ticktapeTargets NAMESPACE ticktape:: DESTINATION ${package_folder})
install(DIRECTORY include/ticktape TYPE INCLUDE)
configure_package_config_file(cmake/ticktapeConfig.cmake.in ticktapeConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(ticktapeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ticktapeConfig.cmake ${PROJECT_BINARY_DIR}/ticktapeConfigVersion.cmake
              cmake/FindPCRE2.cmake cmake/TicktapeReplays.cmake
        DESTINATION ${package_folder})

install(DIRECTORY examples kits replays DESTINATION ${CMAKE_INSTALL_DATADIR}/ticktape
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# The program writes these itself, so a cross build has none.
function(ticktape_install_generated kind name destination)
    set(file ${PROJECT_BINARY_DIR}/generated.${kind})
    add_custom_command(OUTPUT ${file} COMMAND ticktape_program generate ${kind} > ${file}
                       DEPENDS ticktape_program VERBATIM)
    add_custom_target(ticktape_${kind} ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${destination} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
    ticktape_install_generated(man ticktape.1 ${CMAKE_INSTALL_MANDIR}/man1)
    ticktape_install_generated(bash ticktape ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    ticktape_install_generated(zsh _ticktape ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The ticktape authors")
set(CPACK_PACKAGE_DESCRIPTION "Turns recorded input into CSV traces with the same bits everywhere, and compares traces.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_FILE_NAME ticktape-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libarchive-dev, libeigen3-dev, libfmt-dev, libgif-dev, libhwy-dev, libpcre2-dev, libpng-dev, libtomlplusplus-dev, zlib1g-dev")
include(CPack)
