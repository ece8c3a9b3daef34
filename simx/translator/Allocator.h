// Gives the nodes of a trace their host registers, and emits them.
//
// A trace is a straight line, so one pass does: when registers run out, the value whose next use is
// furthest away goes to the stack. Uses in exit code do not count as near, since most exits are
// never taken. A constant, or a load of something that cannot change, is simply made again.
#pragma once

#include "simx/translator/Lir.h"

#include <bitset>

namespace vx::simx {

/// What translated code keeps in fixed registers. rax and rdx are free between nodes.
inline constexpr x86::Gpq kWarpRegister = x86::rbx;
inline constexpr x86::Gpq kContextRegister = x86::rbp;

/// The frame, at rsp, holds the scratch memory and then the spill slots.
inline constexpr unsigned kSpillSlots = 448;
inline constexpr unsigned kFrameBytes = kScratchBytes + kSpillSlots * kVectorBytes;

class Allocator {
public:
  /// Where everything is at one point in the code.
  struct State {
    struct Place {
      int8_t reg = -1;
      int16_t slot = -1;
    };

    std::vector<Place> places; ///< By node.
    std::array<std::array<Ref, 32>, Node::kRegisterKinds> holders{};
    std::bitset<kSpillSlots> usedSlots;
  };

  /// `constants` labels the LIR's constants.
  Allocator(x86::Assembler &assembler, const Lir &lir, const asmjit::Label &constants);

  /// Emits any node but a Leave, if it is needed. Throws std::length_error if the frame is full.
  void emit(size_t index);
  /// Brings the operands of a guard's tests into registers, so that nothing moves between them.
  void loadOperands(size_t first, size_t end);
  /// Frees the values that only the nodes up to `end` needed.
  void releaseOperands(size_t first, size_t end);
  void emitTest(size_t index);

  State state;

private:
  struct Usage {
    bool needed = false;
    bool remade = false;
    size_t last = 0;
    std::vector<size_t> near; ///< Descending.
  };

  void analyse();
  size_t nextUse(Ref value) const;
  bool canFold(Ref value) const;

  int freeRegister(Node::Kind kind) const;
  unsigned takeRegister(Node::Kind kind);
  void assign(Ref value, unsigned reg);
  void load(Ref value);
  void copyInto(unsigned reg, Ref value);
  void release(Ref value);

  asmjit::Operand resolve(const Operand &operand) const;
  x86::Mem slotOf(Ref value) const;
  void emitInstruction(const Node &node, unsigned resultRegister);

  x86::Assembler &assembler;
  const std::vector<Node> &nodes;
  asmjit::Label constants;
  std::vector<Usage> usages;
  size_t position = 0;
  /// The registers that the current instruction needs, by kind.
  std::array<uint32_t, Node::kRegisterKinds> pinned{};
};

} // namespace vx::simx
