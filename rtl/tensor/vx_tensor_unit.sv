// The steps of a warp product. In a step, thread 4g + t adds to its element of C the dot product of
// four words of A, which the threads from 4g on hold, and four of B, from 4t or 16 + 4t on.
//
// It rounds where upstream's simulator does, which makes a chain of one multiplication and five
// additions. Each takes two stages, the second of which rounds:
//
//   8 products -> 4 sums, one for each word -> word 0 + word 1 -> + word 2 -> + word 3 -> + C

module vx_tensor_unit
  import vx_config_pkg::*;
  import vx_tensor_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  request_t     request_i,
  input  beat_t        beat_i,

  output logic         out_valid_o,
  input  logic         out_ready_i,
  output destination_t destination_o,
  output lane_terms_t  result_o
);

  localparam int unsigned Words  = 4;
  localparam int unsigned Stages = 4 + 2 * Words;

  typedef struct packed {
    factor_e      factor;
    destination_t destination;
  } job_t;

  tensor_op_t        op;
  logic [Stages-1:0] loads;
  job_t              jobs[Stages];

  assign op            = beat_i.instruction.op.tensor;
  assign destination_o = jobs[Stages-1].destination;

  vx_pipeline #(.Stages(Stages), .data_t(job_t)) u_pipeline (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i({op.factor, beat_i.destination}),
    .loads_o(loads), .data_o(jobs), .out_valid_o, .out_ready_i
  );

  // The sum of each word, and then C.
  typedef lane_terms_t [Words:0] terms_t;

  exact_t [2*Words*NumLanes-1:0] exact_products_q;
  term_t [2*Words*NumLanes-1:0]  products_q;
  exact_t [Words*NumLanes-1:0]   exact_words_q;
  lane_terms_t                   c0_q, c1_q, c2_q;
  terms_t                        words_q;

  always_ff @(posedge clk_i) begin
    if (loads[0]) begin
      for (int unsigned p = 0; p < 2 * Words * NumLanes; p++) begin
        automatic thread_t    thread = beat_i.first_thread | thread_t'(p / 2 % NumLanes);
        automatic logic [1:0] word = 2'(p / 2 / NumLanes);
        exact_products_q[p] <=
            multiply_words(op.factor, request_i.a[{thread[4:2], word}][31:0],
                           request_i.b[{op.step.columns[0], thread[1:0], word}][31:0], p[0]);
      end
      for (int i = 0; i < NumLanes; i++) c0_q[i] <= beat_i.c[i][31:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[1]) begin
      for (int p = 0; p < 2 * Words * NumLanes; p++) begin
        products_q[p] <= round_term(exact_products_q[p]);
      end
      c1_q <= c0_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[2]) begin
      for (int w = 0; w < Words * NumLanes; w++) begin
        exact_words_q[w] <= add_terms(jobs[1].factor, products_q[2*w], products_q[2*w+1]);
      end
      c2_q <= c1_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[3]) begin
      for (int unsigned w = 0; w < Words * NumLanes; w++) begin
        words_q[w/NumLanes][w%NumLanes] <= round_term(exact_words_q[w]);
      end
      words_q[Words] <= c2_q;
    end
  end

  // Each link adds the first two terms, and so leaves one fewer.
  for (genvar link = 0; link < Words; link++) begin : gen_chain
    localparam int unsigned Stage = 4 + 2 * link;

    terms_t                  terms, terms_q;
    exact_t [NumLanes-1:0]   sum_q;
    lane_terms_t [Words-2:0] others_q;

    if (link == 0) begin : gen_first
      assign terms = words_q;
    end else begin : gen_next
      assign terms = gen_chain[link-1].terms_q;
    end

    always_ff @(posedge clk_i) begin
      if (loads[Stage]) begin
        for (int i = 0; i < NumLanes; i++) begin
          sum_q[i] <= add_terms(jobs[Stage-1].factor, terms[0][i], terms[1][i]);
        end
        others_q <= terms[Words:2];
      end
    end

    always_ff @(posedge clk_i) begin
      if (loads[Stage+1]) begin
        for (int i = 0; i < NumLanes; i++) terms_q[0][i] <= round_term(sum_q[i]);
        terms_q[Words:1] <= {lane_terms_t'(0), others_q};
      end
    end
  end

  assign result_o = gen_chain[Words-1].terms_q[0];

endmodule
