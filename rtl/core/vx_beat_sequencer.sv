// Feeds a warp's threads to the physical lanes, NumLanes of them in each beat. A beat with no
// active thread is skipped.

module vx_beat_sequencer
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_core_pkg::*;
(
  input  logic      clk_i,
  input  logic      rst_ni,

  input  request_t  request_i,
  // Takes the place of the instruction's own, which may be RoundDynamic.
  input  rounding_e rounding_i,

  // The unit takes this beat.
  input  logic      advance_i,
  output beat_t     beat_o
);

  logic         has_begun_q;
  thread_mask_t done_q, remaining;
  thread_t      next_q, first_thread;
  lane_mask_t   lanes;
  destination_t destination;

  assign remaining    = request_i.instruction.threads & ~done_q;
  assign first_thread = (has_begun_q ? next_q : request_i.instruction.first_thread) &
                        ~thread_t'(NumLanes - 1);
  assign lanes        = lane_mask_t'(remaining >> first_thread);

  always_comb begin
    destination         = destination_of(request_i.instruction);
    destination.threads = thread_mask_t'(lanes) << first_thread;
    destination.is_last = destination.threads == remaining;
  end

  always_comb begin
    beat_o.instruction                 = request_i.instruction;
    beat_o.instruction.op.fpu.rounding = rounding_i;
    beat_o.destination                 = destination;
    beat_o.first_thread                = first_thread;
    beat_o.lanes                       = lanes;
    beat_o.a                           = request_i.a[first_thread+:NumLanes];
    beat_o.b                           = request_i.b[first_thread+:NumLanes];
    beat_o.c                           = request_i.c[first_thread+:NumLanes];
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      has_begun_q <= 1'b0;
      done_q      <= '0;
    end else if (advance_i) begin
      has_begun_q <= !destination.is_last;
      done_q      <= destination.is_last ? '0 : done_q | destination.threads;
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) next_q <= lowest_one(remaining & ~destination.threads);
  end

endmodule
