vortex_add_operator(fft)
