// The uncore as Verilator simulates it, with the settings as fields and a view of the atomics. It
// changes nothing in the design.

module vx_uncore_harness
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,

  input  cache_size_t         icache_size_i,
  input  cache_size_t         dcache_size_i,
  input  cache_size_t         l2_size_i,
  input  policy_e             policy_i,
  output settings_t           settings_o,

  // As on vx_uncore.
  input  logic                dcr_write_i,
  input  logic [11:0]         dcr_address_i,
  input  logic [31:0]         dcr_data_i,
  input  logic                start_i,
  input  launch_id_t          start_launch_i,
  input  logic                stop_i,
  output logic                ready_o,
  output launch_mask_t        running_o,
  output logic                busy_o,
  input  address_t            region_table_i,
  input  logic [31:0]         region_count_i,
  input  logic                regions_changed_i,
  output address_t            region_table_in_use_o,
  output fault_e              fault_kind_o,
  output launch_id_t          fault_launch_o,
  output core_t               fault_core_o,
  output dim3_t               fault_block_o,
  output logic [9:0]          fault_thread_o,
  output word_t               fault_pc_o,
  output word_t               fault_address_o,
  output logic                axi_awvalid_o,
  input  logic                axi_awready_i,
  output address_t            axi_awaddr_o,
  output logic                axi_wvalid_o,
  input  logic                axi_wready_i,
  output line_t               axi_wdata_o,
  output strobes_t            axi_wstrb_o,
  input  logic                axi_bvalid_i,
  output logic                axi_bready_o,
  output logic                axi_arvalid_o,
  input  logic                axi_arready_i,
  output address_t            axi_araddr_o,
  input  logic                axi_rvalid_i,
  output logic                axi_rready_o,
  input  line_t               axi_rdata_i,
  input  counter_e            counter_i,
  output word_t               counter_o,
  output logic [NumCores-1:0] awake_o,
  output command_t            commands_o[NumCores],
  output launch_t             offered_o,
  output dim3_t               block_id_o,
  output word_t               cycles_o,
  output region_t             walk_region_o,
  output line_t               response_o,
  output line_address_t       snoop_line_o,
  input  status_t             statuses_i[NumCores],
  input  fault_record_t       faults_i[NumCores],
  input  word_address_t       walk_words_i[2*NumCores],
  input  memory_request_t     requests_i[2*NumCores],

  // In the second-level cache, an atomic makes these bytes of a slot dirty, and `response_o` has
  // what they were; or a slot's dirty bytes leave for memory.
  output logic [31:0]         l2_slot_o,
  output strobes_t            l2_atomic_strobes_o,
  output logic                l2_writes_back_o
);

  // C++ can reach the elements of an unpacked array. Only the valid ones are worth copying.
  fault_records_t   faults;
  memory_requests_t requests;

  always_latch begin
    for (int core = 0; core < NumCores; core++) begin
      if (statuses_i[core].has_fault) faults[core] = faults_i[core];
      if (statuses_i[core].request_valid[0]) requests[2*core] = requests_i[2*core];
      if (statuses_i[core].request_valid[1]) requests[2*core+1] = requests_i[2*core+1];
    end
  end

  // All that depends on an input would be redone at every evaluation.
  always_ff @(posedge clk_i) begin
    settings_o <= '{icache: icache_size_i, dcache: dcache_size_i, l2_cache: l2_size_i,
                    policy: policy_i};
  end

  vx_uncore u_uncore (
    .*, .settings_i(settings_o), .faults_i(faults), .requests_i(requests),
    // These are constant.
    .axi_awlen_o(), .axi_awsize_o(), .axi_awburst_o(), .axi_awprot_o(), .axi_wlast_o(),
    .axi_arlen_o(), .axi_arsize_o(), .axi_arburst_o(), .axi_arprot_o()
  );

  `define L2 u_uncore.u_memory_system.u_l2_cache.u_data
  assign l2_slot_o           = 32'(`L2.slot);
  assign l2_writes_back_o    = `L2.stores && `L2.action.writes_back;
  assign l2_atomic_strobes_o = `L2.stores && `L2.action.answers
                                 ? `L2.left.strobes & ~`L2.found.strobes : '0;
  `undef L2

endmodule
