// The integer and floating-point registers of all warps: for each thread of a warp, a RAM with
// three synchronous read ports and one write port. The outputs hold until the next read, and so
// serve as the execute stage's operand registers.

module vx_register_file
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic            clk_i,

  input  logic            read_i,
  input  warp_t           read_warp_i,
  input  register_t [2:0] sources_i,
  output warp_data_t      a_o,
  output warp_data_t      b_o,
  output warp_data_t      c_o,

  input  logic            write_i,
  input  destination_t    destination_i,
  input  warp_data_t      data_i
);

  typedef logic [$bits(warp_t)+$bits(register_t)-1:0] row_t;

  row_t         a_row, b_row, c_row, write_row;
  logic         a_is_zero, b_is_zero, c_is_zero;
  thread_mask_t writes;

  assign a_row     = {read_warp_i, sources_i[0]};
  assign b_row     = {read_warp_i, sources_i[1]};
  assign c_row     = {read_warp_i, sources_i[2]};
  assign a_is_zero = sources_i[0] == '0;
  assign b_is_zero = sources_i[1] == '0;
  assign c_is_zero = sources_i[2] == '0;
  assign write_row = {destination_i.warp, destination_i.rd};
  assign writes    = write_i ? destination_i.threads : '0;

  for (genvar t = 0; t < WarpThreads; t++) begin : gen_threads
    word_t registers_q[2**$bits(row_t)];

    always_ff @(posedge clk_i) begin
      if (read_i) begin
        a_o[t] <= a_is_zero ? '0 : registers_q[a_row];
        b_o[t] <= b_is_zero ? '0 : registers_q[b_row];
        c_o[t] <= c_is_zero ? '0 : registers_q[c_row];
      end
      if (writes[t]) registers_q[write_row] <= data_i[t];
    end
  end

endmodule
