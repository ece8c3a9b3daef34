// One instruction while it is lowered, bound to its form and to the registers of its function: what
// the rows of the tables work with.
//
// A wrong operand leaves a deferred error behind and reads as zero, so a lowering never has to
// check for failure.
#pragma once

#include "passes/ptx/Forms.h"
#include "passes/ptx/Registers.h"

namespace vx::ptx {

class BoundOp {
public:
  BoundOp(llvm::IRBuilderBase &builder, Registers &registers, const Instruction &instruction,
          bool isInVolatileAsm)
      : builder(builder), registers(registers), instruction(instruction),
        isInVolatileAsm(isInVolatileAsm) {}

  /// Finds the form, reads the sources, calls the lowering and writes the result.
  void lower();

  /// Only the first failure is reported.
  void fail(const llvm::Twine &reason);

  bool has(llvm::StringRef modifier) const { return is_contained(match.choices, modifier); }
  /// The modifier chosen from a group of the row, counted from 1.
  llvm::StringRef choice(unsigned group) const { return match.choices[group - 1]; }
  const DataType &type(unsigned index = 0) const { return *types[index]; }
  unsigned vectorLength() const { return has("v4") ? 4 : 1 + has("v2"); }
  bool isPacked() const { return !types.empty() && type().count > 1; }
  llvm::Type *irType(unsigned index = 0) const { return type(index).inIr(builder.getContext()); }
  llvm::Type *resultType() const { return typeFor(match.form->signature.front()); }

  llvm::Value *operator[](unsigned index) const { return sources[index]; }

  /// The registers or constants of a vector; anything else stands for itself.
  std::vector<Operand> elements(const Operand &operand);
  llvm::Value *read(const Operand &operand, llvm::Type *type);
  void write(const Operand &operand, llvm::Value *value, bool isSigned = false);

  /// The pointer for an address within a space, such as "shared"; "" is the generic one.
  llvm::Value *pointerIn(llvm::StringRef space, llvm::Value *address);

  /// The name of the row's callee, with the types and modifiers filled in.
  std::string callee() const;
  /// Calls llvm.NAME. The operands that the signature left unread follow the arguments.
  llvm::Value *callIntrinsic(const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments);
  /// Calls __vx_ptx_NAME with the arguments and the ModifierBits.
  llvm::Value *callLibrary(const llvm::Twine &name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments);

  /// Splits an integer into equal parts, and joins them. The lowest comes first.
  llvm::SmallVector<llvm::Value *> unpack(llvm::Value *value, unsigned count);
  llvm::Value *pack(llvm::ArrayRef<llvm::Value *> parts);
  llvm::Value *makeStruct(llvm::ArrayRef<llvm::Value *> members);

  llvm::IRBuilderBase &builder;
  Registers &registers;
  const Instruction &instruction;
  const bool isInVolatileAsm;
  Operand destination;
  llvm::SmallVector<llvm::Value *> sources;
  llvm::ArrayRef<Operand> unread; ///< The operands that * in the signature stands for.

private:
  llvm::Type *typeFor(char letter) const;
  bool takeOperands();
  void writeResult(llvm::Value *result);

  llvm::AllocaInst *findSlot(const Operand &operand);
  llvm::Value *readName(const Operand &operand);
  llvm::Value *readSpecialRegister(const Operand &operand);
  llvm::Value *readLiteral(const Operand &operand, llvm::Type *type);
  llvm::Value *readAddress(const Operand &operand, llvm::StringRef space);
  llvm::Value *toPointer(const Operand &operand, llvm::StringRef space);

  Match match{};
  llvm::SmallVector<const DataType *> types;
  bool hasFailed = false;
};

/// The commonest lowerings. `library` takes packed types one half at a time.
Lowering intrinsic, library, nothing;

/// `name` is a relation, such as lt or geu.
llvm::Value *compare(BoundOp &op, llvm::StringRef name, const DataType &type, llvm::Value *left,
                     llvm::Value *right);
/// Clamps to the range of a narrower integer. `value` counts as signed.
llvm::Value *clampTo(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned bits,
                     bool isSigned);

/// The carry flag, which is one variable of the module until confineCarry has run.
llvm::GlobalVariable &carryFlag(llvm::Module &module);
/// Gives each function a carry flag of its own, after inlining the calls that a carry crosses.
void confineCarry(llvm::Module &module);

} // namespace vx::ptx
