// Several stages of a valid/ready pipeline, which move together. Like vx_pipe_stage, it carries
// what all lanes share. The owner loads its own registers of stage s when loads_o[s] is high.

module vx_pipeline #(
  // At least 2.
  parameter int unsigned Stages = 2,
  parameter type         data_t = logic
) (
  input  logic              clk_i,
  input  logic              rst_ni,

  input  logic              in_valid_i,
  output logic              in_ready_o,
  input  data_t             in_data_i,

  output logic [Stages-1:0] loads_o,
  // What each stage holds. The last is the output.
  output data_t             data_o[Stages],

  output logic              out_valid_o,
  input  logic              out_ready_i
);

  logic [Stages-1:0] valid_q;

  assign out_valid_o = valid_q[Stages-1];
  assign in_ready_o  = !out_valid_o || out_ready_i;
  assign loads_o     = in_ready_o ? {valid_q[Stages-2:0], in_valid_i} : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q <= '0;
    end else if (in_ready_o) begin
      valid_q <= loads_o;
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads_o[0]) data_o[0] <= in_data_i;
  end

  for (genvar s = 1; s < Stages; s++) begin : gen_stages
    always_ff @(posedge clk_i) begin
      if (loads_o[s]) data_o[s] <= data_o[s-1];
    end
  end

endmodule
