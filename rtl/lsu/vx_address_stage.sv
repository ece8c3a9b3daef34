// The first stage of the load/store unit. It works out each thread's address and which space that
// lies in, and holds the instruction until passes have served all its threads.
//
// Stacks lie in the device's own memory, where each warp of each core has room for the largest. So
// launches with different sizes of stack, and cores whose harts have the same numbers, stay apart.
// They are interleaved by thread, in words of 8 bytes, so that a warp that spills a register
// touches 4 lines instead of 32. Programs cannot tell, since only addresses are changed.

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
  input  request_t                 request_i,

  // The threads not served yet. There are none when the stage is empty.
  output thread_mask_t             pending_o,
  input  thread_mask_t             served_i,
  // These are surely the last. Without this, the stage is empty for a cycle after them.
  input  logic                     ends_i,
  output issued_t                  instruction_o,
  output space_e [WarpThreads-1:0] spaces_o,
  // In the device's own memory for SpaceStack, and otherwise as the program gave them.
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

  // The hart whose stack holds an address.
  function automatic word_t owner_of(word_t address);
    return word_t'(depth_of(address)) >> launch_i.stack_log2;
  endfunction

  typedef logic [MaxStackLog2-4:0] stack_word_t;

  function automatic word_t place_stack(word_t address);
    warp_t       warp;
    thread_t     thread;
    stack_word_t word = stack_word_t'((depth_of(address) & ~('1 << launch_i.stack_log2)) >> 3);
    {warp, thread} = $bits({warp, thread})'(owner_of(address));
    // Otherwise the tops of all stacks would fall into the same sets of the caches.
    word ^= stack_word_t'({core_i, warp});
    return DeviceMemoryBase | word_t'({core_i, warp, word, thread, address[2:0]});
  endfunction

  issued_t instruction;

  assign instruction = request_i.instruction;

  function automatic space_e space_of(word_t address, size_e size, thread_t thread);
    word_t in_window = address - SharedWindowBase;
    word_t in_share = in_window - word_t'(request_i.place.shared_base);
    word_t owner = owner_of(address);
    word_t hart = hart_of(launch_i.private_harts, core_i, instruction.warp, thread);
    logic  is_on_this_core = owner / CoreHarts == word_t'(core_i);

    if ((address[2:0] & ~(3'b111 << size)) != '0) return SpaceMisaligned;
    if (in_window < SharedWindowBytes) begin
      return in_share < word_t'(launch_i.shared_stride) ? SpaceShared : SpaceIllegal;
    end
    if (address >= StackWindowBase && address < StackTop) begin
      if (owner == hart || (is_on_this_core && !launch_i.private_harts)) return SpaceStack;
      return owner > hart ? SpaceBelowStack : SpaceIllegal;
    end
    return address >> AddressBits == '0 ? SpaceGlobal : SpaceIllegal;
  endfunction

  load_store_op_t op;
  logic           loads;

  assign op         = instruction.op.load_store;
  assign in_ready_o = pending_o == '0 || ends_i;
  assign loads      = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_o <= '0;
    end else begin
      pending_o <= loads ? instruction.threads : pending_o & ~served_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads) begin
      instruction_o <= instruction;
      if (op.access != AccessLoad) operands_o <= request_i.b;
      if (op.access == AccessAtomic) expected_o <= request_i.c;
      for (int t = 0; t < WarpThreads; t++) begin
        if (instruction.threads[t]) begin
          automatic word_t  address = request_i.a[t] + immediate_of(instruction);
          automatic space_e space = space_of(address, op.size, thread_t'(t));
          spaces_o[t] <= space;
          if (space == SpaceStack) addresses_o[t] <= place_stack(address);
          else addresses_o[t] <= address;
        end
      end
    end
  end

endmodule
