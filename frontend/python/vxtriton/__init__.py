"""vxtriton: compiles a Triton kernel ahead of time, for Vortex or for a RISC-V processor."""
