#include "simx/translator/MachineCode.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/ExecutionEngine/RuntimeDyld.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

#include <stdexcept>

namespace vx::simx::jit {
namespace {

using namespace llvm;

/// By Host. Code for a level of the architecture can be cached, and shared between machines.
constexpr std::pair<const char *, const char *> kTargets[] = {
    {"x86_64-unknown-linux-gnu", "x86-64-v3"},
    {"x86_64-unknown-linux-gnu", "x86-64-v4"},
    {"aarch64-unknown-linux-gnu", "generic"},
};

template <class T> T valueOf(Expected<T> expected) {
  if (!expected)
    throw std::runtime_error(toString(expected.takeError()));
  return std::move(*expected);
}

/// Lays all sections out in one buffer, as if that were at address 0. The code refers to its
/// constants relative to itself, and to nothing else.
class FlatLayout final : public RuntimeDyld::MemoryManager, public JITSymbolResolver {
public:
  explicit FlatLayout(size_t capacity) : bytes(capacity, 0) {}

  uint8_t *allocateCodeSection(uintptr_t size, unsigned alignment, unsigned, StringRef) override {
    starts.push_back(alignTo(used, std::max(alignment, kCacheLineBytes)));
    used = starts.back() + size;
    return used <= bytes.size() ? reinterpret_cast<uint8_t *>(&bytes[starts.back()]) : nullptr;
  }
  uint8_t *allocateDataSection(uintptr_t size, unsigned alignment, unsigned id, StringRef name,
                               bool) override {
    return allocateCodeSection(size, alignment, id, name);
  }
  void notifyObjectLoaded(RuntimeDyld &linker, const object::ObjectFile &) override {
    for (const size_t start : starts)
      linker.mapSectionAddress(&bytes[start], start);
  }
  bool allowStubAllocation() const override { return false; }
  void registerEHFrames(uint8_t *, uint64_t, size_t) override {}
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string *) override { return false; }

  void lookup(const LookupSet &symbols, OnResolvedFunction onResolved) override {
    onResolved(createStringError("its code would call " + join(symbols, ", ")));
  }
  Expected<LookupSet> getResponsibilitySet(const LookupSet &symbols) override { return symbols; }

  std::string contents() const { return bytes.substr(0, used); }

private:
  static constexpr unsigned kCacheLineBytes = 64;

  std::string bytes;
  size_t used = 0;
  std::vector<size_t> starts;
};

/// The emitter has done what a longer pipeline would, knowing more than it could.
void tidy(Module &module, TargetMachine &machine) {
  FunctionAnalysisManager analyses;
  PassBuilder(&machine).registerFunctionAnalyses(analyses);
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  passes.addPass(DCEPass());
  passes.run(*module.getFunction(kEntryName), analyses);
}

} // namespace

TargetMachine &machineFor(Host host) {
  static std::unique_ptr<TargetMachine> machines[std::size(kTargets)];
  std::unique_ptr<TargetMachine> &machine = machines[static_cast<size_t>(host)];
  if (!machine) {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    const auto &[triple, cpu] = kTargets[static_cast<size_t>(host)];
    orc::JITTargetMachineBuilder builder{Triple(triple)};
    builder.setCPU(cpu).setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
    if (host == Host::Avx2)
      builder.addFeatures({"+fast-gather"});
    builder.setCodeGenOptLevel(CodeGenOptLevel::Less);
    builder.getOptions().AllowFPOpFusion = FPOpFusion::Strict;
    machine = valueOf(builder.createTargetMachine());
  }
  return *machine;
}

void compile(Module &module, Translation &translation, bool wantsListing) {
  TargetMachine &machine = machineFor(translation.specialization.host);
  std::string flaws;
  raw_string_ostream flawStream(flaws);
  if (verifyModule(module, &flawStream))
    throw std::logic_error(flaws);
  tidy(module, machine);
  if (wantsListing)
    raw_string_ostream(translation.listing) << '\n' << module;

  const std::unique_ptr<MemoryBuffer> object = valueOf(orc::SimpleCompiler(machine)(module));
  FlatLayout layout(2 * object->getBufferSize());
  RuntimeDyld linker(layout, layout);
  linker.loadObject(*valueOf(object::ObjectFile::createObjectFile(*object)));
  linker.resolveRelocations();
  if (linker.hasError())
    throw std::runtime_error(linker.getErrorString().str());
  translation.code = layout.contents();
  translation.codeEntry = linker.getSymbol(kEntryName).getAddress();
}

} // namespace vx::simx::jit
