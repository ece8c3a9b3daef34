add_test(NAME floors
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/floors.py" "${PROJECT_SOURCE_DIR}" -DVXCC_BUILD_TESTS=OFF
          "-DVXCC_RTLSIM=${VXCC_RTLSIM}")
add_test(NAME floors.self-test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/self_test.py")
foreach(test IN ITEMS floors floors.self-test)
  vx_set_tier(${test} FALSE)
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "CC=${VXCC_LLVM}/bin/clang;PYTHONDONTWRITEBYTECODE=1")
endforeach()
