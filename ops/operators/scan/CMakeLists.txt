vortex_add_operator(scan)
