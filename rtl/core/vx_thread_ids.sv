// The threadIdx of every resident thread, worked out as its warp starts, without dividing.
//
// Counting through a launch's first 32 threads, one a cycle, gives the row of rank 0 and the step
// from each row to the next. After that a row takes one cycle. Rows run on past the end of the
// block, for spawned warps.

module vx_thread_ids
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_core_pkg::*;
(
  input  logic        clk_i,

  // A launch's first block has come, so its number may have a new meaning.
  input  logic        forget_i,

  // The warp that is next to start. It does so in the cycle in which ready_o is high.
  input  logic        wanted_i,
  input  warp_start_t warp_start_i,
  input  launch_t     launch_i,
  output logic        ready_o,

  input  warp_t       warp_i,
  output thread_ids_t ids_o
);

  function automatic thread_id_t add(thread_id_t id, thread_id_t step);
    // Past the end of a one-dimensional block, x just counts on.
    logic        has_rows = launch_i.block_dim[0] != 32'(launch_i.block_threads);
    logic        carry = 1'b0;
    logic [10:0] sum;
    thread_id_t  result;
    for (int axis = 0; axis < 3; axis++) begin
      sum          = 11'(id[axis]) + 11'(step[axis]) + 11'(carry);
      carry        = has_rows && axis < 2 && sum >= 11'(launch_i.block_dim[axis]);
      result[axis] = 10'(carry ? sum - 11'(launch_i.block_dim[axis]) : sum);
    end
    return result;
  endfunction

  thread_ids_t              rows_q[NumWarps];
  thread_ids_t              first_row_q, row_q;
  thread_id_t               step_q;
  warp_count_t              rank_q, rank;
  logic [$bits(thread_t):0] counted_q;
  launch_id_t               launch_q;
  logic                     has_launch_q, is_current, is_counted;

  assign rank       = warp_count_t'(warp_start_i.place.rank);
  assign is_current = has_launch_q && launch_q == warp_start_i.place.launch;
  assign is_counted = 32'(counted_q) == WarpThreads;
  assign ready_o    = is_current && is_counted && rank_q == rank;
  assign ids_o      = rows_q[warp_i];

  always_ff @(posedge clk_i) begin
    if (forget_i) begin
      has_launch_q <= 1'b0;
    end else if (wanted_i) begin
      if (!is_current) begin
        has_launch_q <= 1'b1;
        launch_q     <= warp_start_i.place.launch;
        counted_q    <= '0;
        step_q       <= '0;
        rank_q       <= '1;
      end else if (!is_counted) begin
        first_row_q[thread_t'(counted_q)] <= step_q;
        step_q                            <= add(step_q, thread_id_t'(1));
        counted_q                         <= counted_q + 1'b1;
      end else begin
        automatic thread_ids_t row = first_row_q;
        if (rank_q <= rank) begin
          for (int t = 0; t < WarpThreads; t++) row[t] = add(row_q[t], step_q);
        end
        if (ready_o) rows_q[warp_start_i.warp] <= row_q;
        row_q  <= row;
        rank_q <= rank_q <= rank ? rank_q + 1'b1 : '0;
      end
    end
  end

endmodule
