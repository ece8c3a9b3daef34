// What Verilator simulates: vx_gpu, with its trace split into fields so that C++ need not know how
// a struct is packed, and with a view of the atomic unit. It changes nothing in the design.

module vx_gpu_harness
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  // As on vx_gpu.
  input  logic         dcr_write_i,
  input  logic [11:0]  dcr_address_i,
  input  logic [31:0]  dcr_data_i,
  input  address_t     region_table_i,
  input  logic [31:0]  region_count_i,
  input  logic         start_i,
  input  logic         stop_i,
  output logic         busy_o,
  output fault_e       fault_kind_o,
  output dim3_t        fault_block_o,
  output logic [9:0]   fault_thread_o,
  output word_t        fault_pc_o,
  output word_t        fault_address_o,
  input  counter_e     counter_i,
  output word_t        counters_o[NumCores],
  output logic         axi_awvalid_o,
  input  logic         axi_awready_i,
  output address_t     axi_awaddr_o,
  output logic         axi_wvalid_o,
  input  logic         axi_wready_i,
  output line_t        axi_wdata_o,
  output strobes_t     axi_wstrb_o,
  input  logic         axi_bvalid_i,
  output logic         axi_bready_o,
  output logic         axi_arvalid_o,
  input  logic         axi_arready_i,
  output address_t     axi_araddr_o,
  input  logic         axi_rvalid_i,
  output logic         axi_rready_o,
  input  line_t        axi_rdata_i,

  // A write leaves the atomic unit for memory. If an atomic made it, this was the word before.
  output logic         store_valid_o,
  output logic         store_is_atomic_o,
  output word_t        store_old_word_o,

  // The fields of trace_t.
  output logic         start_valid_o[NumCores],
  output logic         start_is_spawned_o[NumCores],
  output warp_t        start_warp_o[NumCores],
  output warp_t        start_parent_o[NumCores],
  output word_t        start_pc_o[NumCores],
  output warp_t        start_slot_o[NumCores],
  output warp_t        start_rank_o[NumCores],
  output dim3_t        start_block_o[NumCores],
  output logic         issue_valid_o[NumCores],
  output warp_t        issue_warp_o[NumCores],
  output thread_mask_t issue_threads_o[NumCores],
  output word_t        issue_pc_o[NumCores],
  output logic         issue_writes_rd_o[NumCores],
  output register_t    issue_rd_o[NumCores],
  output logic         write_valid_o[NumCores],
  output logic         write_is_last_o[NumCores],
  output warp_t        write_warp_o[NumCores],
  output register_t    write_rd_o[NumCores],
  output thread_mask_t write_threads_o[NumCores],
  output warp_data_t   write_data_o[NumCores],
  output logic         retire_valid_o[NumCores],
  output thread_mask_t retire_threads_o[NumCores],
  output word_t        retire_pc_o[NumCores],
  output warp_data_t   retire_operand_o[NumCores]
);

  trace_t trace[NumCores];

  vx_gpu u_gpu (
    .*, .trace_o(trace), .trace_data_o(write_data_o), .trace_operand_o(retire_operand_o),
    // These are constant.
    .axi_awlen_o(), .axi_awsize_o(), .axi_awburst_o(), .axi_awprot_o(), .axi_wlast_o(),
    .axi_arlen_o(), .axi_arsize_o(), .axi_arburst_o(), .axi_arprot_o()
  );

  assign store_valid_o     = u_gpu.u_memory_system.u_atomic_unit.sends &&
                             u_gpu.u_memory_system.l2_request.op == MemoryWrite;
  assign store_is_atomic_o = u_gpu.u_memory_system.u_atomic_unit.is_atomic;
  assign store_old_word_o  =
      u_gpu.u_memory_system.u_atomic_unit.data_q[u_gpu.u_memory_system.u_atomic_unit.word];

  for (genvar core = 0; core < NumCores; core++) begin : gen_cores
    assign start_valid_o[core]      = trace[core].start.valid;
    assign start_is_spawned_o[core] = trace[core].start.is_spawned;
    assign start_warp_o[core]       = trace[core].start.warp;
    assign start_parent_o[core]     = trace[core].start.parent;
    assign start_pc_o[core]         = trace[core].start.pc;
    assign start_slot_o[core]       = trace[core].start.place.block_slot;
    assign start_rank_o[core]       = trace[core].start.place.rank;
    assign start_block_o[core]      = trace[core].start.place.block_id;
    assign issue_valid_o[core]      = trace[core].issues;
    assign issue_warp_o[core]       = trace[core].issue_warp;
    assign issue_threads_o[core]    = trace[core].issue_threads;
    assign issue_pc_o[core]         = trace[core].issue_pc;
    assign issue_writes_rd_o[core]  = trace[core].issue_writes_rd;
    assign issue_rd_o[core]         = trace[core].issue_rd;
    assign write_valid_o[core]      = trace[core].writes;
    assign write_is_last_o[core]    = trace[core].write.is_last;
    assign write_warp_o[core]       = trace[core].write.warp;
    assign write_rd_o[core]         = trace[core].write.rd;
    assign write_threads_o[core]    = trace[core].write.threads;
    assign retire_valid_o[core]     = trace[core].retires;
    assign retire_threads_o[core]   = trace[core].retire_threads;
    assign retire_pc_o[core]        = trace[core].retire_pc;
  end

endmodule
