vortex_add_operator(lu)
