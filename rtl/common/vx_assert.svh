// A named assertion on clk_i, which holds whenever rst_ni is high. Synthesis drops it.
//
// It is an immediate one. For a concurrent one, Verilator would copy every signal that it depends
// on, whole, twice a cycle.

`ifndef VX_ASSERT_SVH
`define VX_ASSERT_SVH

`ifdef SYNTHESIS
`define VX_ASSERT(name, condition)
`else
`define VX_ASSERT(name, condition) \
  always @(posedge clk_i) if (rst_ni) name: assert (condition);
`endif

`endif
