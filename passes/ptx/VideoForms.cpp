// The video instructions. They work on a byte, a half or all of a word (vadd), on both halves
// (vadd2) or on all four bytes (vadd4), without overflow. Then they saturate the results, and
// either merge them into the last source or combine them with it.

#include "passes/ptx/BoundOp.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace vx::ptx {
namespace {

/// Parts of a register, as in b0, h1 or b3210.
struct Selection {
  unsigned bits;
  SmallVector<unsigned> indices; ///< The last digit comes first.
};

class VideoLowering {
public:
  explicit VideoLowering(BoundOp &op)
      : op(op), builder(op.builder), name(op.instruction.opcode.rtrim("24")),
        lanes(isDigit(op.instruction.opcode.back()) ? op.instruction.opcode.back() - '0' : 1),
        wide(builder.getIntNTy(lanes == 1 ? 64 : 32)), firstType(name == "vset" ? 0 : 1) {}

  Value *run() {
    const bool needsLast = lanes > 1 || !op.destination.selector.empty() || !secondary().empty();
    if (op.unread.size() != (needsLast ? 3 : 2)) {
      op.fail("expected " + Twine(needsLast ? 4 : 3) + " operands");
      return nullptr;
    }
    Value *words[] = {word(0), word(1), needsLast ? word(2) : builder.getInt32(0)};
    const SmallVector<Value *> left = select(words, 0);
    const SmallVector<Value *> right = select(words, 1);
    const Selection targets = parse(std::exchange(op.destination.selector, {}), 0, 1);

    Value *result = words[2];
    for (const unsigned index : targets.indices) {
      Value *value = compute(left[index % lanes], right[index % lanes]);
      if (op.has("sat"))
        value = clampTo(builder, value, targets.bits, op.type().isSigned());
      result =
          secondary().empty() ? merge(result, value, targets.bits, index) : combine(result, value);
    }
    return result;
  }

private:
  StringRef secondary() const {
    for (const StringRef operation : {"add", "min", "max"})
      if (op.has(operation))
        return operation;
    return {};
  }

  Value *word(unsigned source) {
    Operand whole = op.unread[source];
    if (whole.selector.starts_with("b") || whole.selector.starts_with("h"))
      whole.selector = {};
    return op.read(whole, builder.getInt32Ty());
  }

  /// The parts are numbered through `words` words. By default each lane takes its own of `word`.
  Selection parse(StringRef selector, unsigned word, unsigned words) {
    Selection byDefault{32 / lanes, to_vector(seq(word * lanes, (word + 1) * lanes))};
    if (selector.empty())
      return byDefault;
    Selection selection{selector.front() == 'b' ? 8U : 16U, {}};
    for (const char digit : reverse(selector.drop_front()))
      selection.indices.push_back(digit - '0');
    const size_t count = selection.indices.size();
    const bool isMask = words == 1 && count > 0 && count < lanes;
    if (is_contained("bh", selector.front()) && (lanes == 1 || selection.bits == byDefault.bits) &&
        (count == lanes || isMask) && all_of(selection.indices, [&](unsigned index) {
          return index < words * 32 / selection.bits;
        }))
      return selection;
    op.fail("'." + selector + "' selects nothing here");
    return byDefault;
  }

  /// With several lanes, a source may take its parts from either of the two words.
  SmallVector<Value *> select(ArrayRef<Value *> words, unsigned source) {
    const bool isScalar = lanes == 1;
    const Selection selection =
        parse(op.unread[source].selector, isScalar ? 0 : source, isScalar ? 1 : 2);
    const unsigned perWord = 32 / selection.bits;
    SmallVector<Value *> parts;
    for (const unsigned index : selection.indices) {
      Value *part = op.unpack(words[isScalar ? source : index / perWord], perWord)[index % perWord];
      parts.push_back(builder.CreateIntCast(part, wide, op.type(firstType + source).isSigned()));
    }
    return parts;
  }

  Value *compute(Value *a, Value *b) {
    if (name == "vset")
      return builder.CreateZExt(compare(op, op.choice(3), *findType("s32"), a, b), wide);
    if (name == "vmin" || name == "vmax")
      return builder.CreateBinaryIntrinsic(name == "vmin" ? Intrinsic::smin : Intrinsic::smax, a,
                                           b);
    if (name == "vshl" || name == "vshr") {
      b = op.has("wrap") ? builder.CreateAnd(b, 31)
                         : builder.CreateBinaryIntrinsic(Intrinsic::umin, b, builder.getInt64(32));
      return name == "vshl" ? builder.CreateShl(a, b) : builder.CreateAShr(a, b);
    }
    if (name == "vabsdiff")
      return builder.CreateBinaryIntrinsic(Intrinsic::abs, builder.CreateSub(a, b),
                                           builder.getFalse());
    Value *sum = name == "vsub" ? builder.CreateSub(a, b) : builder.CreateAdd(a, b);
    if (name != "vavrg")
      return sum;
    // Halfway cases go away from zero.
    return builder.CreateAShr(
        builder.CreateAdd(sum, builder.CreateZExt(builder.CreateIsNotNeg(sum), wide)), 1);
  }

  Value *merge(Value *into, Value *value, unsigned bits, unsigned index) {
    SmallVector<Value *> parts = op.unpack(into, 32 / bits);
    parts[index] = builder.CreateTrunc(value, builder.getIntNTy(bits));
    return op.pack(parts);
  }

  Value *combine(Value *last, Value *value) {
    Value *widened = builder.CreateIntCast(last, wide, firstType == 1 && op.type().isSigned());
    if (op.has("add"))
      value = builder.CreateAdd(widened, value);
    else
      value = builder.CreateBinaryIntrinsic(op.has("min") ? Intrinsic::smin : Intrinsic::smax,
                                            widened, value);
    return builder.CreateTrunc(value, last->getType());
  }

  BoundOp &op;
  IRBuilderBase &builder;
  StringRef name; ///< The opcode without its number of lanes.
  unsigned lanes;
  Type *wide;
  unsigned firstType; ///< That of the first source; vset names none for its result.
};

Value *video(BoundOp &op) { return VideoLowering(op).run(); }

// clang-format off
constexpr Form kForms[] = {
    {"VIDEO.I32.I32.I32{.sat}{.add|min|max}",        "u=*", video},
    {"vshl|vshr.I32.I32.u32.clamp|wrap{.add|min|max}", "u=*", video},
    {"vset.I32.I32.RELATION{.add|min|max}",          "u=*", video},
    {"VIDEO2|VIDEO4.I32.I32.I32{.sat|add}",          "u=*", video},
    {"vset2|vset4.I32.I32.RELATION{.add}",           "u=*", video},
};
// clang-format on

} // namespace

ArrayRef<Form> videoForms() { return kForms; }

} // namespace vx::ptx
