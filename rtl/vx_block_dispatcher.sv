// Hands out the blocks of one launch, x first, one a cycle. The lowest empty core comes first, and
// otherwise the cores that have room take turns.

module vx_block_dispatcher
  import vx_config_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic                start_i,
  input  logic                halt_i,
  input  launch_t             launch_i,

  output logic                blocks_remain_o,
  input  logic [NumCores-1:0] is_empty_i,
  input  logic [NumCores-1:0] wants_block_i,
  output logic [NumCores-1:0] block_valid_o,
  output dim3_t               block_id_o,
  // The cores that have had a block of this launch.
  output logic [NumCores-1:0] visited_o
);

  logic                dispatches, is_last, is_empty;
  logic [NumCores-1:0] candidates;
  core_t               unused_core;
  dim3_t               next_id;

  assign candidates = !blocks_remain_o || halt_i ? '0 :
                      is_empty_i != '0           ? is_empty_i & -is_empty_i : wants_block_i;

  vx_arbiter #(.Count(NumCores)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(candidates), .valid_o(dispatches), .ready_i(1'b1), .index_o(unused_core),
    .grant_o(block_valid_o)
  );

  assign is_empty = launch_i.block_threads == '0 || launch_i.grid_dim[0] == '0 ||
                    launch_i.grid_dim[1] == '0 || launch_i.grid_dim[2] == '0;

  // is_last is the carry from one axis to the next, and in the end out of the grid.
  always_comb begin
    next_id = block_id_o;
    is_last = 1'b1;
    for (int axis = 0; axis < 3; axis++) begin
      if (is_last) begin
        is_last       = block_id_o[axis] + 1 == launch_i.grid_dim[axis];
        next_id[axis] = is_last ? '0 : block_id_o[axis] + 1;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      blocks_remain_o <= 1'b0;
      block_id_o      <= '0;
      visited_o       <= '0;
    end else if (start_i) begin
      blocks_remain_o <= !is_empty;
      visited_o       <= '0;
    end else if (dispatches) begin
      blocks_remain_o <= !is_last;
      block_id_o      <= next_id;
      visited_o       <= visited_o | block_valid_o;
    end
  end

endmodule
