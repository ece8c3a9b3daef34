// The host's side of the GPU: the configuration registers, and the course of each launch from its
// start to its end, or of all of them to the first fault.
//
// The registers describe one launch, until its last block has been handed out. A launch begins and
// ends with a fence, since the memory system may never be idle: the first makes the second-level
// cache forget what the host may have changed, and the second takes the launch's stores to memory.

`include "vx_assert.svh"

module vx_launch_control
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,

  // From the host. vx_gpu describes them.
  input  logic                dcr_write_i,
  input  logic [11:0]         dcr_address_i,
  input  logic [31:0]         dcr_data_i,
  input  logic                start_i,
  input  launch_id_t          start_launch_i,
  input  logic                stop_i,
  output logic                ready_o,
  output launch_mask_t        running_o,
  output logic                busy_o,
  output fault_record_t       fault_o,

  // To the dispatcher.
  output launch_t             launch_o,
  output launch_id_t          launch_id_o,
  output logic                start_o,
  input  logic                blocks_remain_i,

  // To the memory system.
  output logic                fence_valid_o,
  input  logic                fence_ready_i,
  output logic                fence_is_awaited_o,
  input  logic                fenced_i,

  // To the cores.
  output logic                halt_o,
  output logic                tick_o,
  input  launch_mask_t        resident_i,
  input  logic                idle_i,
  input  logic [NumCores-1:0] has_fault_i,
  input  fault_records_t      faults_i
);

  // How often each core's vx_poll_sampler sends a read to memory.
  localparam int unsigned TickCycles = 4096;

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

  /////////////////////
  // Starts and ends //
  /////////////////////

  logic         starting_q, drained_q;
  // The launches that have no block left anywhere, and those that the awaited fence will end.
  launch_mask_t finished, ending_q;

  assign ready_o  = !starting_q && !blocks_remain_i;
  assign busy_o   = running_o != '0 && !drained_q;
  assign finished = running_o & ~resident_i & ~(launch_mask_t'(!ready_o) << launch_id_o);

  assign fence_is_awaited_o = finished != '0 && ending_q == '0;
  assign fence_valid_o      = (starting_q || fence_is_awaited_o) && !halt_o;
  assign start_o            = starting_q && fence_ready_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      starting_q <= 1'b0;
      drained_q  <= 1'b0;
      running_o  <= '0;
      ending_q   <= '0;
    end else begin
      starting_q <= start_i || (starting_q && !start_o);
      drained_q  <= drained_q || (halt_o && idle_i);
      running_o  <= running_o & ~(fenced_i ? ending_q : '0) |
                    launch_mask_t'(start_i) << start_launch_i;
      if (fenced_i) ending_q <= '0;
      else if (fence_ready_i && fence_is_awaited_o) ending_q <= finished;
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) launch_id_o <= start_launch_i;
  end

  ///////////////////////
  // Faults, and ticks //
  ///////////////////////

  logic [$clog2(TickCycles)-1:0] age_q;

  assign halt_o = fault_o.kind != FaultNone;
  assign tick_o = &age_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      age_q   <= '0;
      fault_o <= '0;
    end else begin
      age_q <= busy_o ? age_q + 1'b1 : '0;
      if (busy_o && !halt_o && (stop_i || has_fault_i != '0)) begin
        fault_o.kind <= FaultInterrupted;
        for (int core = NumCores - 1; core >= 0; core--) begin
          if (has_fault_i[core]) fault_o <= faults_i[core];
        end
      end
    end
  end

  `VX_ASSERT(LaunchIsSteady, !ready_o -> !start_i && !dcr_write_i)
  `VX_ASSERT(NumberIsFree, start_i -> !running_o[start_launch_i])
  `VX_ASSERT(SharedHartsRunAlone, start_i && !launch_o.private_harts -> running_o == '0)
  `VX_ASSERT(ResetFollowsAFault, start_i -> !halt_o)
  `VX_ASSERT(BlockFitsACore, start_i -> 32'(launch_o.block_threads) <= NumWarps * WarpThreads &&
                                        32'(launch_o.shared_stride) <= SharedBytes)

endmodule
