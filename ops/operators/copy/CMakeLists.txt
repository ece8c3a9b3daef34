vortex_add_operator(copy)
