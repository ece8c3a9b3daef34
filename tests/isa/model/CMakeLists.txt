vx_add_unit_test(model-test SOURCES SoftFloatTest.cpp WarpProductTest.cpp
  LIBRARIES vx-float-oracle vx-instructions)
