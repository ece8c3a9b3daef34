# Tells a test where the backends are. tests/rtl adds its own.
add_library(vx-device-libraries INTERFACE)
add_dependencies(vx-device-libraries simx)
target_compile_definitions(vx-device-libraries INTERFACE VX_SIMX_LIBRARY="$<TARGET_FILE:simx>")
target_link_libraries(vx-device-libraries INTERFACE vx-machine-code ${CMAKE_DL_LIBS})

vx_add_unit_test(device-test
  SOURCES FaultTest.cpp MemoryTest.cpp OverlapTest.cpp SchedulingTest.cpp
  LIBRARIES vx-device-libraries vx-simx vx-isa)
