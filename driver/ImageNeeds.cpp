#include "driver/ImageNeeds.h"

#include "isa/image/FeatureNames.h"
#include "isa/image/ImageHeader.h"
#include "isa/model/Operation.h"
#include "support/tool/Report.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Endian.h"

namespace vx {
namespace {

using isa::Features;
using model::Action;
using enum isa::Feature;

struct Need {
  Action first;
  Action last;
  /// Without these the instruction does not exist.
  Features certain;
  /// Code for a target that has these may rely on them wherever it uses the instruction.
  Features possible = {};
};

constexpr Need kNeeds[] = {
    {Action::LoadReserved, Action::AmoCas, Features::of(Atomics), Features::of(SharedAtomics)},
    {Action::AmoCas, Action::AmoCas, Features::of(CompareAndSwap)},
    {Action::Ecall, Action::Ebreak, Features::of(Traps)},
    {Action::Bar, Action::BarWait, {}, Features::of(FullBarriers)},
    {Action::MmaF16, Action::MmaBf16, Features::of(Tensor)},
    {Action::MmaTf32, Action::MmaTf32, Features::of(TensorTf32)},
    {Action::MmaS8, Action::MmaU8, Features::of(TensorInt8)},
    {Action::MmaS4, Action::MmaU4, Features::of(TensorInt4)},
};

Features needsOf(isa::Opcode opcode, Features target) {
  const model::Operation operation = model::operationOf(opcode);
  Features needs;
  for (const Need &need : kNeeds)
    if (operation.isIn(need.first, need.last))
      needs |= need.certain | (need.possible & target);
  if (operation.type == model::Type::F16 || operation.source == model::Type::F16)
    needs |= Features::of(HalfConversions);
  return needs;
}

std::string functionAt(const isa::Image &image, uint64_t address) {
  const auto next = std::ranges::upper_bound(image.functions, address, {}, &isa::Symbol::address);
  return next == image.functions.begin() ? "_start" : llvm::demangle(std::prev(next)->name);
}

} // namespace

llvm::Expected<Features> findNeeds(const isa::Image &image, uint64_t codeEnd,
                                   const DeviceProgram &program) {
  Features all = program.needsCoherentLoads ? Features::of(CoherentLoads) : Features();
  for (uint64_t pc = image.begin + sizeof(isa::ImageHeader); pc < codeEnd;
       pc += isa::kInstructionBytes) {
    // A word that is in no table is the program's own, for hardware that it knows better.
    const std::optional<isa::Instruction> instruction =
        isa::decode(llvm::support::endian::read32le(&image.memory[pc - image.begin]));
    if (!instruction)
      continue;
    const Features needs = needsOf(instruction->opcode, program.target);
    if (const Features missing = needs - program.target; !missing.empty())
      return failure("'" + functionAt(image, pc) + "' uses the instruction " +
                     std::string(isa::infoOf(instruction->opcode).mnemonic) +
                     ", but the target of --vortex has no " + isa::describe(missing));
    all |= needs;
  }
  return all;
}

} // namespace vx
