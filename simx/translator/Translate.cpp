#include "simx/translator/Translate.h"

#include "simx/translator/MachineCode.h"
#include "simx/translator/analysis/Listing.h"
#include "simx/translator/analysis/Liveness.h"
#include "simx/translator/analysis/Verifier.h"
#include "simx/translator/emit/Emitter.h"

namespace vx::simx::jit {
namespace {

/// Of the type TranslatedCode.
llvm::Function &declareEntry(llvm::Module &module, Host host) {
  const llvm::TargetMachine &machine = machineFor(host);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  llvm::IRBuilder<> builder(module.getContext());
  auto *type = llvm::FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy()}, false);
  auto *function =
      llvm::Function::Create(type, llvm::Function::ExternalLinkage, kEntryName, module);
  function->setDoesNotThrow();
  function->addFnAttr("no-builtins");
  if (host == Host::Avx512)
    function->addFnAttr("prefer-vector-width", "512");
  return *function;
}

void fillIn(Translation &translation, const Request &request) {
  const Program program(request);
  Graph graph(program);
  findDemands(graph);
  Analysis analysis(graph);
  if (request.wantsListing)
    translation.listing = listingOf(analysis);
  verify(analysis);

  llvm::LLVMContext context;
  llvm::Module module("translation", context);
  Emitter(analysis, declareEntry(module, request.specialization.host), translation).run();
  compile(module, translation, request.wantsListing);
}

} // namespace

Translation translate(const Request &request) {
  Translation translation;
  translation.specialization = request.specialization;
  translation.profile = request.profile;
  try {
    fillIn(translation, request);
  } catch (const std::exception &error) {
    translation.failure = error.what();
  }
  return translation;
}

} // namespace vx::simx::jit
