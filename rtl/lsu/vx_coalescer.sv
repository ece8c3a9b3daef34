// Forms the next pass of a memory instruction, around its lowest pending thread, the leader.
//
// In global memory the pass takes every thread in the leader's line and region. In shared memory
// each bank takes the row of its lowest thread, and every thread in that row. Either way, threads
// that name one address are in one pass: all of them load the same value, and the highest one's
// store wins. Atomics go a thread at a time, and so act in the order of the threads.

module vx_coalescer
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                        valid_i,
  input  load_store_op_t              op_i,
  input  thread_mask_t                pending_i,
  input  thread_t                     leader_i,
  input  region_t                     region_i,
  input  space_e [WarpThreads-1:0]    spaces_i,
  input  warp_data_t                  addresses_i,
  input  warp_data_t                  operands_i,

  output thread_mask_t                threads_o,
  output position_t [WarpThreads-1:0] positions_o,
  output logic [NumBanks-1:0]         banks_o,
  output bank_row_t [NumBanks-1:0]    rows_o,
  // For a store.
  output pass_data_t                  data_o,
  output logic [PassWords-1:0][7:0]   strobes_o
);

  typedef logic [$clog2(NumBanks)-1:0] bank_t;

  space_e        space;
  line_address_t line;
  logic          is_atomic, takes_both_banks;
  thread_mask_t  candidates;

  assign space            = spaces_i[leader_i];
  assign line             = line_of(addresses_i[leader_i]);
  assign is_atomic        = !(op_i.access inside {AccessLoad, AccessStore});
  assign takes_both_banks = is_atomic || op_i.size == Size64;
  assign candidates       = is_atomic ? thread_mask_t'(1) << leader_i : pending_i;

  always_comb begin
    word_t     address;
    bank_t     bank, other_bank;
    bank_row_t row;

    address     = '0;
    bank        = '0;
    other_bank  = '0;
    row         = '0;
    threads_o   = '0;
    positions_o = '0;
    banks_o     = '0;
    rows_o      = '0;
    if (valid_i) begin
      for (int t = 0; t < WarpThreads; t++) begin
        address = addresses_i[t];
        bank    = bank_t'(address >> 2);
        row     = bank_row_t'((address - SharedWindowBase) >> (2 + $bits(bank_t)));
        if (candidates[t] && spaces_i[t] == space) begin
          if (space == SpaceShared) begin
            if (!banks_o[bank]) rows_o[bank] = row;
            banks_o[bank]  = 1'b1;
            threads_o[t]   = rows_o[bank] == row;
            positions_o[t] = position_t'({bank, address[1:0]});
            if (takes_both_banks) begin
              other_bank          = bank ^ bank_t'(1);
              banks_o[other_bank] = 1'b1;
              rows_o[other_bank]  = rows_o[bank];
            end
          end else begin
            threads_o[t]   = line_of(address) == line &&
                             (space == SpaceStack ||
                              region_holds(region_i, address[AddressBits-1:3]));
            positions_o[t] = position_t'(offset_t'(address));
          end
        end
      end
    end
  end

  always_comb begin
    position_t at;

    at        = '0;
    data_o    = '0;
    strobes_o = '0;
    if (valid_i && op_i.access != AccessLoad) begin
      for (int t = 0; t < WarpThreads; t++) begin
        at = positions_o[t];
        if (threads_o[t]) begin
          data_o[at.word]    = insert_bytes(data_o[at.word], operands_i[t], op_i.size, at.offset);
          strobes_o[at.word] = strobes_o[at.word] | byte_strobes(op_i.size, at.offset);
        end
      end
    end
  end

endmodule
