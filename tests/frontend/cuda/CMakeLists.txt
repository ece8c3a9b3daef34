vx_add_lit_suite(cuda-front-end.compile frontend/cuda/compile)
vx_add_lit_suite(cuda-front-end.run frontend/cuda/run)
vx_add_unit_test(repairs-test SOURCES RepairsTest.cpp LIBRARIES vx-repairs)
