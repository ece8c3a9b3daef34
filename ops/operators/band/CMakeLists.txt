vortex_add_operator(band)
