# Each folder is a pytest suite. They need build/venv, which `scripts/setup --all` makes.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/test_*.py")
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)

foreach(suite IN LISTS suites)
  add_test(NAME python.${suite}
    COMMAND "${PROJECT_BINARY_DIR}/venv/bin/python" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/${suite}")
  vx_set_tier(python.${suite} TRUE)
endforeach()
