// The first stage of the load/store unit. It works out each thread's address and which space that
// lies in, and holds the instruction until passes have served all its threads.
//
// Stacks are interleaved by thread, in words of 8 bytes, so that a warp that spills a register
// touches 4 lines instead of 32. Programs cannot tell, since only addresses are permuted.

module vx_address_stage
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                     clk_i,
  input  logic                     rst_ni,

  input  core_t                    core_i,
  input  launch_t                  launch_i,

  input  logic                     in_valid_i,
  output logic                     in_ready_o,
  input  issued_t                  instruction_i,
  input  shared_offset_t           shared_base_i,
  input  warp_data_t               a_i,
  input  warp_data_t               b_i,
  input  warp_data_t               c_i,

  // The threads not served yet. There are none when the stage is empty.
  output thread_mask_t             pending_o,
  input  thread_mask_t             served_i,
  output issued_t                  instruction_o,
  output space_e [WarpThreads-1:0] spaces_o,
  // Permuted in SpaceStack, and otherwise as the program gave them.
  output warp_data_t               addresses_o,
  output warp_data_t               operands_o,
  output warp_data_t               expected_o
);

  localparam word_t CoreHarts = 64'(NumWarps * WarpThreads);

  // A distance down from the top of the stacks.
  typedef logic [$clog2(StackTop - StackWindowBase)-1:0] depth_t;

  function automatic depth_t depth_of(word_t address);
    return depth_t'(StackTop - 1 - address);
  endfunction

  // From {warp, thread, word, byte} to {warp, word, thread, byte}.
  function automatic word_t interleave(word_t address, logic [4:0] stack_log2);
    depth_t  depth = depth_of(address);
    depth_t  in_stack = ~({$bits(depth_t){1'b1}} << stack_log2);
    depth_t  in_warp = {in_stack[$bits(depth_t)-$bits(thread_t)-1:0], {$bits(thread_t){1'b1}}};
    thread_t thread = thread_t'(depth >> stack_log2);
    depth_t  permuted = depth & ~in_warp | (depth & in_stack & ~depth_t'(7)) << $bits(thread_t) |
                        depth_t'({thread, depth[2:0]});
    return StackTop - 1 - word_t'(permuted);
  endfunction

  function automatic space_e space_of(word_t address, size_e size, thread_t thread);
    word_t in_window = address - SharedWindowBase;
    word_t owner = word_t'(depth_of(address)) >> launch_i.stack_log2;
    word_t hart = hart_of(core_i, instruction_i.warp, thread);
    logic  is_on_this_core = owner - hart_of(core_i, '0, '0) < CoreHarts;

    if ((address[2:0] & ~(3'b111 << size)) != '0) return SpaceMisaligned;
    if (in_window < SharedWindowBytes) begin
      return in_window - word_t'(shared_base_i) < word_t'(launch_i.shared_stride) ? SpaceShared
                                                                                  : SpaceIllegal;
    end
    if (address >= StackWindowBase && address < StackTop) begin
      if (owner == hart || (is_on_this_core && !launch_i.private_harts)) return SpaceStack;
      return owner > hart ? SpaceBelowStack : SpaceIllegal;
    end
    return address >> AddressBits == '0 ? SpaceGlobal : SpaceIllegal;
  endfunction

  load_store_op_t op;
  logic           loads;

  assign op         = instruction_i.op.load_store;
  assign in_ready_o = pending_o == served_i;
  assign loads      = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_o <= '0;
    end else begin
      pending_o <= loads ? instruction_i.threads : pending_o & ~served_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads) begin
      instruction_o <= instruction_i;
      if (op.access != AccessLoad) operands_o <= b_i;
      if (op.access == AccessAtomic) expected_o <= c_i;
      for (int t = 0; t < WarpThreads; t++) begin
        if (instruction_i.threads[t]) begin
          automatic word_t  address = a_i[t] + immediate_of(instruction_i);
          automatic space_e space = space_of(address, op.size, thread_t'(t));
          spaces_o[t] <= space;
          if (space == SpaceStack) addresses_o[t] <= interleave(address, launch_i.stack_log2);
          else addresses_o[t] <= address;
        end
      end
    end
  end

endmodule
