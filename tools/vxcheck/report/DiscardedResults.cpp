// The result comes back in a register. From the return address, every path is followed until that
// register is read, which is a use, or is overwritten. A path that returns hands it to the next
// frame.

#include "tools/vxcheck/report/DiscardedResults.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

namespace vx::check {
namespace {

using namespace llvm;

constexpr size_t kMaxInstructions = 512;

/// In the order of how much they keep.
enum class Fate : uint8_t { Dropped, Returned, Used };

class Tracer {
public:
  Tracer() : triple(sys::getProcessTriple()) {
    InitializeNativeTarget();
    InitializeNativeTargetDisassembler();
    std::string problem;
    const Target &target = *TargetRegistry::lookupTarget(triple, problem);
    registers.reset(target.createMCRegInfo(triple));
    assembly.reset(target.createMCAsmInfo(*registers, triple, options));
    subtarget.reset(target.createMCSubtargetInfo(triple, "", triple.isAArch64() ? "+all" : ""));
    instructions.reset(target.createMCInstrInfo());
    analysis.reset(target.createMCInstrAnalysis(instructions.get()));
    context = std::make_unique<MCContext>(triple, assembly.get(), registers.get(), subtarget.get());
    disassembler.reset(target.createMCDisassembler(*subtarget, *context));
    // Both x86-64 and AArch64 return an int in the register that DWARF numbers 0.
    result = registers->getLLVMRegNum(0, /*isEH=*/true).value_or(MCRegister());
  }

  Fate follow(const HostFrame &frame) const {
    const auto file = expectedToOptional(object::ObjectFile::createObjectFile(frame.module));
    if (!file)
      return Fate::Used;
    for (const object::SectionRef section : file->getBinary()->sections())
      if (section.isText() && frame.offset - section.getAddress() < section.getSize())
        return follow(arrayRefFromStringRef(expectedToOptional(section.getContents()).value_or("")),
                      frame.offset - section.getAddress());
    return Fate::Used;
  }

private:
  Fate follow(ArrayRef<uint8_t> code, uint64_t start) const {
    Fate fate = Fate::Dropped;
    SmallSetVector<uint64_t, 32> reached;
    reached.insert(start);
    for (size_t next = 0; next < reached.size(); ++next) {
      const uint64_t at = reached[next];
      MCInst instruction;
      uint64_t size = 0;
      // A jump out of the section is to another library's function, in place of a call and a
      // return.
      if (at >= code.size() && triple.isX86())
        continue;
      if (next == kMaxInstructions || at >= code.size() ||
          disassembler->getInstruction(instruction, size, code.drop_front(at), at, nulls()) !=
              MCDisassembler::Success ||
          reads(instruction))
        return Fate::Used;

      const MCInstrDesc &description = instructions->get(instruction.getOpcode());
      uint64_t target = 0;
      const bool isLost =
          description.isBranch() && !analysis->evaluateBranch(instruction, at, size, target);
      // On AArch64 the register also holds a call's first argument.
      if (isLost || (description.isCall() && !triple.isX86()))
        return Fate::Used;
      if (description.isCall() || defines(instruction))
        continue;
      if (description.isReturn())
        fate = Fate::Returned;
      else if (description.isBranch())
        reached.insert(target);
      if (!description.isReturn() && !description.isBarrier())
        reached.insert(at + size);
    }
    return fate;
  }

  bool isResult(MCRegister reg) const {
    return reg.isValid() && registers->regsOverlap(reg, result);
  }
  bool isResult(const MCOperand &operand) const {
    return operand.isReg() && isResult(operand.getReg());
  }

  bool reads(const MCInst &instruction) const {
    const MCInstrDesc &description = instructions->get(instruction.getOpcode());
    const StringRef name = instructions->getName(instruction.getOpcode());
    // These name a register without caring what it holds: to clear it, and to pad.
    const bool clears = name.starts_with("XOR") && name.contains("rr") &&
                        instruction.getOperand(1).getReg() == instruction.getOperand(2).getReg();
    if (clears || name.starts_with("NOOP"))
      return false;
    return any_of(drop_begin(instruction, description.getNumDefs()),
                  [&](const MCOperand &operand) { return isResult(operand); }) ||
           any_of(description.implicit_uses(),
                  [&](MCPhysReg reg) { return isResult(MCRegister(reg)); });
  }

  bool defines(const MCInst &instruction) const {
    const MCInstrDesc &description = instructions->get(instruction.getOpcode());
    return any_of(make_range(instruction.begin(), instruction.begin() + description.getNumDefs()),
                  [&](const MCOperand &operand) { return isResult(operand); }) ||
           any_of(description.implicit_defs(),
                  [&](MCPhysReg reg) { return isResult(MCRegister(reg)); });
  }

  const Triple triple;
  const MCTargetOptions options;
  std::unique_ptr<MCRegisterInfo> registers;
  std::unique_ptr<MCAsmInfo> assembly;
  std::unique_ptr<MCSubtargetInfo> subtarget;
  std::unique_ptr<MCInstrInfo> instructions;
  std::unique_ptr<MCInstrAnalysis> analysis;
  std::unique_ptr<MCContext> context;
  std::unique_ptr<MCDisassembler> disassembler;
  MCRegister result;
};

} // namespace

bool isResultDiscarded(const PortableStack &stack) {
  static const Tracer tracer;
  const auto isOurs = [](const HostFrame &frame) {
    return sys::path::filename(frame.module).starts_with("libvortex.so") ||
           sys::path::filename(frame.module) == "libvxcheck.so";
  };
  for (auto frame = find_if_not(stack.native, isOurs); frame != stack.native.end(); ++frame)
    if (const Fate fate = tracer.follow(*frame); fate != Fate::Returned)
      return fate == Fate::Dropped;
  return false;
}

} // namespace vx::check
