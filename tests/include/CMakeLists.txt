vx_add_program_tests(libraries.curand "${CMAKE_CURRENT_SOURCE_DIR}/curand")

# These need scripts/setup --all.
vx_add_program_tests(libraries.thrust "${CMAKE_CURRENT_SOURCE_DIR}/thrust" SLOW)
vx_add_program_tests(libraries.own-cccl "${CMAKE_CURRENT_SOURCE_DIR}/thrust" SLOW EXCEPT cuda12_functors
  FLAGS -I "${PROJECT_BINARY_DIR}/deps/cccl-3/include" -DOWN_MAJOR=3)
set(cutlass -isystem "${PROJECT_BINARY_DIR}/deps/cutlass/include")
vx_add_program_tests(libraries.cutlass "${CMAKE_CURRENT_SOURCE_DIR}/cutlass" SLOW FLAGS ${cutlass}
  ENVIRONMENT ALSO_UNDER_VXCHECK=1)
vx_add_program_tests(libraries.example "${PROJECT_SOURCE_DIR}/examples/cutlass" SLOW FLAGS ${cutlass})
vx_set_tier(libraries.curand.mrg32k3a TRUE)
