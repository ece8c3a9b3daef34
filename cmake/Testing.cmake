# The three kinds of test. Each takes the option SLOW, which keeps it out of the quick tier.

find_package(GTest REQUIRED)
find_program(VXCC_LIT lit HINTS "${VXCC_LLVM_ROOT}/bin" REQUIRED)

function(vx_set_tier test slow)
  if(slow)
    set_tests_properties(${test} PROPERTIES LABELS slow TIMEOUT 1800)
  else()
    set_tests_properties(${test} PROPERTIES LABELS quick TIMEOUT 600)
  endif()
endfunction()

# vx_add_unit_test(NAME [SLOW] SOURCES ... LIBRARIES ...): a GoogleTest program.
function(vx_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  vx_set_tier(${name} ${arg_SLOW})
endfunction()

# vx_add_lit_suite(NAME FOLDER [SLOW]): the lit tests in a folder below tests/.
function(vx_add_lit_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SLOW" "" "")
  add_test(NAME ${name} COMMAND "${VXCC_LIT}" -sv -j1 "${PROJECT_BINARY_DIR}/tests/${folder}")
  vx_set_tier(${name} ${arg_SLOW})
endfunction()

# vx_add_program_tests(PREFIX FOLDER [SLOW] [BACKEND name] [FLAGS ...] [EXCEPT name...]
#                      [COMPILER path] [ENVIRONMENT name=value...]): one test for each NAME.cu in the
# folder, which must exit with 0 and print NAME.expected.
function(vx_add_program_tests prefix folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SLOW" "BACKEND;COMPILER" "FLAGS;EXCEPT;ENVIRONMENT")
  if(NOT arg_BACKEND)
    set(arg_BACKEND simx)
  endif()
  if(NOT arg_COMPILER)
    set(arg_COMPILER "${PROJECT_BINARY_DIR}/bin/vxcc")
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cu")
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    if(name IN_LIST arg_EXCEPT)
      continue()
    endif()
    add_test(NAME ${prefix}.${name}
      COMMAND "${PROJECT_SOURCE_DIR}/tests/check-program" "${arg_COMPILER}"
              "${source}" ${arg_FLAGS})
    set_tests_properties(${prefix}.${name} PROPERTIES
      ENVIRONMENT "VORTEX_DRIVER=${arg_BACKEND};${arg_ENVIRONMENT}")
    vx_set_tier(${prefix}.${name} ${arg_SLOW})
  endforeach()
endfunction()
