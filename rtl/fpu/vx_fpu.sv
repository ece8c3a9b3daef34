// The IEEE 754 floating-point unit. Three datapaths work side by side and share one rounder,
// so results may leave in another order than their operands came.
//
//   vx_fpu_fma       4 cycles, pipelined
//   vx_fpu_div_sqrt  15 cycles for singles, 30 for doubles
//   vx_fpu_misc      1 cycle
//   vx_fpu_rounder   2 cycles more, pipelined

`include "vx_assert.svh"

module vx_fpu
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
#(
  parameter int unsigned Lanes = 1,
  // Passes through unchanged.
  parameter type         tag_t = logic
) (
  input  logic              clk_i,
  input  logic              rst_ni,

  input  logic              in_valid_i,
  output logic              in_ready_o,
  input  tag_t              in_tag_i,
  input  fpu_op_t           op_i,
  input  logic [Lanes-1:0]  lanes_i,
  input  word_t [Lanes-1:0] a_i,
  input  word_t [Lanes-1:0] b_i,
  input  word_t [Lanes-1:0] c_i,
  // A division or square root would have to wait.
  output logic              divider_busy_o,

  output logic              out_valid_o,
  input  logic              out_ready_i,
  output tag_t              out_tag_o,
  output word_t [Lanes-1:0] result_o,
  // Of all the active lanes together.
  output fflags_t           flags_o
);

  typedef struct packed {
    tag_t             tag;
    fpu_op_t          op;
    logic [Lanes-1:0] lanes;
  } job_t;

  ///////////////
  // Datapaths //
  ///////////////

  job_t                   in_job;
  path_e                  in_path;
  logic [NumPaths-1:0]    path_ready, path_done, path_taken;
  job_t                   path_job[NumPaths];
  unrounded_t [Lanes-1:0] fma_result, div_sqrt_result, misc_result;

  assign in_path        = op_i.fn inside {FpuAdd, FpuMultiply, FpuMultiplyAdd} ? PathFma :
                          divides(op_i) ? PathDivSqrt : PathMisc;
  assign in_job         = '{tag: in_tag_i, op: op_i, lanes: lanes_i};
  assign in_ready_o     = path_ready[in_path];
  assign divider_busy_o = !path_ready[PathDivSqrt];

  vx_fpu_fma #(.Lanes(Lanes), .job_t(job_t)) u_fma (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathFma), .in_ready_o(path_ready[PathFma]),
    .in_job_i(in_job), .a_i, .b_i, .c_i,
    .out_valid_o(path_done[PathFma]), .out_ready_i(path_taken[PathFma]),
    .out_job_o(path_job[PathFma]), .result_o(fma_result)
  );

  vx_fpu_div_sqrt #(.Lanes(Lanes), .job_t(job_t)) u_div_sqrt (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathDivSqrt), .in_ready_o(path_ready[PathDivSqrt]),
    .in_job_i(in_job), .a_i, .b_i,
    .out_valid_o(path_done[PathDivSqrt]), .out_ready_i(path_taken[PathDivSqrt]),
    .out_job_o(path_job[PathDivSqrt]), .result_o(div_sqrt_result)
  );

  vx_fpu_misc #(.Lanes(Lanes), .job_t(job_t)) u_misc (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathMisc), .in_ready_o(path_ready[PathMisc]),
    .in_job_i(in_job), .a_i, .b_i,
    .out_valid_o(path_done[PathMisc]), .out_ready_i(path_taken[PathMisc]),
    .out_job_o(path_job[PathMisc]), .result_o(misc_result)
  );

  //////////////
  // Rounding //
  //////////////

  logic       round_valid, round_ready;
  logic [1:0] round_path;
  job_t       out_job;

  vx_arbiter #(.Count(NumPaths)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(path_done),
    .valid_o(round_valid), .ready_i(round_ready), .index_o(round_path), .grant_o(path_taken)
  );

  vx_fpu_rounder #(.Lanes(Lanes), .job_t(job_t)) u_rounder (
    .clk_i, .rst_ni,
    .in_valid_i(round_valid), .in_ready_o(round_ready), .in_job_i(path_job[round_path]),
    .path_i(path_e'(round_path)), .fma_i(fma_result), .div_sqrt_i(div_sqrt_result),
    .misc_i(misc_result),
    .out_valid_o, .out_ready_i, .out_job_o(out_job), .result_o, .flags_o
  );

  assign out_tag_o = out_job.tag;

  `VX_ASSERT(RoundingModeIsResolved, in_valid_i -> op_i.rounding <= RoundNearestAway)

endmodule
