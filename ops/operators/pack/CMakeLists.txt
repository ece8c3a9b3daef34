vortex_add_operator(pack)
