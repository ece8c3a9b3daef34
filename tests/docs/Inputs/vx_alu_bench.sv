// The decoder and one lane of the ALU, for check-instruction-tutorial.

module vx_alu_bench
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic        clk_i,
  input  logic [31:0] instruction_i,
  input  word_t       a_i,
  input  word_t       b_i,
  output word_t       result_o
);

  decoded_t   decoded;
  beat_t      beat;
  lane_data_t results;

  vx_decoder u_decoder (.valid_i(1'b1), .word_i(instruction_i), .decoded_o(decoded));

  always_comb begin
    beat                = '0;
    beat.instruction.op = decoded;
    beat.lanes[0]       = 1'b1;
    beat.a[0]           = a_i;
    beat.b[0]           = b_i;
  end

  vx_alu u_alu (
    .clk_i, .rst_ni(1'b1),
    .in_valid_i(decoded.unit == UnitAlu), .in_ready_o(), .beat_i(beat),
    .out_valid_o(), .out_ready_i(1'b1), .destination_o(), .result_o(results)
  );

  assign result_o = results[0];

endmodule
