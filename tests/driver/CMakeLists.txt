vx_add_lit_suite(driver.plan driver/plan)
vx_add_lit_suite(driver.compile driver/compile)
vx_add_lit_suite(driver.run driver/run)
vx_add_unit_test(repairs-test SOURCES RepairsTest.cpp LIBRARIES vx-repairs)
