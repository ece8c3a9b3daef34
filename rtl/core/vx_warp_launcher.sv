// Takes blocks from the dispatcher and starts their warps, one a cycle. It also carries out wspawn.
//
// A launch divides the core into equal block slots: slot s has the s-th group of warps and the s-th
// share of shared memory. A pointer goes round the slots and asks for a block at each free one.

`include "vx_assert.svh"

module vx_warp_launcher
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  logic          start_i,
  input  launch_t       launch_i,
  input  warp_count_t   known_ranks_i,

  // From the dispatcher.
  input  logic          blocks_remain_i,
  output logic          wants_block_o,
  input  logic          block_valid_i,
  input  dim3_t         block_id_i,

  input  warp_mask_t    live_i,
  // Retired warps may still have an access or a result on its way.
  input  warp_mask_t    in_flight_i,

  // wspawn. The caller is held until it is the only live warp and the others have started.
  input  logic          spawn_i,
  input  warp_t         spawn_parent_i,
  input  warp_context_t spawn_place_i,
  input  word_t         spawn_count_i,
  input  word_t         spawn_pc_i,
  output warp_mask_t    held_o,

  // These warps become live, as members of a block slot that may be new.
  output warp_mask_t    claimed_o,
  output warp_t         claimed_slot_o,
  output logic          slot_is_new_o,
  output warp_start_t   warp_start_o
);

  // The warps from 0 up to `count`.
  function automatic warp_mask_t warps_below(warp_count_t count);
    return warp_mask_t'(low_ones(7'(count)));
  endfunction

  /////////////////
  // Block slots //
  /////////////////

  warp_t          slot_q;
  warp_count_t    first_warp_q, next_first_warp;
  shared_offset_t shared_base_q, next_shared_base;
  warp_mask_t     slot_warps;
  logic           slot_is_free, next_slot_fits;

  assign next_first_warp  = first_warp_q + launch_i.block_warps;
  assign next_shared_base = shared_base_q + launch_i.shared_stride;
  assign next_slot_fits   = 32'(next_first_warp) + 32'(launch_i.block_warps) <= NumWarps &&
                            32'(next_shared_base) + 32'(launch_i.shared_stride) <= SharedBytes;
  assign slot_warps       = warps_below(launch_i.block_warps) << first_warp_q;
  assign slot_is_free     = ((live_i | in_flight_i) & slot_warps) == '0;

  always_ff @(posedge clk_i) begin
    if (start_i || (blocks_remain_i && !slot_is_free && !next_slot_fits)) begin
      slot_q        <= '0;
      first_warp_q  <= '0;
      shared_base_q <= '0;
    end else if (blocks_remain_i && !slot_is_free) begin
      slot_q        <= slot_q + 1'b1;
      first_warp_q  <= next_first_warp;
      shared_base_q <= next_shared_base;
    end
  end

  ////////////////////
  // Starting warps //
  ////////////////////

  // The warps that have been claimed and not started yet, and what they have in common.
  warp_mask_t    queued_q;
  logic          spawning_q;
  warp_context_t place_q;
  warp_mask_t    used_q;
  warp_t         warp, rank;

  // The wspawn that waits.
  warp_mask_t    children_q;
  warp_context_t parent_place_q;
  word_t         spawn_pc_q;
  logic          spawns;
  logic [10:0]   threads_left;

  assign wants_block_o  = blocks_remain_i && slot_is_free && queued_q == '0 && held_o == '0;
  assign spawns         = held_o != '0 && !spawning_q && live_i == held_o &&
                          (in_flight_i & children_q) == '0;
  assign claimed_o      = block_valid_i ? slot_warps : spawns ? children_q : '0;
  assign claimed_slot_o = block_valid_i ? slot_q : parent_place_q.block_slot;
  assign slot_is_new_o  = block_valid_i;
  assign warp           = warp_t'(lowest_one(32'(queued_q)));
  assign rank           = spawning_q ? warp : place_q.rank;
  assign threads_left   = launch_i.block_threads - 11'({place_q.rank, thread_t'(0)});

  always_comb begin
    warp_start_o.valid        = queued_q != '0 && warp_count_t'(rank) < known_ranks_i;
    warp_start_o.is_first_use = !used_q[warp];
    warp_start_o.is_spawned   = spawning_q;
    warp_start_o.warp         = warp;
    warp_start_o.parent       = warp_t'(lowest_one(32'(held_o)));
    warp_start_o.threads      = spawning_q ? thread_mask_t'(1)
                                           : ~({WarpThreads{1'b1}} << threads_left);
    warp_start_o.pc           = spawning_q ? spawn_pc_q : launch_i.start_address;
    warp_start_o.place        = place_q;
    warp_start_o.place.rank   = rank;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      queued_q   <= '0;
      spawning_q <= 1'b0;
      held_o     <= '0;
    end else begin
      queued_q   <= warp_start_o.valid ? queued_q & (queued_q - 1'b1) : queued_q | claimed_o;
      spawning_q <= spawns || (spawning_q && queued_q != '0);
      if (spawn_i) held_o <= warp_mask_t'(1) << spawn_parent_i;
      else if (spawning_q && queued_q == '0) held_o <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (block_valid_i) begin
      place_q <= '{block_slot: slot_q, rank: '0, shared_base: shared_base_q, block_id: block_id_i};
    end else if (spawns) begin
      place_q <= parent_place_q;
    end else if (warp_start_o.valid) begin
      place_q.rank <= place_q.rank + 1'b1;
    end

    if (start_i) used_q <= '0;
    else if (warp_start_o.valid) used_q[warp] <= 1'b1;

    if (spawn_i) begin
      children_q     <= (spawn_count_i < word_t'(NumWarps)
                           ? warps_below(warp_count_t'(spawn_count_i)) : '1) &
                        ~(warp_mask_t'(1) | warp_mask_t'(1) << spawn_parent_i);
      parent_place_q <= spawn_place_i;
      spawn_pc_q     <= spawn_pc_i;
    end
  end

  `VX_ASSERT(BlocksComeOnRequest, block_valid_i |-> wants_block_o)
  `VX_ASSERT(OneSpawnAtATime, spawn_i |-> held_o == '0)
  `VX_ASSERT(ClaimsOnlyFreeWarps, (claimed_o & live_i) == '0)

endmodule
