#include "passes/ptx/Registers.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace vx::ptx {
namespace {

using enum DataType::Kind;

// clang-format off
constexpr DataType kTypes[] = {
    {"pred", Bits, 1},   {"b1", Bits, 1},       {"b8", Bits, 8},       {"b16", Bits, 16},
    {"b32", Bits, 32},   {"b64", Bits, 64},     {"b128", Bits, 128},
    {"u2", Unsigned, 2}, {"u4", Unsigned, 4},   {"u8", Unsigned, 8},   {"u16", Unsigned, 16},
    {"u32", Unsigned, 32}, {"u64", Unsigned, 64},
    {"s2", Signed, 2},   {"s4", Signed, 4},     {"s8", Signed, 8},     {"s16", Signed, 16},
    {"s32", Signed, 32}, {"s64", Signed, 64},
    {"f16", Float, 16},  {"f16x2", Float, 32, 2}, {"bf16", Float, 16}, {"bf16x2", Float, 32, 2},
    {"tf32", Float, 32}, {"f32", Float, 32},    {"f64", Float, 64},
    {"e4m3", Float, 8},  {"e4m3x2", Float, 16, 2}, {"e5m2", Float, 8}, {"e5m2x2", Float, 16, 2},
};
// clang-format on

Type *integerLike(Type *type) {
  return IntegerType::get(type->getContext(),
                          type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits());
}

} // namespace

const DataType &DataType::element() const {
  return count == 1 ? *this : *findType(name.drop_back(StringRef("x2").size()));
}

Type *DataType::inIr(LLVMContext &context) const {
  if (name == "f32")
    return Type::getFloatTy(context);
  return name == "f64" ? Type::getDoubleTy(context) : IntegerType::get(context, bits);
}

const DataType *findType(StringRef name) {
  const DataType *type = find_if(kTypes, [&](const DataType &row) { return row.name == name; });
  return type == std::end(kTypes) ? nullptr : type;
}

bool fitsRegister(const Type *type) {
  return type->isPointerTy() ||
         (!type->isScalableTy() && (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()));
}

Value *reinterpret(IRBuilderBase &builder, Value *value, Type *type, bool isSigned) {
  if (value->getType() == type)
    return value;
  value = builder.CreateBitOrPointerCast(value, integerLike(value->getType()));
  value = builder.CreateIntCast(value, integerLike(type), isSigned);
  return builder.CreateBitOrPointerCast(value, type);
}

AllocaInst *Registers::createSlot(Type *type) {
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst *slot = builder.CreateAlloca(type);
  builder.CreateStore(Constant::getNullValue(type), slot);
  allSlots.push_back(slot);
  return slot;
}

void Registers::promote() {
  DominatorTree dominators(function);
  PromoteMemToReg(std::exchange(allSlots, {}), dominators);
}

bool Registers::closeBlock() {
  if (blocks.size() == 1)
    return false;
  blocks.pop_back();
  return true;
}

ArrayRef<AllocaInst *> Registers::define(Block &block, StringRef name, const Shape &shape) {
  auto &slots = block.named[name];
  slots.clear();
  for (unsigned i = 0; i < shape.vectorLength; ++i)
    slots.push_back(createSlot(shape.type));
  return slots;
}

void Registers::declare(const Declaration &declaration, const DataType &type) {
  const Shape shape{type.inIr(function.getContext()), declaration.vectorLength,
                    declaration.count.value_or(0)};
  if (declaration.count)
    blocks.back().numbered.insert_or_assign(declaration.name, shape);
  else
    std::ignore = define(blocks.back(), declaration.name, shape);
}

Value *Registers::findVariable(StringRef name) const {
  for (const Block &block : reverse(blocks))
    if (Value *address = block.variables.lookup(name))
      return address;
  return function.getParent()->getNamedValue(name);
}

ArrayRef<AllocaInst *> Registers::find(StringRef name) {
  const StringRef stem = name.rtrim("0123456789");
  uint64_t number = 0;
  const bool isNumbered = !name.substr(stem.size()).getAsInteger(10, number);
  if (isNumbered && stem == "%" && number < operands.size())
    return operands[number];

  for (Block &block : reverse(blocks)) {
    if (block.variables.contains(name))
      return {};
    if (const auto named = block.named.find(name); named != block.named.end())
      return named->second;
    const auto numbered = block.numbered.find(stem);
    if (isNumbered && numbered != block.numbered.end() && number < numbered->second.count)
      return define(block, name, numbered->second);
  }
  return {};
}

} // namespace vx::ptx
