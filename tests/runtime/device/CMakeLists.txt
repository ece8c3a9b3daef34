# The programs that check themselves say so. The .expected files of the others were recorded on an
# NVIDIA H200 with nvcc 13.0, in the way that tests/conformance/README.md gives. That of tiny_floats
# comes from the host functions of the same nvcc.

vx_add_program_tests(device "${CMAKE_CURRENT_SOURCE_DIR}")
vx_add_program_tests(device.unoptimised "${CMAKE_CURRENT_SOURCE_DIR}" SLOW FLAGS -G)
vx_add_lit_suite(device.headers runtime/device/headers)
