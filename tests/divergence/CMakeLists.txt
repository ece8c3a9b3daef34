find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Seeds first to first + count - 1. Further arguments go to the compiler.
function(add_random_kernels name slow first count)
  add_test(NAME divergence.${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
            --vxcc "${PROJECT_BINARY_DIR}/bin/vxcc" --first ${first} --count ${count} -- ${ARGN})
  vx_set_tier(divergence.${name} ${slow})
endfunction()

add_random_kernels(sample FALSE 0 25)
add_random_kernels(optimised TRUE 1000 150)
add_random_kernels(unoptimised TRUE 2000 50 -O0)
add_random_kernels(independent-threads TRUE 3000 50 --independent-threads=always)

add_random_kernels(translated TRUE 5000 50)
set_tests_properties(divergence.translated PROPERTIES ENVIRONMENT VORTEX_SIMX_TRANSLATE_AFTER=1)

if(VXCC_RTLSIM)
  add_random_kernels(rtlsim TRUE 4000 50)
  set_tests_properties(divergence.rtlsim PROPERTIES
    ENVIRONMENT "VORTEX_DRIVER=rtlsim;VORTEX_RTLSIM_LOCKSTEP=1")
endif()
