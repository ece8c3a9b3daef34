foreach(check links environment)
  add_test(NAME docs.${check}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-${check}" "${PROJECT_SOURCE_DIR}")
  vx_set_tier(docs.${check} FALSE)
endforeach()

function(add_page_test name page slow)
  add_test(NAME docs.${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-page" "${PROJECT_SOURCE_DIR}/${page}"
            "${PROJECT_BINARY_DIR}" ${ARGN})
  vx_set_tier(docs.${name} ${slow})
endfunction()

# Both pages run programs on the RTL too.
if(VXCC_RTLSIM)
  add_page_test(guide docs/guide.md FALSE)
  add_page_test(readme README.md FALSE --until cmake)
  add_page_test(readme-all README.md TRUE)

  add_test(NAME docs.instruction-tutorial
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-instruction-tutorial" "${PROJECT_BINARY_DIR}"
            "${CMAKE_CXX_COMPILER}" "${VXCC_VERILATOR}")
  vx_set_tier(docs.instruction-tutorial TRUE)
endif()
