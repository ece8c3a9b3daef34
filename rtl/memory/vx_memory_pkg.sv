// The protocol between the caches, and the types that go with it.
//
// A request names one line. Reads and atomics are answered with that line, in the order of their
// client's requests. Writes and fences are not answered. Every level takes requests in order, and
// keeps that order among those for one line. That makes the memory system's behaviour easy to
// state: it is as if it acted on one request at a time.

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

  // A line of which only some bytes count.
  typedef struct packed {
    strobes_t strobes;
    line_t    data;
  } marked_line_t;

  localparam int unsigned CacheWays = 4;

  // A cache uses 2^size bytes, from 1 KiB up to all that it has.
  typedef logic [4:0] cache_size_t;

  // How many requests can wait in a data cache, for the next level or for their answer.
  localparam int unsigned LoadsInFlight = 64;

  // Of an access, as funct3 encodes it.
  typedef enum logic [1:0] {Size8, Size16, Size32, Size64} size_e;

  typedef enum logic [1:0] {MemoryRead, MemoryWrite, MemoryAtomic, MemoryFence} memory_op_e;

  typedef enum logic [3:0] {
    AtomicSwap, AtomicAdd, AtomicXor, AtomicAnd, AtomicOr,
    AtomicMin, AtomicMax, AtomicMinUnsigned, AtomicMaxUnsigned, AtomicCompareSwap
  } atomic_e;

  // An atomic has its operand in word 0 of `data`, and the value that it expects in word 1.
  typedef struct packed {
    // Makes up whole words, which Verilator copies much faster.
    logic [4:0]    padding;
    memory_op_e    op;
    // A fence of which vx_launch_control wants to hear when it has reached memory.
    logic          is_awaited;
    // A read or an atomic for which no cache may use what it holds; see vx_poll_sampler.
    logic          is_fresh;
    atomic_e       atomic;
    size_e         atomic_size;
    offset_t       atomic_offset;
    line_address_t line;
    strobes_t      strobes;
    line_t         data;
  } memory_request_t;

  // From the second-level cache to the memory port. The data of a write follow on their own.
  typedef struct packed {
    memory_op_e    op;
    logic          is_awaited;
    line_address_t line;
  } port_request_t;

  // What a job does with its slot of the second-level cache, in this order.
  typedef struct packed {
    logic is_new;       // Forgets the line that was there.
    logic fills;        // Takes the bytes that are not dirty from memory,
    logic compares;     // and notices if they differ.
    logic answers;
    logic modifies;     // By a write or an atomic.
    logic writes_back;
  } l2_action_t;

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

  function automatic line_address_t line_of_word(word_address_t word);
    return line_of(word_t'(word) << 3);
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

  function automatic line_t merge_bytes(line_t old_line, line_t new_line, strobes_t strobes);
    line_t line;
    for (int w = 0; w < LineWords; w++) begin
      logic [7:0] s = strobes[w];
      word_t      mask = {{8{s[7]}}, {8{s[6]}}, {8{s[5]}}, {8{s[4]}},
                          {8{s[3]}}, {8{s[2]}}, {8{s[1]}}, {8{s[0]}}};
      line[w] = old_line[w] & ~mask | new_line[w] & mask;
    end
    return line;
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
