vx_add_lit_suite(package cmake SLOW)
