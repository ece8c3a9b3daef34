// A core as Verilator simulates it, with its trace split into fields so that C++ need not know how
// a struct is packed. It changes nothing in the design.

module vx_core_harness
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_tensor_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,

  // As on vx_core.
  input  core_t           core_i,
  input  settings_t       settings_i,
  input  command_t        command_i,
  input  launch_t         offered_i,
  input  dim3_t           block_id_i,
  input  word_t           cycles_i,
  input  region_t         walk_region_i,
  input  line_t           response_i,
  input  line_address_t   snoop_line_i,
  output status_t         status_o,
  output fault_record_t   fault_o,
  output word_address_t   walk_word_o[2],
  output memory_request_t request_o[2],
  input  counter_e        counter_i,
  output word_t           counter_o,

  // The fields of trace_t.
  output logic            start_valid_o,
  output logic            start_is_spawned_o,
  output warp_t           start_warp_o,
  output warp_t           start_parent_o,
  output word_t           start_pc_o,
  output launch_id_t      start_launch_o,
  output shared_offset_t  start_shared_base_o,
  output warp_t           start_slot_o,
  output warp_t           start_rank_o,
  output dim3_t           start_block_o,
  output logic            issue_valid_o,
  output warp_t           issue_warp_o,
  output thread_mask_t    issue_threads_o,
  output word_t           issue_pc_o,
  output logic            issue_writes_rd_o,
  output register_t       issue_rd_o,
  output tile_step_t      issue_step_o,
  output logic            write_valid_o,
  output logic            write_is_last_o,
  output warp_t           write_warp_o,
  output register_t       write_rd_o,
  output thread_mask_t    write_threads_o,
  output warp_data_t      write_data_o,
  output logic            retire_valid_o,
  output launch_id_t      retire_launch_o,
  output thread_mask_t    retire_threads_o,
  output word_t           retire_pc_o,
  output warp_data_t      retire_operand_o
);

  // Constants in the GPU. Verilator would redo all that depends on an input at every evaluation.
  core_t     core_q;
  settings_t settings_q;

  always_ff @(posedge clk_i) {core_q, settings_q} <= {core_i, settings_i};

  trace_t trace;

  vx_core u_core (
    .*, .core_i(core_q), .settings_i(settings_q), .trace_o(trace),
    .trace_data_o(write_data_o), .trace_operand_o(retire_operand_o)
  );

  assign start_valid_o       = trace.start.valid;
  assign start_is_spawned_o  = trace.start.is_spawned;
  assign start_warp_o        = trace.start.warp;
  assign start_parent_o      = trace.start.parent;
  assign start_pc_o          = trace.start.pc;
  assign start_launch_o      = trace.start.place.launch;
  assign start_shared_base_o = trace.start.place.shared_base;
  assign start_slot_o        = trace.start.place.block_slot;
  assign start_rank_o        = trace.start.place.rank;
  assign start_block_o       = trace.start.place.block_id;
  assign issue_valid_o       = trace.issues;
  assign issue_warp_o        = trace.issue_warp;
  assign issue_threads_o     = trace.issue_threads;
  assign issue_pc_o          = trace.issue_pc;
  assign issue_writes_rd_o   = trace.issue_writes_rd;
  assign issue_rd_o          = trace.issue_rd;
  assign issue_step_o        = trace.issue_step;
  assign write_valid_o       = trace.writes;
  assign write_is_last_o     = trace.write.is_last;
  assign write_warp_o        = trace.write.warp;
  assign write_rd_o          = trace.write.rd;
  assign write_threads_o     = trace.write.threads;
  assign retire_valid_o      = trace.retires;
  assign retire_launch_o     = trace.retire_launch;
  assign retire_threads_o    = trace.retire_threads;
  assign retire_pc_o         = trace.retire_pc;

endmodule
