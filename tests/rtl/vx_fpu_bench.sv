// The decoder and one lane of the FPU, so that a test can speak in instruction words.

module vx_fpu_bench
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_core_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] instruction_i,
  input  word_t       a_i,
  input  word_t       b_i,
  input  word_t       c_i,

  output logic        out_valid_o,
  output word_t       result_o,
  output fflags_t     flags_o
);

  decoded_t decoded;
  logic     unused_tag, unused_divider_busy;

  vx_decoder u_decoder (.valid_i(in_valid_i), .word_i(instruction_i), .decoded_o(decoded));

  vx_fpu u_fpu (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_tag_i(1'b0), .op_i(decoded.fpu), .lanes_i(1'b1), .a_i, .b_i, .c_i,
    .divider_busy_o(unused_divider_busy),
    .out_valid_o, .out_ready_i(1'b1), .out_tag_o(unused_tag), .result_o, .flags_o
  );

endmodule
