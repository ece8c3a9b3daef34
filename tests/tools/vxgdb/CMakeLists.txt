vx_add_lit_suite(vxgdb tools/vxgdb/cuda SLOW)
