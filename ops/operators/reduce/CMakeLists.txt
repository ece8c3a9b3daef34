vortex_add_operator(reduce)
