vortex_add_operator(gather)
