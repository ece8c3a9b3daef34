# The programs that check themselves say so. The .expected files of the others were recorded on an
# NVIDIA H200 with nvcc 13.0, in the way that tests/conformance/README.md gives. That of tiny_floats
# comes from the host functions of the same nvcc.

set(mpfr "-I${VXCC_TEST_TOOLS}/include" "-L${VXCC_TEST_TOOLS}/lib")
set(libraries ENVIRONMENT "LD_LIBRARY_PATH=${VXCC_TEST_TOOLS}/lib")
vx_add_program_tests(device "${CMAKE_CURRENT_SOURCE_DIR}" FLAGS ${mpfr} ${libraries})
vx_add_program_tests(device.unoptimised "${CMAKE_CURRENT_SOURCE_DIR}" SLOW FLAGS -G ${mpfr} ${libraries})
vx_add_lit_suite(device.headers runtime/device/headers)
