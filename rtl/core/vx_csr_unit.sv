// The control and status registers of every warp, and the instructions that read and write them.

module vx_csr_unit
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  core_t         core_i,
  input  launch_t       launch_i,
  input  warp_start_t   warp_start_i,
  input  warp_mask_t    live_i,
  input  word_t         cycles_i,
  input  word_t         instructions_i,

  input  logic          in_valid_i,
  output logic          in_ready_o,
  input  request_t      request_i,
  input  thread_ids_t   thread_ids_i,
  // An illegal access is never taken.
  output logic          is_illegal_o,

  // For the other units, about the warp of request_i.
  output logic [2:0]    rounding_o,
  output word_t         trap_vector_o,
  output resume_point_t trap_return_o,
  input  logic          traps_i,

  input  logic          raise_flags_i,
  input  warp_t         flags_warp_i,
  input  fflags_t       flags_i,

  output logic          out_valid_o,
  input  logic          out_ready_i,
  output destination_t  destination_o,
  output warp_data_t    result_o
);

  // RV64 with A, D, F, I, M and a non-standard extension.
  localparam word_t Misa = 64'h8000_0000_0080_1129;

  localparam word_t CauseBreakpoint  = 3;
  localparam word_t CauseMachineCall = 11;

  typedef struct packed {
    logic [2:0]   frm;
    thread_mask_t trapped_threads;
    word_t        satp;
    word_t        mstatus;
    word_t        mtvec;
    word_t        mscratch;
    word_t        mepc;
    word_t        mcause;
    word_t        mtval;
  } csrs_t;

  // The flags are kept apart, since the FPU raises them for other warps at the same time.
  csrs_t   csrs_q[NumWarps];
  fflags_t fflags_q[NumWarps];

  issued_t instruction;
  csr_op_t op;
  warp_t   warp;
  csrs_t   csrs, csrs_d;
  fflags_t fflags;

  assign instruction = request_i.instruction;
  assign op          = instruction.op.csr;
  assign warp        = instruction.warp;
  assign csrs        = csrs_q[warp];
  assign fflags      = fflags_q[warp];

  assign rounding_o    = csrs.frm;
  assign trap_vector_o = csrs.mtvec;
  assign trap_return_o = '{threads: csrs.trapped_threads, pc: csrs.mepc};

  /////////////
  // Reading //
  /////////////

  // The part of the value that all threads share.
  word_t      value;
  logic       exists, is_counter;
  logic [5:0] cluster_size;

  assign cluster_size = launch_i.cluster_dim[0] * launch_i.cluster_dim[1] * launch_i.cluster_dim[2];
  assign is_counter   = op.number inside {CsrMcycle, CsrMinstret, [CsrFirstCounter:CsrLastCounter]};

  always_comb begin
    value  = '0;
    exists = 1'b1;
    if (in_valid_i) begin
      case (op.number)
        CsrFflags:           value = word_t'(fflags);
        CsrFrm:              value = word_t'(csrs.frm);
        CsrFcsr:             value = word_t'({csrs.frm, fflags});
        CsrSatp:             value = csrs.satp;
        CsrMstatus:          value = csrs.mstatus;
        CsrMisa:             value = Misa;
        CsrMtvec:            value = csrs.mtvec;
        CsrMscratch:         value = csrs.mscratch;
        CsrMepc:             value = csrs.mepc;
        CsrMcause:           value = csrs.mcause;
        CsrMtval:            value = csrs.mtval;
        CsrMcycle:           value = cycles_i;
        CsrMinstret:         value = instructions_i;
        CsrWarpId:           value = word_t'(warp);
        CsrCoreId:           value = word_t'(core_i);
        CsrActiveWarps:      value = word_t'(live_i);
        CsrActiveLanes:      value = word_t'(instruction.threads);
        CsrBlockSlot:        value = word_t'(request_i.place.block_slot);
        CsrWarpRank:         value = word_t'(request_i.place.rank);
        CsrBlockWarps:       value = word_t'(launch_i.block_warps);
        CsrBlockIdX:         value = word_t'(request_i.place.block_id[0]);
        CsrBlockIdY:         value = word_t'(request_i.place.block_id[1]);
        CsrBlockIdZ:         value = word_t'(request_i.place.block_id[2]);
        CsrBlockDimX:        value = word_t'(launch_i.block_dim[0]);
        CsrBlockDimY:        value = word_t'(launch_i.block_dim[1]);
        CsrBlockDimZ:        value = word_t'(launch_i.block_dim[2]);
        CsrGridDimX:         value = word_t'(launch_i.grid_dim[0]);
        CsrGridDimY:         value = word_t'(launch_i.grid_dim[1]);
        CsrGridDimZ:         value = word_t'(launch_i.grid_dim[2]);
        CsrBlockSharedBase:  value = SharedWindowBase + word_t'(request_i.place.shared_base);
        CsrClusterSize:      value = cluster_size == '0 ? 1 : word_t'(cluster_size);
        CsrKernelEntry:      value = launch_i.kernel_entry;
        CsrMhartid:          value = hart_of(launch_i.private_harts, core_i, warp, '0);
        CsrNumLanes:         value = word_t'(WarpThreads);
        CsrNumWarps:         value = word_t'(NumWarps);
        CsrNumCores:         value = word_t'(NumCores);
        CsrSharedWindowBase: value = SharedWindowBase;
        CsrNumBarriers:      value = word_t'(NumBarriers);
        CsrLaneId, CsrThreadIdX, CsrThreadIdY, CsrThreadIdZ: ;
        default:             exists = is_counter;
      endcase
    end
  end

  // The part in which they differ.
  function automatic word_t thread_part(logic [11:0] number, thread_t thread, thread_id_t id);
    case (number)
      CsrLaneId, CsrMhartid: return word_t'(thread);
      CsrThreadIdX:          return word_t'(id[0]);
      CsrThreadIdY:          return word_t'(id[1]);
      CsrThreadIdZ:          return word_t'(id[2]);
      default:               return '0;
    endcase
  endfunction

  logic executes, writes, writes_rd, result_ready;

  assign is_illegal_o = !exists || (op.access != CsrRead && (&op.number[11:10] || is_counter));
  assign writes_rd    = instruction.op.registers.writes_rd;
  assign in_ready_o   = !is_illegal_o && (result_ready || !writes_rd);
  assign executes     = in_valid_i && in_ready_o;
  assign writes       = executes && op.access != CsrRead;

  vx_pipe_stage #(.data_t(destination_t)) u_result_stage (
    .clk_i, .rst_ni,
    .in_valid_i(executes && writes_rd), .in_ready_o(result_ready),
    .in_data_i(destination_of(instruction)),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (executes && writes_rd) begin
      for (int t = 0; t < WarpThreads; t++) begin
        result_o[t] <= value | thread_part(op.number, thread_t'(t), thread_ids_i[t]);
      end
    end
  end

  /////////////
  // Writing //
  /////////////

  word_t operand, new_value;

  assign operand   = instruction.op.has_immediate ? immediate_of(instruction) : request_i.leader_a;
  assign new_value = op.access == CsrSet   ? value | operand :
                     op.access == CsrClear ? value & ~operand : operand;

  always_comb begin
    csrs_d = csrs;
    if (traps_i) begin
      csrs_d.trapped_threads = instruction.threads;
      csrs_d.mepc            = instruction.pc;
      csrs_d.mcause          = instruction.op.control.fn == ControlCall ? CauseMachineCall
                                                                          : CauseBreakpoint;
    end else if (writes) begin
      case (op.number)
        CsrFrm:      csrs_d.frm = new_value[2:0];
        CsrFcsr:     csrs_d.frm = new_value[7:5];
        CsrSatp:     csrs_d.satp = new_value;
        CsrMstatus:  csrs_d.mstatus = new_value;
        CsrMtvec:    csrs_d.mtvec = new_value;
        CsrMscratch: csrs_d.mscratch = new_value;
        CsrMepc:     csrs_d.mepc = new_value;
        CsrMcause:   csrs_d.mcause = new_value;
        CsrMtval:    csrs_d.mtval = new_value;
        default:     ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (traps_i || writes) csrs_q[warp] <= csrs_d;
    if (writes && op.number inside {CsrFflags, CsrFcsr}) fflags_q[warp] <= new_value[4:0];
    if (raise_flags_i) fflags_q[flags_warp_i] <= fflags_q[flags_warp_i] | flags_i;

    if (warp_start_i.valid) begin
      if (warp_start_i.is_first_use) begin
        fflags_q[warp_start_i.warp] <= '0;
        csrs_q[warp_start_i.warp]   <= '0;
      end
      csrs_q[warp_start_i.warp].mscratch <=
          warp_start_i.is_spawned ? csrs_q[warp_start_i.parent].mscratch : warp_start_i.arguments;
    end
  end

endmodule
