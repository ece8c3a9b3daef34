# The programs that check themselves say so. The .expected files of the others were recorded on an
# NVIDIA H200 with nvcc 13.0, in the way that tests/conformance/README.md gives.

set(quick_programs exact_math fast_math grid_groups heap integer_intrinsics language printf_records)
set(slow_programs collectives math_accuracy nvvm_intrinsics small_floats special_values)

vx_add_program_tests(device "${CMAKE_CURRENT_SOURCE_DIR}" EXCEPT ${slow_programs})
vx_add_program_tests(device "${CMAKE_CURRENT_SOURCE_DIR}" SLOW EXCEPT ${quick_programs})
vx_add_lit_suite(device.headers device/headers)
