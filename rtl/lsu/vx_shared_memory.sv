// A core's shared memory: NumBanks banks, interleaved every 4 bytes, each of which serves one row
// in a pass. An atomic reads a whole word in its first cycle and writes it in its second.

module vx_shared_memory
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                     clk_i,
  input  logic                     rst_ni,

  input  logic                     in_valid_i,
  output logic                     in_ready_o,
  input  memory_op_e               op_i,
  input  pass_t                    pass_i,
  input  logic [NumBanks-1:0]      banks_i,
  input  bank_row_t [NumBanks-1:0] rows_i,
  input  word_t [RowWords-1:0]     data_i,
  input  logic [RowWords-1:0][7:0] strobes_i,

  // An atomic's one thread.
  input  position_t                atomic_position_i,
  input  word_t                    atomic_operand_i,
  input  word_t                    atomic_expected_i,

  // A write is not answered.
  output logic                     out_valid_o,
  input  logic                     out_ready_i,
  output pass_t                    pass_o,
  output word_t [RowWords-1:0]     data_o
);

  typedef logic [$clog2(RowWords)-1:0] column_t;

  logic accepts, can_answer;

  // The banks in which an atomic writes in this cycle: two, or none.
  logic [NumBanks-1:0] atomic_banks_q;
  position_t           position_q;
  bank_row_t           row_q;
  word_t               operand_q, expected_q, new_word;

  assign in_ready_o = atomic_banks_q == '0 && (can_answer || op_i == MemoryWrite);
  assign accepts    = in_valid_i && in_ready_o;

  vx_pipe_stage #(.data_t(pass_t)) u_read_stage (
    .clk_i, .rst_ni,
    .in_valid_i(accepts && is_answered(op_i)), .in_ready_o(can_answer), .in_data_i(pass_i),
    .out_valid_o, .out_ready_i, .out_data_o(pass_o)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      atomic_banks_q <= '0;
    end else begin
      atomic_banks_q <= accepts && op_i == MemoryAtomic ? banks_i : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (accepts && op_i == MemoryAtomic) begin
      position_q <= atomic_position_i;
      row_q      <= rows_i[{column_t'(atomic_position_i.word), 1'b0}];
      operand_q  <= atomic_operand_i;
      expected_q <= atomic_expected_i;
    end
  end

  always_comb begin
    new_word = '0;
    if (atomic_banks_q != '0) begin
      new_word = apply_atomic(pass_o.op.atomic, pass_o.op.size, position_q.offset,
                              data_o[column_t'(position_q.word)], operand_q, expected_q);
    end
  end

  logic [NumBanks-1:0]       reads, writes;
  bank_row_t [NumBanks-1:0]  write_rows;
  logic [NumBanks-1:0][3:0]  write_strobes;
  logic [NumBanks-1:0][31:0] write_data;
  logic [31:0]               read_data[NumBanks];

  assign reads  = accepts && is_answered(op_i) ? banks_i : '0;
  assign writes = accepts && op_i == MemoryWrite ? banks_i : atomic_banks_q;

  always_comb begin
    write_rows    = rows_i;
    write_strobes = strobes_i;
    write_data    = data_i;
    if (atomic_banks_q != '0) begin
      for (int bank = 0; bank < NumBanks; bank++) write_rows[bank] = row_q;
      for (int column = 0; column < RowWords; column++) write_data[2*column+:2] = new_word;
      write_strobes = '1;
    end
  end

  for (genvar bank = 0; bank < NumBanks; bank++) begin : gen_banks
    vx_ram #(.Depth(2**$bits(bank_row_t)), .Parts(4)) u_bank (
      .clk_i,
      .read_i(reads[bank]), .read_index_i(rows_i[bank]), .read_data_o(read_data[bank]),
      .write_i(writes[bank]), .write_index_i(write_rows[bank]),
      .write_strobes_i(write_strobes[bank]), .write_data_i(write_data[bank])
    );
  end

  always_comb begin
    data_o = '0;
    if (out_valid_o) begin
      for (int column = 0; column < RowWords; column++) begin
        data_o[column] = {read_data[2*column+1], read_data[2*column]};
      end
    end
  end

endmodule
