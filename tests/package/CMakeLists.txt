vx_add_lit_suite(package package SLOW)
