// A named assertion on clk_i, which holds whenever rst_ni is high. Synthesis drops it.

`ifndef VX_ASSERT_SVH
`define VX_ASSERT_SVH

`ifdef SYNTHESIS
`define VX_ASSERT(name, property_)
`else
`define VX_ASSERT(name, property_) \
  name: assert property (@(posedge clk_i) disable iff (!rst_ni) property_);
`endif

`endif
