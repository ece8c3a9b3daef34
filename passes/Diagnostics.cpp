#include "passes/Diagnostics.h"

#include "passes/KernelInfo.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

class CollectingHandler final : public DiagnosticHandler {
public:
  explicit CollectingHandler(std::vector<std::string> &messages) : messages(messages) {}

  // Warnings are dropped: they concern hints such as `#pragma unroll`, or the merging of modules.
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    if (diagnostic.getSeverity() != DS_Error)
      return true;
    std::string message;
    raw_string_ostream stream(message);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    if (!is_contained(messages, message))
      messages.push_back(message);
    return true;
  }

private:
  std::vector<std::string> &messages;
};

std::string fileAndLine(const DILocation &location) {
  return (location.getFilename() + ":" + Twine(location.getLine())).str();
}

std::string describePlace(const Instruction &where) {
  const Function &function = *where.getFunction();
  std::string place = isKernel(function) ? "\n  in kernel " : "\n  in function ";
  place += quotedName(function);
  const DILocation *location = where.getDebugLoc().get();
  if (!location || location->getLine() == 0)
    return place;
  place += " at " + fileAndLine(*location);
  while ((location = location->getInlinedAt()))
    place += "\n  called from " + fileAndLine(*location);
  return place;
}

} // namespace

ErrorCollector::ErrorCollector(LLVMContext &context)
    : context(context), previous(context.getDiagnosticHandler()) {
  context.setDiagnosticHandler(std::make_unique<CollectingHandler>(messages));
}

ErrorCollector::~ErrorCollector() { context.setDiagnosticHandler(std::move(previous)); }

Error ErrorCollector::take() {
  Error all = Error::success();
  for (const std::string &message : std::exchange(messages, {}))
    all = joinErrors(std::move(all), createStringError(message));
  return all;
}

void reportError(LLVMContext &context, const Twine &message) { context.emitError(message); }

void reportError(const Instruction &where, const Twine &message, const Twine &note) {
  std::string text = message.str() + describePlace(where);
  if (const std::string noteText = note.str(); !noteText.empty())
    text += "\n  note: " + noteText;
  reportError(where.getContext(), text);
}

void deferError(IRBuilderBase &builder, const Twine &message) {
  Module &module = *builder.GetInsertBlock()->getModule();
  const FunctionCallee marker =
      module.getOrInsertFunction(kDeferredError, builder.getVoidTy(), builder.getPtrTy());
  builder.CreateCall(marker, builder.CreateGlobalString(message.str()))->setCannotMerge();
}

std::string quotedName(const GlobalValue &value) { return "'" + demangle(value.getName()) + "'"; }

} // namespace vx
