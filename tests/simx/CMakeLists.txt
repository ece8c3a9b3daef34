find_library(VXCC_MPFR_LIBRARY mpfr REQUIRED)

vx_add_unit_test(simx-test
  SOURCES BackendTest.cpp FaultTest.cpp FuzzTest.cpp SchedulingTest.cpp SoftFloatTest.cpp
  LIBRARIES simx vx-simx vx-streams vx-isa "${VXCC_MPFR_LIBRARY}")
