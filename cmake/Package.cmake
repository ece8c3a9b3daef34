# What makes the build folder and an installation usable by other projects, and the archive that
# `cmake --build build --target package` writes. No file here holds an absolute path.

include(CMakePackageConfigHelpers)

set(package_folder "${PROJECT_BINARY_DIR}/lib/cmake/Vortex")
foreach(file IN ITEMS VortexConfig.cmake VortexKernelTests.cmake VortexOperators.cmake compare-output)
  configure_file(cmake/package/${file} "${package_folder}/${file}" COPYONLY)
endforeach()
write_basic_package_version_file("${package_folder}/VortexConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
configure_file(cmake/package/vortex.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/vortex.pc" @ONLY)

install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" "${PROJECT_BINARY_DIR}/lib/pkgconfig"
        DESTINATION lib USE_SOURCE_PERMISSIONS)
install(FILES LICENSE NOTICE DESTINATION share/doc/vxcc)
install(DIRECTORY docs examples DESTINATION share/doc/vxcc)
install(DIRECTORY "${PROJECT_BINARY_DIR}/deps/cccl" "${PROJECT_BINARY_DIR}/deps/cutlass"
        DESTINATION deps OPTIONAL)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "vxcc-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
