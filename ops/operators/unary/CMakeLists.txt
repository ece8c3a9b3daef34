vortex_add_operator(unary)
