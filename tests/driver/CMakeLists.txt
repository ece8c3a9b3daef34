vx_add_lit_suite(driver.plan driver/plan)
vx_add_lit_suite(driver.compile driver/compile)
vx_add_lit_suite(driver.run driver/run)
