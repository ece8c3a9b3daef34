vortex_add_operator(fill)
