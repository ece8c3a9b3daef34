vortex_add_operator(conj)
