// Loads, stores, atomics and fences.
//
//   address stage -> coalescer -> pass stage -> crossbar -+-> shared memory -+-> result stage
//                                                         +-> data cache ----+
//
// An instruction leaves the address stage in passes, one a cycle. Each pass is checked before it
// leaves, so a faulting thread changes nothing, and the lowest such thread is found first. Each
// pass of a load writes its own threads back when its data come.

`include "vx_assert.svh"

module vx_load_store_unit
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,

  input  core_t           core_i,
  input  logic            forget_regions_i,
  input  logic            tick_i,
  input  launch_t         launch_i,
  input  warp_start_t     warp_start_i,

  input  logic            in_valid_i,
  output logic            in_ready_o,
  input  request_t        request_i,

  // The warps that have a pass still to be sent. An instruction that faults stays here.
  output warp_mask_t      unsent_o,
  output fault_t          fault_o,

  // To the region walker.
  output logic            walk_o,
  output word_address_t   walk_word_o,
  input  logic            walk_done_i,
  input  region_t         walk_region_i,

  // To the data cache.
  output logic            cache_request_valid_o,
  input  logic            cache_request_ready_i,
  output memory_request_t cache_request_o,
  input  logic            cache_response_valid_i,
  output logic            cache_response_ready_o,
  input  line_t           cache_response_i,

  output logic            out_valid_o,
  input  logic            out_ready_i,
  output destination_t    destination_o,
  output warp_data_t      result_o,

  output logic            idle_o,
  output logic            moves_o,
  output logic            shared_pass_o,
  output logic            global_pass_o
);

  ////////////////////////////
  // The leader, and faults //
  ////////////////////////////

  issued_t                  instruction;
  thread_mask_t             pending, served;
  space_e [WarpThreads-1:0] spaces;
  warp_data_t               addresses, operands, expected;
  logic                     ends;

  vx_address_stage u_address_stage (
    .clk_i, .rst_ni, .core_i, .launch_i,
    .in_valid_i, .in_ready_o, .request_i,
    .pending_o(pending), .served_i(served), .ends_i(ends), .instruction_o(instruction),
    .spaces_o(spaces), .addresses_o(addresses), .operands_o(operands), .expected_o(expected)
  );

  load_store_op_t op;
  thread_t        leader;
  space_e         space;
  word_t          address;
  region_t        region;
  logic           is_fence, accesses, stores, region_hit, region_has_line;

  assign op          = instruction.op.load_store;
  assign leader      = lowest_one(pending);
  assign space       = spaces[leader];
  assign address     = addresses[leader];
  assign is_fence    = pending != '0 && op.access == AccessFence;
  assign accesses    = pending != '0 && op.access != AccessFence;
  assign stores      = !(op.access inside {AccessLoad, AccessLoadReserved});
  assign walk_word_o = address[AddressBits-1:3];

  vx_region_cache #(.Entries(16)) u_regions (
    .clk_i, .rst_ni,
    .lookup_i(accesses && space == SpaceGlobal), .word_i(walk_word_o),
    .hit_o(region_hit), .region_o(region), .has_line_o(region_has_line),
    .walk_o, .walk_done_i, .walk_region_i, .flush_i(forget_regions_i)
  );

  logic is_allowed;

  assign is_allowed = accesses && (space inside {SpaceStack, SpaceShared} ||
                                   (stores ? region.writable : region.readable));

  always_comb begin
    fault_o = '{kind: FaultNone, warp: instruction.warp, thread: leader, pc: instruction.pc,
                address: address};
    if (accesses && !is_allowed && (space != SpaceGlobal || region_hit)) begin
      case (space)
        SpaceMisaligned: fault_o.kind = stores ? FaultMisalignedStore : FaultMisalignedLoad;
        SpaceBelowStack: fault_o.kind = FaultStackOverflow;
        default:         fault_o.kind = stores ? FaultIllegalStore : FaultIllegalLoad;
      endcase
    end
  end

  ////////////////////
  // Forming a pass //
  ////////////////////

  thread_mask_t                threads;
  position_t [WarpThreads-1:0] positions;
  logic [NumBanks-1:0]         banks;
  bank_row_t [NumBanks-1:0]    rows;
  logic                        takes_all, forms, pass_ready, pass_valid, sends;

  vx_coalescer u_coalescer (
    .op_i(op), .pending_i(pending), .leader_i(leader), .region_i(region),
    .spaces_i(spaces), .addresses_i(addresses),
    .threads_o(threads), .takes_all_o(takes_all), .positions_o(positions), .banks_o(banks),
    .rows_o(rows)
  );

  assign forms  = (is_fence || is_allowed) && pass_ready;
  assign served = !forms ? '0 : is_fence ? pending : threads;
  assign ends   = forms && (is_fence || (takes_all && (space != SpaceGlobal || region_has_line)));

  typedef struct packed {
    logic is_shared;
    logic is_first;
  } route_t;

  route_t route;

  vx_pipe_stage #(.data_t(route_t)) u_pass_stage (
    .clk_i, .rst_ni,
    .in_valid_i(is_fence || is_allowed), .in_ready_o(pass_ready),
    .in_data_i({accesses && space == SpaceShared, pending == instruction.threads}),
    .out_valid_o(pass_valid), .out_ready_i(sends), .out_data_o(route)
  );

  pass_t                    pass_q;
  address_t                 address_q;
  logic [NumBanks-1:0]      banks_q;
  bank_row_t [NumBanks-1:0] rows_q;
  warp_data_t               operands_q;
  word_t                    expected_q;

  always_ff @(posedge clk_i) begin
    if (forms) begin
      pass_q    <= '{op: op, lost_reservation: 1'b0, leader: leader, positions: positions,
                     destination: '{is_last: threads == pending, warp: instruction.warp,
                                    rd: instruction.op.registers.rd, threads: threads}};
      address_q <= address_t'(address);
      banks_q   <= banks;
      rows_q    <= rows;
      if (stores) operands_q <= operands;
      if (stores) expected_q <= expected[leader];
    end
  end

  assign unsent_o = mask_if(pending != '0, instruction.warp) |
                    mask_if(pass_valid, pass_q.destination.warp);

  ////////////////
  // Sending it //
  ////////////////

  pass_t      pass;
  memory_op_e memory_op;
  word_t      reserved_value, atomic_operand, atomic_expected;
  logic       is_reserved, may_store;

  // Reserved values are zero-extended, so sc.w never matches a wider one.
  assign may_store = is_reserved && (pass_q.op.size == Size64 || reserved_value[63:32] == '0);

  always_comb begin
    pass                  = pass_q;
    pass.lost_reservation = !may_store;
    case (pass_q.op.access)
      AccessStore:            memory_op = MemoryWrite;
      AccessAtomic:           memory_op = MemoryAtomic;
      AccessStoreConditional: memory_op = may_store ? MemoryAtomic : MemoryRead;
      AccessFence:            memory_op = MemoryFence;
      default:                memory_op = MemoryRead;
    endcase
  end

  assign atomic_operand  = operands_q[pass_q.leader];
  assign atomic_expected = pass_q.op.access == AccessAtomic ? expected_q : reserved_value;

  pass_data_t                store_data;
  logic [PassWords-1:0][7:0] strobes;

  vx_store_crossbar u_store_crossbar (
    .valid_i(pass_valid && pass_q.op.access != AccessLoad), .size_i(pass_q.op.size),
    .threads_i(pass_q.destination.threads), .positions_i(pass_q.positions), .values_i(operands_q),
    .data_o(store_data), .strobes_o(strobes)
  );

  // The two memories answer independently. So that an instruction's last pass is also the last to
  // be answered, one that moves from one memory to the other first waits for all answers.
  logic was_shared_q, may_send, is_fresh;
  logic shared_ready, shared_answers, has_room, awaits_cache;

  assign may_send      = pass_valid && (route.is_first || route.is_shared == was_shared_q ||
                                        !(shared_answers || awaits_cache));
  assign global_pass_o = cache_request_valid_o && cache_request_ready_i;
  assign shared_pass_o = may_send && route.is_shared && shared_ready;
  assign sends         = global_pass_o || shared_pass_o;

  assign cache_request_valid_o = may_send && !route.is_shared && has_room;

  always_ff @(posedge clk_i) begin
    if (sends) was_shared_q <= route.is_shared;
  end

  vx_poll_sampler u_poll_sampler (
    .clk_i, .rst_ni, .tick_i, .read_i(global_pass_o && is_answered(memory_op)),
    .is_fresh_o(is_fresh)
  );

  always_comb begin
    cache_request_o.padding       = '0;
    cache_request_o.op            = memory_op;
    cache_request_o.is_awaited    = 1'b0;
    cache_request_o.is_fresh      = is_fresh;
    cache_request_o.atomic        = pass_q.op.atomic;
    cache_request_o.atomic_size   = pass_q.op.size;
    cache_request_o.atomic_offset = offset_t'(address_q);
    cache_request_o.line          = line_of(word_t'(address_q));
    cache_request_o.strobes       = strobes[LineWords-1:0];
    cache_request_o.data          = store_data[LineWords-1:0];
    if (memory_op == MemoryAtomic) cache_request_o.data[1:0] = {atomic_expected, atomic_operand};
  end

  // Bit 0 stands for the data cache, and bit 1 for shared memory.
  logic [1:0]           answer_taken;
  pass_t                cache_pass, shared_pass;
  word_t [RowWords-1:0] shared_data;

  vx_fifo #(.data_t(pass_t), .Depth(LoadsInFlight)) u_cache_passes (
    .clk_i, .rst_ni,
    .push_i(global_pass_o && is_answered(memory_op)), .data_i(pass), .has_room_o(has_room),
    .pop_i(answer_taken[0]), .data_o(cache_pass), .valid_o(awaits_cache)
  );

  vx_shared_memory u_shared_memory (
    .clk_i, .rst_ni,
    .in_valid_i(may_send && route.is_shared), .in_ready_o(shared_ready), .op_i(memory_op),
    .pass_i(pass), .banks_i(banks_q), .rows_i(rows_q), .data_i(store_data[RowWords-1:0]),
    .strobes_i(strobes[RowWords-1:0]),
    .atomic_position_i(pass_q.positions[pass_q.leader]), .atomic_operand_i(atomic_operand),
    .atomic_expected_i(atomic_expected),
    .out_valid_o(shared_answers), .out_ready_i(answer_taken[1]), .pass_o(shared_pass),
    .data_o(shared_data)
  );

  /////////////
  // Results //
  /////////////

  function automatic word_t extract(size_e size, fill_e fill, word_t word, logic [2:0] offset);
    word_t field = low_ones(7'd8 << size);
    word_t value = word >> {offset, 3'b0} & field;
    logic  is_negative = (value & ~(field >> 1)) != '0;
    return fill == FillOnes || (fill == FillSign && is_negative) ? value | ~field : value;
  endfunction

  logic       has_answer, result_ready, answer_is_shared, takes_answer;
  pass_t      answer;
  pass_data_t answer_data;
  position_t  leader_position;
  word_t      leader_value, value_at_lr;

  vx_arbiter u_answer_arbiter (
    .clk_i, .rst_ni,
    .request_i({shared_answers, cache_response_valid_i}),
    .valid_o(has_answer), .ready_i(result_ready), .index_o(answer_is_shared), .grant_o(answer_taken)
  );

  assign cache_response_ready_o = answer_taken[0];

  assign takes_answer    = has_answer && result_ready;
  assign answer          = answer_is_shared ? shared_pass : cache_pass;
  assign answer_data     = answer_is_shared ? pass_data_t'(shared_data)
                                            : pass_data_t'(cache_response_i);
  assign leader_position = answer.positions[answer.leader];
  assign leader_value    = extract(answer.op.size, FillZeros, answer_data[leader_position.word],
                                   leader_position.offset);

  vx_reservations u_reservations (
    .clk_i, .warp_start_i,
    .pass_warp_i(pass_q.destination.warp), .pass_thread_i(pass_q.leader), .address_i(address_q),
    .reserve_i(sends && pass_q.op.access == AccessLoadReserved),
    .check_i(pass_valid && pass_q.op.access == AccessStoreConditional),
    .release_i(sends && pass_q.op.access == AccessStoreConditional),
    .is_reserved_o(is_reserved), .pass_value_o(reserved_value),
    .result_warp_i(answer.destination.warp), .result_thread_i(answer.leader),
    .record_i(takes_answer && answer.op.access == AccessLoadReserved), .value_i(leader_value),
    .result_value_o(value_at_lr)
  );

  logic store_failed;

  assign store_failed = answer.lost_reservation || leader_value != value_at_lr;

  vx_pipe_stage #(.data_t(destination_t)) u_result_stage (
    .clk_i, .rst_ni,
    .in_valid_i(has_answer), .in_ready_o(result_ready), .in_data_i(answer.destination),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (takes_answer) begin
      for (int t = 0; t < WarpThreads; t++) begin
        automatic position_t at = answer.positions[t];
        if (answer.destination.threads[t]) begin
          result_o[t] <= answer.op.access == AccessStoreConditional ? word_t'(store_failed) :
              extract(answer.op.size, answer.op.fill, answer_data[at.word], at.offset);
        end
      end
    end
  end

  assign moves_o = forms || sends || has_answer;

  logic has_faulted_q;

  always_ff @(posedge clk_i) has_faulted_q <= fault_o.kind != FaultNone;

  assign idle_o = (pending == '0 || has_faulted_q) && !pass_valid && !awaits_cache &&
                  !shared_answers;

  `VX_ASSERT(PassIncludesItsLeader, is_allowed -> threads[leader])
  `VX_ASSERT(LastPassLeavesNoThread, ends -> served == pending)
  `VX_ASSERT(OnlyPassesAreAnswered, cache_response_valid_i -> awaits_cache)

endmodule
