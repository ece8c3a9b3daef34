// The translator's low-level form: a straight line of x86 instructions on values that have no
// registers yet, with guards that lead to exits.
//
// Each node is one instruction and names the value that it makes. Adding a node that exists already
// returns the old one, and nodes that nothing needs are never emitted. So the code that builds a
// trace can say each thing in the simplest way and leave the waste to be removed.
#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <unordered_map>
#include <vector>

namespace vx::simx {

struct Op;

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;
using InstId = asmjit::InstId;

inline constexpr unsigned kVectorBytes = 64;
using VectorBytes = std::array<uint8_t, kVectorBytes>;

/// The value of a node, or none.
struct Ref {
  int32_t index = -1;

  explicit operator bool() const { return index >= 0; }
  bool operator==(const Ref &) const = default;
};

struct Operand {
  enum Kind : uint8_t {
    None,
    Value,
    Immediate,
    AtValue,
    InWarp,
    InContext,
    InScratch,
    InConstants
  };

  Operand() = default;
  Operand(Ref value) : kind(Value), ref(value) {}
  Operand(Kind kind, Ref ref, int64_t number, unsigned bytes)
      : kind(kind), bytes(bytes), ref(ref), number(number) {}

  bool operator==(const Operand &) const = default;

  Kind kind = None;
  uint8_t bytes = 0; ///< Of the memory, or of the part of the register. 0 is the whole register.
  Ref ref;
  int64_t number = 0; ///< The immediate or the displacement.
};

inline Operand imm(int64_t value) { return {Operand::Immediate, {}, value, 0}; }
inline Operand lowBytes(Ref value, unsigned bytes) { return {Operand::Value, value, 0, bytes}; }
inline Operand at(Ref pointer, int64_t displacement, unsigned bytes) {
  return {Operand::AtValue, pointer, displacement, bytes};
}

/// Places in the memory that a trace may use as it likes. The first three each hold a wide vector.
enum ScratchPlace : uint32_t {
  kValueScratch = 0,
  kPointerScratch = 256,
  kIdleScratch = 512,
  kNewMaskScratch = 768,
  kScratchBytes = 832,
};

inline Operand inScratch(int64_t offset, unsigned bytes) {
  return {Operand::InScratch, {}, offset, bytes};
}

/// Emits several instructions as one node. The result's register comes first, and may be that of an
/// operand. It is free to use rax and rdx.
using Compound = void (*)(x86::Assembler &, const asmjit::Operand *);

struct Traits {
  uint8_t bytes = 0;  ///< Of the result's register; 0 is all of it.
  bool tied = false;  ///< The instruction overwrites the first operand, with its result.
  bool folds = false; ///< The last vector operand may be in memory.
  /// It reads memory that changes, or will be edited, so it is never merged with an equal node.
  bool unique = false;
  Ref mask{};
  bool zeroing = false;
  asmjit::InstOptions options = asmjit::InstOptions::kNone;
  Compound compound = nullptr;

  bool operator==(const Traits &) const = default;
};

/// How control leaves a trace, once the registers have been written back.
struct Exit {
  enum Kind : uint8_t {
    Jump,      ///< To the translations of `op`.
    Interpret, ///< Has the interpreter execute `op`, and goes on from there.
    Retire,    ///< The warp is done, and its slot resumes at `op`.
    NextVersion,
  };

  Kind kind = Jump;
  Op *op = nullptr;
  uint32_t executed = 0; ///< Instructions of the trace that lie behind.
  bool setsMask = false; ///< To the one at kNewMaskScratch.

  bool operator==(const Exit &) const = default;
};

struct Node {
  enum Kind : uint8_t { General, Vector, Mask, Effect, Test, Leave };
  static constexpr unsigned kRegisterKinds = 3;

  Kind kind = Effect;
  InstId inst = Inst::kIdNone;
  std::array<Operand, 4> operands{};
  Traits traits{};
  x86::CondCode passesIf{}; ///< For a Test.
  Exit exit{};              ///< For Leave.

  /// Exit code runs from a node with this set to the next Leave. A guard is its exit code followed
  /// by its tests. The last exit has no tests, and is always taken.
  bool inExit = false;

  bool operator==(const Node &) const = default;
};

class Lir {
public:
  using Operands = std::initializer_list<Operand>;

  Ref general(InstId inst, Operands operands, Traits traits = {}) {
    return add(makeNode(Node::General, inst, operands, traits));
  }
  Ref vector(InstId inst, Operands operands, Traits traits = {}) {
    return add(makeNode(Node::Vector, inst, operands, traits));
  }
  Ref mask(InstId inst, Operands operands, Traits traits = {}) {
    return add(makeNode(Node::Mask, inst, operands, traits));
  }
  void effect(InstId inst, Operands operands, Traits traits = {}) {
    add(makeNode(Node::Effect, inst, operands, traits));
  }
  /// Sets the flags, and takes the guard's exit unless they meet the condition.
  static Node test(InstId inst, Operand a, Operand b, x86::CondCode passesIf);

  Ref add(Node node);
  bool contains(const Node &node) const { return known.contains(node); }

  /// Values made between these two are not seen by the code after them.
  void beginExit() { inExit = true; }
  void endExit(Exit exit);

  /// Memory that holds `value`.
  template <class T> Operand constant(const T &value) {
    VectorBytes bytes{};
    static_assert(sizeof value <= sizeof bytes);
    std::memcpy(bytes.data(), &value, sizeof value);
    return internConstant(bytes, sizeof value);
  }

  std::vector<Node> nodes;
  std::vector<VectorBytes> constants;

private:
  struct NodeHash {
    size_t operator()(const Node &node) const;
  };

  static Node makeNode(Node::Kind kind, InstId inst, Operands operands, Traits traits);
  Operand internConstant(const VectorBytes &bytes, unsigned size);

  std::unordered_map<Node, Ref, NodeHash> known;
  bool inExit = false;
};

} // namespace vx::simx
