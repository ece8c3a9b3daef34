vx_add_unit_test(simx-test
  SOURCES BackendTest.cpp FuzzTest.cpp HotCodeTest.cpp SchedulingTest.cpp SoftFloatTest.cpp
  LIBRARIES simx vx-simx vx-streams vx-float-oracle vx-isa)
