// Takes blocks from the dispatcher and starts their warps, one a cycle. It also carries out wspawn.

`include "vx_assert.svh"

module vx_warp_launcher
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // From the dispatcher.
  input  command_t      command_i,
  input  launch_t       offered_i,
  input  dim3_t         block_id_i,
  output logic          wants_block_o,
  // As on vx_block_slots.
  output logic          is_settled_o,
  input  logic          request_waits_i,
  output launch_mask_t  resident_o,
  output logic          block_leaves_o,
  output logic          moves_o,

  // About the warp in the execute stage.
  input  warp_t         warp_i,
  input  warp_context_t place_i,
  output launch_t       launch_o,
  output thread_ids_t   thread_ids_o,

  input  warp_mask_t    live_i,
  // Retired warps may still have an access or a result on its way.
  input  warp_mask_t    in_flight_i,

  // A wspawn of that warp, which is held until it alone is live and the others have started.
  input  logic          spawn_i,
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

  // The warps that have been claimed and not started yet, and what they have in common.
  warp_mask_t    queued_q;
  logic          spawning_q;
  warp_context_t place_q;
  warp_t         warp;

  // The warps that the newest launch has used. Older launches have no blocks left to start.
  warp_mask_t    used_q;
  launch_id_t    newest_q;

  // The wspawn that waits.
  warp_mask_t    children_q;
  warp_context_t parent_place_q;
  word_t         spawn_pc_q;
  logic          spawns;

  //////////////
  // Launches //
  //////////////

  launch_t launches_q[NumLaunches];
  launch_t starting;
  logic    launch_comes;

  assign launch_comes = command_i.block_valid && command_i.is_first_block;
  assign starting     = launches_q[place_q.launch];
  assign launch_o     = launches_q[place_i.launch];

  always_ff @(posedge clk_i) begin
    if (launch_comes) begin
      launches_q[command_i.launch] <= offered_i;
      newest_q                     <= command_i.launch;
    end
  end

  ////////////
  // Blocks //
  ////////////

  logic           has_room, has_one_block;
  warp_t          slot;
  shared_offset_t shared_base;
  warp_mask_t     block_warps, spawned;

  vx_block_slots u_slots (
    .clk_i, .rst_ni, .command_i, .offered_i,
    .has_room_o(has_room), .slot_o(slot), .shared_base_o(shared_base),
    .block_warps_o(block_warps), .is_settled_o,
    .active_i(live_i | in_flight_i), .spawned_i(spawned),
    .spawn_slot_i(parent_place_q.block_slot), .has_one_block_o(has_one_block),
    .request_waits_i, .resident_o, .block_leaves_o
  );

  assign wants_block_o  = has_room && queued_q == '0 && held_o == '0;
  assign spawns         = held_o != '0 && !spawning_q && live_i == held_o && has_one_block &&
                          (in_flight_i & children_q) == '0;
  assign spawned        = spawns ? children_q : '0;
  assign claimed_o      = block_warps | spawned;
  assign claimed_slot_o = spawns ? parent_place_q.block_slot : place_q.block_slot;
  assign slot_is_new_o  = block_warps != '0;
  assign moves_o        = !is_settled_o || queued_q != '0 || spawns || spawning_q;

  ///////////
  // Warps //
  ///////////

  warp_start_t next;
  logic        has_ids, is_newest;
  logic [10:0] threads_left;

  assign warp         = warp_t'(lowest_one(32'(queued_q)));
  assign is_newest    = place_q.launch == newest_q;
  assign threads_left = starting.block_threads - 11'({place_q.rank, thread_t'(0)});

  always_comb begin
    next = '0;
    if (queued_q != '0) begin
      next.is_first_use = !used_q[warp] || !is_newest;
      next.is_spawned   = spawning_q;
      next.warp         = warp;
      next.parent       = warp_t'(lowest_one(32'(held_o)));
      next.threads      = spawning_q ? thread_mask_t'(1) : ~({WarpThreads{1'b1}} << threads_left);
      next.pc           = spawning_q ? spawn_pc_q : starting.start_address;
      next.arguments    = starting.arguments;
      next.place        = place_q;
      if (spawning_q) next.place.rank = warp;
    end
  end

  vx_thread_ids u_thread_ids (
    .clk_i, .forget_i(launch_comes),
    .wanted_i(queued_q != '0), .warp_start_i(next), .launch_i(starting), .ready_o(has_ids),
    .warp_i, .ids_o(thread_ids_o)
  );

  always_comb begin
    warp_start_o       = next;
    warp_start_o.valid = queued_q != '0 && has_ids;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      queued_q   <= '0;
      spawning_q <= 1'b0;
      held_o     <= '0;
    end else begin
      queued_q   <= warp_start_o.valid ? queued_q & (queued_q - 1'b1) : queued_q | claimed_o;
      spawning_q <= spawns || (spawning_q && queued_q != '0);
      if (spawn_i) held_o <= warp_mask_t'(1) << warp_i;
      else if (spawning_q && queued_q == '0) held_o <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (command_i.block_valid) begin
      place_q <= '{launch: command_i.launch, block_slot: slot, rank: '0, shared_base: shared_base,
                   block_id: block_id_i};
    end else if (spawns) begin
      place_q <= parent_place_q;
    end else if (warp_start_o.valid) begin
      place_q.rank <= place_q.rank + 1'b1;
    end

    if (launch_comes) used_q <= '0;
    else if (warp_start_o.valid) used_q[warp] <= is_newest;

    if (spawn_i) begin
      children_q     <= (spawn_count_i < word_t'(NumWarps)
                           ? warps_below(warp_count_t'(spawn_count_i)) : '1) &
                        ~(warp_mask_t'(1) | warp_mask_t'(1) << warp_i);
      parent_place_q <= place_i;
      spawn_pc_q     <= spawn_pc_i;
    end
  end

  `VX_ASSERT(BlocksComeOnRequest, command_i.block_valid -> wants_block_o || resident_o == '0)
  `VX_ASSERT(OneSpawnAtATime, spawn_i -> held_o == '0)
  `VX_ASSERT(ClaimsOnlyFreeWarps, (claimed_o & live_i) == '0)

endmodule
