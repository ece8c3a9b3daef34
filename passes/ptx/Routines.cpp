// Everything in .param is a stack variable, which the optimiser dissolves. A function copies its
// arguments into those, and a call loads its arguments from those that the caller has filled.
// Scalars travel as integers, and arrays as C++'s structs do.

#include "passes/ptx/Routines.h"

#include "passes/Attributes.h"
#include "passes/Diagnostics.h"
#include "passes/ptx/Statements.h"
#include "passes/ptx/Variables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace vx::ptx {
namespace {

using Kind = Operand::Kind;

/// No label of the text can have this name.
constexpr StringLiteral kEnd = "end of the function";
constexpr uint64_t kMaxPassedBytes = 1 << 16;

struct Convention {
  FunctionType *type;
  AttributeList attributes;
};

Expected<Convention> conventionOf(const Signature &signature, Module &module) {
  LLVMContext &context = module.getContext();
  if (signature.results.size() > 1)
    return errorAt(signature.results[1].name, "a function can have only one result");
  SmallVector<Type *> types;
  AttributeList attributes;
  Type *result = Type::getVoidTy(context);
  for (const Variable &variable : concat<const Variable>(signature.parameters, signature.results)) {
    Expected<Storage> storage = storageOf(variable, context);
    if (!storage)
      return storage.takeError();
    const bool isArray = storage->type->isArrayTy();
    if (isArray && variable.space == "reg")
      return errorAt(variable.name, "a parameter in a register must be a scalar");
    if (module.getDataLayout().getTypeAllocSize(storage->type) > kMaxPassedBytes)
      return errorAt(variable.name, "a parameter has at most " + Twine(kMaxPassedBytes) + " bytes");
    if (types.size() == signature.parameters.size()) {
      result = storage->type;
      continue;
    }
    if (isArray)
      attributes = attributes.addParamAttributes(
          context, types.size(),
          AttrBuilder(context).addByValAttr(storage->type).addAlignmentAttr(storage->alignment));
    types.push_back(isArray ? PointerType::getUnqual(context) : storage->type);
  }
  attributes = attributes.addFnAttribute(context, Attribute::Convergent)
                   .addFnAttribute(context, kPtxTypesAttribute);
  return Convention{FunctionType::get(result, types, /*isVarArg=*/false), attributes};
}

void boundThreads(Function &kernel, StringRef attribute, ArrayRef<uint64_t> sizes) {
  if (!sizes.empty())
    kernel.addFnAttr(attribute, join(map_range(sizes, [](uint64_t n) { return utostr(n); }), ","));
}

class Body {
public:
  Body(Function &function, Locator locate)
      : function(function), module(*function.getParent()), locate(locate), registers(function),
        end(*new UnreachableInst(module.getContext(),
                                 BasicBlock::Create(module.getContext(), "", &function))),
        code(end, registers, nesting, /*isVolatile=*/true), builder(code.builder) {}

  Error lower(const Routine &routine, ArrayRef<Statement> statements) {
    builder.SetCurrentDebugLocation(locate(routine.name, nullptr));
    const Signature &signature = routine.signature;
    for (const auto [parameter, argument] : zip(signature.parameters, function.args()))
      if (Error error = bind(parameter, &argument))
        return error;
    for (const Variable &result : signature.results)
      if (Error error = bind(result, nullptr))
        return error;
    Value *result = signature.results.empty() ? nullptr : homeOf(signature.results[0].name);

    for (const Statement &statement : statements)
      if (Error error = std::visit([&](const auto &kind) { return take(kind); }, statement))
        return error;
    cantFail(code.lower(Label{kEnd}));
    for (const Branch &branch : code.branches)
      if (!code.labels.resolve(branch))
        return make_error<TextError>(branch.place, "there is no label '" + branch.label + "'");
    builder.CreateRet(result ? builder.CreateLoad(function.getReturnType(), result) : nullptr);
    end.eraseFromParent();
    registers.promote();
    return Error::success();
  }

private:
  Value *homeOf(StringRef name) {
    const ArrayRef<AllocaInst *> slots = registers.find(name);
    return slots.empty() ? registers.findVariable(name) : slots.front();
  }

  Error bind(const Variable &variable, Argument *argument) {
    if (argument && argument->hasByValAttr()) {
      registers.declareVariable(variable.name, argument);
      return Error::success();
    }
    // A register gets the type of its bits, so that it can be stored and loaded as they are.
    const std::string bits = "b" + variable.type.drop_while(isAlpha).take_while(isDigit).str();
    const StringRef type = variable.type == "f32" || variable.type == "f64" ? bits : variable.type;
    if (Error error = variable.space == "reg" ? code.lower(Declaration{variable.name, type, 1, {}})
                                              : take(variable))
      return error;
    if (argument)
      builder.CreateStore(argument, homeOf(variable.name));
    return Error::success();
  }

  template <class Plain> Error take(const Plain &statement) { return code.lower(statement); }

  Error take(const SourceLine &line) {
    source = &line;
    return Error::success();
  }

  Error take(const Targets &list) {
    targets[list.name] = list.names;
    return Error::success();
  }

  Error take(const Prototype &prototype) {
    Expected<Convention> convention = conventionOf(prototype.signature, module);
    if (convention)
      prototypes[prototype.name] = *convention;
    return convention.takeError();
  }

  Error take(const Variable &variable) {
    if (variable.space != "local" && variable.space != "param") {
      Expected<GlobalVariable *> global = declareGlobal(variable, module);
      if (!global)
        return global.takeError();
      registers.declareVariable(variable.name, *global);
      return initialize(**global, variable);
    }
    Expected<Storage> storage = storageOf(variable, module.getContext());
    if (!storage)
      return storage.takeError();
    if (variable.initializer)
      return errorAt(variable.name, "'" + variable.name + "' cannot have an initial value");
    registers.declareVariable(variable.name,
                              new AllocaInst(storage->type, 0, nullptr, storage->alignment,
                                             variable.name, function.getEntryBlock().begin()));
    return Error::success();
  }

  /// Unlike inline PTX, a module is refused at once for what cannot be lowered.
  Error take(const Instruction &instruction) {
    builder.SetCurrentDebugLocation(locate(instruction.opcode, source));
    code.lower(instruction, [&](BoundOp &op) { return lowerControl(op); });
    const Function *marker = module.getFunction(kDeferredError);
    if (!marker || marker->use_empty())
      return Error::success();
    StringRef message;
    getConstantStringInfo(marker->user_back()->getOperand(0), message);
    return errorAt(instruction.opcode, message);
  }

  bool lowerControl(BoundOp &op) {
    std::string spelling = op.instruction.spelling();
    if (StringRef(spelling).ends_with(".uni"))
      spelling.resize(spelling.rfind('.'));
    if (spelling == "ret")
      code.jumpTo(kEnd);
    else if (spelling == "call")
      lowerCall(op);
    else if (spelling == "brx.idx")
      lowerIndexedBranch(op);
    else
      return false;
    return true;
  }

  void lowerIndexedBranch(BoundOp &op) {
    const ArrayRef<Operand> operands = op.instruction.operands;
    if (operands.size() != 2 || !targets.contains(operands[1].name))
      return op.fail("expected an index and the name of a .branchtargets");
    Value *index = op.read(operands[0], builder.getInt32Ty());
    for (const auto [number, label] : enumerate(targets[operands[1].name])) {
      if (label.kind != Kind::Name)
        return op.fail("its targets must be labels");
      code.guard(builder.CreateICmpEQ(index, builder.getInt32(number)),
                 [&] { code.jumpTo(label.name); });
    }
  }

  Function *functionNamed(const Operand &operand) {
    return dyn_cast_or_null<Function>(homeOf(operand.name));
  }

  /// `hint` names a prototype, or a list of functions.
  std::optional<Convention> conventionOfCall(const Operand &callee, ArrayRef<Operand> hint) {
    if (!hint.empty() && prototypes.contains(hint[0].name))
      return prototypes[hint[0].name];
    const ArrayRef<Operand> candidates = hint.empty() ? callee : targets.lookup(hint[0].name);
    const Function *model = candidates.empty() ? nullptr : functionNamed(candidates[0]);
    if (!model || model->getCallingConv() == CallingConv::PTX_Kernel)
      return std::nullopt;
    return Convention{model->getFunctionType(), model->getAttributes()};
  }

  /// The .param variable of that name, if it can hold the type. Otherwise null.
  Value *findParameter(const Operand &operand, Type *type) {
    if (operand.kind != Kind::Name || !registers.find(operand.name).empty())
      return nullptr;
    Value *home = registers.findVariable(operand.name);
    Type *held = nullptr;
    if (const auto *local = dyn_cast_or_null<AllocaInst>(home))
      held = local->getAllocatedType();
    else if (const auto *argument = dyn_cast_or_null<Argument>(home))
      held = argument->getParamByValType();
    const DataLayout &layout = module.getDataLayout();
    return held && layout.getTypeAllocSize(held) >= layout.getTypeAllocSize(type) ? home : nullptr;
  }

  void lowerCall(BoundOp &op) {
    ArrayRef<Operand> rest = op.instruction.operands;
    const auto takeList = [&]() -> ArrayRef<Operand> {
      const bool isList = !rest.empty() && rest.front().kind == Kind::List;
      return isList ? ArrayRef(rest.consume_front().parts) : ArrayRef<Operand>();
    };
    const ArrayRef<Operand> results = takeList();
    if (rest.empty())
      return op.fail("expected a function");
    const Operand &callee = rest.consume_front();
    const ArrayRef<Operand> given = takeList();
    const std::optional<Convention> convention = conventionOfCall(callee, rest);
    if (!convention)
      return op.fail("'" + callee.name + "' is no device function, and has no prototype");
    Type *resultType = convention->type->getReturnType();
    if (given.size() != convention->type->getNumParams() ||
        results.size() > !resultType->isVoidTy())
      return op.fail("the operands do not fit the parameters of '" + callee.name + "'");

    SmallVector<Value *> arguments;
    for (const auto [index, operand] : enumerate(given)) {
      Type *array = convention->attributes.getParamByValType(index);
      Type *type = array ? array : convention->type->getParamType(index);
      Value *home = findParameter(operand, type);
      if (array && !home)
        return op.fail("argument " + Twine(index + 1) + " must be a .param of the same size");
      if (array)
        arguments.push_back(home);
      else
        arguments.push_back(home ? builder.CreateLoad(type, home) : op.read(operand, type));
    }
    Value *target = functionNamed(callee);
    if (!target)
      target = builder.CreateIntToPtr(op.read(callee, builder.getInt64Ty()), builder.getPtrTy());
    CallInst *call = builder.CreateCall(convention->type, target, arguments);
    call->setAttributes(convention->attributes);
    if (!results.empty())
      storeResult(op, results[0], *call);
  }

  void storeResult(BoundOp &op, const Operand &destination, CallInst &call) {
    if (Value *home = findParameter(destination, call.getType()))
      builder.CreateStore(&call, home);
    else if (call.getType()->isArrayTy())
      op.fail("the result must be a .param of the same size");
    else
      op.write(destination, &call);
  }

  Function &function;
  Module &module;
  Locator locate;
  Registers registers;
  Nesting nesting;
  llvm::Instruction &end;
  Statements code;
  IRBuilder<> &builder;
  const SourceLine *source = nullptr;
  StringMap<Convention> prototypes;
  StringMap<ArrayRef<Operand>> targets;
};

} // namespace

Expected<Function *> declareRoutine(const Routine &routine, Module &module) {
  Expected<Convention> convention = conventionOf(routine.signature, module);
  if (!convention)
    return convention.takeError();
  GlobalValue *earlier = module.getNamedValue(routine.name);
  auto *function =
      earlier ? dyn_cast<Function>(earlier)
              : Function::Create(convention->type, Function::ExternalLinkage, routine.name, module);
  if (!function || function->getFunctionType() != convention->type)
    return errorAt(routine.name, "'" + routine.name + "' was declared as something else");
  if (earlier && !routine.body)
    return function;
  function->setAttributes(convention->attributes);
  function->setCallingConv(routine.isKernel ? CallingConv::PTX_Kernel : CallingConv::C);
  boundThreads(*function, "nvvm.maxntid", routine.mostThreads);
  boundThreads(*function, "nvvm.reqntid", routine.requiredThreads);
  return function;
}

Error defineRoutine(Function &function, const Routine &routine, Locator locate) {
  if (!routine.body)
    return Error::success();
  if (!function.isDeclaration())
    return errorAt(routine.name, "'" + routine.name + "' is defined twice");
  // The host can launch a kernel that is not visible.
  if (!routine.isKernel || routine.linkage == Linkage::Weak)
    function.setLinkage(inIr(routine.linkage));
  return Body(function, locate).lower(routine, *routine.body);
}

} // namespace vx::ptx
