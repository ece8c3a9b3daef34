// The one door for device code: NVVM-flavoured LLVM IR goes in, Vortex machine code comes out.
#pragma once

#include "isa/image/Image.h"
#include "passes/Inspection.h"

#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
class raw_pwrite_stream;
} // namespace llvm

namespace vx {

/// Which kernels get CUDA's independent thread scheduling, which is software and costs time.
enum class IndependentThreads { WhereNeeded, Always, Never };

struct DeviceOptions {
  /// Path of the device library's bitcode.
  std::string library;
  /// What the code may use. For some that it may not, there are software forms.
  isa::Features features = isa::kAllFeatures;
  unsigned optLevel = 3;
  /// Whether the module's debug information goes into the code. Errors use it either way.
  bool keepLines = false;
  /// With no host code at hand, any static variable may be one that the program asks for by name.
  bool exportsStatics = false;
  IndependentThreads independentThreads = IndependentThreads::WhereNeeded;
  Inspection inspection;
};

/// A note whose addresses the linker has yet to settle.
struct LabelledNote {
  isa::Note note;
  std::string label; ///< The symbol of the instruction.
  std::string name;  ///< For a global variable, also its symbol.
  /// The file and line of a meeting, and then of each call that it was inlined through.
  std::vector<std::pair<std::string, uint32_t>> places;
};

/// What the image needs to know beyond the object file. Addresses and sizes are left to the linker.
struct DeviceProgram {
  /// Each is a global symbol of the object file, under its own name.
  std::vector<isa::Kernel> kernels;
  /// The global symbols of the variables that the host may ask for.
  std::vector<std::string> variables;
  bool usesPrintBuffer = false;
  bool usesHeap = false;
  /// The features that it was compiled for, and whether it needs the one that its code cannot show.
  isa::Features target;
  bool needsCoherentLoads = false;
  std::vector<LabelledNote> notes;
};

/// Every step that the two functions below take, in order.
std::vector<llvm::StringRef> stepNames();

/// Refuses a name that is not among those.
llvm::Error checkStepNames(const Inspection &inspection);

/// Turns a whole device program into optimised RISC-V IR. Kernels are the functions with the
/// ptx_kernel convention. An error has a line for each message, without "vxcc: error: ".
llvm::Error lowerToVortex(llvm::Module &module, const DeviceOptions &options);

/// Generates assembly or an object file, with a section for each symbol, from a lowered module.
llvm::Expected<DeviceProgram> emitVortexCode(llvm::Module &module, const DeviceOptions &options,
                                             llvm::CodeGenFileType type,
                                             llvm::raw_pwrite_stream &output);

} // namespace vx
