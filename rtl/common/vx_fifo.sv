// A first-in, first-out queue. No combinational path leads from one side to the other, so a queue
// of two entries also serves to cut a timing path without losing throughput.

`include "vx_assert.svh"

module vx_fifo #(
  parameter type         data_t = logic,
  // A power of two, at least 2.
  parameter int unsigned Depth  = 2
) (
  input  logic  clk_i,
  input  logic  rst_ni,

  input  logic  push_i,
  input  data_t data_i,
  output logic  has_room_o,

  input  logic  pop_i,
  output data_t data_o,
  output logic  valid_o
);

  localparam int unsigned IndexBits = $clog2(Depth);

  data_t entries_q[Depth];
  // One bit wider than an index, which tells a full queue from an empty one.
  logic [IndexBits:0] head_q, tail_q;

  assign valid_o    = head_q != tail_q;
  assign has_room_o = (head_q ^ tail_q) != {1'b1, IndexBits'(0)};
  assign data_o     = entries_q[head_q[IndexBits-1:0]];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
    end else begin
      if (push_i) tail_q <= tail_q + 1'b1;
      if (pop_i) head_q <= head_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i) entries_q[tail_q[IndexBits-1:0]] <= data_i;
  end

  `VX_ASSERT(NeverOverflows, push_i -> has_room_o)
  `VX_ASSERT(NeverUnderflows, pop_i -> valid_o)

endmodule
