vortex_add_operator(random)
