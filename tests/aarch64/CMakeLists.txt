# libvortex and simx, built for AArch64 and run under QEMU. The compiler and the translator are this
# machine's, and write code for the other.

set(cross "${CMAKE_CURRENT_BINARY_DIR}/cross")
file(MAKE_DIRECTORY "${cross}/lib/vxcc")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/lib/vxcc/simx-translator" "${cross}/lib/vxcc/simx-translator"
     SYMBOLIC)

add_test(NAME aarch64.build
  COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${PROJECT_SOURCE_DIR}" "${cross}"
          --build-generator "${CMAKE_GENERATOR}" --build-noclean --build-options -DVXCC_PROCESSOR=aarch64)
set_tests_properties(aarch64.build PROPERTIES
  FIXTURES_SETUP aarch64 PROCESSORS 2 ENVIRONMENT CMAKE_BUILD_PARALLEL_LEVEL=2)
vx_set_tier(aarch64.build TRUE)

set(libraries "${VXCC_TOOLS}/aarch64/aarch64-conda-linux-gnu/sysroot")
set(cxx_libraries "${VXCC_TOOLS}/aarch64/lib/gcc/aarch64-conda-linux-gnu/13.4.0")
set(emulation "QEMU_LD_PREFIX=${libraries}" "QEMU_SET_ENV=LD_LIBRARY_PATH=${cross}/lib:${cxx_libraries}")
add_test(NAME aarch64.fuzz COMMAND "${PROJECT_BINARY_DIR}/tests/bin/qemu-aarch64" "${cross}/simx-fuzz")
set_tests_properties(aarch64.fuzz PROPERTIES ENVIRONMENT "VX_FUZZ_SEEDS=40;${emulation}")
vx_set_tier(aarch64.fuzz TRUE)

# With the shared library linked too, the static one's loader finds it loaded.
vx_add_program_tests(aarch64.core "${PROJECT_SOURCE_DIR}/tests/conformance/core" SLOW
  FLAGS -Xcompiler --target=aarch64-conda-linux-gnu
        -Xcompiler "\"--sysroot=${libraries}\",\"--gcc-toolchain=${VXCC_TOOLS}/aarch64\""
        "${cross}/lib/libvortex.a" "${cross}/lib/libvortex.so"
  ENVIRONMENT "RUN_WITH=${CMAKE_CURRENT_SOURCE_DIR}/run-twice" ${emulation})

get_directory_property(tests TESTS)
list(REMOVE_ITEM tests aarch64.build)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED aarch64)
