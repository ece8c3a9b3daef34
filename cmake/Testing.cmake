# The three kinds of test. Each takes the option SLOW, which keeps it out of the quick tier.

vx_fetch_tools(tests debian)
set(VXCC_TEST_TOOLS "${VXCC_TOOLS}/tests")
set(VXCC_DEBIAN_TOOLS "${VXCC_TOOLS}/debian")

# vx_import_library(NAME FILE...): the target vx::NAME, for libraries among the tests' tools.
function(vx_import_library name)
  list(TRANSFORM ARGN PREPEND "${VXCC_TEST_TOOLS}/lib/")
  add_library(vx::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(vx::${name} INTERFACE "${VXCC_TEST_TOOLS}/include")
  target_link_libraries(vx::${name} INTERFACE ${ARGN})
endfunction()
vx_import_library(gtest libgtest_main.so libgtest.so)
target_link_libraries(vx::gtest INTERFACE "${VXCC_LLVM}/lib/libstdc++.so.6")
vx_import_library(blas libcblas.so)
vx_import_library(fftw libfftw3.so)
vx_import_library(mpfr libmpfr.so)

# The tests call programs by their usual names, and must get the pinned ones. Clang is the shipped one.
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
file(MAKE_DIRECTORY "${programs}" "${PROJECT_BINARY_DIR}/lib/vxcc/gdb")
foreach(machine IN ITEMS aarch64 riscv64)
  file(CREATE_LINK "${VXCC_DEBIAN_TOOLS}/usr/bin/qemu-${machine}-static" "${programs}/qemu-${machine}"
       SYMBOLIC)
endforeach()
file(CREATE_LINK "${VXCC_TEST_TOOLS}/bin/pkgconf" "${programs}/pkg-config" SYMBOLIC)
foreach(folder IN ITEMS "${programs}" "${PROJECT_BINARY_DIR}/lib/vxcc/gdb")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts/tools/gdb-multiarch" "${folder}/gdb-multiarch" SYMBOLIC)
endforeach()
string(JOIN : VXCC_TEST_PATH "${programs}" "${VXCC_LLVM}/bin" "${VXCC_BUILD_TOOLS}/bin"
       "${VXCC_BUILD_TOOLS}/libexec/llvm" "${VXCC_TEST_TOOLS}/bin")

function(vx_set_tier test slow)
  # make would call itself by its path, without quotes.
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${VXCC_TEST_PATH};MAKE=set:make")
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
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} vx::gtest)
  add_test(NAME ${name} COMMAND ${name})
  vx_set_tier(${name} ${arg_SLOW})
endfunction()

# vx_add_lit_suite(NAME FOLDER [SLOW]): the lit tests in a folder below tests/.
function(vx_add_lit_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SLOW" "" "")
  add_test(NAME ${name} COMMAND "${VXCC_TEST_TOOLS}/bin/lit" -sv -j1 "${PROJECT_BINARY_DIR}/tests/${folder}")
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
