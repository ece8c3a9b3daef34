// A synchronous RAM with one read port and one write port, with an enable for each part of a row.
// The caches and shared memory keep their data here, so this is the module to replace with a
// technology's own macro.
//
// A read in the same cycle as a write returns the old contents, and read_data_o holds its value
// until the next read.

module vx_ram #(
  parameter  int unsigned Depth     = 2,
  parameter  int unsigned Parts     = 8,
  parameter  int unsigned PartBits  = 8,
  localparam int unsigned IndexBits = $clog2(Depth),
  localparam type         row_t     = logic [Parts-1:0][PartBits-1:0]
) (
  input  logic                 clk_i,

  input  logic                 read_i,
  input  logic [IndexBits-1:0] read_index_i,
  output row_t                 read_data_o,

  input  logic                 write_i,
  input  logic [IndexBits-1:0] write_index_i,
  input  logic [Parts-1:0]     write_strobes_i,
  input  row_t                 write_data_i
);

  row_t ram_q[Depth];

  // Synthesis turns this feedback into enables. A process for each part would say so directly, but
  // would cost simulation time in every cycle.
  function automatic row_t merge(row_t old_row, row_t new_row, logic [Parts-1:0] strobes);
    row_t row = old_row;
    for (int i = 0; i < Parts; i++) begin
      if (strobes[i]) row[i] = new_row[i];
    end
    return row;
  endfunction

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= ram_q[read_index_i];
    if (write_i) begin
      ram_q[write_index_i] <= merge(ram_q[write_index_i], write_data_i, write_strobes_i);
    end
  end

endmodule
