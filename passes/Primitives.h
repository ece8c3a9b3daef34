// The SIMT instructions in IR. Until code generation they are calls to the functions of
// runtime/device/Primitives.h, whose effects and uniformity are known here.
#pragma once

#include "isa/instructions/Csr.h"
#include "isa/instructions/Instruction.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Uniformity.h"

#include <optional>

namespace llvm {
class CallBase;
class Function;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace vx {

/// The step pack-products leaves no call of these.
inline constexpr llvm::StringLiteral kProductStep = "__vx_product_step";
inline constexpr llvm::StringLiteral kSoftwareStep = "__vx_software_step";

bool isPrimitive(const llvm::Function &function);

/// Gives the calls of primitives the attributes that say what the optimiser may do with them.
void annotatePrimitives(llvm::Module &module);

/// Nothing if the call is not to a primitive.
std::optional<llvm::InstructionUniformity> primitiveUniformity(const llvm::CallBase &call);

/// Nothing if the value is not a call to a primitive.
std::optional<isa::Opcode> opcodeOfPrimitive(const llvm::Value &value);

/// Nothing if the value is not a read of a CSR.
std::optional<isa::Csr> csrReadBy(const llvm::Value &value);

/// These return 64-bit values.
llvm::Value *createCsrRead(llvm::IRBuilderBase &builder, isa::Csr csr);
llvm::Value *createBallot(llvm::IRBuilderBase &builder, llvm::Value *condition);
llvm::Value *createReadLane(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Value *lane);
/// The 64-bit `value` of the lowest lane in `lanes`, which must be active.
llvm::Value *createReadLowestLane(llvm::IRBuilderBase &builder, llvm::Value *value,
                                  llvm::Value *lanes);

/// Marks a point that the optimiser must not lead any lane around. It makes no code.
void createRendezvous(llvm::IRBuilderBase &builder);

/// Replaces the calls of primitives with inline assembly.
void expandPrimitives(llvm::Function &function);

} // namespace vx
