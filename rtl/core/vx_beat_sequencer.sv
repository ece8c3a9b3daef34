// Feeds a warp's threads to the physical lanes, NumLanes of them in each beat. A beat with no
// active thread is skipped.

module vx_beat_sequencer
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  issued_t      instruction_i,
  input  warp_data_t   a_i,
  input  warp_data_t   b_i,
  input  warp_data_t   c_i,

  // The unit takes this beat.
  input  logic         advance_i,
  output destination_t destination_o,
  output thread_t      first_thread_o,
  output lane_mask_t   lanes_o,
  output lane_data_t   a_o,
  output lane_data_t   b_o,
  output lane_data_t   c_o
);

  thread_mask_t done_q, remaining;

  assign remaining      = instruction_i.threads & ~done_q;
  assign first_thread_o = lowest_one(remaining) & ~thread_t'(NumLanes - 1);
  assign lanes_o        = lane_mask_t'(remaining >> first_thread_o);
  assign a_o            = a_i[first_thread_o+:NumLanes];
  assign b_o            = b_i[first_thread_o+:NumLanes];
  assign c_o            = c_i[first_thread_o+:NumLanes];

  always_comb begin
    destination_o         = destination_of(instruction_i);
    destination_o.threads = thread_mask_t'(lanes_o) << first_thread_o;
    destination_o.is_last = destination_o.threads == remaining;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      done_q <= '0;
    end else if (advance_i) begin
      done_q <= destination_o.is_last ? '0 : done_q | destination_o.threads;
    end
  end

endmodule
