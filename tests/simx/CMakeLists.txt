vx_add_unit_test(simx-test
  SOURCES FuzzTest.cpp
  LIBRARIES vx-simx vx-streams vx-isa)
