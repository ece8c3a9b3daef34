// Integer multiplication in two stages: the unsigned product, then the correction for signs.

module vx_multiplier
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  beat_t        beat_i,

  output logic         out_valid_o,
  input  logic         out_ready_i,
  output destination_t destination_o,
  output lane_data_t   result_o
);

  typedef struct packed {
    integer_op_t  op;
    destination_t destination;
    lane_mask_t   lanes;
  } job_t;

  // Read as unsigned, a negative factor is 2^64 too large, which adds the other to the upper half.
  typedef struct packed {
    word_t        excess;
    logic [127:0] unsigned_product;
  } product_t;

  function automatic product_t multiply(integer_op_t op, word_t a, word_t b);
    return '{excess: (op.a_is_signed && a[63] ? b : '0) + (op.b_is_signed && b[63] ? a : '0),
             unsigned_product: 128'(a) * 128'(b)};
  endfunction

  function automatic word_t finish(integer_op_t op, product_t product);
    if (op.takes_other_half) return product.unsigned_product[127:64] - product.excess;
    if (op.is_32) return extend_32(product.unsigned_product[31:0], 1'b1);
    return product.unsigned_product[63:0];
  endfunction

  integer_op_t new_op;

  assign new_op = beat_i.instruction.op.arithmetic;

  logic                    products_valid, products_ready;
  job_t                    job;
  product_t [NumLanes-1:0] products_q;

  vx_pipe_stage #(.data_t(job_t)) u_multiply_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i({new_op, beat_i.destination, beat_i.lanes}),
    .out_valid_o(products_valid), .out_ready_i(products_ready), .out_data_o(job)
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      for (int i = 0; i < NumLanes; i++) begin
        if (beat_i.lanes[i]) products_q[i] <= multiply(new_op, beat_i.a[i], beat_i.b[i]);
      end
    end
  end

  vx_pipe_stage #(.data_t(destination_t)) u_finish_stage (
    .clk_i, .rst_ni,
    .in_valid_i(products_valid), .in_ready_o(products_ready), .in_data_i(job.destination),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (products_valid && products_ready) begin
      for (int i = 0; i < NumLanes; i++) begin
        if (job.lanes[i]) result_o[i] <= finish(job.op, products_q[i]);
      end
    end
  end

endmodule
