// Declares everything first, since bodies and initial values may name what comes later. Each
// instruction gets a line: the source's if the module has .loc, and otherwise its own.

#include "passes/ptx/Modules.h"

#include "passes/ptx/Parser.h"
#include "passes/ptx/Routines.h"
#include "passes/ptx/Variables.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr StringLiteral kTriple = "nvptx64-nvidia-cuda";

class Reader {
public:
  Reader(MemoryBufferRef file, Module &module) : file(file), module(module), debug(module) {
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(file, /*RequiresNullTerminator=*/false),
                               {});
    ownFile = debug.createFile(file.getBufferIdentifier(), "");
    debug.createCompileUnit(dwarf::DW_LANG_C_plus_plus, ownFile, "vxcc", /*isOptimized=*/true, "",
                            0, "", DICompileUnit::LineTablesOnly);
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    module.addModuleFlag(Module::Max, "Dwarf Version", 5);
  }

  Error run() {
    Expected<Unit> unit = parseUnit(file.getBuffer());
    Error outcome = unit ? lower(*unit) : unit.takeError();
    debug.finalize();
    return handleErrors(std::move(outcome), [&](const TextError &error) {
      return createStringError(file.getBufferIdentifier() + ":" + Twine(lineOf(error.place)) +
                               ": " + error.getMessage());
    });
  }

private:
  unsigned lineOf(const char *place) const {
    const StringRef text = file.getBuffer();
    const bool isInside = place >= text.begin() && place <= text.end();
    return sources.FindLineNumber(SMLoc::getFromPointer(isInside ? place : text.end()), 1);
  }

  Error lower(const Unit &unit) {
    for (const auto &[number, name] : unit.files)
      files[number] = debug.createFile(name, "");
    SmallVector<Function *> functions;
    for (const Routine &routine : unit.routines)
      if (Error error = declareRoutine(routine, module).moveInto(functions.emplace_back()))
        return error;
    if (Error error = defineVariables(unit.variables))
      return error;
    for (const auto [function, routine] : zip(functions, unit.routines))
      if (Error error = define(*function, routine))
        return error;
    for (const auto &[name, target] : unit.aliases) {
      Function *alias = module.getFunction(name);
      Function *function = module.getFunction(target);
      if (!alias || !function || !alias->isDeclaration() || function->isDeclaration())
        return errorAt(name, "an alias needs a declared function and a defined one");
      alias->replaceAllUsesWith(function);
    }
    return Error::success();
  }

  Error defineVariables(ArrayRef<Variable> variables) {
    SmallVector<GlobalVariable *> globals;
    for (const Variable &variable : variables) {
      if (module.getNamedValue(variable.name))
        return errorAt(variable.name, "'" + variable.name + "' is declared twice");
      if (Error error = declareGlobal(variable, module).moveInto(globals.emplace_back()))
        return error;
    }
    for (const auto [global, variable] : zip(globals, variables))
      if (Error error = initialize(*global, variable))
        return error;
    return Error::success();
  }

  Error define(Function &function, const Routine &routine) {
    if (!routine.body)
      return Error::success();
    const unsigned first = lineOf(routine.name.begin());
    DISubprogram *scope = debug.createFunction(
        ownFile, routine.name, "", ownFile, first,
        debug.createSubroutineType(debug.getOrCreateTypeArray({})), first, DINode::FlagZero,
        DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized);
    function.setSubprogram(scope);
    return defineRoutine(function, routine, [&](StringRef word, const SourceLine *source) {
      LLVMContext &context = module.getContext();
      const auto origin = source ? files.find(source->file) : files.end();
      if (!source || origin == files.end())
        return DILocation::get(context, lineOf(word.begin()), 0, scope);
      return DILocation::get(context, source->line, source->column,
                             debug.createLexicalBlockFile(scope, origin->second));
    });
  }

  MemoryBufferRef file;
  Module &module;
  SourceMgr sources;
  DIBuilder debug;
  DIFile *ownFile = nullptr;
  std::map<uint64_t, DIFile *> files;
};

} // namespace

Expected<std::unique_ptr<Module>> readModule(MemoryBufferRef file, LLVMContext &context) {
  auto module = std::make_unique<Module>(file.getBufferIdentifier(), context);
  module->setTargetTriple(Triple(kTriple));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());
  if (Error error = Reader(file, *module).run())
    return error;
  return module;
}

} // namespace vx::ptx
