// Operands are taken more freely than ptxas takes them: a register of another size or type is
// truncated or extended. Front ends pass pointers, vectors and booleans where PTX has only bits.

#include "passes/ptx/BoundOp.h"

#include "passes/Diagnostics.h"
#include "passes/Target.h"
#include "passes/ptx/ModifierBits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx::ptx {
namespace {

using Kind = Operand::Kind;

constexpr StringLiteral kComponents = "xyzw";
constexpr StringLiteral kColours = "rgba";
constexpr StringLiteral kSpaces[] = {"global", "shared", "shared::cta", "local", "const"};

// clang-format off
constexpr std::pair<StringLiteral, uint32_t> kModifierBits[] = {
    {"rz", kTowardZero}, {"rzi", kToWhole | kTowardZero},
    {"rm", kDown},       {"rmi", kToWhole | kDown},
    {"rp", kUp},         {"rpi", kToWhole | kUp},
    {"rni", kToWhole},
    {"ftz", kFlush},     {"sat", kSaturate},     {"satfinite", kSaturateFinite},
    {"relu", kRectify},  {"NaN", kPropagateNan}, {"hi", kHigh},
    {"approx", kApproximate},
};
// clang-format on

/// Exact, unlike Intrinsic::lookupIntrinsicID, to which a longer name may be an overload.
Intrinsic::ID findIntrinsic(StringRef name) {
  const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(name);
  return id != Intrinsic::not_intrinsic && Intrinsic::getBaseName(id) == name
             ? id
             : Intrinsic::not_intrinsic;
}

SmallVector<Type *> typesOf(ArrayRef<Value *> values) {
  return to_vector(map_range(values, [](const Value *value) { return value->getType(); }));
}

} // namespace

void BoundOp::fail(const Twine &reason) {
  if (!std::exchange(hasFailed, true))
    deferError(builder, "invalid PTX instruction '" + instruction.spelling() + "': " + reason);
}

void BoundOp::lower() {
  std::optional<Match> found = findForm(instruction);
  if (!found) {
    deferError(builder, "the PTX instruction '" + instruction.spelling() + "' is not supported");
    return;
  }
  match = std::move(*found);
  for (const StringRef choice : match.choices)
    if (const DataType *type = findType(choice))
      types.push_back(type);
  if (!takeOperands())
    return;
  if (Value *result = match.form->lower(*this); result && !match.form->signature.starts_with("="))
    writeResult(result);
}

Type *BoundOp::typeFor(char letter) const {
  if (letter == 'T' || letter == 'S')
    return irType(letter == 'S');
  if (letter == 'W')
    return builder.getIntNTy(2 * type().bits);
  constexpr std::pair<char, StringLiteral> kFixed[] = {
      {'u', "u32"}, {'l', "u64"}, {'f', "f32"}, {'p', "pred"}};
  for (const auto &[candidate, name] : kFixed)
    if (letter == candidate)
      return findType(name)->inIr(builder.getContext());
  return builder.getVoidTy();
}

bool BoundOp::takeOperands() {
  unread = instruction.operands;
  if (has("L2::cache_hint") && !unread.empty())
    unread = unread.drop_back();

  const auto [result, letters] = match.form->signature.split('=');
  const auto countOperands = [&, result = result](StringRef part) {
    return result.size() + count_if(part, [](char c) { return isAlpha(c) || c == '_'; });
  };
  const size_t fewest = countOperands(letters.split('?').first);
  const size_t most = letters.contains('*') ? SIZE_MAX : countOperands(letters);
  if (unread.size() < fewest || unread.size() > most) {
    const size_t hints = instruction.operands.size() - unread.size();
    const size_t expected = std::clamp(unread.size(), fewest, most) + hints;
    fail("expected " + Twine(expected) + " operands, not " + Twine(instruction.operands.size()));
    return false;
  }

  if (!result.empty())
    destination = unread.consume_front();
  auto spaces = to_vector(make_filter_range(
      match.choices, [](StringRef choice) { return is_contained(kSpaces, choice); }));
  spaces.resize(2);
  for (const char letter : letters) {
    if (isDigit(letter))
      sources.push_back(builder.getInt1(letter == '1'));
    else if (letter == '?' || letter == '*' || unread.empty())
      continue;
    else if (letter == '_')
      unread.consume_front();
    else if (letter == 'a' || letter == 'g')
      sources.push_back(readAddress(unread.consume_front(), spaces[letter == 'g']));
    else
      sources.push_back(read(unread.consume_front(), typeFor(letter)));
  }
  return !hasFailed;
}

void BoundOp::writeResult(Value *result) {
  const bool isSigned = !types.empty() && type().isSigned() && !result->getType()->isIntegerTy(1);
  auto *members = dyn_cast<StructType>(result->getType());
  if (!members) {
    write(destination, result, isSigned);
    return;
  }
  const std::vector<Operand> targets =
      destination.kind == Kind::Pair ? destination.parts : elements(destination);
  const unsigned count = members->getNumElements();
  const bool omitsPredicate =
      targets.size() + 1 == count && members->elements().back()->isIntegerTy(1);
  if (targets.size() != count && !omitsPredicate)
    return fail("the result needs " + Twine(count) + " registers, not " + Twine(targets.size()));
  for (const auto [index, target] : enumerate(targets))
    write(target, builder.CreateExtractValue(result, index), isSigned);
}

std::vector<Operand> BoundOp::elements(const Operand &operand) {
  if (operand.kind == Kind::Vector)
    return operand.parts;
  const bool isWholeRegister = operand.kind == Kind::Name && operand.selector.empty();
  const size_t length = isWholeRegister ? registers.find(operand.name).size() : 1;
  std::vector<Operand> components(std::max<size_t>(length, 1), operand);
  if (length > 1)
    for (auto [index, component] : enumerate(components))
      component.selector = kComponents.substr(index, 1);
  return components;
}

/// Null if the operand names no scalar register.
AllocaInst *BoundOp::findSlot(const Operand &operand) {
  const ArrayRef<AllocaInst *> slots = registers.find(operand.name);
  if (operand.selector.empty())
    return slots.size() == 1 ? slots.front() : nullptr;
  const size_t index =
      std::min(kComponents.find(operand.selector), kColours.find(operand.selector));
  const bool isComponent = operand.selector.size() == 1 && slots.size() > 1 && index < slots.size();
  return isComponent ? slots[index] : nullptr;
}

Value *BoundOp::readSpecialRegister(const Operand &operand) {
  StringRef name = operand.name;
  if (!name.consume_front("%"))
    return nullptr;
  const bool isHighHalf = name == "clock_hi" || name == "globaltimer_hi";
  if (isHighHalf)
    name = name == "clock_hi" ? "clock64" : "globaltimer";
  std::string intrinsic = "llvm.nvvm.read.ptx.sreg." + name.str();
  if (!operand.selector.empty())
    intrinsic += "." + operand.selector.str();
  if (!findIntrinsic(intrinsic))
    replace(intrinsic, '_', '.');
  const Intrinsic::ID id = findIntrinsic(intrinsic);
  if (!id)
    return nullptr;
  Value *value = builder.CreateIntrinsic(id, {});
  return isHighHalf ? builder.CreateLShr(value, 32) : value;
}

/// The value in the type that it was given or declared with. A variable's value is its address.
Value *BoundOp::readName(const Operand &operand) {
  if (AllocaInst *slot = findSlot(operand))
    return builder.CreateLoad(slot->getAllocatedType(), slot);
  if (Value *special = readSpecialRegister(operand))
    return special;
  if (Value *variable = registers.findVariable(operand.name))
    return variable;
  const StringRef dot = operand.selector.empty() ? "" : ".";
  fail("there is no register '" + operand.name + dot + operand.selector + "'");
  return builder.getInt64(0);
}

/// A number is converted to a floating-point type, and keeps its bits in an integer type.
Value *BoundOp::readLiteral(const Operand &operand, Type *type) {
  if (operand.kind == Kind::Integer) {
    if (type->isIntegerTy(1))
      return builder.getInt1(operand.bits != 0);
    Value *value = builder.getInt64(operand.bits);
    return type->isFloatingPointTy() ? builder.CreateSIToFP(value, type)
                                     : reinterpret(builder, value, type, /*isSigned=*/true);
  }
  Type *written = operand.kind == Kind::Single ? builder.getFloatTy() : builder.getDoubleTy();
  Value *value = reinterpret(builder, builder.getInt64(operand.bits), written);
  if (type->isFloatingPointTy() || type->isIntegerTy(32))
    value = builder.CreateFPCast(value, type->isIntegerTy() ? builder.getFloatTy() : type);
  return reinterpret(builder, value, type);
}

Value *BoundOp::read(const Operand &operand, Type *type) {
  const std::vector<Operand> parts = elements(operand);
  const unsigned bits = type->getPrimitiveSizeInBits();
  if (parts.size() > 1 && bits % parts.size() == 0) {
    SmallVector<Value *> values;
    for (const Operand &part : parts)
      values.push_back(read(part, builder.getIntNTy(bits / parts.size())));
    return reinterpret(builder, pack(values), type);
  }

  const Kind kind = operand.kind;
  if (kind == Kind::Vector && parts.size() == 1)
    return read(parts.front(), type);
  if (kind == Kind::Integer || kind == Kind::Single || kind == Kind::Double)
    return readLiteral(operand, type);
  if (kind == Kind::Name)
    return reinterpret(builder, readName(operand), type);
  if (kind == Kind::Not && type->isIntegerTy(1))
    return builder.CreateNot(read(operand.parts[0], type));
  if (kind == Kind::Minus && type->isIntegerTy())
    return builder.CreateNeg(read(operand.parts[0], type));
  if (kind == Kind::Sum && type->isIntegerTy()) {
    Value *left = read(operand.parts[0], type);
    return builder.CreateAdd(left, read(operand.parts[1], type));
  }
  fail("expected a register or a constant as a source");
  return Constant::getNullValue(type);
}

void BoundOp::write(const Operand &operand, Value *value, bool isSigned) {
  const std::vector<Operand> parts = elements(operand);
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  if (parts.size() > 1 && bits % parts.size() == 0) {
    Value *whole = reinterpret(builder, value, builder.getIntNTy(bits));
    for (const auto [part, piece] : zip(parts, unpack(whole, parts.size())))
      write(part, piece);
  } else if (operand.kind == Kind::Vector && parts.size() == 1) {
    write(parts.front(), value, isSigned);
  } else if (AllocaInst *slot = operand.kind == Kind::Name ? findSlot(operand) : nullptr) {
    builder.CreateStore(reinterpret(builder, value, slot->getAllocatedType(), isSigned), slot);
  } else if (operand.kind == Kind::Name) {
    fail("there is no register '" + operand.name + "' to write");
  } else if (operand.kind != Kind::Sink) {
    fail("expected a register as the destination");
  }
}

Value *BoundOp::readAddress(const Operand &operand, StringRef space) {
  if (operand.kind == Kind::Address && operand.parts.size() == 1)
    return toPointer(operand.parts.front(), space);
  fail("expected an address in square brackets");
  return Constant::getNullValue(builder.getPtrTy());
}

/// Pointers stay pointers and offsets stay apart, so the optimiser can tell accesses from each
/// other.
Value *BoundOp::toPointer(const Operand &operand, StringRef space) {
  if (operand.kind == Kind::Sum) {
    Value *base = toPointer(operand.parts[0], space);
    const bool isLiteral = operand.parts[1].kind == Kind::Integer;
    Value *offset = read(operand.parts[1], builder.getIntNTy(isLiteral ? 64 : 32));
    return operand.parts[1].bits == 0 && isLiteral ? base : builder.CreatePtrAdd(base, offset);
  }
  Value *address =
      operand.kind == Kind::Name ? readName(operand) : read(operand, builder.getInt64Ty());
  return pointerIn(space, address);
}

Value *BoundOp::pointerIn(StringRef space, Value *address) {
  Type *generic = builder.getPtrTy();
  const bool isShared = space.starts_with("shared");
  const bool isPointer = address->getType()->isPointerTy();
  if (isShared && address->getType() == generic)
    return callLibrary("shared_pointer", generic, address);
  if ((space == "local" || space == "const") && !llvm::isa<GlobalVariable, AllocaInst>(address))
    return callLibrary(space + "_pointer", generic,
                       reinterpret(builder, address, builder.getInt64Ty()));

  Type *type = builder.getPtrTy(isShared ? kSharedAddressSpace : 0);
  if (isPointer)
    return builder.CreateAddrSpaceCast(address, type);
  // A shared address has 32 bits, and may be negative until its offset is added.
  if (isShared)
    address = reinterpret(builder, address, builder.getInt32Ty());
  return reinterpret(builder, address, type, isShared);
}

std::string BoundOp::callee() const {
  std::string name;
  for (StringRef rest = match.form->callee; !rest.empty(); rest = rest.drop_front()) {
    if (!rest.consume_front("$")) {
      name += rest.front();
    } else if (!isDigit(rest.front())) {
      const StringRef typeName = type(toUpper(rest.front()) == 'S').element().name;
      name += isUpper(rest.front()) ? typeName : typeName.take_front(1);
    } else if (const StringRef chosen = choice(rest.front() - '0'); !chosen.empty()) {
      name += chosen;
    } else {
      name.pop_back();
    }
  }
  return name;
}

Value *BoundOp::callIntrinsic(const Twine &name, ArrayRef<Value *> given) {
  const Intrinsic::ID id = findIntrinsic(("llvm." + name).str());
  if (!id) {
    fail("these modifiers do not go together");
    return nullptr;
  }

  // All the overloaded intrinsics in the tables go by the type of their first argument.
  SmallVector<Type *> overloads;
  if (Intrinsic::isOverloaded(id))
    overloads.push_back(given.front()->getType());
  FunctionType *type = Intrinsic::getType(builder.getContext(), id, overloads);

  std::vector<Operand> rest;
  for (const Operand &operand : unread)
    append_range(rest, elements(operand));
  if (given.size() + rest.size() != type->getNumParams()) {
    fail("expected " + Twine(type->getNumParams()) + " source registers, not " +
         Twine(given.size() + rest.size()));
    return nullptr;
  }
  SmallVector<Value *> arguments;
  for (const auto [index, parameter] : enumerate(type->params())) {
    if (index >= given.size())
      arguments.push_back(read(rest[index - given.size()], parameter));
    else if (parameter->isPointerTy() && given[index]->getType()->isPointerTy())
      arguments.push_back(builder.CreateAddrSpaceCast(given[index], parameter));
    else
      arguments.push_back(reinterpret(builder, given[index], parameter));
  }
  return builder.CreateIntrinsic(id, overloads, arguments);
}

Value *BoundOp::callLibrary(const Twine &name, Type *result, ArrayRef<Value *> given) {
  SmallVector<Value *> arguments;
  for (Value *argument : given)
    arguments.push_back(argument->getType()->isPointerTy()
                            ? builder.CreateAddrSpaceCast(argument, builder.getPtrTy())
                            : argument);
  uint32_t modifiers = 0;
  for (const auto &[modifier, bits] : kModifierBits)
    modifiers |= has(modifier) ? bits : 0;
  arguments.push_back(builder.getInt32(modifiers));

  Module &module = *builder.GetInsertBlock()->getModule();
  auto *type = FunctionType::get(result, typesOf(arguments), /*isVarArg=*/false);
  return builder.CreateCall(module.getOrInsertFunction(("__vx_ptx_" + name).str(), type),
                            arguments);
}

SmallVector<Value *> BoundOp::unpack(Value *value, unsigned count) {
  if (count == 1)
    return {value};
  const unsigned bits = value->getType()->getIntegerBitWidth() / count;
  SmallVector<Value *> parts;
  for (unsigned i = 0; i < count; ++i)
    parts.push_back(builder.CreateTrunc(i == 0 ? value : builder.CreateLShr(value, i * bits),
                                        builder.getIntNTy(bits)));
  return parts;
}

Value *BoundOp::pack(ArrayRef<Value *> parts) {
  if (parts.size() == 1)
    return parts.front();
  const unsigned bits = parts.front()->getType()->getIntegerBitWidth();
  Type *type = builder.getIntNTy(bits * parts.size());
  Value *whole = builder.CreateZExt(parts.front(), type);
  for (unsigned i = 1; i < parts.size(); ++i)
    whole =
        builder.CreateOr(whole, builder.CreateShl(builder.CreateZExt(parts[i], type), i * bits));
  return whole;
}

Value *BoundOp::makeStruct(ArrayRef<Value *> members) {
  Value *result = PoisonValue::get(StructType::get(builder.getContext(), typesOf(members)));
  for (const auto [index, member] : enumerate(members))
    result = builder.CreateInsertValue(result, member, index);
  return result;
}

Value *intrinsic(BoundOp &op) { return op.callIntrinsic(op.callee(), op.sources); }

Value *library(BoundOp &op) {
  if (!op.isPacked())
    return op.callLibrary(op.callee(), op.resultType(), op.sources);
  SmallVector<Value *> arguments[2];
  for (Value *source : op.sources)
    for (auto [list, half] : zip(arguments, op.unpack(source, 2)))
      list.push_back(half);
  Type *half = op.type().element().inIr(op.builder.getContext());
  Value *low = op.callLibrary(op.callee(), half, arguments[0]);
  return op.pack({low, op.callLibrary(op.callee(), half, arguments[1])});
}

Value *nothing(BoundOp &) { return nullptr; }

} // namespace vx::ptx
