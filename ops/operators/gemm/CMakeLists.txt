vortex_add_operator(gemm)
