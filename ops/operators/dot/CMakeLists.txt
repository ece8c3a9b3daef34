vortex_add_operator(dot)
