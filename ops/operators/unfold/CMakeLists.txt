vortex_add_operator(unfold)
