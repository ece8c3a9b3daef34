vortex_add_operator(qr)
