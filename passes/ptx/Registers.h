// PTX's types, and the registers of one function. Each register is a stack slot until the function
// is done, so that predicates, labels and later asm statements need no thought about SSA form.
#pragma once

#include "passes/ptx/Syntax.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace vx::ptx {

struct DataType {
  enum class Kind { Bits, Unsigned, Signed, Float };

  llvm::StringLiteral name;
  Kind kind;
  unsigned bits;
  unsigned count = 1; ///< 2 for f16x2 and the like.

  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  /// The type of each half of a packed type; otherwise the type itself.
  const DataType &element() const;
  /// Only f32 and f64 are floating-point types in IR. The others are their bits.
  llvm::Type *inIr(llvm::LLVMContext &context) const;
};

/// Null if there is no such type.
const DataType *findType(llvm::StringRef name);

/// Whether a value of this type can be an operand: it is no aggregate, and has bits.
bool fitsRegister(const llvm::Type *type);

/// The bits of `value` as another type, truncated or extended if need be.
llvm::Value *reinterpret(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Type *type,
                         bool isSigned = false);

class Registers {
public:
  explicit Registers(llvm::Function &function) : function(function), blocks(1) {}

  /// A slot that starts as zero.
  llvm::AllocaInst *createSlot(llvm::Type *type);
  /// Replaces all slots with SSA values.
  void promote();

  /// The slots that %0, %1 ... name from now on.
  void setOperands(llvm::ArrayRef<llvm::AllocaInst *> slots) { operands.assign(slots); }

  void openBlock() { blocks.emplace_back(); }
  /// Returns false if none is open.
  bool closeBlock();
  void declare(const Declaration &declaration, const DataType &type);

  /// Names something in memory, until the block closes.
  void declareVariable(llvm::StringRef name, llvm::Value *address) {
    blocks.back().variables[name] = address;
  }
  /// Its address, or null.
  llvm::Value *findVariable(llvm::StringRef name) const;

  /// One slot, or one for each element of a vector register. None if the name is not declared.
  llvm::ArrayRef<llvm::AllocaInst *> find(llvm::StringRef name);

private:
  struct Shape {
    llvm::Type *type;
    unsigned vectorLength;
    uint64_t count;
  };

  struct Block {
    llvm::StringMap<llvm::SmallVector<llvm::AllocaInst *, 1>> named;
    llvm::StringMap<Shape> numbered; ///< These get their slots when first used.
    llvm::StringMap<llvm::Value *> variables;
  };

  llvm::ArrayRef<llvm::AllocaInst *> define(Block &block, llvm::StringRef name, const Shape &shape);

  llvm::Function &function;
  llvm::SmallVector<llvm::AllocaInst *> operands;
  llvm::SmallVector<llvm::AllocaInst *> allSlots;
  std::vector<Block> blocks;
};

} // namespace vx::ptx
