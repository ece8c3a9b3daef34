// Remembers the lines of the transactions in flight on one AXI channel, which end in order, and
// tells whether a given line is among them.

`include "vx_assert.svh"

module vx_line_tracker
  import vx_memory_pkg::*;
#(
  // A power of two, at least 2.
  parameter int unsigned Depth = 8
) (
  input  logic          clk_i,
  input  logic          rst_ni,

  input  line_address_t line_i,
  input  logic          search_i,
  output logic          found_o,
  input  logic          begin_i,
  input  logic          end_i,

  output logic          has_room_o,
  output logic          empty_o
);

  line_address_t            lines_q[Depth];
  logic [Depth-1:0]         valid_q;
  logic [$clog2(Depth)-1:0] oldest_q, next_q;

  assign has_room_o = !valid_q[next_q];
  assign empty_o    = valid_q == '0;

  always_comb begin
    found_o = 1'b0;
    if (search_i && !empty_o) begin
      for (int i = 0; i < Depth; i++) found_o |= valid_q[i] && lines_q[i] == line_i;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q  <= '0;
      oldest_q <= '0;
      next_q   <= '0;
    end else begin
      if (begin_i) begin
        valid_q[next_q] <= 1'b1;
        next_q          <= next_q + 1'b1;
      end
      if (end_i) begin
        valid_q[oldest_q] <= 1'b0;
        oldest_q          <= oldest_q + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (begin_i) lines_q[next_q] <= line_i;
  end

  `VX_ASSERT(EndsOnlyWhatBegan, end_i -> !empty_o)

endmodule
