// What plain instructions do to the memory that threads share, told apart by whole objects.
#pragma once

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace vx {

/// Meetings, fences and the marks of notes do neither.
bool readsMemory(const llvm::Instruction &instruction);
bool writesMemory(const llvm::Instruction &instruction);

/// Whether it is a write outside the thread's own variables.
bool writesForOthers(const llvm::Instruction &instruction);

/// The objects that some accesses may touch, apart from those that hold still for a whole launch.
class Footprint {
public:
  Footprint() = default;
  explicit Footprint(const llvm::Instruction &access) { add(access); }

  void add(const llvm::Instruction &access);
  bool isEmpty() const { return objects.empty(); }
  bool overlaps(const Footprint &other) const;

private:
  /// A call stands for all memory.
  llvm::SmallPtrSet<const llvm::Value *, 4> objects;
};

} // namespace vx
