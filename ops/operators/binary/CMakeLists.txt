vortex_add_operator(binary)
