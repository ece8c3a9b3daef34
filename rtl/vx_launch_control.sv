// The host's side of the GPU: the configuration registers, and the course of a launch from its
// start to its end or its first fault.

`include "vx_assert.svh"

module vx_launch_control
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // From the host. vx_gpu describes them.
  input  logic          dcr_write_i,
  input  logic [11:0]   dcr_address_i,
  input  logic [31:0]   dcr_data_i,
  input  logic          start_i,
  input  logic          stop_i,
  output logic          busy_o,
  output fault_record_t fault_o,

  // To the rest of the GPU.
  output launch_t       launch_o,
  output logic          start_o,
  output logic          halt_o,
  output logic          refresh_o,
  input  logic          blocks_remain_i,
  input  logic          idle_i,
  input  fault_record_t faults_i[NumCores]
);

  // The host can write memory behind the caches' backs. So that a kernel which polls such memory
  // sees the change, the data caches forget everything once in this many cycles.
  localparam int unsigned RefreshCycles = 16384;

  always_ff @(posedge clk_i) begin
    if (dcr_write_i) begin
      case (dcr_address_i)
        DcrStartAddressLow:  launch_o.start_address[31:0] <= dcr_data_i;
        DcrStartAddressHigh: launch_o.start_address[63:32] <= dcr_data_i;
        DcrKernelEntryLow:   launch_o.kernel_entry[31:0] <= dcr_data_i;
        DcrKernelEntryHigh:  launch_o.kernel_entry[63:32] <= dcr_data_i;
        DcrArgumentsLow:     launch_o.arguments[31:0] <= dcr_data_i;
        DcrArgumentsHigh:    launch_o.arguments[63:32] <= dcr_data_i;
        DcrBlockDimX:        launch_o.block_dim[0] <= dcr_data_i;
        DcrBlockDimY:        launch_o.block_dim[1] <= dcr_data_i;
        DcrBlockDimZ:        launch_o.block_dim[2] <= dcr_data_i;
        DcrGridDimX:         launch_o.grid_dim[0] <= dcr_data_i;
        DcrGridDimY:         launch_o.grid_dim[1] <= dcr_data_i;
        DcrGridDimZ:         launch_o.grid_dim[2] <= dcr_data_i;
        DcrClusterDimX:      launch_o.cluster_dim[0] <= dcr_data_i[5:0];
        DcrClusterDimY:      launch_o.cluster_dim[1] <= dcr_data_i[5:0];
        DcrClusterDimZ:      launch_o.cluster_dim[2] <= dcr_data_i[5:0];
        DcrStackLog2:        launch_o.stack_log2 <= dcr_data_i[4:0];
        DcrPrivateHarts:     launch_o.private_harts <= dcr_data_i[0];
        DcrSharedBytes: begin
          launch_o.shared_stride <=
              shared_offset_t'((dcr_data_i + SharedAlignment - 1) & ~(SharedAlignment - 1));
        end
        DcrBlockThreads: begin
          launch_o.block_threads <= dcr_data_i[10:0];
          launch_o.block_warps   <= warp_count_t'((dcr_data_i + WarpThreads - 1) / WarpThreads);
        end
        default: ;
      endcase
    end
  end

  logic [$clog2(RefreshCycles)-1:0] age_q;
  logic                             stop_q;
  fault_record_t                    fault_d;

  always_comb begin
    fault_d = '0;
    if (stop_q) fault_d.kind = FaultInterrupted;
    for (int core = NumCores - 1; core >= 0; core--) begin
      if (faults_i[core].kind != FaultNone) fault_d = faults_i[core];
    end
  end

  assign halt_o    = fault_o.kind != FaultNone;
  assign refresh_o = &age_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      start_o <= 1'b0;
      stop_q  <= 1'b0;
      busy_o  <= 1'b0;
      age_q   <= '0;
      fault_o <= '0;
    end else begin
      start_o <= start_i;
      stop_q  <= stop_i;
      busy_o  <= start_i || start_o || (busy_o && (!idle_i || (blocks_remain_i && !halt_o)));
      age_q   <= busy_o ? age_q + 1'b1 : '0;
      if (busy_o && !halt_o) fault_o <= fault_d;
    end
  end

  `VX_ASSERT(LaunchIsSteady, busy_o |-> !start_i && !dcr_write_i)
  `VX_ASSERT(ResetFollowsAFault, start_i |-> !halt_o)
  `VX_ASSERT(BlockFitsACore, start_i |-> 32'(launch_o.block_threads) <= NumWarps * WarpThreads &&
                                         32'(launch_o.shared_stride) <= SharedBytes)

endmodule
