add_test(NAME floors
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/floors.py" "${PROJECT_SOURCE_DIR}" -DVXCC_BUILD_TESTS=OFF
          "-DVXCC_LLVM_ROOT=${VXCC_LLVM_ROOT}" "-DVXCC_LIBCLC=${VXCC_LIBCLC}"
          "-DVXCC_RTLSIM=${VXCC_RTLSIM}" "-DVXCC_VERILATOR=${VXCC_VERILATOR}")
add_test(NAME floors.self-test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/self_test.py")
foreach(test IN ITEMS floors floors.self-test)
  vx_set_tier(${test} FALSE)
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};PYTHONDONTWRITEBYTECODE=1")
endforeach()
