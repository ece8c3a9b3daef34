foreach(check links environment)
  add_test(NAME docs.${check}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-${check}" "${PROJECT_SOURCE_DIR}")
  vx_set_tier(docs.${check} FALSE)
endforeach()
