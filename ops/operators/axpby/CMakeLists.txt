vortex_add_operator(axpby)
