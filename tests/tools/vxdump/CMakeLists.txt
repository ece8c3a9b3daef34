vx_add_lit_suite(vxdump tools/vxdump)
