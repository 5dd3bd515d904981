# Two components, and a Debian package for each: the command, and the back end as a library.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS minicc COMPONENT command)
install(FILES $<TARGET_FILE_DIR:minicc>/mini-cc TYPE BIN COMPONENT command)
install(FILES docs/minicc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT command)
install(DIRECTORY docs/ TYPE DOC COMPONENT command USE_SOURCE_PERMISSIONS
        PATTERN minicc.1 EXCLUDE PATTERN __pycache__ EXCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/minicc)
set_target_properties(minicc-backend PROPERTIES EXPORT_NAME backend)
set_target_properties(minicc-c PROPERTIES EXPORT_NAME c)
install(TARGETS minicc-c minicc-backend minicc-driver minicc-target-x86 minicc-passes minicc-mir
        EXPORT minicc COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
install(EXPORT minicc NAMESPACE minicc:: FILE minicc-targets.cmake DESTINATION ${package_dir}
        COMPONENT library)
write_basic_package_version_file(minicc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/minicc-config.cmake ${PROJECT_BINARY_DIR}/minicc-config-version.cmake
        DESTINATION ${package_dir} COMPONENT library)

# Its paths start from its own place, so that the prefix can be moved.
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/minicc.pc.in minicc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/minicc.pc DESTINATION ${pkgconfig_dir} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The minicc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fast optimizing C compiler for x86-64")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# The command is linked statically. What it depends on is what the programs that it makes need.
set(linking "binutils, libc6-dev, libgcc-12-dev | gcc")
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME minicc)
set(CPACK_DEBIAN_COMMAND_PACKAGE_DEPENDS "${linking}")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS "nasm, gdb")
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The minicc command compiles C17 and MIR, and can stand in for cc.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libminicc-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "${linking}, llvm-19-dev, libzstd-dev, zlib1g-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "minicc's back end as a library for C and C++, for other front ends.")
include(CPack)
