// Tells whether a first-in, first-out queue holds an entry with a given key, without searching it.
// A key is marked until the last entry that was pushed with it is popped.

module vx_queue_marks #(
  parameter  int unsigned Keys  = 2,
  // Of the queue. A power of two, at least 2.
  parameter  int unsigned Depth = 2,
  localparam type         key_t = logic [$clog2(Keys)-1:0]
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  key_t key_i,
  output logic is_queued_o,
  input  logic push_i,

  input  logic pop_i,
  input  key_t popped_key_i
);

  logic [Keys-1:0]          marks_q;
  logic [$clog2(Depth)-1:0] head_q, tail_q;
  logic [$clog2(Depth)-1:0] last_q[Keys];

  assign is_queued_o = marks_q[key_i];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      marks_q <= '0;
      head_q  <= '0;
      tail_q  <= '0;
    end else begin
      if (pop_i) begin
        if (last_q[popped_key_i] == head_q) marks_q[popped_key_i] <= 1'b0;
        head_q <= head_q + 1'b1;
      end
      if (push_i) begin
        marks_q[key_i] <= 1'b1;
        tail_q         <= tail_q + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i) last_q[key_i] <= tail_q;
  end

endmodule
