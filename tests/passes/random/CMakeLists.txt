# Seeds first to first + count - 1. Further arguments go to the compiler. `launcher`, if it is set,
# runs the whole test.
function(add_random_kernels name kind slow first count)
  add_test(NAME divergence.${name}
    COMMAND ${launcher} "${VXCC_TEST_TOOLS}/bin/python3" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
            --vxcc "${PROJECT_BINARY_DIR}/bin/vxcc" --kind ${kind}
            --first ${first} --count ${count} -- ${ARGN})
  vx_set_tier(divergence.${name} ${slow})
endfunction()

add_random_kernels(sample branches FALSE 0 25)
add_random_kernels(optimised branches TRUE 1000 150)
add_random_kernels(unoptimised branches TRUE 2000 50 -O0)
add_random_kernels(independent-threads branches TRUE 3000 50 --independent-threads=always)

block()
  set(launcher "${PROJECT_SOURCE_DIR}/tests/require-translation")
  add_random_kernels(translated branches TRUE 5000 50)
  add_random_kernels(threads-translated threads TRUE 5000 10)
endblock()

add_random_kernels(threads-sample threads FALSE 50 50)
add_random_kernels(threads threads TRUE 1000 100)
add_random_kernels(threads-G threads TRUE 2000 25 -G)
add_random_kernels(threads-always threads TRUE 3000 25 --independent-threads=always)

# Without the scheduler the same kernels must go wrong, or they would show nothing.
add_random_kernels(threads-never threads FALSE 50 10 --independent-threads=never)
set_tests_properties(divergence.threads-never PROPERTIES ENVIRONMENT HANG_SECONDS=1
  PASS_REGULAR_EXPRESSION "seed [0-9]+( hangs|, block [^:]*: differs from the model)")

if(VXCC_RTLSIM)
  add_random_kernels(rtlsim branches TRUE 4000 50)
  add_random_kernels(threads-rtlsim threads TRUE 4000 25)
  set_tests_properties(divergence.rtlsim divergence.threads-rtlsim PROPERTIES
    ENVIRONMENT "VORTEX_DRIVER=rtlsim;VORTEX_RTLSIM_LOCKSTEP=1")
endif()
