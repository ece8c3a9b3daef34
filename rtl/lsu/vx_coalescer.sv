// Picks the threads of a memory instruction's next pass, around its lowest pending one, the leader.
//
// In global memory the pass takes every thread in the leader's line and region. In shared memory
// each bank takes the row of its lowest thread, and every thread in that row. Either way, threads
// that name one address are in one pass, and so load the same value. Atomics go a thread at a time,
// and so act in the order of the threads.

module vx_coalescer
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  load_store_op_t              op_i,
  input  thread_mask_t                pending_i,
  input  thread_t                     leader_i,
  input  region_t                     region_i,
  input  space_e [WarpThreads-1:0]    spaces_i,
  input  warp_data_t                  addresses_i,

  output thread_mask_t                threads_o,
  // The pass leaves no thread. This comes sooner than threads_o, since it does not wait for the
  // region's bounds, and so holds only if the region has the whole line.
  output logic                        takes_all_o,
  output position_t [WarpThreads-1:0] positions_o,
  output logic [NumBanks-1:0]         banks_o,
  output bank_row_t [NumBanks-1:0]    rows_o
);

  function automatic bank_t bank_of(word_t address);
    return bank_t'(address >> 2);
  endfunction

  function automatic bank_row_t row_of(word_t address);
    return bank_row_t'((address - SharedWindowBase) >> (2 + $bits(bank_t)));
  endfunction

  space_e        space;
  line_address_t line;
  logic          is_atomic, is_shared;

  assign space     = spaces_i[leader_i];
  assign line      = line_of(addresses_i[leader_i]);
  assign is_atomic = !(op_i.access inside {AccessLoad, AccessStore});
  assign is_shared = space == SpaceShared;

  ///////////////////
  // Shared memory //
  ///////////////////

  // An access of 8 bytes takes both banks of its word. So does any atomic.
  logic         takes_pairs;
  thread_mask_t in_rows;

  assign takes_pairs = is_atomic || op_i.size == Size64;

  always_comb begin
    thread_mask_t [NumBanks-1:0] users;
    thread_mask_t                own;

    users   = '0;
    own     = '0;
    banks_o = '0;
    rows_o  = '0;
    in_rows = '0;
    if (pending_i != '0 && is_shared) begin
      for (int t = 0; t < WarpThreads; t++) begin
        users[bank_of(addresses_i[t])][t] = pending_i[t] && spaces_i[t] == SpaceShared;
      end
      for (int bank = 0; bank < NumBanks; bank++) begin
        own = takes_pairs ? users[bank] | users[bank^1] : users[bank];
        if (own != '0) begin
          banks_o[bank] = !is_atomic || own[leader_i];
          rows_o[bank]  = row_of(addresses_i[lowest_one(own)]);
        end
      end
      for (int t = 0; t < WarpThreads; t++) begin
        in_rows[t] = spaces_i[t] == SpaceShared &&
                     rows_o[bank_of(addresses_i[t])] == row_of(addresses_i[t]);
      end
    end
  end

  ///////////////////
  // Global memory //
  ///////////////////

  typedef logic [$clog2(LineWords)-1:0] line_word_t;

  // The region's first and last word in the line.
  line_word_t   first_word, last_word;
  thread_mask_t in_line, in_region;

  assign first_word = space == SpaceGlobal && line_of_word(region_i.first) == line
                        ? line_word_t'(region_i.first) : '0;
  assign last_word  = space == SpaceGlobal && line_of_word(region_i.last) == line
                        ? line_word_t'(region_i.last) : '1;

  always_comb begin
    in_line   = '0;
    in_region = '1;
    if (pending_i != '0 && !is_shared) begin
      for (int t = 0; t < WarpThreads; t++) begin
        in_line[t]   = spaces_i[t] == space && line_of(addresses_i[t]) == line;
        in_region[t] = line_word_t'(addresses_i[t] >> 3) inside {[first_word:last_word]};
      end
    end
  end

  //////////////
  // The pass //
  //////////////

  thread_mask_t together;

  assign together    = is_atomic ? thread_mask_t'(1) << leader_i
                                 : pending_i & (in_rows | in_line);
  assign threads_o   = together & in_region;
  assign takes_all_o = together == pending_i;

  always_comb begin
    positions_o = '0;
    if (pending_i != '0) begin
      for (int t = 0; t < WarpThreads; t++) begin
        positions_o[t] = is_shared ? position_t'({bank_of(addresses_i[t]), addresses_i[t][1:0]})
                                   : position_t'(offset_t'(addresses_i[t]));
      end
    end
  end

endmodule
