// Passes on the rising edge that ends a cycle in which enable_i is high. This is the module to
// replace with a technology's own clock-gating cell.

module vx_clock_gate (
  input  logic clk_i,
  input  logic enable_i,
  output logic clk_o
);

  // It changes only while the clock is low, so clk_o has no glitches.
  logic enable_q;

  always_ff @(negedge clk_i) enable_q <= enable_i;

  assign clk_o = clk_i && enable_q;

endmodule
