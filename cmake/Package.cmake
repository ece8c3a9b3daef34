# What makes the build folder and an installation usable by other projects. No file here holds an
# absolute path.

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

# The licences of all that is shipped beside our code, or linked into it.
set(shipped clang-22 compiler-rt22_linux-* libgcc libiconv libllvm22 libstdcxx libxml2-16 libzlib lld
            llvm-openmp lz4-c verilator zstd)
list(TRANSFORM shipped PREPEND "${VXCC_BUILD_TOOLS}/licenses/")
file(GLOB licences ${shipped} "${VXCC_BUILD_TOOLS}/share/licenses/gcc-libs")
install(DIRECTORY ${licences} DESTINATION share/doc/vxcc/licenses)

add_custom_target(package COMMAND "${PROJECT_SOURCE_DIR}/scripts/package" "${PROJECT_BINARY_DIR}"
                  USES_TERMINAL VERBATIM)
