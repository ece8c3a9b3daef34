// The units that are NumLanes wide, and the sequencer that feeds them a warp in beats.

module vx_lane_units
  import vx_config_pkg::*;
  import vx_fpu_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  // One-hot. The instruction is done when its last beat is taken.
  input  lane_units_t  in_valid_i,
  output logic         done_o,
  input  request_t     request_i,
  input  rounding_e    rounding_i,

  // The integer divider (bit 0) and the floating-point one (bit 1) have work, or are about to.
  output logic [1:0]   divider_busy_o,
  // Any unit has.
  output logic         busy_o,

  output lane_units_t  out_valid_o,
  input  lane_units_t  out_ready_i,
  output destination_t destinations_o[UnitAlu:UnitCrossLane],
  // The result of one unit, and the FPU's flags.
  input  unit_e        result_unit_i,
  output lane_data_t   result_o,
  output fflags_t      flags_o
);

  lane_units_t in_ready;
  logic        advances;
  beat_t       beat;

  assign advances = (in_valid_i & in_ready) != '0;
  assign done_o   = advances && beat.destination.is_last;

  vx_beat_sequencer u_sequencer (
    .clk_i, .rst_ni, .request_i, .rounding_i, .advance_i(advances), .beat_o(beat)
  );

  // Each beat gives one result, and the units have fewer stages than this can count.
  logic [5:0] beats_q;

  assign busy_o = in_valid_i != '0 || beats_q != '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      beats_q <= '0;
    end else begin
      beats_q <= beats_q + 6'(advances) - 6'(out_ready_i != '0);
    end
  end

  lane_data_t alu_result, product, quotient, fpu_result, cross_lane_result;

  vx_alu u_alu (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitAlu]), .in_ready_o(in_ready[UnitAlu]), .beat_i(beat),
    .out_valid_o(out_valid_o[UnitAlu]), .out_ready_i(out_ready_i[UnitAlu]),
    .destination_o(destinations_o[UnitAlu]), .result_o(alu_result)
  );

  vx_multiplier u_multiplier (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitMultiplier]), .in_ready_o(in_ready[UnitMultiplier]), .beat_i(beat),
    .out_valid_o(out_valid_o[UnitMultiplier]), .out_ready_i(out_ready_i[UnitMultiplier]),
    .destination_o(destinations_o[UnitMultiplier]), .result_o(product)
  );

  vx_divider u_divider (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitDivider]), .in_ready_o(in_ready[UnitDivider]), .beat_i(beat),
    .out_valid_o(out_valid_o[UnitDivider]), .out_ready_i(out_ready_i[UnitDivider]),
    .destination_o(destinations_o[UnitDivider]), .result_o(quotient)
  );

  fpu_op_t fpu_op;
  logic    fpu_divider_busy;

  assign fpu_op = beat.instruction.op.fpu;

  vx_fpu #(.Lanes(NumLanes), .tag_t(destination_t)) u_fpu (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitFpu]), .in_ready_o(in_ready[UnitFpu]),
    .in_tag_i(beat.destination), .op_i(fpu_op), .lanes_i(beat.lanes),
    .a_i(beat.a), .b_i(beat.b), .c_i(beat.c), .divider_busy_o(fpu_divider_busy),
    .out_valid_o(out_valid_o[UnitFpu]), .out_ready_i(out_ready_i[UnitFpu]),
    .out_tag_o(destinations_o[UnitFpu]), .result_o(fpu_result), .flags_o
  );

  lane_terms_t tensor_result;

  vx_tensor_unit u_tensor_unit (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitTensor]), .in_ready_o(in_ready[UnitTensor]),
    .request_i, .beat_i(beat),
    .out_valid_o(out_valid_o[UnitTensor]), .out_ready_i(out_ready_i[UnitTensor]),
    .destination_o(destinations_o[UnitTensor]), .result_o(tensor_result)
  );

  vx_cross_lane u_cross_lane (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i[UnitCrossLane]), .in_ready_o(in_ready[UnitCrossLane]),
    .request_i, .beat_i(beat),
    .out_valid_o(out_valid_o[UnitCrossLane]), .out_ready_i(out_ready_i[UnitCrossLane]),
    .destination_o(destinations_o[UnitCrossLane]), .result_o(cross_lane_result)
  );

  assign divider_busy_o = {fpu_divider_busy || (in_valid_i[UnitFpu] && divides(fpu_op)),
                           !in_ready[UnitDivider] || in_valid_i[UnitDivider]};

  always_comb begin
    case (result_unit_i)
      UnitMultiplier: result_o = product;
      UnitDivider:    result_o = quotient;
      UnitFpu:        result_o = fpu_result;
      UnitTensor: begin
        for (int i = 0; i < NumLanes; i++) result_o[i] = box(FormatSingle) | 64'(tensor_result[i]);
      end
      UnitCrossLane:  result_o = cross_lane_result;
      default:        result_o = alu_result;
    endcase
  end

endmodule
