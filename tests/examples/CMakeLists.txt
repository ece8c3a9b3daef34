vx_add_program_tests(examples "${PROJECT_SOURCE_DIR}/examples")

set(devices "${PROJECT_SOURCE_DIR}/examples/devices" ENVIRONMENT VORTEX_DEVICES=2)
vx_add_program_tests(examples ${devices} ALSO_UNDER_VXCHECK=1)
if(VXCC_RTLSIM)
  vx_add_program_tests(examples.rtlsim ${devices} SLOW BACKEND rtlsim)
endif()

vx_add_program_tests(examples "${PROJECT_SOURCE_DIR}/examples/mpi" SLOW
  ENVIRONMENT "RUN_WITH=${CMAKE_CURRENT_SOURCE_DIR}/on-two-ranks")
