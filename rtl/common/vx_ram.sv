// A synchronous RAM with one read port and one write port with byte enables. The caches and shared
// memory keep their data here, so this is the module to replace with a technology's own macro.
//
// A read in the same cycle as a write returns the old contents, and read_data_o holds its value
// until the next read.

module vx_ram #(
  parameter  int unsigned Depth     = 2,
  parameter  int unsigned Bytes     = 8,
  localparam int unsigned IndexBits = $clog2(Depth)
) (
  input  logic                  clk_i,

  input  logic                  read_i,
  input  logic [IndexBits-1:0]  read_index_i,
  output logic [Bytes-1:0][7:0] read_data_o,

  input  logic                  write_i,
  input  logic [IndexBits-1:0]  write_index_i,
  input  logic [Bytes-1:0]      write_strobes_i,
  input  logic [Bytes-1:0][7:0] write_data_i
);

  typedef logic [Bytes-1:0][7:0] row_t;

  row_t rows_q[Depth];

  // Synthesis turns this feedback into byte enables. A process for each byte would say so directly,
  // but would cost simulation time in every cycle.
  function automatic row_t merge(row_t old_row, row_t new_row, logic [Bytes-1:0] strobes);
    row_t row = old_row;
    for (int i = 0; i < Bytes; i++) begin
      if (strobes[i]) row[i] = new_row[i];
    end
    return row;
  endfunction

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= rows_q[read_index_i];
    if (write_i) begin
      rows_q[write_index_i] <= merge(rows_q[write_index_i], write_data_i, write_strobes_i);
    end
  end

endmodule
