// The types that travel between the stages of a core.

package vx_core_pkg;
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_tensor_pkg::*;
  import vx_memory_pkg::*;

  /////////////////////////////
  // Warps, threads and data //
  /////////////////////////////

  typedef logic [index_bits(NumCores)-1:0] core_t;
  // Has room for a count that is too large.
  typedef logic [$clog2(NumCores+1):0]     core_count_t;
  typedef logic [index_bits(NumWarps)-1:0] warp_t;
  typedef logic [NumWarps-1:0]             warp_mask_t;
  typedef logic [$clog2(NumWarps):0]       warp_count_t;
  typedef logic [$clog2(WarpThreads)-1:0]  thread_t;
  typedef logic [WarpThreads-1:0]          thread_mask_t;
  typedef logic [NumLanes-1:0]             lane_mask_t;

  // A register of a whole warp, and the part of it that the lanes take in one beat.
  typedef word_t [WarpThreads-1:0] warp_data_t;
  typedef word_t [NumLanes-1:0]    lane_data_t;
  typedef term_t [NumLanes-1:0]    lane_terms_t;

  // x0 to x31, then f0 to f31.
  typedef logic [5:0] register_t;

  typedef logic [$clog2(SharedBytes):0] shared_offset_t;

  function automatic warp_mask_t mask_if(logic condition, warp_t warp);
    return condition ? warp_mask_t'(1) << warp : '0;
  endfunction

  // A condition is bit 0 of a register.
  function automatic thread_mask_t conditions_of(warp_data_t register);
    thread_mask_t conditions;
    for (int t = 0; t < WarpThreads; t++) conditions[t] = register[t][0];
    return conditions;
  endfunction

  // The number that mhartid gives. Private harts are numbered within their core.
  function automatic word_t hart_of(logic is_private, core_t core, warp_t warp, thread_t thread);
    return word_t'({is_private ? core_t'(0) : core, warp, thread});
  endfunction

  //////////////
  // Settings //
  //////////////

  // vx_warp_arbiter describes them.
  typedef enum logic [1:0] {PolicyRoundRobin, PolicyGreedy} policy_e;

  // What an experiment can vary without building the GPU again.
  typedef struct packed {
    cache_size_t icache;
    cache_size_t dcache;
    cache_size_t l2_cache;
    policy_e     policy;
  } settings_t;

  //////////////
  // Launches //
  //////////////

  // The host gives each launch a number that no running launch has.
  localparam int unsigned NumLaunches = 32;
  typedef logic [$clog2(NumLaunches)-1:0] launch_id_t;
  typedef logic [NumLaunches-1:0]         launch_mask_t;

  // Indexed by axis: x, y, z.
  typedef logic [2:0][31:0]             dim3_t;
  typedef logic [2:0][9:0]              thread_id_t;
  typedef thread_id_t [WarpThreads-1:0] thread_ids_t;

  typedef struct packed {
    word_t           start_address;
    word_t           kernel_entry;
    word_t           arguments;
    dim3_t           grid_dim;
    dim3_t           block_dim;
    logic [2:0][5:0] cluster_dim;
    logic [10:0]     block_threads;
    warp_count_t     block_warps;
    shared_offset_t  shared_stride;
    logic [4:0]      stack_log2;
    logic            private_harts;
  } launch_t;

  // A warp's place in its launch.
  typedef struct packed {
    launch_id_t     launch;
    warp_t          block_slot;
    warp_t          rank;
    shared_offset_t shared_base;
    dim3_t          block_id;
  } warp_context_t;

  // A warp that starts: for a new block, or at `pc` because another spawned it.
  typedef struct packed {
    logic          valid;
    logic          is_first_use;  // In this launch.
    logic          is_spawned;
    warp_t         warp;
    warp_t         parent;
    thread_mask_t  threads;
    word_t         pc;
    word_t         arguments;
    warp_context_t place;
  } warp_start_t;

  typedef struct packed {
    fault_e  kind;
    warp_t   warp;
    thread_t thread;
    word_t   pc;
    word_t   address;
  } fault_t;

  // A fault as the host sees it. `thread` counts from the start of the block, x first.
  typedef struct packed {
    fault_e     kind;
    launch_id_t launch;
    core_t      core;
    logic [9:0] thread;
    dim3_t      block_id;
    word_t      pc;
    word_t      address;
  } fault_record_t;

  /////////////////////////////
  // Between core and uncore //
  /////////////////////////////

  // A core has two ports to the memory system.
  localparam int unsigned InstructionPort = 0;
  localparam int unsigned DataPort        = 1;

  typedef struct packed {
    // Some launch runs.
    logic       running;
    // Something below, other than a snoop, calls for the core to act.
    logic       has_news;
    // Start nothing new. Only a reset ends this.
    logic       halt;
    // Forget what the data cache holds, and what the region caches hold.
    logic       refresh;
    logic       regions_changed;
    // For vx_poll_sampler.
    logic       tick;
    // `launch` has blocks left, this core gets one, and it has had none of them before.
    logic       offers;
    logic       block_valid;
    logic       is_first_block;
    launch_id_t launch;
    // From the barrier across cores.
    logic       global_opens;
    logic       global_deadlock;
    // A bit for each port.
    logic [1:0] walk_done;
    logic [1:0] request_ready;
    logic [1:0] response_valid;
    logic [1:0] snoop;
  } command_t;

  // All zeros describe a core that has just been reset.
  typedef struct packed {
    // It has a block, or a request on its way. Otherwise it is empty, and any block fits.
    logic         is_active;
    // The same, but a core that has halted need not finish its blocks.
    logic         is_busy;
    // Its last cycle changed something. If not, neither will the next, until there is news.
    logic         has_moved;
    logic         wants_block;
    logic         block_leaves;
    logic         has_fault;
    // To the barrier across cores.
    logic         at_global_barrier;
    core_count_t  global_expected;
    // A bit for each port.
    logic [1:0]   walk;
    logic [1:0]   request_valid;
    launch_mask_t resident;
  } status_t;

  // Those of all cores. They are packed, since Verilator copies an unpacked array at every port.
  typedef fault_record_t [NumCores-1:0]     fault_records_t;
  typedef memory_request_t [2*NumCores-1:0] memory_requests_t;

  //////////////////
  // Instructions //
  //////////////////

  typedef enum logic [3:0] {
    UnitControl, UnitCsr, UnitLoadStore, UnitAlu, UnitMultiplier, UnitDivider, UnitFpu,
    UnitTensor, UnitCrossLane
  } unit_e;
  localparam int unsigned NumUnits = 32'(UnitCrossLane) + 1;

  // A bit for each of the units that are NumLanes wide. The others take a whole warp at once.
  typedef logic [UnitCrossLane:UnitAlu] lane_units_t;

  typedef enum logic [3:0] {
    ControlIllegal, ControlBadFetch, ControlBranch, ControlJump, ControlJumpRegister,
    ControlCall, ControlBreakpoint, ControlReturn, ControlSetMask, ControlPredicate, ControlSplit,
    ControlJoin, ControlBarrier, ControlSpawn, ControlNothing
  } control_e;

  typedef enum logic [1:0] {CompareEqual, CompareLess, CompareLessUnsigned} compare_e;

  typedef struct packed {
    control_e fn;
    compare_e compare;
    logic     negate;
    // ControlBarrier only. Both are set for `bar`.
    logic     arrives;
    logic     waits;
  } control_op_t;

  // The first operand of a barrier instruction.
  typedef struct packed {
    logic        is_global;
    logic [22:0] number;
    logic [7:0]  slot;
  } barrier_name_t;

  typedef enum logic [1:0] {CsrRead, CsrWrite, CsrSet, CsrClear} csr_access_e;

  typedef struct packed {
    csr_access_e access;
    logic [11:0] number;
  } csr_op_t;

  typedef enum logic [2:0] {
    AccessLoad, AccessStore, AccessAtomic, AccessLoadReserved, AccessStoreConditional, AccessFence
  } access_e;

  // What fills a loaded value up to 64 bits.
  typedef enum logic [1:0] {FillSign, FillZeros, FillOnes} fill_e;

  typedef struct packed {
    access_e access;
    atomic_e atomic;
    size_e   size;
    fill_e   fill;
  } load_store_op_t;

  typedef enum logic [3:0] {
    AluAdd, AluSubtract, AluShiftLeft, AluShiftRight, AluShiftRightSigned, AluLess,
    AluLessUnsigned, AluXor, AluOr, AluAnd, AluZeroIfZero, AluZeroIfNotZero
  } alu_e;

  // For the ALU, the multiplier and the divider.
  typedef struct packed {
    alu_e fn;
    logic adds_pc;
    logic is_32;
    logic a_is_signed;
    logic b_is_signed;
    // The product's upper half, or the remainder.
    logic takes_other_half;
  } integer_op_t;

  typedef enum logic [2:0] {
    VoteAll, VoteAny, VoteUniform, VoteBallot, ShuffleUp, ShuffleDown, ShuffleXor, ShuffleIndex
  } cross_lane_e;

  // A source that the instruction lacks is x0.
  typedef struct packed {
    logic            writes_rd;
    register_t       rd;
    register_t [2:0] sources;
  } registers_t;

  typedef struct packed {
    unit_e          unit;
    control_op_t    control;
    csr_op_t        csr;
    load_store_op_t load_store;
    integer_op_t    arithmetic;
    fpu_op_t        fpu;
    tensor_op_t     tensor;
    cross_lane_e    cross_lane;
    logic           has_immediate;
    // Waits until all the warp's earlier results are written.
    logic           drains;
    registers_t     registers;
    logic [31:0]    immediate;
  } decoded_t;

  function automatic registers_t registers_of_step(tile_step_t step);
    register_t a = {1'b1, TileA[step.rows][step.words]};
    register_t b = {1'b1, TileB[step.columns[1]][step.words]};
    register_t c = {1'b1, TileC[step.rows][step.columns]};
    return '{writes_rd: 1'b1, rd: c, sources: {c, b, a}};
  endfunction

  // Any instruction but a warp product has one step.
  function automatic logic is_last_step(unit_e unit, tile_step_t step);
    return unit != UnitTensor || step == '1;
  endfunction

  typedef struct packed {
    decoded_t     op;
    warp_t        warp;
    thread_mask_t threads;
    // The lowest and the highest of them.
    thread_t      first_thread;
    thread_t      leader;
    word_t        pc;
  } issued_t;

  // Where a result goes. An instruction may write its threads in several parts.
  typedef struct packed {
    logic         is_last;
    warp_t        warp;
    register_t    rd;
    thread_mask_t threads;
  } destination_t;

  // What the execute stage hands to a unit. An operand that is one value for the whole warp comes
  // from the leader, which is its highest active thread.
  typedef struct packed {
    warp_context_t place;
    issued_t       instruction;
    word_t         leader_a;
    word_t         leader_b;
    warp_data_t    a;
    warp_data_t    b;
    warp_data_t    c;
  } request_t;

  // The part of a request that a unit of NumLanes lanes takes in one cycle.
  typedef struct packed {
    issued_t      instruction;
    destination_t destination;
    thread_t      first_thread;
    lane_mask_t   lanes;
    lane_data_t   a;
    lane_data_t   b;
    lane_data_t   c;
  } beat_t;

  function automatic destination_t destination_of(issued_t instruction);
    return '{is_last: 1'b1, warp: instruction.warp, rd: instruction.op.registers.rd,
             threads: instruction.threads};
  endfunction

  function automatic word_t immediate_of(issued_t instruction);
    return extend_32(instruction.op.immediate, 1'b1);
  endfunction

  // What ecall and ebreak save, and mret restores.
  typedef struct packed {
    thread_mask_t threads;
    word_t        pc;
  } resume_point_t;

  // Where a warp goes on after a control instruction. With no threads, it retires.
  typedef struct packed {
    logic         valid;
    logic         retires;
    warp_t        warp;
    thread_mask_t threads;
    word_t        pc;
  } warp_update_t;

  //////////////////////
  // Loads and stores //
  //////////////////////

  // A pass serves as many of a warp's threads as it can: from one line of global memory, or from
  // one row in each bank of shared memory. A bank holds half of a word, because CUDA programs pad
  // their arrays for banks of 4 bytes.
  localparam int unsigned RowWords  = NumLanes;
  localparam int unsigned NumBanks  = 2 * RowWords;
  localparam int unsigned PassWords = RowWords > LineWords ? RowWords : LineWords;

  typedef logic [$clog2(SharedBytes / 8 / RowWords)-1:0] bank_row_t;
  typedef logic [$clog2(NumBanks)-1:0]                   bank_t;
  typedef word_t [PassWords-1:0]                         pass_data_t;

  typedef struct packed {
    logic [$clog2(PassWords)-1:0] word;
    logic [2:0]                   offset;
  } position_t;

  typedef enum logic [2:0] {
    SpaceGlobal, SpaceStack, SpaceShared, SpaceMisaligned, SpaceIllegal, SpaceBelowStack
  } space_e;

  // What it takes to turn the words of a pass into a result.
  typedef struct packed {
    load_store_op_t              op;
    logic                        lost_reservation;
    thread_t                     leader;
    destination_t                destination;
    position_t [WarpThreads-1:0] positions;
  } pass_t;

  ///////////////
  // Observers //
  ///////////////

  typedef logic [NumCounters-1:0] events_t;

  // What a core shows of its work, for co-simulation and profiling. Nothing in the design depends
  // on it.
  typedef struct packed {
    warp_start_t  start;
    logic         issues;
    warp_t        issue_warp;
    thread_mask_t issue_threads;
    word_t        issue_pc;
    logic         issue_writes_rd;
    register_t    issue_rd;
    tile_step_t   issue_step;
    logic         writes;
    destination_t write;
    logic         retires;
    launch_id_t   retire_launch;
    thread_mask_t retire_threads;
    word_t        retire_pc;
  } trace_t;

endpackage
