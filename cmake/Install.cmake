# What `cmake --install` puts in place, and the Debian package that `cpack` makes of it.
include(CMakePackageConfigHelpers)

install(TARGETS linsweep)
install(TARGETS linsweep_shared linsweep_static EXPORT linsweep)
install(FILES include/linsweep.h TYPE INCLUDE)
install(PROGRAMS packaging/linsweep-slurm TYPE BIN)
install(FILES packaging/linsweep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME linsweep
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY models/ DESTINATION ${CMAKE_INSTALL_DATADIR}/linsweep/models)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs/ TYPE DOC OPTIONAL)

install(EXPORT linsweep NAMESPACE linsweep:: FILE linsweepConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/linsweep)
write_basic_package_version_file(linsweepConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/linsweepConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/linsweep)

# Paths are relative to the .pc file, since the prefix may be chosen as late as `cmake --install --prefix`.
file(RELATIVE_PATH INCLUDE_FROM_PC ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN LINSWEEP_DEPENDENCIES " -l" PRIVATE_LIBRARIES)
configure_file(packaging/linsweep.pc.in linsweep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/linsweep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The linsweep authors")
set(CPACK_PACKAGE_DESCRIPTION "Checks Jepsen and Porcupine histories in bulk, and explains those that fail.
Holds the program, the C library and its development files.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
include(CPack)
