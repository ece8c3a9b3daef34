// The threadIdx of every thread in a block, which is the same for all the blocks of a launch.
// Counting through the block once, a thread a cycle, saves dividing in every lane. The first
// block's warps start as their rows are done. The count runs on past the block, for spawned warps.

module vx_thread_ids
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                         clk_i,
  input  logic                         rst_ni,

  input  logic                         start_i,
  input  launch_t                      launch_i,
  // The ranks below this are known.
  output warp_count_t                  known_o,

  input  warp_t                        rank_i,
  output thread_id_t [WarpThreads-1:0] ids_o
);

  thread_id_t [WarpThreads-1:0] rows_q[NumWarps];
  thread_id_t                   id_d, id_q;
  thread_t                      thread_q;
  logic                         counting_q, counts, has_rows;

  // Past the end of a one-dimensional block, x just counts on.
  assign has_rows = launch_i.block_dim[0] != 32'(launch_i.block_threads);

  always_comb begin
    id_d    = id_q;
    id_d[0] = id_q[0] + 1'b1;
    if (has_rows && 32'(id_q[0]) + 1 == launch_i.block_dim[0]) begin
      id_d[0] = '0;
      id_d[1] = id_q[1] + 1'b1;
      if (32'(id_q[1]) + 1 == launch_i.block_dim[1]) begin
        id_d[1] = '0;
        id_d[2] = id_q[2] + 1'b1;
      end
    end
  end

  assign counts = counting_q && known_o != warp_count_t'(NumWarps);
  assign ids_o  = rows_q[rank_i];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      counting_q <= 1'b0;
    end else begin
      counting_q <= start_i || counts;
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      id_q                <= '0;
      {known_o, thread_q} <= '0;
    end else if (counts) begin
      id_q                               <= id_d;
      {known_o, thread_q}                <= {known_o, thread_q} + 1'b1;
      rows_q[warp_t'(known_o)][thread_q] <= id_q;
    end
  end

endmodule
