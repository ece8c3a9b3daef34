// The protocol between the caches, and the types that go with it.
//
// A request names one line. Reads and atomics are answered with that line, in the order of the
// requests, so nothing carries a tag. Writes and fences are not answered. Every level keeps the
// order of all requests, which makes the memory system's behaviour easy to state: it acts on one
// request at a time.

package vx_memory_pkg;
  import vx_bits_pkg::*;
  import vx_isa_pkg::*;

  localparam int unsigned OffsetBits = $clog2(LineBytes);
  localparam int unsigned LineWords  = LineBytes / 8;

  // Memory has one more address bit than programs can use. Above their addresses lies the device's
  // own memory, with the stacks at its start.
  localparam word_t DeviceMemoryBase = word_t'(1) << AddressBits;

  typedef logic [AddressBits:0]            address_t;
  typedef logic [AddressBits-OffsetBits:0] line_address_t;
  typedef logic [OffsetBits-1:0]           offset_t;
  typedef word_t [LineWords-1:0]           line_t;
  typedef logic [LineWords-1:0][7:0]       strobes_t;

  // How many requests can wait in a cache for the next level to take them.
  localparam int unsigned CacheQueueDepth = 2;

  // Of an access, as funct3 encodes it.
  typedef enum logic [1:0] {Size8, Size16, Size32, Size64} size_e;

  typedef enum logic [1:0] {MemoryRead, MemoryWrite, MemoryAtomic, MemoryFence} memory_op_e;

  typedef enum logic [3:0] {
    AtomicSwap, AtomicAdd, AtomicXor, AtomicAnd, AtomicOr,
    AtomicMin, AtomicMax, AtomicMinUnsigned, AtomicMaxUnsigned, AtomicCompareSwap
  } atomic_e;

  // An atomic has its operand in word 0 of `data`, and the value that it expects in word 1.
  typedef struct packed {
    memory_op_e    op;
    // A fence of which vx_launch_control wants to hear when it has reached memory.
    logic          is_awaited;
    atomic_e       atomic;
    size_e         atomic_size;
    offset_t       atomic_offset;
    line_address_t line;
    strobes_t      strobes;
    line_t         data;
  } memory_request_t;

  // The addresses from `first` to `last`, in words of 8 bytes, and what may be done with them.
  typedef logic [AddressBits-4:0] word_address_t;
  typedef struct packed {
    logic          readable;
    logic          writable;
    word_address_t first;
    word_address_t last;
  } region_t;

  function automatic logic is_answered(memory_op_e op);
    return op == MemoryRead || op == MemoryAtomic;
  endfunction

  function automatic line_address_t line_of(word_t address);
    return address[AddressBits:OffsetBits];
  endfunction

  function automatic logic region_holds(region_t region, word_address_t word);
    return word >= region.first && word <= region.last;
  endfunction

  function automatic memory_request_t read_request(line_address_t line);
    memory_request_t request = '0;
    request.op   = MemoryRead;
    request.line = line;
    return request;
  endfunction

  // Which bytes of its word an access touches.
  function automatic logic [7:0] byte_strobes(size_e size, logic [2:0] offset);
    return ~(8'hFF << (4'b1 << size)) << offset;
  endfunction

  // Puts a stored value into its bytes of a word.
  function automatic word_t insert_bytes(word_t word, word_t value, size_e size,
                                         logic [2:0] offset);
    word_t field = low_ones(7'd8 << size) << {offset, 3'b0};
    return word & ~field | value << {offset, 3'b0} & field;
  endfunction

  // The word as an atomic leaves it. The other half of the word survives a 32-bit atomic.
  function automatic word_t apply_atomic(atomic_e atomic, size_e size, logic [2:0] offset,
                                         word_t word, word_t operand, word_t expected);
    // Sign extension keeps the unsigned order too, so one 64-bit datapath serves both sizes.
    word_t old = size == Size64 ? word : extend_32(offset[2] ? word[63:32] : word[31:0], 1'b1);
    word_t value = size == Size64 ? operand : extend_32(operand[31:0], 1'b1);
    word_t match = size == Size64 ? expected : extend_32(expected[31:0], 1'b1);
    word_t result;
    case (atomic)
      AtomicAdd:         result = old + value;
      AtomicXor:         result = old ^ value;
      AtomicAnd:         result = old & value;
      AtomicOr:          result = old | value;
      AtomicMin:         result = $signed(old) < $signed(value) ? old : value;
      AtomicMax:         result = $signed(old) < $signed(value) ? value : old;
      AtomicMinUnsigned: result = old < value ? old : value;
      AtomicMaxUnsigned: result = old < value ? value : old;
      AtomicCompareSwap: result = old == match ? value : old;
      default:           result = value;
    endcase
    if (size == Size64) return result;
    return offset[2] ? {result[31:0], word[31:0]} : {word[63:32], result[31:0]};
  endfunction

endpackage
