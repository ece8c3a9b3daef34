// The instructions on texture and surface objects. They call what the headers' tex2D and surf2Dread
// call, by way of runtime/device/ptx/TextureInstructions.cpp.

#include "passes/ptx/BoundOp.h"
#include "passes/ptx/ModifierBits.h"

using namespace llvm;

namespace vx::ptx {
namespace {

struct Geometry {
  StringLiteral name;
  unsigned axes;
  bool isLayered;
  TextureShape shape;
};

constexpr Geometry kGeometries[] = {
    {"1d", 1, false, TextureShape::Flat},  {"a1d", 1, true, TextureShape::Flat},
    {"2d", 2, false, TextureShape::Flat},  {"a2d", 2, true, TextureShape::Flat},
    {"3d", 3, false, TextureShape::Solid}, {"cube", 3, false, TextureShape::Cube},
    {"acube", 3, true, TextureShape::Cube}};

const Geometry &geometryOf(const BoundOp &op) {
  return *find_if(kGeometries, [&](const Geometry &row) { return op.has(row.name); });
}

/// What [object, {layer, x, y}] says. The axes that it lacks are 0.
struct Lookup {
  Value *object;
  Value *layer;
  SmallVector<Value *> axes;
};

SmallVector<Value *> readAxes(BoundOp &op, ArrayRef<Operand> given, Type *type) {
  const unsigned count = geometryOf(op).axes;
  if (given.size() < count)
    op.fail("expected " + Twine(count) + " coordinates");
  SmallVector<Value *> axes(3, Constant::getNullValue(type));
  for (const auto [axis, operand] : zip(axes, given.take_front(count)))
    axis = op.read(operand, type);
  return axes;
}

std::optional<Lookup> readLookup(BoundOp &op, size_t otherOperands, Type *axisType) {
  const bool fits = op.unread.size() == 1 + otherOperands &&
                    op.unread[0].kind == Operand::Kind::Address && op.unread[0].parts.size() == 2;
  if (!fits) {
    op.fail("expected [object, coordinates] and " + Twine(otherOperands) + " more operands");
    return std::nullopt;
  }
  IRBuilderBase &builder = op.builder;
  const Operand &address = op.unread.consume_front();
  const std::vector<Operand> coordinates = op.elements(address.parts[1]);
  ArrayRef<Operand> rest = coordinates;
  Lookup lookup{
      op.pointerIn("", op.read(address.parts[0], builder.getInt64Ty())), builder.getInt32(0), {}};
  if (geometryOf(op).isLayered)
    lookup.layer = op.read(rest.consume_front(), builder.getInt32Ty());
  lookup.axes = readAxes(op, rest, axisType);
  return lookup;
}

Value *callForChannels(BoundOp &op, StringRef name, ArrayRef<Value *> arguments) {
  Value *channels =
      op.callLibrary(name, FixedVectorType::get(op.builder.getInt32Ty(), 4), arguments);
  SmallVector<Value *> members;
  for (uint64_t index = 0; index < 4; ++index)
    members.push_back(op.builder.CreateExtractElement(channels, index));
  return op.makeStruct(members);
}

Value *fetch(BoundOp &op) {
  const std::optional<Lookup> at = readLookup(op, 0, op.builder.getInt32Ty());
  return at ? callForChannels(op, "texture_fetch", {at->object, at->axes[0]}) : nullptr;
}

Value *sample(BoundOp &op) {
  Type *single = op.builder.getFloatTy();
  const std::optional<Lookup> at = readLookup(op, op.has("grad") ? 2 : op.has("level"), single);
  if (!at)
    return nullptr;
  SmallVector<Value *> arguments{
      at->object, op.builder.getInt32(static_cast<uint32_t>(geometryOf(op).shape)), at->layer};
  arguments.append(at->axes);
  if (op.has("level")) {
    arguments.push_back(op.read(op.unread[0], single));
    return callForChannels(op, "texture_at_level", arguments);
  }
  for (const Operand &gradient : op.unread)
    arguments.append(readAxes(op, op.elements(gradient), single));
  return callForChannels(op, op.has("grad") ? "texture_by_gradients" : "texture", arguments);
}

Value *gather(BoundOp &op) {
  const std::optional<Lookup> at = readLookup(op, 0, op.builder.getFloatTy());
  Value *channel = op.builder.getInt32(StringRef("rgba").find(op.choice(1)));
  return at ? callForChannels(op, "texture_gather", {at->object, at->axes[0], at->axes[1], channel})
            : nullptr;
}

/// With .zero, an access outside the surface goes to zeros of the thread's own.
Value *surfaceCell(BoundOp &op, size_t otherOperands) {
  IRBuilderBase &builder = op.builder;
  std::optional<Lookup> at = readLookup(op, otherOperands, builder.getInt32Ty());
  if (!at)
    return nullptr;
  if (geometryOf(op).isLayered)
    at->axes[2] = at->layer;
  const unsigned bits = op.vectorLength() * op.type().bits;
  Value *cell = op.callLibrary("surface_address", builder.getPtrTy(),
                               {at->object, at->axes[0], at->axes[1], at->axes[2],
                                builder.getInt32(bits / 8), builder.getInt32(op.has("clamp"))});
  if (!op.has("zero"))
    return cell;
  auto *zeros = new AllocaInst(builder.getIntNTy(bits), 0, "",
                               builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
  builder.CreateStore(builder.getIntN(bits, 0), zeros);
  return builder.CreateSelect(builder.CreateIsNull(cell), zeros, cell);
}

Value *loadSurface(BoundOp &op) {
  Value *cell = surfaceCell(op, 0);
  if (!cell)
    return nullptr;
  SmallVector<Value *> values;
  for (unsigned index = 0; index < op.vectorLength(); ++index)
    values.push_back(op.builder.CreateLoad(
        op.irType(), op.builder.CreateConstGEP1_32(op.irType(), cell, index)));
  return op.makeStruct(values);
}

Value *storeSurface(BoundOp &op) {
  Value *cell = surfaceCell(op, 1);
  if (!cell)
    return nullptr;
  const std::vector<Operand> values = op.elements(op.unread[0]);
  if (values.size() != op.vectorLength())
    op.fail("expected " + Twine(op.vectorLength()) + " values");
  for (const auto [index, value] : enumerate(values))
    op.builder.CreateStore(op.read(value, op.irType()),
                           op.builder.CreateConstGEP1_32(op.irType(), cell, index));
  return nullptr;
}

// clang-format off
constexpr Form kForms[] = {
    {"tex{.base}.1d.v4.I32|f32.s32",                                    "*=*", fetch},
    {"tex{.base|level|grad}.1d|2d|3d|a1d|a2d|cube|acube.v4.I32|f32.f32", "*=*", sample},
    {"tld4.r|g|b|a.2d.v4.I32|f32.f32",                                  "*=*", gather},
    {"suld.b.1d|2d|3d|a1d|a2d{.ca|cg|cs|cv}{.v2|v4}.b8|BITS.trap|clamp|zero", "*=*", loadSurface},
    {"sust.b.1d|2d|3d|a1d|a2d{.wb|cg|cs|wt}{.v2|v4}.b8|BITS.trap|clamp|zero", "=*",  storeSurface},
};
// clang-format on

} // namespace

ArrayRef<Form> textureForms() { return kForms; }

} // namespace vx::ptx
