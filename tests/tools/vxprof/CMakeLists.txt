vx_add_lit_suite(vxprof tools/vxprof/simx)
vx_add_unit_test(vxprof-test SOURCES CommonTest.cpp NamesTest.cpp LIBRARIES vx-prof-reports)

if(VXCC_RTLSIM)
  vx_add_lit_suite(vxprof-rtlsim tools/vxprof/rtlsim)
  vx_add_unit_test(vxprof-model-test
    SOURCES MemoryModelTest.cpp
    LIBRARIES vx-device-libraries vx-prof-memory-model vx-isa vx-instructions)
endif()
