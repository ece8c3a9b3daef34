// Executes all that can change a warp's program counter or thread mask: branches, jumps, traps and
// the SIMT instructions. It sees the whole warp at once and takes one cycle.

module vx_control_unit
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  warp_start_t   warp_start_i,

  input  logic          in_valid_i,
  output logic          in_ready_o,
  input  request_t      request_i,

  // An instruction that faults is never taken.
  output fault_e        fault_o,
  output warp_update_t  update_o,
  output logic          diverges_o,

  // To the CSRs.
  input  word_t         trap_vector_i,
  input  resume_point_t trap_return_i,
  output logic          traps_o,

  // To the barriers, which also hear of every warp that retires.
  input  logic          barriers_ready_i,
  input  logic          barrier_phase_i,
  output logic          barrier_o,

  // To the warp launcher.
  input  logic          spawn_is_pending_i,
  output logic          spawns_o,

  output logic          out_valid_o,
  input  logic          out_ready_i,
  output destination_t  destination_o,
  output word_t         result_o
);

  issued_t      instruction;
  control_op_t  op;
  thread_mask_t threads;
  word_t        next_pc, leader_a, leader_b;

  assign instruction = request_i.instruction;
  assign op          = instruction.op.control;
  assign threads     = instruction.threads;
  assign next_pc     = instruction.pc + 4;
  assign leader_a    = request_i.leader_a;
  assign leader_b    = request_i.leader_b;

  ////////////////
  // Conditions //
  ////////////////

  function automatic logic compare(compare_e kind, word_t a, word_t b);
    case (kind)
      CompareLess:         return $signed(a) < $signed(b);
      CompareLessUnsigned: return a < b;
      default:             return a == b;
    endcase
  endfunction

  // For an indirect jump, the test is that the thread goes where the leader goes. The two bases may
  // differ in the bit that is dropped from the target.
  word_t        odd_offset;
  thread_mask_t passes, takers;

  assign odd_offset = word_t'(instruction.op.immediate[0]);

  always_comb begin
    passes = '0;
    if (in_valid_i && op.fn == ControlBranch) begin
      for (int t = 0; t < WarpThreads; t++) begin
        passes[t] = compare(op.compare, request_i.a[t], request_i.b[t]);
      end
    end else if (in_valid_i && op.fn == ControlJumpRegister) begin
      for (int t = 0; t < WarpThreads; t++) begin
        passes[t] = (request_i.a[t] + odd_offset) >> 1 == (leader_a + odd_offset) >> 1;
      end
    end
  end

  assign takers = threads & (op.negate ? ~passes : passes);

  // For a split or a predicate.
  thread_mask_t conditions, ayes, noes;

  always_comb begin
    conditions = '0;
    if (in_valid_i && op.fn inside {ControlSplit, ControlPredicate}) begin
      conditions = conditions_of(request_i.a);
    end
  end

  assign ayes = threads & (op.negate ? ~conditions : conditions);
  assign noes = threads & ~ayes;

  /////////////
  // Outcome //
  /////////////

  // Bit 31 of a count would announce asynchronous copies, which this device lacks.
  function automatic logic is_legal_barrier(barrier_name_t name, logic signed [31:0] count);
    return 32'(name.slot) < NumWarps && 32'(name.number) < NumBarriers &&
           (!op.arrives || count > 0) && (!name.is_global || (op.arrives && op.waits));
  endfunction

  thread_t       depth;
  logic          stack_is_full, top_is_marked, disagree, pushes, joins, retires;
  resume_point_t top, outcome;
  word_t         result;

  assign disagree = takers != '0 && takers != threads;

  always_comb begin
    outcome = '{threads: threads, pc: next_pc};
    result  = next_pc;
    fault_o = FaultNone;
    pushes  = 1'b0;
    joins   = 1'b0;
    case (op.fn)
      ControlBranch: begin
        if (takers == threads) outcome.pc = instruction.pc + immediate_of(instruction);
        if (disagree) fault_o = FaultDivergentBranch;
      end
      ControlJump: outcome.pc = instruction.pc + immediate_of(instruction);
      ControlJumpRegister: begin
        outcome.pc = (leader_a + immediate_of(instruction)) & ~word_t'(1);
        if (disagree) fault_o = FaultDivergentBranch;
      end
      ControlCall, ControlBreakpoint: begin
        outcome.pc = trap_vector_i & ~word_t'(3);
        if (trap_vector_i == '0) fault_o = FaultTrap;
      end
      ControlReturn:    outcome = trap_return_i;
      ControlSetMask:   outcome.threads = thread_mask_t'(leader_a);
      ControlPredicate: outcome.threads = ayes != '0 ? ayes : thread_mask_t'(leader_b);
      ControlSplit: begin
        result = word_t'(depth);
        pushes = ayes != '0 && noes != '0;
        if (pushes && stack_is_full) fault_o = FaultUnbalancedJoin;
      end
      ControlJoin: begin
        joins = depth != '0 && leader_a == word_t'(depth) - 1;
        if (joins && top_is_marked) outcome.threads = top.threads;
        else if (joins) outcome = '{threads: top.threads & ~threads, pc: top.pc};
        else if (leader_a != word_t'(depth)) fault_o = FaultUnbalancedJoin;
      end
      ControlBarrier: begin
        result = word_t'(barrier_phase_i);
        if (!is_legal_barrier(leader_a[31:0], leader_b[31:0])) begin
          fault_o = FaultIllegalInstruction;
        end
      end
      ControlSpawn:    if (spawn_is_pending_i) fault_o = FaultBarrierDeadlock;
      ControlNothing:  ;
      ControlBadFetch: fault_o = FaultIllegalFetch;
      default:         fault_o = FaultIllegalInstruction;
    endcase
    // A split always leaves threads, so this need not wait for the counts.
    retires = outcome.threads == '0;
    if (pushes) outcome.threads = $countones(ayes) <= $countones(noes) ? ayes : noes;
  end

  logic executes, writes_rd, result_ready, needs_barriers;

  assign writes_rd      = instruction.op.registers.writes_rd;
  assign needs_barriers = op.fn == ControlBarrier || retires;
  assign in_ready_o     = fault_o == FaultNone && (result_ready || !writes_rd) &&
                          (barriers_ready_i || !needs_barriers);
  assign executes       = in_valid_i && in_ready_o;

  assign update_o   = '{valid: executes, retires: retires, warp: instruction.warp,
                        threads: outcome.threads, pc: retires ? next_pc : outcome.pc};
  assign diverges_o = executes && pushes;
  assign traps_o    = executes && op.fn inside {ControlCall, ControlBreakpoint};
  assign barrier_o  = executes && op.fn == ControlBarrier;
  assign spawns_o   = executes && op.fn == ControlSpawn;

  vx_split_stack u_split_stack (
    .clk_i, .rst_ni, .warp_start_i,
    .warp_i(instruction.warp), .depth_o(depth), .is_full_o(stack_is_full),
    .top_o(top), .top_is_marked_o(top_is_marked),
    .push_i(diverges_o), .entry_i({threads, next_pc}), .join_i(executes && joins)
  );

  typedef struct packed {
    destination_t destination;
    word_t        value;
  } result_t;

  vx_pipe_stage #(.data_t(result_t)) u_result_stage (
    .clk_i, .rst_ni,
    .in_valid_i(executes && writes_rd), .in_ready_o(result_ready),
    .in_data_i({destination_of(instruction), result}),
    .out_valid_o, .out_ready_i, .out_data_o({destination_o, result_o})
  );

endmodule
