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

vx_add_unit_test(rtl-test
  SOURCES StreamTest.cpp
  LIBRARIES vx-streams vx-rtl-host vx-instructions vx-isa ${CMAKE_DL_LIBS})
add_dependencies(rtl-test simx rtlsim rtlsim-two-cores)
target_compile_definitions(rtl-test PRIVATE
  VX_SIMX_LIBRARY="$<TARGET_FILE:simx>"
  VX_RTLSIM_LIBRARY="$<TARGET_FILE:rtlsim>"
  VX_TWO_CORE_LIBRARY="$<TARGET_FILE:rtlsim-two-cores>")
