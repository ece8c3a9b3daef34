// The host has a shadow of each device variable, which serves as its name. Clang's device pass
// guesses which of them the host will ask for, and misses those that are const, or static and named
// only in code that it does not see. It keeps those to itself, or drops them. The host pass's
// registrations say what is really needed.
//
// Most files need no change, so the modules are only read as far as their variables.

#include "frontend/cuda/DeviceVariables.h"

#include "passes/Target.h"
#include "support/tool/Files.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace vx {
namespace {

using namespace llvm;

constexpr StringRef kRegisterAll = "__cuda_register_globals";
constexpr StringRef kRegisterVariable = "__cudaRegisterVar";
/// Their first operands are alike.
constexpr StringRef kRegistrations[] = {kRegisterVariable, "__cudaRegisterTexture",
                                        "__cudaRegisterSurface"};
constexpr unsigned kShadowOperand = 1;
constexpr unsigned kNameOperand = 2;

struct Shadow {
  GlobalVariable *variable;
  /// Its name in the image, or "" if Clang does not register it.
  std::string registeredName;
};

Expected<std::unique_ptr<Module>> openModule(const std::string &path, LLVMContext &context) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  return getOwningLazyBitcodeModule(std::move(*file), context, /*ShouldLazyLoadMetadata=*/true);
}

Error saveModule(const Module &module, const std::string &path) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return writeFile(path, bitcode);
}

Expected<std::vector<Shadow>> findShadows(Module &host) {
  DenseMap<const Value *, StringRef> names;
  if (Function *registration = host.getFunction(kRegisterAll)) {
    if (Error error = registration->materialize())
      return error;
    for (const Instruction &instruction : instructions(*registration))
      if (const auto *call = dyn_cast<CallInst>(&instruction);
          call && is_contained(kRegistrations, call->getCalledOperand()->getName()))
        getConstantStringInfo(call->getArgOperand(kNameOperand),
                              names[call->getArgOperand(kShadowOperand)]);
  }
  std::vector<Shadow> shadows;
  for (GlobalVariable &variable : host.globals())
    if (variable.hasInitializer() &&
        (llvm::isa<UndefValue>(variable.getInitializer()) || names.contains(&variable)))
      shadows.push_back({&variable, names.lookup(&variable).str()});
  return shadows;
}

/// With -rdc, the registered name of a static variable has a suffix, which the device's may lack.
GlobalVariable *findOnDevice(Module &device, const Shadow &shadow) {
  for (const StringRef name : {StringRef(shadow.registeredName), shadow.variable->getName()})
    if (GlobalVariable *variable = device.getNamedGlobal(name);
        variable && !variable->isDeclaration() &&
        variable->getAddressSpace() != kSharedAddressSpace)
      return variable;
  return nullptr;
}

void exportToHost(GlobalVariable &variable, const Shadow &shadow) {
  if (!shadow.registeredName.empty())
    variable.setName(shadow.registeredName);
  variable.setLinkage(GlobalValue::ExternalLinkage);
  if (!shadow.variable->isConstant())
    variable.setExternallyInitialized(true);
}

/// Clang leaves out a definition that also says `extern`, as a const one must for other files.
void registerShadow(GlobalVariable &shadow) {
  Module &host = *shadow.getParent();
  Function *registration = host.getFunction(kRegisterAll);
  if (!registration)
    return;
  IRBuilder<> builder(registration->back().getTerminator());
  Value *name = builder.CreateGlobalString(shadow.getName());
  Value *size = builder.getInt64(shadow.getDataLayout().getTypeAllocSize(shadow.getValueType()));
  Value *no = builder.getInt32(0);
  Value *arguments[] = {registration->getArg(0), &shadow, name, name, no, size, no, no};
  builder.CreateCall(host.getFunction(kRegisterVariable), arguments);
}

/// Makes the host's copies of values from the device's module.
class ValueCopier {
public:
  explicit ValueCopier(Module &host) : host(host) {}

  Constant *copy(Constant *value) {
    if (value->getType()->isPointerTy() && !llvm::isa<ConstantData>(value))
      return copyAddress(value);
    auto *aggregate = dyn_cast<ConstantAggregate>(value);
    if (!aggregate)
      return value->isManifestConstant() ? value : Constant::getNullValue(value->getType());
    SmallVector<Constant *> members;
    for (Value *member : aggregate->operand_values())
      members.push_back(copy(cast<Constant>(member)));
    if (auto *type = dyn_cast<StructType>(value->getType()))
      return ConstantStruct::get(type, members);
    if (auto *type = dyn_cast<ArrayType>(value->getType()))
      return ConstantArray::get(type, members);
    return ConstantVector::get(members);
  }

private:
  /// The address of what only the device has is null.
  Constant *copyAddress(Constant *address) {
    APInt offset(64, 0);
    auto *target = dyn_cast<GlobalValue>(
        address->stripAndAccumulateConstantOffsets(host.getDataLayout(), offset, true));
    if (!target)
      return address->isManifestConstant() ? address : Constant::getNullValue(address->getType());
    auto *literal = dyn_cast<GlobalVariable>(target);
    Constant *base = literal && literal->hasPrivateLinkage()
                         ? copyLiteral(*literal)
                         : host.getNamedValue(target->getName());
    if (!base)
      return Constant::getNullValue(address->getType());
    return ConstantExpr::getGetElementPtr(Type::getInt8Ty(host.getContext()), base,
                                          ConstantInt::get(host.getContext(), offset));
  }

  Constant *copyLiteral(GlobalVariable &literal) {
    if (GlobalVariable *known = literals.lookup(&literal))
      return known;
    auto *copied = new GlobalVariable(host, literal.getValueType(), /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, nullptr, literal.getName());
    literals[&literal] = copied;
    copied->setAlignment(literal.getAlign());
    copied->setInitializer(copy(literal.getInitializer()));
    return copied;
  }

  Module &host;
  DenseMap<const GlobalVariable *, GlobalVariable *> literals;
};

class Matcher {
public:
  Matcher(const VariablesJob &job, Module &host, Module &device, ArrayRef<Shadow> shadows)
      : job(job), host(host), device(device) {
    for (const Shadow &shadow : shadows)
      if (GlobalVariable *variable = findOnDevice(device, shadow))
        pairs.push_back({&shadow, variable});
  }

  Error updateDevice() {
    const auto isHidden = [](const Pair &pair) { return pair.variable->hasLocalLinkage(); };
    if (job.isHostOnly || none_of(pairs, isHidden))
      return Error::success();
    if (Error error = device.materializeAll())
      return error;
    for (const auto &[shadow, variable] : make_filter_range(pairs, isHidden))
      exportToHost(*variable, *shadow);
    return saveModule(device, job.device);
  }

  Error updateHost() {
    const auto isIncomplete = [](const Pair &pair) {
      return pair.shadow->variable->isConstant() || pair.shadow->registeredName.empty();
    };
    if (none_of(pairs, isIncomplete))
      return Error::success();
    if (Error error = host.materializeAll())
      return error;
    ValueCopier copier(host);
    for (const auto &[shadow, variable] : pairs) {
      if (shadow->variable->isConstant())
        shadow->variable->replaceInitializer(copier.copy(variable->getInitializer()));
      if (shadow->registeredName.empty())
        registerShadow(*shadow->variable);
    }
    return saveModule(host, job.host);
  }

private:
  struct Pair {
    const Shadow *shadow;
    GlobalVariable *variable;
  };

  const VariablesJob &job;
  Module &host;
  Module &device;
  SmallVector<Pair> pairs;
};

} // namespace

Error matchVariables(const VariablesJob &job, function_ref<Error()> emitAllVariables) {
  LLVMContext context;
  auto device = std::make_unique<Module>("none", context);
  std::unique_ptr<Module> host;
  std::vector<Shadow> shadows;
  if (Error error = openModule(job.host, context).moveInto(host))
    return error;
  if (Error error = findShadows(*host).moveInto(shadows))
    return error;
  if (shadows.empty())
    return Error::success();
  if (!job.isHostOnly)
    if (Error error = openModule(job.device, context).moveInto(device))
      return error;

  const auto isMissing = [&](const Shadow &shadow) {
    const bool isNeeded =
        shadow.variable->isConstant() || (!job.isHostOnly && !shadow.registeredName.empty());
    return isNeeded && !findOnDevice(*device, shadow);
  };
  if (any_of(shadows, isMissing)) {
    if (Error error = emitAllVariables())
      return error;
    if (Error error = openModule(job.device, context).moveInto(device))
      return error;
  }
  Matcher matcher(job, *host, *device, shadows);
  if (Error error = matcher.updateDevice())
    return error;
  return matcher.updateHost();
}

} // namespace vx
