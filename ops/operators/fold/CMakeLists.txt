vortex_add_operator(fold)
