vortex_add_operator(arange)
