if(NOT VXCC_RTLSIM)
  message(STATUS "VXCC_RTLSIM is off, so the RTL is not tested")
  return()
endif()

# Two cores, with few lanes and tiny caches, so that beats, bank conflicts and evictions are common.
set(two_cores "${CMAKE_CURRENT_BINARY_DIR}/two-cores")
vx_rtl_configure("${two_cores}"
  CORES 2 WARPS 32 LANES 8 SHARED_KIB 256 ICACHE_KIB 1 DCACHE_KIB 1 L2_KIB 2)
vx_rtl_backend(rtlsim-two-cores "${two_cores}")
set_target_properties(rtlsim-two-cores PROPERTIES
  OUTPUT_NAME rtlsim LIBRARY_OUTPUT_DIRECTORY "${two_cores}")

# tests/isa/backend runs on both sizes too.
add_dependencies(vx-device-libraries rtlsim rtlsim-two-cores)
target_compile_definitions(vx-device-libraries INTERFACE
  VX_RTLSIM_LIBRARY="$<TARGET_FILE:rtlsim>" VX_TWO_CORE_LIBRARY="$<TARGET_FILE:rtlsim-two-cores>")

vx_add_unit_test(rtl-test
  SOURCES BackendTest.cpp CacheTest.cpp CheckerTest.cpp OverlapTest.cpp StreamTest.cpp TensorTest.cpp
  LIBRARIES vx-device-libraries vx-simx vx-rtl-host vx-instructions vx-isa)

vx_rtl_model(fpu-model "${two_cores}" "${CMAKE_CURRENT_SOURCE_DIR}/vx_fpu_bench.sv" Vfpu)
vx_add_unit_test(rtl-fpu-test SOURCES FpuTest.cpp LIBRARIES fpu-model vx-float-oracle)

# Some warnings show only in some sizes, and some only once Verilator orders the logic.
set(tiny "${CMAKE_CURRENT_BINARY_DIR}/tiny")
vx_rtl_configure("${tiny}" CORES 1 WARPS 4 LANES 2 SHARED_KIB 16 ICACHE_KIB 2 DCACHE_KIB 2 L2_KIB 4)
foreach(folder "${PROJECT_BINARY_DIR}/rtl" "${tiny}" "${two_cores}")
  get_filename_component(size "${folder}" NAME)
  add_test(NAME rtl-lint.${size}
    COMMAND "${VXCC_VERILATOR}" --lint-only -Wall --assert --unroll-count 4 --top-module vx_gpu
            "${PROJECT_SOURCE_DIR}/rtl/waivers.vlt" -f "${folder}/sources.f")
  vx_set_tier(rtl-lint.${size} FALSE)
endforeach()

vx_add_lit_suite(rtl-programs rtl)

foreach(suite behaviour core launches threads wide)
  vx_add_program_tests(conformance.${suite}-rtlsim "../conformance/${suite}" SLOW BACKEND rtlsim)
endforeach()
get_directory_property(programs TESTS)
list(FILTER programs INCLUDE REGEX "^conformance")
set_property(TEST ${programs} APPEND PROPERTY ENVIRONMENT VORTEX_RTLSIM_LOCKSTEP=1)
