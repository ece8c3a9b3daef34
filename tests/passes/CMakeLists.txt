vx_add_lit_suite(passes passes)
