// Shares out a core among the blocks of any launches, and takes a block's share back at its end.
//
// A block gets the lowest free slot, the lowest free warps, and the lowest free range of shared
// memory that begins at a multiple of its size. So a launch that is alone has the s-th group of
// warps and the s-th share of memory in slot s. And whatever it found when it began, it can fill
// the core once the others have left, which a cooperative launch relies on.

`include "vx_assert.svh"

module vx_block_slots
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,

  // From the dispatcher, which offers nothing for a cycle between two launches.
  input  command_t       command_i,
  input  launch_t        offered_i,

  // Where a block that came now would go. An empty core has room even if has_room_o is low.
  output logic           has_room_o,
  output warp_t          slot_o,
  output shared_offset_t shared_base_o,
  // A cycle after it has come.
  output warp_mask_t     block_warps_o,
  // No further block will come until a warp retires.
  output logic           is_settled_o,

  // The warps that are live, or have an access or a result on its way.
  input  warp_mask_t     active_i,
  // These join a block, which must be the only one.
  input  warp_mask_t     spawned_i,
  input  warp_t          spawn_slot_i,
  output logic           has_one_block_o,

  // The data cache's queue to the memory system.
  input  logic           request_waits_i,
  // The launches that have a block here. One that has left has no store in that queue.
  output launch_mask_t   resident_o,
  output logic           block_leaves_o
);

  typedef struct packed {
    launch_id_t     launch;
    shared_offset_t first;
    shared_offset_t limit;
  } block_t;

  block_t     blocks_q[NumWarps];
  warp_mask_t members_q[NumWarps];
  // A bit for each slot, and for each warp, that belongs to a block.
  warp_mask_t taken_q, owned_q;
  logic       leaving_q, releases;

  assign slot_o          = warp_t'(lowest_one(~32'(taken_q)));
  assign block_leaves_o  = leaving_q;
  assign has_one_block_o = (taken_q & (taken_q - 1'b1)) == '0;

  //////////////////
  // Finding room //
  //////////////////

  typedef enum logic [1:0] {Searching, Found, Full} search_e;

  search_e        search_q;
  logic           offers_q;
  warp_count_t    wanted_warps_q;
  shared_offset_t wanted_bytes_q;

  function automatic logic is_in_use(shared_offset_t first, shared_offset_t limit);
    logic overlaps = 1'b0;
    for (int slot = 0; slot < NumWarps; slot++) begin
      overlaps |= taken_q[slot] && first < blocks_q[slot].limit && blocks_q[slot].first < limit;
    end
    return overlaps;
  endfunction

  assign has_room_o = offers_q && search_q == Found;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      offers_q      <= 1'b0;
      search_q      <= Searching;
      shared_base_o <= '0;
    end else begin
      offers_q <= command_i.offers;
      if (!offers_q || command_i.block_valid || releases || spawned_i != '0) begin
        search_q      <= Searching;
        shared_base_o <= '0;
      end else if (search_q == Searching) begin
        if ($countones(~owned_q) < 32'(wanted_warps_q) ||
            32'(shared_base_o) + 32'(wanted_bytes_q) > SharedBytes) begin
          search_q <= Full;
        end else if (is_in_use(shared_base_o, shared_base_o + wanted_bytes_q)) begin
          shared_base_o <= shared_base_o + wanted_bytes_q;
        end else begin
          search_q <= Found;
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    wanted_warps_q <= offered_i.block_warps;
    wanted_bytes_q <= offered_i.shared_stride;
  end

  //////////////////////
  // Coming and going //
  //////////////////////

  function automatic logic has_sibling(warp_t own);
    logic found = 1'b0;
    for (int slot = 0; slot < NumWarps; slot++) begin
      found |= taken_q[slot] && warp_t'(slot) != own &&
               blocks_q[slot].launch == blocks_q[own].launch;
    end
    return found;
  endfunction

  // The ends of warps are noted one at a time. After its last, a block waits for the requests that
  // may be ahead in the queue, which other blocks might never let run empty.
  warp_mask_t                     running_q, ended, noted;
  warp_t                          leaving_slot_q;
  logic [$clog2(LoadsInFlight):0] ahead_q;

  assign ended        = running_q & ~active_i;
  assign noted        = leaving_q ? '0 : ended & -ended;
  assign releases     = leaving_q && (ahead_q == '0 || !request_waits_i) &&
                        !command_i.block_valid;
  assign is_settled_o = ended == '0 && !leaving_q && block_warps_o == '0 &&
                        (!offers_q || search_q == Full);

  warp_mask_t new_warps;
  warp_t      noted_slot;

  always_comb begin
    warp_count_t free_below;

    free_below = '0;
    new_warps  = '0;
    if (command_i.block_valid) begin
      for (int w = 0; w < NumWarps; w++) begin
        new_warps[w] = !owned_q[w] && free_below < offered_i.block_warps;
        free_below   = free_below + warp_count_t'(!owned_q[w]);
      end
    end
  end

  always_comb begin
    noted_slot = '0;
    if (noted != '0) begin
      for (int slot = 0; slot < NumWarps; slot++) begin
        if (taken_q[slot] && (members_q[slot] & noted) != '0) noted_slot = warp_t'(slot);
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      taken_q       <= '0;
      owned_q       <= '0;
      running_q     <= '0;
      leaving_q     <= 1'b0;
      block_warps_o <= '0;
      resident_o    <= '0;
    end else begin
      block_warps_o <= new_warps;
      running_q     <= running_q & ~noted | block_warps_o | spawned_i;
      owned_q       <= releases ? owned_q & ~members_q[leaving_slot_q]
                                : owned_q | new_warps | spawned_i;
      if (noted != '0) leaving_q <= (members_q[noted_slot] & running_q) == noted;
      if (command_i.block_valid) begin
        taken_q[slot_o]              <= 1'b1;
        resident_o[command_i.launch] <= 1'b1;
      end else if (releases) begin
        leaving_q                                   <= 1'b0;
        taken_q[leaving_slot_q]                     <= 1'b0;
        resident_o[blocks_q[leaving_slot_q].launch] <= has_sibling(leaving_slot_q);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (command_i.block_valid) begin
      members_q[slot_o] <= new_warps;
      blocks_q[slot_o]  <= '{launch: command_i.launch, first: shared_base_o,
                             limit: shared_base_o + offered_i.shared_stride};
    end else if (spawned_i != '0) begin
      members_q[spawn_slot_i] <= members_q[spawn_slot_i] | spawned_i;
    end

    if (!leaving_q) begin
      leaving_slot_q <= noted_slot;
      ahead_q        <= $bits(ahead_q)'(LoadsInFlight);
    end else if (command_i.request_ready[DataPort] && ahead_q != '0) begin
      ahead_q <= ahead_q - 1'b1;
    end
  end

  `VX_ASSERT(BlocksFit, command_i.block_valid -> has_room_o || taken_q == '0)
  `VX_ASSERT(OnlyOwnedWarpsRun, (active_i & ~owned_q) == '0)

endmodule
