// An initial value is laid out as bytes, among which stand the addresses that the linker fills in.

#include "passes/ptx/Variables.h"

#include "passes/Attributes.h"
#include "passes/Target.h"
#include "passes/ptx/Registers.h"

#include <map>

using namespace llvm;

namespace vx::ptx {
namespace {

using Kind = Operand::Kind;

constexpr uint64_t kMaxBytes = uint64_t{1} << 33;
constexpr uint64_t kMaxInitialisedBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxAlignment = 4096;
constexpr uint64_t kAddressBytes = 8;
constexpr unsigned kGlobalAddressSpace = 1;
constexpr unsigned kConstantAddressSpace = 4;

/// With the length of a vector as the last, and a missing first one taken from the initial value.
std::vector<uint64_t> extentsOf(const Variable &variable) {
  std::vector<uint64_t> extents = variable.extents;
  if (!extents.empty() && extents.front() == 0 && variable.initializer)
    extents.front() = variable.initializer->parts.size();
  if (variable.vectorLength > 1)
    extents.push_back(variable.vectorLength);
  return extents;
}

class Contents {
public:
  Contents(const Variable &variable, Module &module)
      : variable(variable), type(*findType(variable.type)), module(module) {}

  /// NVIDIA's assembler does not pad a short row, whatever the manual says.
  Error place(const Operand &value, ArrayRef<uint64_t> extents) {
    if (extents.empty())
      return placeScalar(value, bytes.size());
    if (value.kind != Kind::Vector || value.parts.size() > extents.front())
      return refuse("does not have the shape of the variable");
    for (const Operand &part : value.parts)
      if (Error error = place(part, extents.drop_front()))
        return error;
    return Error::success();
  }

  Expected<Constant *> finish(uint64_t size) {
    LLVMContext &context = module.getContext();
    SmallVector<Constant *> pieces;
    uint64_t done = 0;
    const auto addBytesUpTo = [&](uint64_t end) {
      pieces.push_back(ConstantDataArray::get(context, ArrayRef(bytes).slice(done, end - done)));
    };
    for (const auto &[offset, address] : addresses) {
      if (offset < done || offset + kAddressBytes > bytes.size())
        return refuse("holds only part of an address");
      addBytesUpTo(offset);
      pieces.push_back(address);
      done = offset + kAddressBytes;
    }
    addBytesUpTo(bytes.size());
    pieces.push_back(
        Constant::getNullValue(ArrayType::get(Type::getInt8Ty(context), size - bytes.size())));
    return ConstantStruct::getAnon(pieces, /*Packed=*/true);
  }

private:
  Error refuse(const Twine &reason) const {
    return errorAt(variable.name, "the initial value of '" + variable.name + "' " + reason);
  }

  Constant *addressIn(const Operand &value) const {
    LLVMContext &context = module.getContext();
    if (value.kind == Kind::Application && value.parts[0].name == "generic")
      return addressIn(value.parts[1]);
    if (value.kind == Kind::Sum && value.parts[1].kind == Kind::Integer) {
      Constant *base = addressIn(value.parts[0]);
      Constant *offset = ConstantInt::get(Type::getInt64Ty(context), value.parts[1].bits);
      return base ? ConstantExpr::getGetElementPtr(Type::getInt8Ty(context), base, offset)
                  : nullptr;
    }
    GlobalValue *target = value.kind == Kind::Name ? module.getNamedValue(value.name) : nullptr;
    if (!target || target->getAddressSpace() == kSharedAddressSpace)
      return nullptr;
    return ConstantExpr::getPointerCast(target, PointerType::getUnqual(context));
  }

  std::optional<uint64_t> bitsOf(const Operand &value) const {
    const bool isSingle = type.name == "f32";
    if (value.kind == Kind::Integer && !isSingle && type.name != "f64")
      return value.bits;
    double number = 0;
    if (value.kind == Kind::Integer)
      number = static_cast<double>(static_cast<int64_t>(value.bits));
    else if (value.kind == Kind::Double)
      number = bit_cast<double>(value.bits);
    else if (value.kind != Kind::Single)
      return std::nullopt;
    else if (type.bits == 32)
      return value.bits;
    else
      number = bit_cast<float>(static_cast<uint32_t>(value.bits));
    return type.bits == 32 ? bit_cast<uint32_t>(static_cast<float>(number))
                           : bit_cast<uint64_t>(number);
  }

  Error placeScalar(const Operand &value, uint64_t offset) {
    const unsigned size = type.bits / 8;
    if (offset + size > kMaxInitialisedBytes)
      return refuse("is longer than " + Twine(kMaxInitialisedBytes) + " bytes");
    bytes.resize(offset + size);
    if (const std::optional<uint64_t> bits = bitsOf(value)) {
      for (unsigned index = 0; index < std::min<unsigned>(size, sizeof *bits); ++index)
        bytes[offset + index] = *bits >> 8 * index;
      return Error::success();
    }
    // An unaligned address comes as eight bytes, each behind its mask. The first stands for all.
    const bool isMasked = value.kind == Kind::Application && value.parts[0].kind == Kind::Integer;
    Constant *address = addressIn(isMasked ? value.parts[1] : value);
    if (!address || size != (isMasked ? 1 : kAddressBytes))
      return refuse("must be a number, or a 64-bit address of something in the module");
    if (!isMasked || value.parts[0].bits == UINT8_MAX)
      addresses[offset] = address;
    return Error::success();
  }

  const Variable &variable;
  const DataType &type;
  Module &module;
  std::vector<uint8_t> bytes;
  std::map<uint64_t, Constant *> addresses;
};

} // namespace

GlobalValue::LinkageTypes inIr(Linkage linkage) {
  if (linkage == Linkage::Internal)
    return GlobalValue::InternalLinkage;
  return linkage == Linkage::Weak ? GlobalValue::WeakODRLinkage : GlobalValue::ExternalLinkage;
}

Expected<Storage> storageOf(const Variable &variable, LLVMContext &context) {
  const DataType *element = findType(variable.type);
  const bool isPredicate = variable.type == "pred" && variable.space == "reg";
  if (!element || (element->bits < 8 && !isPredicate))
    return errorAt(variable.type, "a variable of type '." + variable.type + "' is not supported");
  const uint64_t elementBytes = divideCeil(element->bits, 8);
  const uint64_t alignment = std::max(variable.alignment, elementBytes * variable.vectorLength);
  if (!isPowerOf2_64(alignment) || alignment > kMaxAlignment)
    return errorAt(variable.name,
                   "an alignment must be a power of 2, up to " + Twine(kMaxAlignment));

  const std::vector<uint64_t> extents = extentsOf(variable);
  if (extents.empty())
    return Storage{IntegerType::get(context, element->bits), Align(alignment)};
  uint64_t bytes = elementBytes;
  for (const uint64_t extent : extents)
    bytes = SaturatingMultiply(bytes, extent);
  if (bytes > kMaxBytes)
    return errorAt(variable.name,
                   "'" + variable.name + "' has more than " + Twine(kMaxBytes) + " bytes");
  // Words make a struct that is passed or returned cheaper than bytes would.
  const uint64_t word = MinAlign(std::min(alignment, kAddressBytes), bytes);
  return Storage{ArrayType::get(IntegerType::get(context, 8 * word), bytes / word),
                 Align(alignment)};
}

Expected<GlobalVariable *> declareGlobal(const Variable &variable, Module &module) {
  Expected<Storage> storage = storageOf(variable, module.getContext());
  if (!storage)
    return storage.takeError();
  const bool isShared = variable.space == "shared";
  const bool isDefined = variable.linkage != Linkage::Extern;
  if (variable.initializer && (isShared || !isDefined))
    return errorAt(variable.name, "'" + variable.name + "' cannot have an initial value");

  Constant *value =
      isShared ? UndefValue::get(storage->type) : Constant::getNullValue(storage->type);
  const unsigned space = variable.space == "const" ? kConstantAddressSpace : kGlobalAddressSpace;
  auto *global =
      new GlobalVariable(module, storage->type, /*isConstant=*/false, inIr(variable.linkage),
                         isDefined ? value : nullptr, variable.name, nullptr,
                         GlobalValue::NotThreadLocal, isShared ? kSharedAddressSpace : space);
  global->setAlignment(storage->alignment);
  if (variable.isManaged)
    global->setSection(kManagedSection);
  if (variable.space == "const")
    global->addAttribute(kConstantAttribute);
  // The host may name any variable, visible or not. Those with a dollar are string literals.
  if (!isShared && !variable.name.starts_with("$")) {
    global->setExternallyInitialized(true);
    global->addAttribute(kHostMayNameAttribute);
  }
  return global;
}

Error initialize(GlobalVariable &global, const Variable &variable) {
  if (!variable.initializer)
    return Error::success();
  Contents contents(variable, *global.getParent());
  if (Error error = contents.place(*variable.initializer, extentsOf(variable)))
    return error;
  Expected<Constant *> value =
      contents.finish(global.getDataLayout().getTypeAllocSize(global.getValueType()));
  if (!value)
    return value.takeError();
  global.replaceInitializer(*value);
  return Error::success();
}

} // namespace vx::ptx
